"""Comments that waive a finding: `tacitlint: ignore[<id>] <reason>`."""

from __future__ import annotations

from typing import NamedTuple

from tacitlint.lint.source import Source

MARK = "tacitlint:"
_WAIVER = r"(?:#+|//+|/\*+|--|<!--|;+|%+|^[ \t]*\*)[ \t]*tacitlint:[ \t]*ignore\[([^\]\n]+)\]([^\n]*)"


class Waiver(NamedTuple):
    checks: list[str]
    reason: str
    line: int
    start: int
    end: int
    target: int  # the line that it waives: its own after code, else the next that is no waiver


def find(source: Source) -> list[Waiver]:
    if MARK not in source.text:
        return []
    import re

    waivers: list[Waiver] = []
    for found in reversed(list(re.finditer(_WAIVER, source.text, re.MULTILINE))):
        if source.region(found.start(1)) == "strings" and source.grammar != "yaml":  # a script in YAML
            continue
        line, column = source.position(found.start())
        target = line
        if source.lines[line - 1][: column - 1].strip() in ("", "{"):
            stacked = waivers and waivers[-1].line == line + 1
            target = waivers[-1].target if stacked else line + 1
        checks = [name.strip() for name in found[1].split(",")]
        reason = re.sub(r"(\*/\}?|-->|#\}).*", "", found[2]).strip()
        waivers.append(Waiver(checks, reason, line, *found.span(), target))
    return waivers[::-1]
