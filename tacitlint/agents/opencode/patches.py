"""Work out the files that OpenCode's `apply_patch` will leave.

`agents/patch.py` shows the format. A patch has a "part" for each file, which starts with a header such as
`*** Update File: a.py`. An update consists of hunks. A hunk starts with `@@`, and any text after the `@@` is
its "anchor": a line of the file below which the hunk applies.
"""

import os
import re
from typing import NamedTuple

from tacitlint.agents import patch
from tacitlint.agents.edits import EditFails, FileEdit
from tacitlint.agents.opencode.javascript_text import WHITESPACE, decode, encode, trim
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE, ToolCall

_BEGIN = "*** Begin Patch"
_END = "*** End Patch"
_HEADER = r"\*\*\* (?P<verb>Add File|Delete File|Update File|Move to):[\s\ufeff]*(?P<path>[^\s\ufeff].*)"
# OpenCode skips a line unless it starts with one of these prefixes. They depend on where the line stands.
_PREFIXES_AFTER_HEADER = {"Add File": ("+",), "Delete File": (), "Update File": ("@@",), "Move to": ("@@",)}
_PREFIXES_IN_HUNK = ("@@", " ", "-", "+")
# Typographic dashes, quotes, the ellipsis and the no-break space.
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
    """Return an edit for each file of a patch. The list is empty if OpenCode will find no file in the text."""
    edits = [_read_edit(part, cwd) for part in _parse(patch_text)]
    # Each part starts from the files as they were before the patch, so the last one that writes a file wins.
    return list({edit.path: edit for edit in edits}.values())


def with_first_file(call: ToolCall, patch_text: str) -> ToolCall:
    """Return `call` with the path and texts of the first file that the patch adds or updates.

    A `ToolCall` has room for only one file. If the patch writes no file, `call` is returned unchanged.
    """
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
    # OpenCode keeps a "\r" at the end of a line, but `patch.parse` strips one. Joining with "\r\n" gives each
    # line an extra "\r" to lose.
    return patch.parse("\r\n".join([_BEGIN, *_normalized_lines(patch_text), _END]))


def _normalized_lines(patch_text: str) -> list[str]:
    """Return the lines of a patch's body that OpenCode uses, spaced as the stricter `patch.parse` expects.

    For example, `*** Update File:a` becomes `*** Update File: a`, and empty lines and prose are dropped.
    """
    kept_lines = []
    allowed_prefixes: tuple[str, ...] = ()
    follows_update_header = False  # the only place where "Move to" is a header
    for line in _lines_between_markers(patch_text):
        header = re.match(_HEADER, line)
        if header and (header["verb"] != "Move to" or follows_update_header):
            kept_lines.append(f"*** {header['verb']}: {trim(header['path'])}")
            allowed_prefixes = _PREFIXES_AFTER_HEADER[header["verb"]]
        elif line.startswith("***"):  # such as `*** End of File`: skip everything up to the next header
            allowed_prefixes = ()
        elif line.startswith("@@") and "@@" in allowed_prefixes:
            kept_lines.append(f"@@ {trim(line.removeprefix('@@'))}")
            allowed_prefixes = _PREFIXES_IN_HUNK
        elif line.startswith(allowed_prefixes):
            kept_lines.append(line)
        follows_update_header = header is not None and header["verb"] == "Update File"
    return kept_lines


def _lines_between_markers(patch_text: str) -> list[str]:
    """Return the lines between the first `*** Begin Patch` and the first `*** End Patch`, or [] without both."""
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
    """The `FileEdit.rewrite` that deletes a file: it returns None, or raises EditFails if there is no file."""
    if before is None:
        raise EditFails


def _update(before: bytes, hunks: list[patch.Hunk]) -> bytes:
    """Return the file with its hunks applied.

    A context line that matched only loosely, as with other indentation, is overwritten with the patch's version.
    """
    lines = decode(before).split("\n")
    if not lines[-1]:  # the empty string after the final newline
        lines.pop()
    in_order = sorted(_find_replacements(lines, hunks), key=lambda replacement: replacement.start)
    for start, old_count, new_lines in reversed(in_order):  # bottom up, so that the indexes stay valid
        lines[start : start + old_count] = new_lines
    return encode(_join_lines(lines), before)


def _join_lines(lines: list[str]) -> str:
    """Join lines into a file's text, adding a final newline unless the last line is empty.

    Both `["a"]` and `["a", ""]` give "a" and one newline.
    """
    if lines and lines[-1]:
        lines = [*lines, ""]
    return "\n".join(lines)


def _find_replacements(lines: list[str], hunks: list[patch.Hunk]) -> list[_Replacement]:
    """Return the replacement that each hunk makes. Raise EditFails if an anchor or old lines are not found.

    Each search starts where the previous match ended, and takes the first match.
    """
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
        else:
            # A hunk that only adds lines appends them to the file, even if it has an anchor. If the file's
            # last line is empty, they go before that line.
            end = len(lines) - 1 if lines[-1:] == [""] else len(lines)
            replacement = _Replacement(end, 0, new_lines)
        replacements.append(replacement)
    return replacements


def _find_replacement(
    lines: list[str], old_lines: list[str], new_lines: list[str], cursor: int
) -> _Replacement:
    """Return the replacement of a hunk's old lines, searching from the index `cursor`. Raise EditFails.

    If the old lines are not found and end with an empty line, OpenCode searches again for the lines above it,
    if there are any. An empty line at the end of the new lines is then dropped too.
    """
    start = patch.find_lines(lines, old_lines, cursor, _COMPARED_FORMS)
    if start is None and len(old_lines) > 1 and not old_lines[-1]:
        old_lines = old_lines[:-1]
        if new_lines[-1:] == [""]:
            new_lines = new_lines[:-1]
        start = patch.find_lines(lines, old_lines, cursor, _COMPARED_FORMS)
    if start is None:
        raise EditFails
    return _Replacement(start, len(old_lines), new_lines)
