"""Work out the file that OpenCode's `write` or `edit` will leave."""

import re

from tacitlint.agents.edits import EditFails, EditUnsure
from tacitlint.agents.opencode.javascript_text import WHITESPACE, decode, encode, trim
from tacitlint.agents.text import with_lf

# OpenCode may reject a loose match that is longer than the text it looked for by this many characters.
_MAX_EXCESS_LENGTH = 500
_DROP_WHITESPACE_AND_ESCAPES = str.maketrans("", "", WHITESPACE + "\\ntr")  # the letters of \n, \t and \r


def write(content: str, before: bytes | None) -> bytes:
    """Return a file's bytes after `write`."""
    return encode(content, before)


def replace(old: str, new: str, replace_all: bool, before: bytes | None) -> bytes:
    """Return a file's bytes after `edit`. An empty `old` creates a file."""
    if old == new:
        raise EditFails
    if before is None and not old:
        return encode(new)
    if before is None or not old:
        raise EditFails
    text = decode(before)
    line_ending = "\r\n" if "\r\n" in text else "\n"
    old = with_lf(old).replace("\n", line_ending)
    new = with_lf(new).replace("\n", line_ending)
    if old == new:
        raise EditFails
    return encode(_replace_in_text(text, old, new, replace_all), before)


def _replace_in_text(text: str, old: str, new: str, replace_all: bool) -> str:
    """Replace `old`, or else lines that equal its lines when trimmed. Without `replace_all` they must be unique."""
    for match in [old, *_trimmed_matches(text, old)]:
        if match not in text:
            continue
        if not match or len(trim(match)) > len(trim(old)) + _MAX_EXCESS_LENGTH:
            raise EditUnsure
        if replace_all:
            return re.sub(re.escape(match), lambda found: _expand_dollars(new, found), text)
        if text.find(match) == text.rfind(match):
            return text.replace(match, new, 1)
    if _may_match_loosely(text, old):
        raise EditUnsure
    raise EditFails


def _trimmed_matches(text: str, old: str) -> list[str]:
    """Return each run of whole lines that differs from `old` only in the whitespace around its lines."""
    lines = text.split("\n")
    trimmed_lines = [trim(line) for line in lines]
    wanted = [trim(line) for line in old.removesuffix("\n").split("\n")]
    return [
        "\n".join(lines[start : start + len(wanted)])
        for start in range(len(lines))
        if trimmed_lines[start] == wanted[0] and trimmed_lines[start : start + len(wanted)] == wanted
    ]


def _may_match_loosely(text: str, old: str) -> bool:
    """Return False if none of OpenCode's looser searches can find a unique match.

    They forgive whitespace and escapes or, from three lines on, other text between the first and the last.
    """
    wanted = [trim(line) for line in old.split("\n")]
    if len(wanted) >= 3:
        last_line = wanted[-2] if old.endswith("\n") else wanted[-1]
        if {wanted[0], last_line} <= {trim(line) for line in text.split("\n")}:
            return True
    loose_count = text.translate(_DROP_WHITESPACE_AND_ESCAPES).count(
        old.translate(_DROP_WHITESPACE_AND_ESCAPES)
    )
    if wanted[0] and wanted[-1]:  # or else a blank line beside an exact match may make it unique
        return loose_count != text.count(old)
    return loose_count > 0


def _expand_dollars(new: str, found: re.Match[str]) -> str:
    """Return `new` with the patterns that JavaScript's `replaceAll` expands, such as `$&` for the match."""

    def expand(pattern: re.Match[str]) -> str:
        match pattern[0]:
            case "$&":
                return found[0]
            case "$`":
                return found.string[: found.start()]
            case "$'":
                return found.string[found.end() :]
            case _:
                return "$"

    return re.sub(r"\$[$&`']", expand, new)
