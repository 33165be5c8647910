"""Evidence 2: the check passes its bad example where that is only mentioned."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core.finding import Finding
from tacitlint.lint import examples
from tacitlint.lint.check import COMMAND, STATE, Check, Example
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import comments, languages, trees
from tacitlint.promote import scope
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import PROGRAMMING

_DOCUMENTS = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc")
_MAX_EXAMPLES = 3


class _Lookalike(NamedTuple):
    place: str
    example: Example


class _Match(NamedTuple):
    """What the check finds in one of its bad examples."""

    source: Source
    lines: list[str]
    region: str  # "code", "comments" or "strings"


def test(proposal: Proposal) -> None:
    check = proposal.check
    if check.judges == COMMAND:
        lookalikes = list(_of_commands(check))
    elif check.judges == STATE and check.reads_text:
        lookalikes = list(_of_files(check))
    else:
        return
    flagged = {}
    for place, example in lookalikes:
        # A bare example stands for a file in scope. Only a document's own path can put it outside.
        judged = check if place == "in a document" else check.replace(scope=[])
        if place not in flagged and examples.catches(judged, example):
            flagged[place] = example if isinstance(example, str) else str(*example.values())
    proposal.faults += [
        f"also flags its bad example {place}: {examples.show(text)}" for place, text in flagged.items()
    ]
    if lookalikes and not flagged:
        places = ", ".join(dict.fromkeys(lookalike.place for lookalike in lookalikes))
        proposal.passed.append(f"It passes its bad example {places}.")


def _of_commands(check: Check) -> Iterator[_Lookalike]:
    for command in [bad for bad in check.bad if isinstance(bad, str)][:_MAX_EXAMPLES]:
        line = " ".join(command.split())
        yield _Lookalike("in a comment", f"# {line}")
        yield _Lookalike("in a trailing comment", f"true # {line}")
        for program in ("echo", "rg"):
            yield _Lookalike(f"as an argument of `{program}`", f"{program} {shlex.quote(line)}")
        if (longer := _in_longer_names(check, command)) != command:
            yield _Lookalike("inside a longer name", longer)


def _of_files(check: Check) -> Iterator[_Lookalike]:
    matches = [match for bad in check.bad for match in _matches(check, bad)]
    if any(match.source.suffix in _DOCUMENTS for match in matches):  # the rule is about documents
        return
    regions = {match.region for match in matches}
    for match in matches[:_MAX_EXAMPLES]:
        path, text = match.source.path, match.source.text
        yield _Lookalike("in a document", {posixpath.join(posixpath.dirname(path), "NOTES.md"): text})
        if check.kind == "require":  # it finds what is absent, which a mention does not show
            continue
        if "comments" not in regions:
            yield from _in_comments(match)
        if "strings" not in regions:
            yield from _in_strings(match)
        if (longer := _in_longer_names(check, text)) != text:
            yield _Lookalike("inside a longer name", {path: longer})


def _matches(check: Check, bad: Example) -> list[_Match]:
    """Return the first match in each file of an example. A bare one is given a path in the check's scope."""
    flagged = examples.flagged_files(check, bad)
    if isinstance(bad, str):
        flagged = [(_path_in_scope(check, path), text) for path, text in flagged[:1]]
    matches = []
    for path, text in flagged:
        source = Source(path, text)
        for finding in examples.findings(check.replace(scope=[]), path, text)[:1]:
            lines = source.lines[finding.line - 1 : finding.end_line]
            matches.append(_Match(source, lines, _region(source, finding)))
    return matches


def _path_in_scope(check: Check, path: str) -> str:
    name = path if languages.suffix(path) else "example.py"
    candidates = [scope.example_path(glob, name) for glob in scope.included(check.paths)]
    return next(filter(check.covers, candidates), name)


def _region(source: Source, finding: Finding) -> str:
    line = source.lines[finding.line - 1]
    column = len(line) - len(line[finding.column - 1 :].lstrip())
    style = comments.style(source.path, source.suffix)
    if source.grammar is None and style and style.split()[0] in line[: column + len(style.split()[0])]:
        return "comments"
    return source.region(source.line_starts[finding.line - 1] + column)


def _in_comments(match: _Match) -> Iterator[_Lookalike]:
    path, grammar = match.source.path, match.source.grammar
    style = comments.style(path, match.source.suffix)
    if style is None:
        return
    lines = [style.format(re.sub(r"\*/|-->|\?>", "", line.strip())) for line in match.lines]
    yield _Lookalike("in a comment", {path: _as_file("\n".join(lines), grammar)})
    if grammar in (*PROGRAMMING, "tsx", "bash", "yaml"):  # elsewhere nothing tells where the code ends
        code = {"bash": "true", "yaml": "key: value"}.get(grammar or "", "say(1)")
        first, _, rest = _as_file(code, grammar).partition(code)
        end_of_line, _, rest = rest.partition("\n")
        yield _Lookalike("in a trailing comment", {path: f"{first}{code}{end_of_line} {lines[0]}\n{rest}"})


def _in_strings(match: _Match) -> Iterator[_Lookalike]:
    path, grammar = match.source.path, match.source.grammar
    line = " ".join(" ".join(match.lines).split())
    if grammar == "bash":
        for program in ("echo", "rg"):
            yield _Lookalike(f"as an argument of `{program}`", {path: f"{program} {shlex.quote(line)}\n"})
    elif grammar in (*PROGRAMMING, "tsx"):
        quoted = json.dumps(re.sub(r"[$`]|#(?=\{)", "", line), ensure_ascii=False)  # nothing may interpolate
        yield _Lookalike("in a string", {path: _as_file(f"say({quoted})", grammar)})


def _as_file(code: str, grammar: str | None) -> str:
    """Return a fragment with what it needs around it to parse."""
    around = trees.setting(code, grammar) if grammar in languages.BUILT_IN else None
    before, after = around or ("", "")
    return f"{before}{code}{after}\n"


def _in_longer_names(check: Check, text: str) -> str:
    """Return the text with a letter on both sides of each whole word that the check looks for."""
    words = [word for literals in check.needs[:1] for word in literals if re.fullmatch(r"\w[\w.]*\w", word)]
    if not words:
        return text
    return re.sub(rf"\b(?:{'|'.join(map(re.escape, words))})\b", r"x\g<0>x", text)
