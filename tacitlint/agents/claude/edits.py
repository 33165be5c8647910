"""Rebuild the file that a Write, Edit or NotebookEdit will leave, exactly as the client does."""

from __future__ import annotations

from typing import Any

_STRAIGHT = str.maketrans("“”‘’", "\"\"''")
_OPENS_QUOTE = r"(?:^|(?<=[\s(\[{—–]))"


def result(tool: str, call: dict[str, Any], before: str | None) -> str | None:
    """The text afterwards, or None if the client will reject the call."""
    if tool == "Write":
        return str(call["content"])
    if tool == "NotebookEdit":
        return _edit_notebook(before or "", call)
    return _edit(
        (before or "").replace("\r\n", "\n"), call["old_string"], call["new_string"], call.get("replace_all")
    )


def _edit(text: str, old: str, new: str, replace_all: bool | None) -> str | None:
    old = old.replace("\r\n", "\n")
    if not old:
        return None if text.strip() else new
    if old not in text:
        start = text.translate(_STRAIGHT).find(old.translate(_STRAIGHT))
        if start < 0:
            return None
        old = text[start : start + len(old)]
        new = _curl_like(old, new)
    if not new and not old.endswith("\n") and old + "\n" in text:
        old += "\n"
    return text.replace(old, new, -1 if replace_all else 1)


def _curl_like(old: str, new: str) -> str:
    import re

    for straight, opening, closing in ('"“”', "'‘’"):
        if opening in old or closing in old:
            new = re.sub(_OPENS_QUOTE + straight, opening, new).replace(straight, closing)
    return new


def _edit_notebook(text: str, call: dict[str, Any]) -> str | None:
    import json
    import re

    from tacitlint.lint.syntax import notebook

    document = notebook.load(text)
    cells, cell_id, mode = document["cells"], call.get("cell_id"), call.get("edit_mode") or "replace"
    by_id = (index for index, cell in enumerate(cells) if cell_id and cell.get("id") == cell_id)
    numbered = re.fullmatch(r"cell-(\d+)", cell_id or "")
    index = next(by_id, int(numbered[1]) if numbered else -1)
    source = call.get("new_source", "")
    if mode == "insert" or (mode == "replace" and index == len(cells)):
        cells.insert(index + 1, {"cell_type": call.get("cell_type") or "code", "source": source})
    elif not 0 <= index < len(cells):
        return None
    elif mode == "delete":
        del cells[index]
    else:
        cells[index] |= {
            "source": source,
            "cell_type": call.get("cell_type") or cells[index].get("cell_type"),
        }
    return json.dumps(document)
