"""Write a waiver above each present finding of a check, so that whole-file runs pass."""

import re
from collections import defaultdict
from collections.abc import Sequence

from tacitlint.core import files, progress
from tacitlint.core.finding import Finding
from tacitlint.core.project import Project
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.lint.fix import validity
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import comments

_REASON = "was here before the check"
_LONG_STRING = r"""<<[-~]?["']?[A-Za-z_]|"{3}|'{3}|@["']\n|<!\[CDATA\["""
_IN_RAW_MARKUP = r"<(title|textarea)\b[^<]*\Z"


def waive_existing(checks: CheckSet, project: Project, names: Sequence[str]) -> int:
    """Returns how many comments were written. Where a comment would change the code, the finding stays."""
    by_path = defaultdict(list)
    for finding in Engine(progress=progress.track).scan(checks, project.root, names).findings:
        by_path[finding.path].append(finding)
    return sum(_waive_in(project.path(path), findings) for path, findings in by_path.items())


def _waive_in(path: str, findings: list[Finding]) -> int:
    bom, original = files.split_bom(files.read_text(path))
    source = Source(findings[0].path, files.read_source(path) or "")
    lines = files.split_lines(original)
    newline = "\r\n" if "\r\n" in original else "\n"
    written = 0
    # Nothing may stand above such a first line, and a waiver below it serves only for the whole file.
    keeps_first = source.text.startswith(("#!", "<?"))
    numbers = {own.line for own in findings if not (keeps_first and own.line == 1 and own.source)}
    for number in sorted(numbers, reverse=True):
        index = number - 1 + (number == 1 and keeps_first)
        if style := _comment_style(source, index):
            indent = re.match(r"[ \t]*", source.lines[index])
            comment = (indent[0] if indent else "") + style.format(
                f"tacitlint: ignore[{findings[0].check}] {_REASON}"
            )
            if _is_only_a_comment(source, source.line_starts[index], comment):
                lines.insert(index, comment + newline)
                written += 1
    if written:
        files.write_text(path, bom + "".join(lines))
    return written


def _is_only_a_comment(source: Source, offset: int, comment: str) -> bool:
    before = source.text[:offset]
    changed = Source(source.path, f"{before}{comment}\n{source.text[offset:]}")
    if source.grammar == "markdown":
        in_header = source.text.startswith("---") and "\n---" not in before
        in_table = source.text.startswith("|", offset)
        return not in_header and not in_table and not len(re.findall(r"(?m)^\s*(?:```|~~~)", before)) % 2
    if "<!--" in comment and (before.rfind("<") > before.rfind(">") or re.search(_IN_RAW_MARKUP, before)):
        return False
    if source.grammar == "php" and before.rfind("<?") <= before.rfind("?>"):
        return False
    if source.grammar:
        return changed.region(offset + comment.index("tacitlint")) == "comments" and not validity.is_worse(
            source, changed
        )
    return not re.search(_LONG_STRING, before)  # with no grammar, we cannot tell where it ends


def _comment_style(source: Source, index: int) -> str | None:
    """How to write a comment above a line; None if that would break a continued line."""
    if index >= len(source.lines):
        return None
    style = comments.style(source.path, source.suffix)
    if index == 0:
        return style
    line_end = source.line_starts[index] - 1
    if source.lines[index - 1].endswith("\\") or "-next-line" in source.lines[index - 1]:
        return None
    if source.grammar in ("javascript", "tsx") and source.node_at(line_end).kind() in (
        "jsx_element",
        "jsx_text",
    ):
        return "{{/* {} */}}"
    return style
