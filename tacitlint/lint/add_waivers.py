"""Write a waiver above one finding, or above every existing finding of a check so that whole-file runs pass.

A waiver is a comment that names a check and gives a reason. It turns that check off for one line.
"""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding
from tacitlint.core.project import Project
from tacitlint.core.stand_ins import is_stand_in
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.lint.fix import validity
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import comments
from tacitlint.lint.waivers import MARK, comment_text

_REASON = "was here before the check"

# A shebang, `<?php` or `<?xml` must stay on the first line.
_MUST_STAY_FIRST = ("#!", "<?")
# A heredoc, triple quotes, a PowerShell here-string or XML's CDATA.
_OPENS_A_LONG_STRING = r"""<<[-~]?["']?[A-Za-z_]|"{3}|'{3}|@["']\n|<!\[CDATA\["""
# An unclosed `<title>` or `<textarea>`, in which a comment would be shown as text.
_ENDS_IN_RAW_MARKUP = r"<(title|textarea)\b[^<]*\Z"
_CODE_FENCE = r"(?m)^\s*(?:```|~~~)"


class PlannedWaiver(NamedTuple):
    above: int  # the index, counted from 0, of the line that the waiver goes above
    indent: str
    style: comments.CommentStyle
    check_id: str

    def line(self, reason: str) -> str:
        return self.indent + self.style.wrap(comment_text(self.check_id, reason))


def waive_existing(engine: Engine, checks: CheckSet, project: Project, paths: Sequence[str]) -> int:
    """Write a waiver above each finding in `paths`, and return how many were written.

    `checks` must hold a single check. Findings on one line share a waiver. A finding is skipped if its file is a
    link or has no text, or if a comment cannot safely go above it.
    """
    findings_by_path = defaultdict(list)
    for finding in engine.scan(checks, project.root, paths).findings:
        findings_by_path[finding.path].append(finding)
    written = 0
    for path, findings in findings_by_path.items():
        # A check on paths also finds links, and files that have no text to put a comment in.
        if os.path.islink(f"{project.root}/{path}"):
            continue
        text = files.read_source(project.path(path)) or ""
        if is_stand_in(text):  # it has no usable text, as for a binary or oversized file
            continue
        source = Source(path, text)
        # Planning parses the file, so the engine does it in a worker process.
        waivers = engine.run_in_worker(partial(_plan_waivers, source), job=findings, subject=path)
        if waivers:
            full_path = project.path(path)
            files.write_text(full_path, insert(files.read_text(full_path), waivers, _REASON))
        written += len(waivers)
    return written


def plan_for(engine: Engine, text: str, finding: Finding) -> PlannedWaiver:
    """Return the waiver for one finding in a file's text. Raise a UserError if a comment cannot stand there."""
    checked_text = files.source_text(text.encode("utf-8", "replace"))
    waivers = []
    if not is_stand_in(checked_text):
        source = Source(finding.path, checked_text)
        waivers = engine.run_in_worker(partial(_plan_waivers, source), job=[finding], subject=finding.path)
    if not waivers:
        raise UserError("a comment cannot stand above this line")
    return waivers[0]


def insert(file_text: str, waivers: list[PlannedWaiver], reason: str) -> str:
    """Return a file's text with the waivers added. The byte order mark and the line endings are kept."""
    bom, text = files.split_bom(file_text)
    lines = files.split_lines(text)
    newline = "\r\n" if "\r\n" in text else "\n"
    for waiver in sorted(waivers, reverse=True):  # from the bottom up, so the indexes stay right
        lines.insert(waiver.above, waiver.line(reason) + newline)
    return bom + "".join(lines)


def _plan_waivers(source: Source, findings: list[Finding]) -> list[PlannedWaiver]:
    """Return a waiver for each line that has a finding, unless a comment cannot safely go above that line."""
    check_id = findings[0].check  # all the findings come from one check
    waivers = []
    for index in sorted(_line_indexes(source, findings)):
        style = _comment_style_above(source, index)
        if style is None:
            continue
        line = source.lines[index]
        indent = line.removesuffix(line.lstrip(" \t"))
        waiver = PlannedWaiver(index, indent, style, check_id)
        if _may_be_a_comment(source, source.line_starts[index], waiver.line(_REASON)):
            waivers.append(waiver)
    if source.grammar in (None, "markdown"):  # these rely on `_may_be_a_comment` alone
        return waivers
    return _parsed_as_comments(source, waivers)


def _line_indexes(source: Source, findings: list[Finding]) -> set[int]:
    """Return the indexes, counted from 0, of the lines to put a waiver above.

    Nothing can go above a first line such as `#!/bin/sh`, so a finding in that line gets no waiver, unless
    the finding is about the whole file.
    """
    indexes = set()
    for finding in findings:
        has_room_above = finding.line > 1 or not source.text.startswith(_MUST_STAY_FIRST)
        if has_room_above:
            indexes.add(finding.line - 1)
        elif finding.is_about_whole_file:
            indexes.add(1)  # its waiver can be anywhere in the file, so use the second line
    return indexes


def _comment_style_above(source: Source, index: int) -> comments.CommentStyle | None:
    """Return the style for a comment above the line at `index`.

    Return None if there is no such line, if nothing may come between that line and the previous one, or if the
    file's comment syntax is unknown.
    """
    if index >= len(source.lines):
        return None
    if index > 0:
        previous_line = source.lines[index - 1]
        if previous_line.endswith("\\") or "-next-line" in previous_line:  # as in `eslint-disable-next-line`
            return None
        end_of_previous_line = source.line_starts[index] - 1
        if _is_between_jsx_tags(source, end_of_previous_line):
            return comments.JSX
    return comments.style_of(source.path, source.suffix)


def _is_between_jsx_tags(source: Source, offset: int) -> bool:
    if source.grammar not in ("javascript", "tsx"):
        return False
    return source.node_at(offset).kind() in ("jsx_element", "jsx_text")


def _may_be_a_comment(source: Source, offset: int, comment: str) -> bool:
    """Guess, without parsing, whether `comment` would be read as a comment if it were inserted at `offset`.

    For example, return False if `offset` is inside a string, an HTML tag or a markdown table.
    """
    before = source.text[:offset]
    if source.grammar == "markdown":
        return _is_markdown_prose(source.text, offset)
    is_html_comment = comments.MARKUP.opener in comment
    if is_html_comment and _ends_inside_tag(before):
        return False
    if source.grammar == "php" and before.rfind("<?") <= before.rfind("?>"):
        return False  # outside `<?php ... ?>`, the comment would be printed as part of the page
    if source.grammar is None:  # with no parser, a multi-line string that opened earlier may still be open
        return not re.search(_OPENS_A_LONG_STRING, before)
    return True


def _parsed_as_comments(source: Source, waivers: list[PlannedWaiver]) -> list[PlannedWaiver]:
    """Return the waivers that the parser reads as comments, and that add no syntax error.

    All the waivers are tried in one copy of the text, since parsing the file once for each would be slow.
    """
    if not waivers:
        return []
    with_waivers, offsets = _copy_with_waivers(source, waivers)
    in_comments = [waiver for waiver in waivers if with_waivers.region(offsets[waiver]) == "comments"]
    if len(in_comments) < len(waivers):
        # The rejected waivers may have changed how the rest were parsed, so try again without them.
        return _parsed_as_comments(source, in_comments)
    if not validity.is_worse(source, with_waivers):
        return waivers
    # Some waiver breaks the syntax. Halve the list until it is found.
    if len(waivers) == 1:
        return []
    middle = len(waivers) // 2
    return _parsed_as_comments(source, waivers[:middle]) + _parsed_as_comments(source, waivers[middle:])


def _copy_with_waivers(
    source: Source, waivers: list[PlannedWaiver]
) -> tuple[Source, dict[PlannedWaiver, int]]:
    """Return a copy of the source with the waivers inserted, and the offset of each waiver's `MARK` in the copy."""
    # Each waiver is joined to the line below it, so that the indexes of `lines` do not shift.
    lines = list(source.lines)
    for waiver in waivers:
        lines[waiver.above] = f"{waiver.line(_REASON)}\n{lines[waiver.above]}"
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    offsets = {waiver: starts[waiver.above] + waiver.line(_REASON).index(MARK) for waiver in waivers}
    return Source(source.path, "\n".join(lines)), offsets


def _is_markdown_prose(text: str, offset: int) -> bool:
    """True if the line at `offset` is outside the front matter, tables and fenced code."""
    before = text[:offset]
    in_front_matter = text.startswith("---") and "\n---" not in before
    in_table = text.startswith("|", offset)
    in_fence = len(re.findall(_CODE_FENCE, before)) % 2 == 1
    return not (in_front_matter or in_table or in_fence)


def _ends_inside_tag(markup: str) -> bool:
    """True if the markup ends within `<…>`, or within an element whose content cannot hold a comment."""
    return markup.rfind("<") > markup.rfind(">") or re.search(_ENDS_IN_RAW_MARKUP, markup) is not None
