"""Read a Jupyter notebook as the text of its code cells."""

import json
import re
from typing import Any, NamedTuple

from tacitlint.core.errors import UserError


class Code(NamedTuple):
    text: str  # the code cells, one after the other
    origins: list[tuple[int, int]]  # for each line: its cell's number and its line in that cell, from 1


def load(text: str) -> dict[str, Any]:
    """Return a notebook's JSON, with each cell's source as one string. An empty file has no cells.

    Raise a UserError if the text is not a notebook. The caller puts the file's name in front of the message.
    """
    if not text:
        return {"cells": []}
    try:
        notebook: dict[str, Any] = json.loads(text)
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell.get("source", ""))  # a list of lines, or a string already
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"is not a valid notebook ({error})") from error
    return notebook


def code(text: str) -> Code:
    """Return a notebook's code, and where in the notebook each line of it stands."""
    lines = []
    origins = []
    for cell_number, cell in enumerate(load(text)["cells"], start=1):
        if cell.get("cell_type") != "code":
            continue
        cell_lines = re.split(r"\r\n?|\n", cell["source"])
        for line_number, line in enumerate(cell_lines, start=1):
            lines.append(line)
            origins.append((cell_number, line_number))
    # JSON can hold a lone surrogate, which the parsers reject. This replaces it with "?".
    valid_text = "\n".join(lines).encode("utf-8", "replace").decode()
    return Code(valid_text, origins)
