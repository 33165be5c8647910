"""Work out the files that OpenCode's `apply_patch` will leave."""

import os
import re
from typing import NamedTuple

from tacitlint.agents import patch
from tacitlint.agents.edits import EditFails, FileEdit
from tacitlint.agents.opencode.javascript_text import WHITESPACE, decode, encode, trim
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE, ToolCall

_BEGIN = "*** Begin Patch"
_END = "*** End Patch"
_HEADER = r"\*\*\* (Add File|Delete File|Update File|Move to):[\s\ufeff]*([^\s\ufeff].*)"
# How a line must start to count, after each header and within a hunk.
_MARKS_AFTER_HEADER = {"Add File": ("+",), "Delete File": (), "Update File": ("@@",), "Move to": ("@@",)}
_MARKS_IN_HUNK = ("@@", " ", "-", "+")
_TO_ASCII = {
    **dict.fromkeys(range(0x2010, 0x2016), "-"),
    **dict.fromkeys(range(0x2018, 0x201C), "'"),
    **dict.fromkeys(range(0x201C, 0x2020), '"'),
    0x2026: "...",
    0x00A0: " ",
}
# The forms in which lines are compared, from the strictest to the loosest.
_COMPARED_FORMS: tuple[patch.LineForm, ...] = (
    lambda line: line,
    lambda line: line.rstrip(WHITESPACE),
    trim,
    lambda line: trim(line).translate(_TO_ASCII),
)


class _Replacement(NamedTuple):
    start: int
    old_count: int
    new_lines: list[str]


def read_edits(patch_text: str, cwd: str) -> list[FileEdit]:
    """Return an edit for each file of a patch, or none if OpenCode will reject the text as no patch."""
    edits = [_read_edit(part, cwd) for part in _parse(patch_text)]
    # Each part starts from the files as they were before the patch, so the last one that writes a file wins.
    return list({edit.path: edit for edit in edits}.values())


def with_first_file(call: ToolCall, patch_text: str) -> ToolCall:
    """Return a call with the first file that its patch writes, since a `ToolCall` is about one file."""
    for part in _parse(patch_text):
        if part.action == "add":
            return call._replace(
                tool=WHOLE_FILE_WRITE, file=part.path, new_text=_join_lines(part.added_lines)
            )
        if part.action == "update":
            file = part.move_to or part.path
            return call._replace(file=file, old_text=part.old_text(), new_text=part.new_text())
    return call


def _parse(patch_text: str) -> list[patch.FilePatch]:
    # OpenCode keeps a "\r" that ends a line. The parser removes one, so each line gets an extra one.
    return patch.parse("\r\n".join([_BEGIN, *_heeded_lines(patch_text), _END]))


def _heeded_lines(patch_text: str) -> list[str]:
    """Return a patch's lines in their strict form, without those that OpenCode skips, such as empty ones."""
    heeded = []
    marks: tuple[str, ...] = ()
    may_move = False  # only on the line after an update's header
    for line in _lines_between_markers(patch_text):
        header = re.match(_HEADER, line)
        if header and (header[1] != "Move to" or may_move):
            heeded.append(f"*** {header[1]}: {trim(header[2])}")
            marks = _MARKS_AFTER_HEADER[header[1]]
        elif line.startswith("***"):  # it ends the file's part, which is all that `*** End of File` does
            marks = ()
        elif line.startswith("@@") and "@@" in marks:
            heeded.append(f"@@ {trim(line.removeprefix('@@'))}")
            marks = _MARKS_IN_HUNK
        elif line.startswith(marks):
            heeded.append(line)
        may_move = header is not None and header[1] == "Update File"
    return heeded


def _lines_between_markers(patch_text: str) -> list[str]:
    """Return the lines between the first marker of each kind, or none if a marker is missing."""
    lines = patch_text.split("\n")
    trimmed_lines = [trim(line) for line in lines]
    if _BEGIN not in trimmed_lines or _END not in trimmed_lines:
        return []
    return lines[trimmed_lines.index(_BEGIN) + 1 : trimmed_lines.index(_END)]


def _read_edit(part: patch.FilePatch, cwd: str) -> FileEdit:
    edit = patch.file_edit(part, _rewrite, lambda path: os.path.normpath(os.path.join(cwd, path)))
    # A file that is moved onto itself is lost: OpenCode writes the new one and then removes the old one.
    if edit.former_path == edit.path:
        return FileEdit(edit.path, _delete)
    return edit


def _rewrite(part: patch.FilePatch, before: bytes | None) -> bytes | None:
    """Return a file's bytes after its part of the patch, or None if it is deleted. Raise EditFails."""
    if part.action == "add":  # it overwrites a file that is there
        return encode(_join_lines(part.added_lines))
    if before is None:
        raise EditFails
    if part.action == "delete":
        return None
    return _update(before, part.hunks)


def _delete(before: bytes | None) -> None:
    if before is None:
        raise EditFails


def _update(before: bytes, hunks: list[patch.Hunk]) -> bytes:
    """Return the file with its hunks applied. Context lines are written as the patch has them."""
    lines = decode(before).split("\n")
    if not lines[-1]:
        lines.pop()
    in_order = sorted(_find_replacements(lines, hunks), key=lambda replacement: replacement.start)
    for start, old_count, new_lines in reversed(in_order):
        lines[start : start + old_count] = new_lines
    return encode(_join_lines(lines), before)


def _join_lines(lines: list[str]) -> str:
    """Return the lines as text that ends in a newline. A last line that is empty is taken for that newline."""
    if lines and lines[-1]:
        lines = [*lines, ""]
    return "\n".join(lines)


def _find_replacements(lines: list[str], hunks: list[patch.Hunk]) -> list[_Replacement]:
    """Return where each hunk applies. The search only moves forward, and the first match wins."""
    replacements = []
    cursor = 0
    for hunk in hunks:
        if hunk.anchor:
            anchor_index = patch.find_lines(lines, [hunk.anchor], cursor, _COMPARED_FORMS)
            if anchor_index is None:
                raise EditFails
            cursor = anchor_index + 1
        old_lines, new_lines = hunk.old_lines(), hunk.new_lines()
        if old_lines:
            replacement = _find_replacement(lines, old_lines, new_lines, cursor)
            cursor = replacement.start + replacement.old_count
        else:  # the new lines go to the end, whatever the anchor, but before a last line that is empty
            end = len(lines) - 1 if lines[-1:] == [""] else len(lines)
            replacement = _Replacement(end, 0, new_lines)
        replacements.append(replacement)
    return replacements


def _find_replacement(
    lines: list[str], old_lines: list[str], new_lines: list[str], cursor: int
) -> _Replacement:
    """Find a hunk's old lines. If they are missing and the last is empty, try again without it."""
    start = patch.find_lines(lines, old_lines, cursor, _COMPARED_FORMS)
    if start is None and len(old_lines) > 1 and not old_lines[-1]:
        old_lines = old_lines[:-1]
        if new_lines[-1:] == [""]:
            new_lines = new_lines[:-1]
        start = patch.find_lines(lines, old_lines, cursor, _COMPARED_FORMS)
    if start is None:
        raise EditFails
    return _Replacement(start, len(old_lines), new_lines)
