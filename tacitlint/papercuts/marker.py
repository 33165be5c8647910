"""The marker that ends a line of a lesson: `[hits: 3, last: 2026-09, id: kafka-lists, promoted]`."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core.errors import UserError

# A marker as people type it: in any case, and perhaps with full-width punctuation.
PATTERN = re.compile(
    r"""
    (?<!\\) [\[［【] \s*                        # an opening bracket that is not escaped
    (?P<content> hits? \s* [:：=] [^][［］【】\n]* )
    [\]］】]
    (?= [.。]? (?:[^\S\n]*\|)? \s* $ )          # only a full stop or a table's last bar may follow
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The backslash that `escape` adds, as in `\[hits: 2]` at the end of a line.
_BACKSLASH_BEFORE_FINAL_BRACKETS = re.compile(r"\\(?=[\[［【][^][［］【】]*[\]］】][.。|\s]*$)")
# Also splits at a space before `last:` or `id:`, since people leave out the comma.
_PART_SEPARATOR = re.compile(r"[,;、]|\s(?=(?i:last|id)\s*:)")
_HITS = re.compile(r"[0-9]{1,9}\+?")
_DATE = re.compile(r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)")
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")  # an id names files, so it must be safe in a path
_STATE_WORDS = ("promoted", "advice")  # if markers differ, `merge` prefers the word that is listed first


class Marker(NamedTuple):
    hits: int = 1
    last_hit_month: str = ""  # as "2026-09"
    id: str = ""
    state: str = ""  # "promoted", "advice" or ""; the lesson's real state comes from `state.determine_state`
    unknown_parts: tuple[str, ...] = ()  # kept as they were written

    def __str__(self) -> str:
        parts = [f"hits: {self.hits}"]
        if self.last_hit_month:
            parts.append(f"last: {self.last_hit_month}")
        if self.id:
            parts.append(f"id: {self.id}")
        parts.extend(self.unknown_parts)
        if self.state:
            parts.append(self.state)
        return f"[{', '.join(parts)}]"


def read(line: str) -> Marker:
    """Return the marker that ends a line, or the default of one hit if there is none.

    Raise UserError if its hits or its id are not valid.
    """
    match = PATTERN.search(line)
    if match is None:
        return Marker()
    marker = Marker()
    content = unicodedata.normalize("NFKC", match["content"])  # full-width `：` and `，` become `:` and `,`
    for part in _PART_SEPARATOR.split(content):
        marker = _with_part(marker, part)
    return marker


def _with_part(marker: Marker, part: str) -> Marker:
    """Return `marker` updated by one of its parts, such as `hits: 3` or `promoted`.

    Raise UserError if the hits or the id are not valid.
    """
    written_key, *after_separator = re.split("[:=]", part, maxsplit=1)
    key = written_key.strip().lower()
    value = "".join(after_separator).strip()  # "" for a part such as `promoted`
    if key in ("hit", "hits"):
        if not _HITS.fullmatch(value):
            raise UserError(f"`hits` must be a whole number, not {value!r}")
        return marker._replace(hits=int(value.rstrip("+")))  # "3+" counts as 3
    if key == "last":
        return marker._replace(last_hit_month=_month_of(value))
    if key == "id":
        if not _ID.fullmatch(value):
            raise UserError(f"the id {value!r} must be at most 64 ASCII letters, digits, `-` and `_`")
        return marker._replace(id=value)
    if key in _STATE_WORDS:
        return marker._replace(state=key)
    if key:
        return marker._replace(unknown_parts=(*marker.unknown_parts, part.strip()))
    return marker


def _month_of(text: str) -> str:
    """Return a date as YYYY-MM, and any other text unchanged."""
    date = _DATE.match(text)
    return f"{date['year']}-{date['month']:0>2}" if date else text


def merge(markers: Sequence[Marker]) -> Marker:
    """Combine the markers of a lesson that a git merge has left in its file more than once.

    The result has the most hits, the latest month, the first id, and the state "promoted" or else "advice" if
    any marker has that state. It has no `unknown_parts`.
    """
    states = {marker.state for marker in markers}
    return Marker(
        hits=max(marker.hits for marker in markers),
        last_hit_month=latest_month([marker.last_hit_month for marker in markers]),
        id=next((marker.id for marker in markers if marker.id), ""),
        state=next((word for word in _STATE_WORDS if word in states), ""),
    )


def latest_month(months: Sequence[str]) -> str:
    """Return the latest of some `last:` values. A date wins over other text, such as "unknown"."""
    return max(months, key=month_sort_key)


def month_sort_key(month: str) -> tuple[bool, str]:
    """Return a key that sorts `last:` values oldest first. Text such as "unknown" comes before any date."""
    is_date = _DATE.match(month) is not None
    return is_date, month


def place(line: str, marker: Marker, in_table: bool = False) -> str:
    """Return `line` with its marker replaced, or with one added. Every other character stays.

    In a table row, a new marker goes into the last cell, before the closing `|`.
    """
    if match := PATTERN.search(line):
        return line[: match.start()] + str(marker) + line[match.end() :]
    body = line.rstrip()
    if in_table:
        body = body.removesuffix("|").rstrip()
    ending = line[len(body) :]  # the whitespace and any `|` that were just stripped
    return f"{body} {marker}{ending}"


def remove(line: str) -> str:
    """Return `line` without its marker."""
    match = PATTERN.search(line)
    return line[: match.start()].rstrip() + line[match.end() :] if match else line


def escape(line: str) -> str:
    """Put a backslash before any text that would otherwise be read as the line's marker."""
    match = PATTERN.search(line)
    return f"{line[: match.start()]}\\{line[match.start() :]}" if match else line


def unescape(line: str) -> str:
    """Undo `escape`: drop the backslash before a line's final brackets, if they look like a marker."""
    unescaped = _BACKSLASH_BEFORE_FINAL_BRACKETS.sub("", line)
    return unescaped if PATTERN.search(unescaped) else line
