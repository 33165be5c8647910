"""Comments that waive findings: `tacitlint: ignore[<id>, ...] <reason>`."""

import re
from typing import NamedTuple

from tacitlint.lint.source import Source
from tacitlint.lint.syntax import comments

MARK = "tacitlint:"  # a text without it has no waiver
_WAIVER = rf"{comments.LENIENT_OPENER}[ \t]*{MARK}[ \t]*ignore\[(?P<checks>[^\]\n]+)\](?P<rest>[^\n]*)"


class Waiver(NamedTuple):
    """One waiver comment. Without a reason it waives nothing."""

    checks: list[str]  # their ids
    reason: str
    line: int
    start: int  # offsets in the text
    end: int
    target: int  # the line that it waives


def comment_text(check_id: str, reason: str) -> str:
    """Return a waiver, without the file's comment markers."""
    return f"{MARK} ignore[{check_id}] {reason}"


def find(source: Source) -> list[Waiver]:
    """Return a file's waivers, in order. This parses the file: outside a worker, use `Engine.find_waivers`."""
    if MARK not in source.text:
        return []
    matches = [match for match in re.finditer(_WAIVER, source.text, re.MULTILINE) if _is_real(match, source)]
    waivers = []
    next_waiver: Waiver | None = None
    # Go from the bottom up, because a waiver that is directly above another waiver takes over its target.
    for match in reversed(matches):
        line = source.position(match.start()).line
        reason = re.sub(rf"{comments.ANY_CLOSER}.*", "", match["rest"]).strip()  # up to a `*/` or `-->`
        waiver = Waiver(
            checks=[check_id.strip() for check_id in match["checks"].split(",")],
            reason=reason,
            line=line,
            start=match.start(),
            end=match.end(),
            target=_target(source, match.start(), next_waiver),
        )
        waivers.append(waiver)
        next_waiver = waiver
    return waivers[::-1]


def _is_real(match: re.Match[str], source: Source) -> bool:
    """True if the match is a real waiver. One inside a string is not, except in YAML, where strings hold scripts."""
    return source.grammar == "yaml" or source.region(match.start("checks")) != "strings"


def _target(source: Source, start: int, next_waiver: Waiver | None) -> int:
    """Return the number of the line that a waiver applies to.

    A waiver after code applies to its own line. Otherwise it applies to the next line that is not a waiver.
    `start` is the waiver's offset in the text, and `next_waiver` is the one that follows it in the file.
    """
    line, column = source.position(start)
    text_before = source.lines[line - 1][: column - 1].strip()
    follows_code = text_before not in ("", "{")  # a lone `{` is part of a JSX comment, `{/* ... */}`
    if follows_code:
        return line
    if next_waiver and next_waiver.line == line + 1:
        return next_waiver.target
    return line + 1
