"""Evidence 2: the check does not flag a mere mention of its bad example, as in a comment or a string.

Such a mention is a "lookalike": for the bad example `eval(x)`, two of them are `# eval(x)` and `say("eval(x)")`.
A lookalike's "place" is a phrase for where the mention stands, such as "in a comment".
"""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core.finding import Finding
from tacitlint.lint import examples, kinds, workers
from tacitlint.lint.check import COMMAND, STATE, Check, Example
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import comments, languages, trees
from tacitlint.promote import scope
from tacitlint.promote.isolation import run_in_worker
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import PROGRAMMING_GRAMMARS

_DOCUMENT_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc")
_MAX_EXAMPLES = 3  # how many of a check's bad examples are made into lookalikes
_IN_A_DOCUMENT = "in a document"
# For each grammar, a harmless line of code to put a trailing comment on. Other languages skip that test,
# since without a grammar a check cannot tell where the code ends.
_HARMLESS_LINE = dict.fromkeys(PROGRAMMING_GRAMMARS, "say(1)") | {"bash": "true", "yaml": "key: value"}
# These would turn a part of a string back into code, as in `$name` or `#{name}`.
_INTERPOLATION_MARK = re.compile(r"[$`]|#(?=\{)")


class _Lookalike(NamedTuple):
    """A bad example in a place where it is harmless, and so must not be flagged."""

    place: str  # such as "in a comment"
    text: str
    path: str | None = None  # None for a command

    @property
    def example(self) -> Example:
        return self.text if self.path is None else {self.path: self.text}


class _Match(NamedTuple):
    """What the check finds in a file of one of its bad examples."""

    source: Source
    finding: Finding

    @property
    def lines(self) -> list[str]:
        return self.source.lines[self.finding.line - 1 : self.finding.end_line]


def test(proposal: Proposal) -> None:
    """Record a flaw for each place in which the check flags a mere mention, or a pass if it flags none."""
    places, flagged_texts = _try_lookalikes(proposal.check)
    for place, text in flagged_texts.items():
        proposal.flaws.append(f"also flags its bad example {place}: {examples.quote(text)}")
    if places and not flagged_texts:
        proposal.passed.append(f"It passes its bad example {', '.join(places)}.")


@workers.batched
def _try_lookalikes(check: Check) -> tuple[list[str], dict[str, str]]:
    """Return all the places that were tried, and a map from each place that failed to its first flagged text."""
    lookalikes = _lookalikes(check)
    flagged_texts = {}
    for lookalike in lookalikes:
        if lookalike.place not in flagged_texts and _is_flagged(check, lookalike):
            flagged_texts[lookalike.place] = lookalike.text
    return list(dict.fromkeys(lookalike.place for lookalike in lookalikes)), flagged_texts


def _is_flagged(check: Check, lookalike: _Lookalike) -> bool:
    """True if the check takes the harmless mention for a mistake."""
    # Ignore `paths`, so that a lookalike cannot pass just by being out of scope. A document is the exception:
    # a check may rightly use `paths` to skip documents.
    if lookalike.place != _IN_A_DOCUMENT:
        check = check.without_scope()
    return examples.catches(check, lookalike.example)


def _lookalikes(check: Check) -> list[_Lookalike]:
    """Return the lookalikes of the check's bad examples. A check on paths or on a change has none."""
    if check.judges == COMMAND:
        return list(_command_lookalikes(check))
    is_about_file_text = check.judges == STATE and check.reads_text
    if is_about_file_text:
        matches = [match for bad in check.bad for match in _first_matches(check, bad)]
        # Use a worker, since making the lookalikes parses the examples, and a parser can crash or hang.
        return run_in_worker(lambda: list(_file_lookalikes(check, matches)), subject="its bad example")
    return []


def _command_lookalikes(check: Check) -> Iterator[_Lookalike]:
    """Yield the first few bad commands as harmless mentions: in a comment, an argument and a longer name."""
    commands = [bad for bad in check.bad if isinstance(bad, str)]
    for command in commands[:_MAX_EXAMPLES]:
        line = " ".join(command.split())
        yield _Lookalike("in a comment", f"# {line}")
        yield _Lookalike("in a trailing comment", f"true # {line}")
        for program in ("echo", "rg"):
            yield _Lookalike(f"as an argument of `{program}`", f"{program} {shlex.quote(line)}")
        yield from _in_longer_names(check, command, path=None)


def _file_lookalikes(check: Check, matches: list[_Match]) -> Iterator[_Lookalike]:
    """Yield the first few matches as harmless mentions: in a document, a comment, a string and a longer name.

    If one of the `matches` is itself in a comment, the check is meant to flag comments, so no comment is
    yielded. The same goes for strings. If one is in a document, nothing is yielded at all.
    """
    if any(match.source.suffix in _DOCUMENT_SUFFIXES for match in matches):
        return
    regions = {_region(match) for match in matches}
    for match in matches[:_MAX_EXAMPLES]:
        path, text = match.source.path, match.source.text
        document_beside_it = posixpath.join(posixpath.dirname(path), "NOTES.md")
        yield _Lookalike(_IN_A_DOCUMENT, text, document_beside_it)
        # A check that flags missing text has no matched code to put in a comment, a string or a name.
        if kinds.get(check.kind).finds_absence:
            continue
        if "comments" not in regions:
            yield from _in_comments(match)
        if "strings" not in regions:
            yield from _in_strings(match)
        yield from _in_longer_names(check, text, path)


def _first_matches(check: Check, bad: Example) -> list[_Match]:
    """Return the first match in each file of an example. An example with no path gets one in the check's scope."""
    flagged = examples.flagged_files(check, bad)
    if isinstance(bad, str) and flagged:
        # A string has no path, so `flagged` has made-up files, one for each language. The first is enough.
        made_up = flagged[0]
        flagged = [made_up._replace(path=_path_in_scope(check, made_up.path))]
    matches = []
    for path, text in flagged:
        if findings := examples.findings(check.without_scope(), path, text):
            matches.append(_Match(Source(path, text), findings[0]))
    return matches


def _path_in_scope(check: Check, file_name: str) -> str:
    """Return a path for an example file that is within the check's `paths`, or else just a file name.

    `example.js` becomes `src/example.js` for a check on `src/**`.
    """
    # The name has no suffix if the check works in any language. Then use Python's syntax for the lookalikes.
    name = file_name if languages.suffix(file_name) else "example.py"
    candidates = [scope.example_path(glob, name) for glob in scope.included(check.paths)]
    return next(filter(check.covers, candidates), name)


def _region(match: _Match) -> str:
    """Return whether a match starts in "code", "comments" or "strings". Leading white space is skipped."""
    source, finding = match
    line_index = finding.line - 1  # a finding's lines and columns count from 1
    line = source.lines[line_index]
    from_match_on = line[finding.column - 1 :].lstrip()
    start_in_line = len(line) - len(from_match_on)
    style = comments.style_of(source.path, source.suffix)
    if source.grammar is None and style:
        # The file cannot be parsed, so look for an opener such as `#` before the match or at its start.
        opener_column = line.find(style.opener)
        if 0 <= opener_column <= start_in_line:
            return "comments"
    return source.region(offset=source.line_starts[line_index] + start_in_line)


def _in_comments(match: _Match) -> Iterator[_Lookalike]:
    """Yield the matched lines in comments: `eval(x)` becomes `# eval(x)`, and `say(1) # eval(x)`."""
    path, grammar = match.source.path, match.source.grammar
    style = comments.style_of(path, match.source.suffix)
    if style is None:  # the file's type has no comments that we know of
        return
    # A closer in the line, such as `*/`, would end the comment early.
    comment_lines = [style.wrap(comments.without_closers(line.strip())) for line in match.lines]
    yield _Lookalike("in a comment", _as_file("\n".join(comment_lines), grammar), path)
    if grammar in _HARMLESS_LINE:
        yield _Lookalike("in a trailing comment", _after_harmless_code(comment_lines[0], grammar), path)


def _after_harmless_code(comment: str, grammar: str) -> str:
    """Return a file's text in which `comment` follows a harmless line of code, as in `say(1) # eval(x)`."""
    code = _HARMLESS_LINE[grammar]
    before, _, after = _as_file(code, grammar).partition(code)
    # `_as_file` may add to the code's line, such as a `;`. The comment goes at the very end of that line.
    rest_of_line, _, next_lines = after.partition("\n")
    return f"{before}{code}{rest_of_line} {comment}\n{next_lines}"


def _in_strings(match: _Match) -> Iterator[_Lookalike]:
    """Yield the matched lines as one string: `eval(x)` becomes `say("eval(x)")`, or `echo 'eval(x)'`."""
    path, grammar = match.source.path, match.source.grammar
    matched_text = " ".join(match.lines)
    line = " ".join(matched_text.split())
    if grammar == "bash":
        for program in ("echo", "rg"):
            yield _Lookalike(f"as an argument of `{program}`", f"{program} {shlex.quote(line)}\n", path)
    elif grammar in PROGRAMMING_GRAMMARS:
        quoted = json.dumps(_INTERPOLATION_MARK.sub("", line), ensure_ascii=False)
        yield _Lookalike("in a string", _as_file(f"say({quoted})", grammar), path)


def _in_longer_names(check: Check, text: str, path: str | None) -> Iterator[_Lookalike]:
    """Yield the text with each word that the check looks for made longer: `eval` becomes `xevalx`."""
    # `check.needs` lists groups of strings, and any text that the check flags contains a string of each group.
    # The first group is the most distinctive.
    literals = check.needs[0] if check.needs else []
    # Only names, such as `eval` or `os.system`, can be made longer.
    words = [re.escape(literal) for literal in literals if re.fullmatch(r"\w[\w.]*\w", literal)]
    if not words:
        return
    padded = re.sub(rf"\b(?:{'|'.join(words)})\b", r"x\g<0>x", text)
    if padded != text:  # it is unchanged if the literal is only a part of a word in the example
        yield _Lookalike("inside a longer name", padded, path)


def _as_file(code: str, grammar: str | None) -> str:
    """Return a code fragment inside whatever surrounding code it needs in order to parse, such as a class."""
    around = trees.find_surroundings(code, grammar) if grammar in languages.BUILT_IN else None
    before, after = around or ("", "")
    return f"{before}{code}{after}\n"
