"""A Jupyter notebook as the text of its code cells."""

import json
from typing import Any

from tacitlint.core.errors import UserError


def load(text: str) -> dict[str, Any]:
    try:
        notebook: dict[str, Any] = json.loads(text or '{"cells": []}')
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell.get("source", ""))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"is not a valid notebook ({error})") from error
    return notebook


def code(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The code, and for each of its lines the cell and the line within it."""
    lines, places = [], []
    for number, cell in enumerate(load(text)["cells"], 1):
        if cell.get("cell_type") == "code":
            own = cell["source"].replace("\r\n", "\n").split("\n")
            lines += own
            places += [(number, line) for line in range(1, len(own) + 1)]
    return "\n".join(lines).encode("utf-8", "replace").decode(), places
