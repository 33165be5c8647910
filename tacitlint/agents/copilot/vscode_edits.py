"""Work out the file that an edit in VS Code will leave.

Only exact matches are predicted. VS Code hands an edit that finds no match to a model for repair, so such an
edit may do anything.
"""

import json

from tacitlint.agents.agent import Payload
from tacitlint.agents.copilot.edits import decode_existing, line_ending
from tacitlint.agents.edits import EditFails, EditUnsure
from tacitlint.agents.patch import FilePatch, Hunk
from tacitlint.agents.text import BOM, encode, with_lf
from tacitlint.lint.syntax import notebook


def create(content: str, before: bytes | None) -> bytes:
    """Return the new file's bytes. Raise EditFails if the file exists and is not empty."""
    if before:
        raise EditFails
    return encode(content)


def replace(replacements: list[Payload], before: bytes | None) -> bytes:
    """Return a file's bytes after the replacements of one call. A missing file counts as empty.

    Each `oldString` is looked for in the original text. Raise EditUnsure unless each occurs exactly once, and
    no two overlap.
    """
    text = _editor_text(before or b"")
    spans = []
    for replacement in replacements:
        old, new = with_lf(replacement["oldString"]), with_lf(replacement["newString"])
        if text.count(old) != 1:  # an empty `old` passes only if the file is empty
            raise EditUnsure
        start = text.index(old)
        spans.append((start, start + len(old), new))
    # From the end backwards, so that a replacement does not move the spans still to come.
    untouched_end = len(text)
    for start, end, new in sorted(spans, reverse=True):
        if end > untouched_end:  # two replacements overlap
            raise EditUnsure
        text = text[:start] + new + text[end:]
        untouched_end = start
    return _saved(text, before or b"")


def apply_patch(part: FilePatch, before: bytes | None) -> bytes | None:
    """Return a file's bytes after its part of a patch, or None if the patch deletes the file.

    VS Code may also convert the indentation of added lines to the file's style, which is not predicted.
    """
    if part.action == "add":
        return encode("\n".join(part.added_lines))
    if before is None:
        raise EditUnsure
    if part.action == "delete":
        return None
    lines = _editor_text(before).split("\n")
    cursor = 0
    for hunk in part.hunks:
        start = _find_hunk(lines, hunk, cursor)
        lines[start : start + len(hunk.old_lines())] = hunk.new_lines()
        cursor = start + len(hunk.new_lines())
    return _saved("\n".join(lines), before)


def _find_hunk(lines: list[str], hunk: Hunk, cursor: int) -> int:
    """Return the index of the line at which the hunk's old lines start. Raise EditUnsure if they are missing.

    The search starts at line `cursor`, and wraps around to the top of the file. If the hunk's anchor (the text
    after `@@`) is a line that first occurs at or below `cursor`, the search starts below that line instead.
    """
    trimmed = [line.strip() for line in lines]
    anchor = (hunk.anchor or "").strip()
    if anchor and anchor in trimmed[cursor:] and anchor not in trimmed[:cursor]:
        cursor = trimmed.index(anchor, cursor) + 1
    old = hunk.old_lines()
    starts: list[int] = [*range(cursor, len(lines)), *range(cursor)]
    if hunk.is_at_end_of_file:  # try the file's last lines first
        starts.insert(0, max(len(lines) - len(old), 0))
    for start in starts:
        if lines[start : start + len(old)] == old:
            return start
    raise EditUnsure


def edit_notebook(tool_input: Payload, before: bytes | None) -> bytes:
    """Return a notebook's bytes after a cell is inserted at its top or bottom.

    Raise EditUnsure for any other edit: VS Code then names the cell by an id that is not saved in the file.
    """
    place = str(tool_input.get("cellId") or "bottom").strip().lower()
    if tool_input.get("editType") != "insert" or place not in ("top", "bottom"):
        raise EditUnsure
    document = notebook.load(decode_existing(before).removeprefix(BOM))
    code = tool_input.get("newCode") or ""
    cell = {
        "cell_type": "markdown" if tool_input.get("language") == "markdown" else "code",
        "source": "\n".join(code) if isinstance(code, list) else code,
    }
    document["cells"].insert(0 if place == "top" else len(document["cells"]), cell)
    return json.dumps(document).encode()


def _editor_text(before: bytes) -> str:
    """Return a file's text as VS Code's tools see it: with no BOM, and with LF for CRLF."""
    return with_lf(decode_existing(before).removeprefix(BOM))


def _saved(text: str, before: bytes) -> bytes:
    """Encode `text` with the BOM and the line ending that the file had before the edit."""
    original = decode_existing(before)
    bom = BOM if original.startswith(BOM) else ""
    return encode(bom + text.replace("\n", line_ending(original)))
