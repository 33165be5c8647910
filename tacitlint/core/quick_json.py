"""JSON for the hook. Importing `json` imports `re`, which alone costs half an interpreter's start.

So this calls the C scanner and encoder that `json` itself uses. A test holds both to `json`'s results.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int, parse_float, parse_constant = int, float, float


def loads(text: str) -> Any:
    try:
        value, end = _json.make_scanner(_Options)(text.strip(), 0)  # type: ignore[arg-type]
        if end == len(text.strip()):
            return value
    except Exception:
        pass
    import json  # for its error

    return json.loads(text)


def dumps(value: Any, ascii_only: bool = True) -> str:
    string = _json.encode_basestring_ascii if ascii_only else _json.encode_basestring
    return "".join(_json.make_encoder(None, str, string, None, ": ", ", ", False, False, True)(value, 0))
