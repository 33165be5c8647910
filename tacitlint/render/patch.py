"""A change to one file, as `git apply` reads it."""

import difflib
import json
import re


def of(path: str, before: str, after: str) -> str:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    lines = difflib.unified_diff(old, new, _quoted(f"a/{path}"), _quoted(f"b/{path}"))
    return "".join(line if line[-1] == "\n" else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if re.search(r'["\\\t\n]', name) else name
