"""Work out the file that a Write, Edit or NotebookEdit will leave, exactly as Claude Code does."""

import json
import re

from tacitlint.agents.agent import Payload
from tacitlint.agents.edits import EditFails
from tacitlint.agents.text import encode, with_lf
from tacitlint.core import files
from tacitlint.core.stand_ins import is_stand_in
from tacitlint.lint.syntax import notebook

_STRAIGHTEN_QUOTES = str.maketrans("“”‘’", "\"\"''")
_CURLY_QUOTES = {'"': ("“", "”"), "'": ("‘", "’")}
# A quote is an opening quote at the start of the text, or after a space, an opening bracket or a dash.
_WHERE_A_QUOTE_OPENS = r"(?:^|(?<=[\s(\[{—–]))"


def rewrite(tool: str, tool_input: Payload, before: bytes | None) -> bytes | None:
    """Return a file's bytes after a call. Raise EditFails if Claude Code will reject the call."""
    old_text = files.source_text(before or b"")
    if tool != "Write" and is_stand_in(old_text):
        # The file is binary or too large, so its text is unknown. Assume that the edit leaves it binary or
        # too large; the engine reports such a file.
        return before
    text = text_after(tool, tool_input, old_text)
    if text is None:
        raise EditFails
    return encode(text)


def text_after(tool: str, tool_input: Payload, before: str) -> str | None:
    """Return a file's text after a call, or None if Claude Code will reject it. After an Edit, CRLF is LF."""
    if tool == "Write":
        return str(tool_input["content"])
    if tool == "NotebookEdit":
        return _edit_notebook(before, tool_input)
    return _replace(
        with_lf(before),
        old=with_lf(tool_input["old_string"]),
        new=tool_input["new_string"],
        replace_all=bool(tool_input.get("replace_all")),
    )


def _replace(text: str, old: str, new: str, replace_all: bool) -> str | None:
    """Return `text` after an Edit, or None if Claude Code will reject it, as when `old` is not found.

    Without `replace_all`, the first occurrence is replaced, even if there are several.
    """
    if not old:  # an empty `old` is accepted only if the file is missing or blank
        return None if text.strip() else new
    if old not in text:
        # Search again, treating curly and straight quotes as equal.
        start = text.translate(_STRAIGHTEN_QUOTES).find(old.translate(_STRAIGHTEN_QUOTES))
        if start < 0:
            return None
        old = text[start : start + len(old)]  # with the quotes that the file really has
        new = _curl_quotes_like(old, new)
    # When Claude Code deletes text, it also deletes the newline that follows.
    if not new and not old.endswith("\n") and old + "\n" in text:
        old += "\n"
    if replace_all:
        return text.replace(old, new)
    return text.replace(old, new, 1)


def _curl_quotes_like(old: str, new: str) -> str:
    """Return `new` with curly double quotes if `old` has any, and likewise with curly single quotes."""
    for straight, (opening, closing) in _CURLY_QUOTES.items():
        if opening in old or closing in old:
            new = re.sub(_WHERE_A_QUOTE_OPENS + straight, opening, new)
            new = new.replace(straight, closing)  # every other quote closes
    return new


def _edit_notebook(text: str, tool_input: Payload) -> str | None:
    """Return a notebook's JSON after a NotebookEdit, or None if the cell to replace or delete is missing.

    Raise UserError if `text` is not a notebook.
    """
    document = notebook.load(text)
    cells = document["cells"]
    index = _cell_index(cells, tool_input.get("cell_id") or "")
    mode = tool_input.get("edit_mode") or "replace"
    source = tool_input.get("new_source", "")
    cell_type = tool_input.get("cell_type")
    # Replacing the cell just past the last one appends a new cell.
    appends = mode == "replace" and index == len(cells)
    if mode == "insert" or appends:
        # The new cell goes after the named one. If none is named or found, `index` is -1, so it goes first.
        cells.insert(index + 1, {"cell_type": cell_type or "code", "source": source})
    elif not 0 <= index < len(cells):
        return None
    elif mode == "delete":
        del cells[index]
    else:
        cells[index]["source"] = source
        cells[index]["cell_type"] = cell_type or cells[index].get("cell_type")
    return json.dumps(document)


def _cell_index(cells: list[Payload], cell_id: str) -> int:
    """Return the index of the cell with that id, or the N of `cell-N`, or else -1. N may be out of range."""
    for index, cell in enumerate(cells):
        if cell_id and cell.get("id") == cell_id:
            return index
    if numbered := re.fullmatch(r"cell-(\d+)", cell_id):
        return int(numbered[1])
    return -1
