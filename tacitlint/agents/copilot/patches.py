"""Work out the file that the CLI's `apply_patch` will leave.

The CLI keeps the files that it has written when a later one fails, so nothing here raises `EditFails`.
"""

from typing import NamedTuple

from tacitlint.agents.copilot.edits import decode_existing, line_ending, split_lines
from tacitlint.agents.edits import EditUnsure
from tacitlint.agents.patch import FilePatch, Hunk
from tacitlint.agents.text import BOM, encode, indent_of


class _Replacement(NamedTuple):
    start: int  # the index of a line in the file
    old: list[str]  # as the patch has them
    new: list[str]


def rewrite(part: FilePatch, before: bytes | None) -> bytes | None:
    """Return a file after its part of a patch, or None if that deletes it."""
    if part.action == "add":
        if before is not None:
            raise EditUnsure
        return encode("".join(f"{line}\n" for line in part.added_lines))
    text = decode_existing(before)
    return None if part.action == "delete" else encode(_update(text, part.hunks))


def _update(text: str, hunks: list[Hunk]) -> str:
    if not hunks or not all(hunk.lines for hunk in hunks):
        raise EditUnsure
    if "\r" in text and "\n" not in text:
        ending, lines = "\r", text.split("\r")
    else:
        ending, lines = line_ending(text), split_lines(text)
    if not lines[-1]:
        lines.pop()
    for start, old, new in reversed(_locate(lines, hunks)):
        end = start + len(old)
        lines[start:end] = _fit(lines[start:end], old, new)
    # An empty last line doubles as the final line ending, so the file loses it.
    if text.endswith("\n") and lines and lines[-1]:
        lines.append("")
    return ending.join(lines)


def _locate(lines: list[str], hunks: list[Hunk]) -> list[_Replacement]:
    """Return the replacement for each hunk, from the top of the file down. The hunks may be in any order."""
    trimmed = [_trim(line) for line in lines]
    try:
        replacements = _locate_in_order(trimmed, hunks)
    except EditUnsure:
        # Before the CLI sorts the hunks, it tries each without its first line, even in the middle of a line.
        text = "\n".join(lines)
        for old in map(Hunk.old_lines, hunks):
            if text.count("\n".join(old[1:] or old).strip()) != 1:
                raise
        in_order = sorted(hunks, key=lambda hunk: _locate_in_order(trimmed, [hunk])[0].start)
        replacements = _locate_in_order(trimmed, in_order)
    return sorted(replacements, key=lambda replacement: replacement.start)


def _locate_in_order(trimmed: list[str], hunks: list[Hunk]) -> list[_Replacement]:
    """Return the replacement for each hunk, which is looked for below its anchor and the hunk before it."""
    replacements = []
    cursor = 0
    for hunk in hunks:
        if hunk.anchor:
            cursor = _find_anchor(trimmed, hunk.anchor, cursor) + 1
        if hunk.old_lines():
            replacement = _find_hunk(trimmed, hunk, cursor)
            cursor = replacement.start + len(replacement.old)
        else:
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
    """Return the first match from `cursor` on. Spaces around a line never count, even if a later match is exact."""
    old, new = hunk.old_lines(), hunk.new_lines()
    attempts = [(old, new)]
    if len(old) > 1 and not old[-1]:
        attempts.append((old[:-1], new[:-1] if new[-1:] == [""] else new))
    starts = list(range(cursor, len(trimmed)))
    if cursor and not hunk.anchor and hunk.lines[0].kind == "context":  # it may repeat the last hunk's end
        starts.append(cursor - 1)
    for old, new in attempts:
        wanted = [_trim(line) for line in old]
        for start in starts:
            end = start + len(old)
            if trimmed[start:end] == wanted and (end == len(trimmed) or not hunk.is_at_end_of_file):
                return _Replacement(start, old, new)
    raise EditUnsure  # the CLI also forgives curly quotes, parts of lines and more


def _fit(found: list[str], old: list[str], new: list[str]) -> list[str]:
    """Return the `new` lines as they are written in place of `found`, which the patch gives as `old`."""
    has_stray_spaces = any(line != line.rstrip() and line not in found for line in old)
    if has_stray_spaces and len(old) != len(new):  # the CLI then keeps some of them
        raise EditUnsure
    fitted = _reindent(found, old, new)
    # A line that keeps its place keeps the file's text. By a fault of the CLI (seen in 1.0.102), that text
    # lands a line too high if the hunk starts with empty context and gets one line shorter.
    shift = 1 if old[:1] == new[:1] == [""] and len(new) == len(old) - 1 else 0
    for index in range(shift, min(len(old), len(new))):
        if old[index] == new[index]:
            fitted[index - shift] = found[index]
    return fitted


def _reindent(found: list[str], old: list[str], new: list[str]) -> list[str]:
    """Return the `new` lines with each indentation of the patch swapped for the one that it has in the file."""
    pairs = {
        (indent_of(ours), indent_of(theirs)) for ours, theirs in zip(old, found, strict=True) if _trim(ours)
    }
    indents = dict(pairs)
    if len(indents) < len(pairs):  # one indentation of the patch stands for two of the file
        raise EditUnsure
    reindented = []
    for line in new:
        indent = max(filter(line.startswith, indents), key=len, default="")
        reindented.append(indents.get(indent, "") + line.removeprefix(indent) if _trim(line) else line)
    return reindented


def _trim(line: str) -> str:
    return line.removeprefix(BOM).strip()
