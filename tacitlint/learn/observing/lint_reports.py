"""Read which rules a linter's output reports.

A compiler's or type checker's errors are left out: they say that code is unfinished, not that it breaks a convention.
This runs in the hook after a command, so its imports must stay light.
"""

import re
from typing import NamedTuple

from tacitlint.learn.observing import error_lines

FORMAT = "format"  # stands for the rule that a formatter checks


class LintReport(NamedTuple):
    rule: str
    path: str  # as the linter printed it
    message: str


_PATH = r"(?<![^\s\[(])(?P<path>[\w./@+\[\]-]+\.\w+)"
_PLACE = rf"{_PATH}:\d+(?::\d+)?:?"
_MESSAGE = r"(?P<message>\S.*)"
_GAP = r"(?:.*\n){0,12}?"  # a few lines, such as the code that a linter quotes

# Each is searched in the whole output. None is tied to a line's start, where a task runner may put its name.
_FORMATS = [
    # ruff, flake8, pylint and markdownlint
    rf"{_PLACE} (?:error )?(?P<rule>[A-Z]{{1,5}}\d{{3,4}})(?:/[\w/-]+)?:? (?:\[\*\] )?{_MESSAGE}",
    # ruff's full format
    rf"\b(?P<rule>[A-Z]{{1,5}}\d{{3,4}}) (?:\[\*\] )?{_MESSAGE}\n.*--> {_PLACE}",
    # golangci-lint
    rf"(?=\S+\.go:\d+:\d+:){_PLACE} {_MESSAGE} \((?!typecheck)(?P<rule>[a-z][a-z0-9_]+)\)$",
    # Biome
    rf"{_PLACE} (?P<rule>(?:lint|assist)/\w+/\w+) .*\n{_GAP}.*? [×✖⚠!i] {_MESSAGE}",
    # oxlint
    rf"[×x⚠!] (?P<rule>[\w-]+\([\w/-]+\)): {_MESSAGE}\n.*\[{_PLACE}",
    # RuboCop
    rf"{_PLACE} [CWER]: (?:\[Correctable\] )?(?P<rule>\w+/[\w/]+): {_MESSAGE}",
    # Clippy
    rf"(?:error|warning): {_MESSAGE}\n.*--> {_PLACE}\n(?:.+\n){{0,30}}?.*rust-clippy/\S+#(?P<rule>\w+)",
    # ShellCheck
    rf"In {_PATH} line \d+:\n{_GAP}.*?(?P<rule>SC\d{{4}})(?: \(\w+\))?: {_MESSAGE}",
    # The .NET analysers. `CS` is the compiler.
    rf"{_PATH}\(\d+,\d+\): (?:error|warning) (?P<rule>(?:CA|SA|IDE)\d{{4}}): {_MESSAGE}",
]
# How Biome, Prettier, Black, ruff and rustfmt name a file that is not formatted.
_UNFORMATTED_FORMATS = [
    rf"{_PATH} format ━",
    rf"(?:\[warn\]|[Ww]ould reformat:?) {_PATH}$",
    rf"Diff in {_PATH}",
]
_UNFORMATTED_PATTERNS = [re.compile(pattern, re.MULTILINE) for pattern in _UNFORMATTED_FORMATS]
_PATTERNS = [re.compile(pattern, re.MULTILINE) for pattern in _FORMATS]
# The two kinds of line that ESLint and stylelint print.
_PATH_LINE = re.compile(rf"{_PATH}$")
_FINDING_LINE = re.compile(
    r"\d+:\d+ +(?:error|warning|Error:|Warning:|✖|⚠) +(?P<message>\S+(?>(?: \S+)*))  ++(?P<rule>[\w@/-]+)$"
)


def find(output: str) -> list[LintReport]:
    """Return one report for each rule and file in a command's output."""
    lines = error_lines.lines_of(output)
    text = "\n".join(lines)
    reports = _reports_grouped_by_file(lines)
    for pattern in _PATTERNS:
        reports += [LintReport(**match.groupdict()) for match in pattern.finditer(text)]
    for pattern in _UNFORMATTED_PATTERNS:
        reports += [LintReport(FORMAT, match["path"], "not formatted") for match in pattern.finditer(text)]
    last_by_rule_and_path = {(report.rule, report.path): report for report in reports}
    return list(last_by_rule_and_path.values())


def _reports_grouped_by_file(lines: list[str]) -> list[LintReport]:
    """Return the reports in the format of ESLint and stylelint, where a file's path is a heading for its findings.

    For example:
        src/app.js
          3:7  error  'x' is never used  no-unused-vars
    """
    reports = []
    path = ""
    for line in lines:
        if finding := _FINDING_LINE.search(line):
            reports.append(LintReport(finding["rule"], path, finding["message"]))
        elif heading := _PATH_LINE.search(line):
            path = heading["path"]
    return reports
