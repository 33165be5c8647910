"""The proof: a check must catch each of its bad examples and spare each good one."""

import re
from typing import Any

from tacitlint.core.change import Change, FileChange, TextTree
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.globs import expand_braces
from tacitlint.lint.check import COMMAND, FILE_CHANGE, Check, CheckSet, Example
from tacitlint.lint.engine import Engine
from tacitlint.lint.fix import rewrite
from tacitlint.lint.syntax import languages

# For a check that tells code from comments and names no language.
_LIKELY_SUFFIXES = (".py", ".js", ".sql", ".html")


def failures(check: Check) -> list[str]:
    goods = list(check.good)
    if check.severity in ("error", "ask"):
        goods += check.must_spare
    try:
        missed = [f"misses its bad example {show(bad)}" for bad in check.bad if not catches(check, bad)]
        flagged = [f"flags its good example {show(good)}" for good in goods if not spares(check, good)]
        return missed + flagged or _fix_failures(check)
    except UserError as error:
        return [f"cannot run on its examples: {str(error).removeprefix(check.file + ': ')}"]


def _fix_failures(check: Check) -> list[str]:
    """A fix must mend each bad example for good, and leave it parsing."""
    if check.spec.get("fix") is None:
        return []
    failures = []
    for bad in check.bad:
        for path, text in flagged_files(check, bad):
            fixed = rewrite.fix_text([check], path, text)
            if fixed.refusals or not spares(check.replace(scope=[]), {path: fixed.text}):
                reason = (
                    fixed.refusals[0]
                    if fixed.refusals
                    else "there is no safe rewrite, as when the new name is taken"
                )
                failures.append(f"has a `fix` that does not mend {show(bad)}: {reason}")
    return list(dict.fromkeys(failures))


def flagged_files(check: Check, example: Example) -> list[tuple[str, str]]:
    """The path and text of each file that an example stands for, in which the check finds something."""
    if isinstance(example, str):
        check, own = check.replace(scope=[]), _readings(check, example)
    else:
        own = [(file.path, file.after) for file in _change(example).files if file.after]
    return [(path, text) for path, text in own if catches(check, {path: text})]


def findings(check: Check, path: str, text: str) -> list[Finding]:
    return list(Engine().judge(CheckSet([check]), [_change({path: text})]).findings)


def show(example: Example) -> str:
    text = " ".join(example.split()) if isinstance(example, str) else ", ".join(example)
    return f"`{text[:77]}...`" if len(text) > 80 else f"`{text}`"


def catches(check: Check, example: Example) -> bool:
    return any(_outcomes(check, example))


def spares(check: Check, example: Example) -> bool:
    outcomes = _outcomes(check, example)
    language_is_guessed = not check.grammars and not _named_suffixes(check)
    return not all(outcomes) if language_is_guessed else not any(outcomes)


def _outcomes(check: Check, example: Example) -> list[bool]:
    """Whether the example is flagged, for each way to read it."""
    if isinstance(example, dict):
        change = _change(example)
        as_judged = change._replace(tree=None) if check.judges == FILE_CHANGE else change
        return [_flags(Engine().judge(CheckSet([check]), [as_judged]))]
    if check.judges == COMMAND:
        return [_flags(Engine().judge_command(CheckSet([check]), example))]
    if not check.reads_text:  # only its path matters, so that is what a bare example gives
        return _outcomes(check, {example: "text"})
    unscoped = CheckSet([check.replace(scope=[])])
    return [
        _flags(Engine().judge(unscoped, [_change({name: text})])) for name, text in _readings(check, example)
    ]


def _flags(verdict: Verdict) -> bool:
    if verdict.problems:
        raise UserError(verdict.problems[0])
    return bool(verdict.findings)


def _change(table: dict[str, Any]) -> Change:
    sides = {path: own if isinstance(own, dict) else {"after": own} for path, own in table.items()}
    files = [FileChange(path, path, own.get("before"), own.get("after")) for path, own in sides.items()]
    tree = TextTree({file.path: file.after for file in files if file.after is not None})
    return Change([file for file in files if file.before != file.after], tree)


def _readings(check: Check, text: str) -> list[tuple[str, str]]:
    """Files that a bare example may stand for. A fragment is put where it parses, if anywhere."""
    if not check.grammars and check.spec.get("where", ["anywhere"]) == ["anywhere"]:
        return [("example", text)]
    from tacitlint.lint.syntax import trees

    named = {suffix: languages.GRAMMAR_OF_SUFFIX.get(suffix, "") for suffix in _named_suffixes(check)}
    grammars = check.grammars or named or {s: languages.GRAMMAR_OF_SUFFIX[s] for s in _LIKELY_SUFFIXES}
    suffixes = {grammar: suffix for suffix, grammar in reversed(grammars.items())}
    as_written = [(f"example{suffix}", text) for suffix in suffixes.values()]
    if check.spec.get("where"):  # a regex may be anchored to the start of the file
        return as_written
    clean = [
        (f"example{suffix}", around[0] + text + around[1])
        for grammar, suffix in suffixes.items()
        if grammar in languages.BUILT_IN and (around := trees.setting(text, grammar))
    ]
    return clean or as_written


def _named_suffixes(check: Check) -> list[str]:
    forms = [form for glob in check.paths if not glob.startswith("!") for form in expand_braces(glob)]
    return [found[0] for form in forms if (found := re.search(r"(?<=[^/])\.\w+$", form))]
