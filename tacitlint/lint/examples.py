"""Prove a check by its examples: it must catch each bad one and pass each good one.

An example is a string or a table. A string is a file's text, a command, a commit's message or a path, depending
on what the check judges. A table describes a change: it maps each path to a new file's text, or to
`{before, after}`. A file's text has no path to tell its language, so it is tried in each language that may apply.
"""

import re
from typing import Any, NamedTuple

from tacitlint.core import commit_message
from tacitlint.core.change import Change, FileChange, TextTree
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.globs import expand_braces
from tacitlint.core.text import collapse_whitespace
from tacitlint.lint import kinds, workers
from tacitlint.lint.check import COMMAND, FILE_CHANGE, MESSAGE, Check, CheckSet, Example
from tacitlint.lint.engine import Engine
from tacitlint.lint.fix import rewrite
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, trees

# The languages to try an example in, if the check tells code from comments but names no language or suffix.
_LIKELY_SUFFIXES = (".py", ".js", ".sql", ".html")
_MAX_QUOTED_CHARACTERS = 80


class ExampleFile(NamedTuple):
    """A file that an example stands for."""

    path: str
    text: str


@workers.batched
def failures(check: Check) -> list[str]:
    """Return each way in which a check fails its examples, as a phrase such as "misses its bad example `x`".

    If the check judges every example correctly, its `fix` is tested too, on the bad examples.
    """
    good_examples = list(check.good)
    # A check that can stop an agent must also pass `must_spare`, its past false positives.
    if check.severity.is_enforced:
        good_examples += check.must_spare
    try:
        missed = [f"misses its bad example {quote(bad)}" for bad in check.bad if not catches(check, bad)]
        flagged = [
            f"flags its good example {quote(good)}" for good in good_examples if not passes(check, good)
        ]
        if missed or flagged:
            return missed + flagged
        return _fix_failures(check)
    except UserError as error:
        reason = str(error).removeprefix(f"{check.file}: ")  # the caller says which check it is
        return [f"cannot run on its examples: {reason}"]


@workers.batched
def catches(check: Check, example: Example) -> bool:
    """True if the check flags the example in at least one of the languages that the example is tried in.

    An example that is a path is tried as a new file. A FILE_CHANGE check also gets it as an edit of that file,
    since the check may refuse only edits, as with `on = ["modify"]`.
    """
    if any(_flagged_by_language(check, example)):
        return True
    if isinstance(example, str) and check.judges == FILE_CHANGE:  # the example is a path
        return _flags_files(check, {example: {"before": "old", "after": "new"}})
    return False


@workers.batched
def passes(check: Check, example: Example) -> bool:
    """True if the check does not flag the example in any of the check's languages.

    If the check names no language or suffix, the languages are guessed, so passing in one of them is enough.
    Unlike in `catches`, an example that is a path is tried only as a new file.
    """
    flagged_by_language = _flagged_by_language(check, example)
    names_its_languages = bool(check.grammars or _suffixes_in_paths(check))
    if names_its_languages:
        return not any(flagged_by_language)
    return not all(flagged_by_language)


@workers.batched
def flagged_files(check: Check, example: Example) -> list[ExampleFile]:
    """Turn an example into files, and return those that the check flags when each is added on its own.

    A string is always taken for a file's text. Of a table, the files that end up empty or deleted are left out.
    """
    if isinstance(example, str):
        check = check.without_scope()  # the files get made-up names, which `paths` may not cover
        candidates = _as_files(check, example)
    else:
        candidates = [ExampleFile(file.path, file.after) for file in _as_change(example).files if file.after]
    return [file for file in candidates if catches(check, {file.path: file.text})]


def findings(check: Check, path: str, text: str) -> list[Finding]:
    """Return the check's findings in a new file."""
    return list(Engine().judge(CheckSet([check]), [_as_change({path: text})]).findings)


def quote(example: Example) -> str:
    """Return an example as one short line in backticks. An example that is a table is shown by its paths."""
    text = collapse_whitespace(example) if isinstance(example, str) else ", ".join(example)
    if len(text) > _MAX_QUOTED_CHARACTERS:
        text = text[: _MAX_QUOTED_CHARACTERS - len("...")] + "..."
    return f"`{text}`"


def _fix_failures(check: Check) -> list[str]:
    """Return a phrase for each bad example that the check's fix breaks, or leaves with a finding."""
    if not check.has_fix:
        return []
    phrases = []
    for bad in check.bad:
        for file in flagged_files(check, bad):
            if reason := _why_not_fixed(check, file):
                phrases.append(f"has a `fix` that does not correct {quote(bad)}: {reason}")
    return list(dict.fromkeys(phrases))


def _why_not_fixed(check: Check, file: ExampleFile) -> str | None:
    """Return why the check's fix does not make a file pass, or None if it does."""
    fixed = rewrite.fix_text([check], file.path, file.text)
    if fixed.refusals:  # the reasons why a fix was not applied
        return fixed.refusals[0]
    if not passes(check.without_scope(), {file.path: fixed.text}):
        return "there is no safe rewrite, as when the new name is taken"
    return None


def _flagged_by_language(check: Check, example: Example) -> list[bool]:
    """Return whether the check flags the example, for each language that the example is tried in.

    There is just one answer if the example is a table of files, a command, a message or a path.
    """
    if check.judges == MESSAGE:
        return [_flags_message(check, example)]
    if isinstance(example, dict):
        return [_flags_files(check, example)]
    if check.judges == COMMAND:
        return [_flags_command(check, example)]
    if not check.reads_text:  # the check looks only at paths, so the example is a path
        return [_flags_files(check, {example: "text"})]  # any content will do
    # The files get made-up names, which `paths` may not cover.
    return [_flags_files(check.without_scope(), {file.path: file.text}) for file in _as_files(check, example)]


def _flags_message(check: Check, example: Example) -> bool:
    if not isinstance(example, str):
        raise UserError("an example of `[commit]` is a message, so write it as a string")
    message = commit_message.Message(commit_message.clean(example))
    return _has_findings(Engine().judge_messages(CheckSet([check]), [message]))


def _flags_command(check: Check, line: str) -> bool:
    """True if the check flags a shell line."""
    verdict = Engine().judge_command(CheckSet([check]), line)
    shell_line = Source.of_command(line).shell_line
    # An example may be prose, so its shell syntax errors are ignored. A line that is too long or too deeply
    # nested to parse is still reported.
    if not shell_line.exceeds_limit:
        other_problems = [problem for problem in verdict.problems if problem not in shell_line.problems]
        verdict = verdict._replace(problems=other_problems)
    return _has_findings(verdict)


def _flags_files(check: Check, texts_by_path: dict[str, Any]) -> bool:
    """True if the check flags the change that an example's table describes."""
    change = _as_change(texts_by_path)
    if check.judges == FILE_CHANGE:
        # Such a check must work on an agent's single edit, where it cannot see the repository's other files.
        change = change._replace(tree=None)
    return _has_findings(Engine().judge(CheckSet([check]), [change]))


def _has_findings(verdict: Verdict) -> bool:
    """True if there is a finding. Raise a UserError if something could not be checked."""
    if verdict.problems:
        raise UserError(verdict.problems[0])
    return bool(verdict.findings)


def _as_change(texts_by_path: dict[str, Any]) -> Change:
    """Return the change that an example's table describes. A value is a new file's text, or `{before, after}`."""
    files = []
    for path, value in texts_by_path.items():
        if isinstance(value, dict):
            before, after = value.get("before"), value.get("after")
        else:
            before, after = None, value
        files.append(FileChange(path, former_path=path, before=before, after=after))
    # The tree is the repository after the change. A file that is the same on both sides is only in the tree.
    tree = TextTree({file.path: file.after for file in files if file.after is not None})
    return Change([file for file in files if file.before != file.after], tree)


def _as_files(check: Check, text: str) -> list[ExampleFile]:
    """Return a file for each language that an example with no path may be in.

    For a check that matches syntax trees, a fragment such as a lone method gets the code that it needs to parse.
    """
    kind = kinds.get(check.kind)
    if not kind.depends_on_language(check):
        return [ExampleFile("example", text)]
    if check.is_imported_rule:  # a rule imported from another tool, whose examples are already whole files
        return [ExampleFile(f"example{check.suffixes[0]}", text)]
    suffix_by_grammar = _suffix_by_grammar(check)
    as_written = [ExampleFile(f"example{suffix}", text) for suffix in suffix_by_grammar.values()]
    if not kind.matches_syntax:  # add no code around it, as a regex may be anchored to the file's start
        return as_written
    # Completing a fragment parses it, so the engine does it in a worker process.
    completed = Engine().run_in_worker(
        lambda text: _completed_files(text, suffix_by_grammar), text, subject="the example"
    )
    return completed or as_written  # a fragment that parses in no language is tried as it is


def _completed_files(fragment: str, suffix_by_grammar: dict[str, str]) -> list[ExampleFile]:
    """Return the fragment wrapped in enough code to parse, as one file for each grammar in which that works."""
    files = []
    for grammar, suffix in suffix_by_grammar.items():
        ast_grep_can_parse = grammar in languages.BUILT_IN
        if ast_grep_can_parse and (surroundings := trees.find_surroundings(fragment, grammar)):
            files.append(ExampleFile(f"example{suffix}", surroundings.wrap(fragment)))
    return files


def _suffix_by_grammar(check: Check) -> dict[str, str]:
    """Return one file suffix for each grammar that the check's examples are tried in.

    The suffixes come from the check's languages, or else from its `paths`, or else from `_LIKELY_SUFFIXES`.
    """
    grammar_by_suffix = check.grammars
    if not grammar_by_suffix:
        suffixes = _suffixes_in_paths(check) or _LIKELY_SUFFIXES
        # The suffixes that have no grammar share the key "", so only one of them is tried.
        grammar_by_suffix = {suffix: languages.GRAMMAR_OF_SUFFIX.get(suffix, "") for suffix in suffixes}
    # In reverse, so that a grammar's first suffix overwrites its later ones.
    return {grammar: suffix for suffix, grammar in reversed(grammar_by_suffix.items())}


def _suffixes_in_paths(check: Check) -> list[str]:
    """Return the suffixes that the check's `paths` end in, such as ".py" for `src/**/*.py`."""
    suffixes = []
    for glob in check.paths:
        if glob.startswith("!"):  # it excludes files
            continue
        for expanded in expand_braces(glob):
            # The lookbehind leaves out a name such as `src/.env`, which has no suffix.
            if suffix := re.search(r"(?<=[^/])\.\w+$", expanded):
                suffixes.append(suffix[0])
    return suffixes
