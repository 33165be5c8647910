"""The marker that ends a line of a lesson: `[hits: 3, last: 2026-09, id: kafka-lists, promoted]`."""

import re
import unicodedata
from typing import NamedTuple

from tacitlint.core.errors import UserError

# As people type it: any case, full-width punctuation, and perhaps before a table's last bar.
PATTERN = re.compile(
    r"(?<!\\)[\[［【]\s*(hits?\s*[:：=][^][［］【】\n]*)[\]］】](?=[.。]?(?:[^\S\n]*\|)?\s*$)", re.IGNORECASE
)
SAFE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_STATES = ("promoted", "advice")


class Marker(NamedTuple):
    hits: int = 1
    last: str = ""
    id: str = ""
    state: str = ""
    other: tuple[str, ...] = ()  # what we do not know is kept

    def __str__(self) -> str:
        parts = [f"hits: {self.hits}", self.last and f"last: {self.last}", self.id and f"id: {self.id}"]
        return f"[{', '.join(filter(None, [*parts, *self.other, self.state]))}]"


def parse(inside: str) -> Marker:
    marker = Marker()
    for part in re.split(r"[,;、]|\s(?=(?i:last|id)\s*:)", unicodedata.normalize("NFKC", inside)):
        key, value = [*map(str.strip, re.split("[:=]", part, maxsplit=1)), ""][:2]
        if key.lower() in ("hit", "hits"):
            if not re.fullmatch(r"[0-9]{1,9}\+?", value):
                raise UserError(f"`hits` must be a whole number, not {value!r}")
            marker = marker._replace(hits=int(value.rstrip("+")))
        elif key.lower() == "last":
            month = re.match(r"(\d{4})[-/.年](\d\d?)", value)
            marker = marker._replace(last=f"{month[1]}-{month[2]:0>2}" if month else value)
        elif key.lower() == "id":
            if not SAFE_ID.fullmatch(value):
                raise UserError(f"the id {value!r} must be at most 64 ASCII letters, digits, `-` and `_`")
            marker = marker._replace(id=value)
        elif key.lower() in _STATES:
            marker = marker._replace(state=key.lower())
        elif key:
            marker = marker._replace(other=(*marker.other, part.strip()))
    return marker


def place(line: str, marker: Marker, in_table: bool = False) -> str:
    """`line` with its marker replaced, or with one added. Every other character stays."""
    if found := PATTERN.search(line):
        return line[: found.start()] + str(marker) + line[found.end() :]
    body = line.rstrip()
    if in_table:
        body = body.removesuffix("|").rstrip()
    return f"{body} {marker}{line[len(body) :]}"


def remove(line: str) -> str:
    found = PATTERN.search(line)
    return line[: found.start()].rstrip() + line[found.end() :] if found else line


def escape(line: str) -> str:
    """Text that only looks like a marker stays text."""
    found = PATTERN.search(line)
    return f"{line[: found.start()]}\\{line[found.start() :]}" if found else line


def unescape(line: str) -> str:
    bare = re.sub(r"\\(?=[\[［【][^][［］【】]*[\]］】][.。|\s]*$)", "", line)
    return bare if PATTERN.search(bare) else line
