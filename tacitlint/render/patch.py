"""A change to one file, as `git apply` reads it."""

import difflib
import json
import re

_NO_FINAL_NEWLINE = "\n\\ No newline at end of file\n"


def unified_diff(path: str, before: str, after: str) -> str:
    """Return the patch that turns `before` into `after`."""
    old_name = _quote_if_needed(f"a/{path}")
    new_name = _quote_if_needed(f"b/{path}")
    parts = []
    for line in difflib.unified_diff(_split_lines(before), _split_lines(after), old_name, new_name):
        parts.append(line)
        if not line.endswith("\n"):
            parts.append(_NO_FINAL_NEWLINE)
    return "".join(parts)


def _split_lines(text: str) -> list[str]:
    """Return the lines with their line endings. Unlike `str.splitlines`, git ends a line only at a line feed."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _quote_if_needed(name: str) -> str:
    """Return a file name as git writes it: quoted if it has a double quote, backslash, tab or line feed.

    JSON escapes these characters in the same way as git.
    """
    if re.search(r'["\\\t\n]', name):
        return json.dumps(name, ensure_ascii=False)
    return name
