"""Work out the file that Copilot CLI's `apply_patch` will leave.

A hunk's old lines are its context and removed lines, and its new lines are its context and added lines. Its
anchor is the text after `@@`, which names a line above the hunk.

`EditUnsure` is raised whenever the result cannot be predicted. `EditFails` would mean that no file changes, and
is never raised: when one file of a patch fails, the CLI keeps the files that it has already written.
"""

from typing import NamedTuple

from tacitlint.agents.copilot.edits import decode_existing, line_ending, split_lines
from tacitlint.agents.edits import EditUnsure
from tacitlint.agents.patch import FilePatch, Hunk
from tacitlint.agents.text import BOM, encode, indent_of


class _Replacement(NamedTuple):
    start: int  # the index in the file of the first line to replace
    old: list[str]  # as written in the patch; the file's lines may have other spaces around them
    new: list[str]


def rewrite(part: FilePatch, before: bytes | None) -> bytes | None:
    """Return a file's bytes after its part of a patch, or None if the patch deletes the file.

    Raise EditUnsure if a file to add exists, if any other file is missing, or if a hunk's result is unknown.
    """
    if part.action == "add":
        if before is not None:
            raise EditUnsure
        return encode("".join(f"{line}\n" for line in part.added_lines))
    text = decode_existing(before)
    return None if part.action == "delete" else encode(_update(text, part.hunks))


def _update(text: str, hunks: list[Hunk]) -> str:
    """Return a file's text with the hunks applied. Raise EditUnsure if there are none, or one is empty."""
    if not hunks or not all(hunk.lines for hunk in hunks):
        raise EditUnsure
    if "\r" in text and "\n" not in text:  # a lone CR ends a line only in a file that has no LF
        ending, lines = "\r", text.split("\r")
    else:
        ending, lines = line_ending(text), split_lines(text)
    if not lines[-1]:  # the empty item after the final line ending
        lines.pop()
    # From the bottom up, so that a replacement does not move the lines of those still to come.
    for start, old, new in reversed(_locate(lines, hunks)):
        end = start + len(old)
        lines[start:end] = _fit(lines[start:end], old, new)
    # Restore the final line ending. The CLI does not if the last line is empty, so the file loses that line.
    if text.endswith("\n") and lines and lines[-1]:
        lines.append("")
    return ending.join(lines)


def _locate(lines: list[str], hunks: list[Hunk]) -> list[_Replacement]:
    """Return the replacement for each hunk, from the top of the file down. The hunks may be in any order."""
    trimmed = [_trim(line) for line in lines]
    try:
        replacements = _locate_in_order(trimmed, hunks)
    except EditUnsure:  # the hunks may be out of order, so sort them by where each matches alone
        if not all(_occurs_once_without_first_line(hunk, lines) for hunk in hunks):
            raise
        sorted_hunks = sorted(hunks, key=lambda hunk: _locate_in_order(trimmed, [hunk])[0].start)
        replacements = _locate_in_order(trimmed, sorted_hunks)
    return sorted(replacements, key=lambda replacement: replacement.start)


def _occurs_once_without_first_line(hunk: Hunk, lines: list[str]) -> bool:
    """Return True if the hunk's old lines occur just once in the file, leaving out the first if there are several.

    Before the CLI tries sorting the hunks, it searches for each in this shortened form, even in the middle of a
    line. If that form occurs twice, the CLI's result is erratic.
    """
    old = hunk.old_lines()
    shortened = old[1:] if len(old) > 1 else old
    return "\n".join(lines).count("\n".join(shortened).strip()) == 1


def _locate_in_order(trimmed: list[str], hunks: list[Hunk]) -> list[_Replacement]:
    """Return the replacement for each hunk, searching below the previous hunk and below the hunk's anchor.

    `trimmed` is the file's lines without the spaces around them.
    """
    replacements = []
    cursor = 0
    for hunk in hunks:
        if hunk.anchor:
            cursor = _find_anchor(trimmed, hunk.anchor, cursor) + 1
        if hunk.old_lines():
            replacement = _find_hunk(trimmed, hunk, cursor)
            cursor = replacement.start + len(replacement.old)
        else:  # the hunk only adds lines: right below its anchor, or else at the end of the file
            replacement = _Replacement(cursor if hunk.anchor else len(trimmed), [], hunk.new_lines())
        replacements.append(replacement)
    return replacements


def _find_anchor(trimmed: list[str], anchor: str, cursor: int) -> int:
    """Return the index of the first line from `cursor` on that is the anchor, or else that contains it."""
    anchor = _trim(anchor)
    if anchor in trimmed[cursor:]:
        return trimmed.index(anchor, cursor)
    for index in range(cursor, len(trimmed)):
        if anchor in trimmed[index]:
            return index
    raise EditUnsure


def _find_hunk(trimmed: list[str], hunk: Hunk, cursor: int) -> _Replacement:
    """Return the replacement at the hunk's first match from line `cursor` on.

    Spaces around a line are ignored, so a loose match wins over an exact one further down. A hunk that is marked
    `*** End of File` matches only there. Raise EditUnsure if there is no match.
    """
    old, new = hunk.old_lines(), hunk.new_lines()
    attempts = [(old, new)]
    if len(old) > 1 and not old[-1]:  # the hunk ends with an empty line, which the file may lack
        attempts.append((old[:-1], new[:-1] if new[-1:] == [""] else new))
    starts = list(range(cursor, len(trimmed)))
    if cursor and not hunk.anchor and hunk.lines[0].kind == "context":
        starts.append(cursor - 1)  # the hunk's first line may repeat the last line of the previous hunk
    for old, new in attempts:
        wanted = [_trim(line) for line in old]
        for start in starts:
            end = start + len(old)
            if trimmed[start:end] == wanted and (end == len(trimmed) or not hunk.is_at_end_of_file):
                return _Replacement(start, old, new)
    raise EditUnsure  # the CLI also forgives curly quotes, parts of lines and more


def _fit(found: list[str], old: list[str], new: list[str]) -> list[str]:
    """Return the lines that the CLI writes for a hunk: `new`, adapted to the spaces that the file has.

    `old` and `new` are the hunk's lines. `found` is the file's lines that matched `old`, ignoring spaces.
    """
    has_stray_spaces = any(line != line.rstrip() and line not in found for line in old)
    if has_stray_spaces and len(old) != len(new):  # the CLI then writes some of these trailing spaces
        raise EditUnsure
    fitted = _reindent(found, old, new)
    # A bug of the CLI (seen in 1.0.102): if a hunk starts with an empty context line and gets one line
    # shorter, its unchanged lines land one line too high.
    shift = 1 if old[:1] == new[:1] == [""] and len(new) == len(old) - 1 else 0
    for index in range(shift, min(len(old), len(new))):
        if old[index] == new[index]:  # an unchanged line is copied from the file, with the file's spaces
            fitted[index - shift] = found[index]
    return fitted


def _reindent(found: list[str], old: list[str], new: list[str]) -> list[str]:
    """Return the `new` lines, indented as the file is.

    For example, if `old` has two spaces where the file's lines (`found`) have a tab, then two spaces at the
    start of a new line become a tab.
    """
    file_indents: dict[str, str] = {}  # by the patch's indentation
    for patch_line, file_line in zip(old, found, strict=True):
        if not _trim(patch_line):
            continue
        patch_indent, file_indent = indent_of(patch_line), indent_of(file_line)
        if patch_indent in file_indents and file_indents[patch_indent] != file_indent:
            raise EditUnsure  # one indentation of the patch stands for two of the file
        file_indents[patch_indent] = file_indent
    return [_swap_indent(line, file_indents) for line in new]


def _swap_indent(line: str, file_indents: dict[str, str]) -> str:
    """Replace the longest key of `file_indents` that starts the line by its value. A blank line is kept."""
    patch_indents = [indent for indent in file_indents if line.startswith(indent)]
    if not patch_indents or not _trim(line):
        return line
    longest = max(patch_indents, key=len)
    return file_indents[longest] + line.removeprefix(longest)


def _trim(line: str) -> str:
    """Return a line without the white space around it, and without the BOM that a file's first line may have."""
    return line.removeprefix(BOM).strip()
