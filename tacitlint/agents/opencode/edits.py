"""Work out the file that OpenCode's `write` or `edit` will leave.

`edit` looks for the old text exactly, then with each line trimmed, and then with several "loose" searches.
This module reproduces the first two. It raises EditUnsure where a loose search could decide the result, and
EditFails where OpenCode will surely reject the call.
"""

import re

from tacitlint.agents.edits import EditFails, EditUnsure
from tacitlint.agents.opencode.javascript_text import WHITESPACE, decode, encode, trim
from tacitlint.agents.text import with_lf

# OpenCode may reject an inexact match that is more than this many characters longer than the old text.
_MAX_EXCESS_LENGTH = 500
# Deletes whitespace, backslashes and every n, t and r, so that a newline and the escape `\n` compare as equal.
_DROP_WHITESPACE_AND_ESCAPES = str.maketrans("", "", WHITESPACE + "\\ntr")


def write(content: str, before: bytes | None) -> bytes:
    """Return a file's bytes after `write`."""
    return encode(content, before)


def replace(old: str, new: str, replace_all: bool, before: bytes | None) -> bytes:
    """Return a file's bytes after `edit`. Raise EditFails or EditUnsure.

    `before` is None if the file does not exist. An empty `old` creates a file, and fails if the file exists.
    """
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
    if old == new:  # they differed only in their line endings
        raise EditFails
    return encode(_replace_in_text(text, old, new, replace_all), before)


def _replace_in_text(text: str, old: str, new: str, replace_all: bool) -> str:
    """Return `text` with `new` in place of `old`. Raise EditFails or EditUnsure.

    The candidates for replacement are `old` itself, and then each run of lines that matches `old` when
    trimmed. The first candidate that occurs exactly once is replaced. With `replace_all`, the first candidate
    that occurs at all is replaced everywhere, and patterns such as `$&` in `new` are expanded.
    """
    for candidate in [old, *_trimmed_matches(text, old)]:
        if candidate not in text:
            continue
        may_be_rejected_as_too_long = len(trim(candidate)) > len(trim(old)) + _MAX_EXCESS_LENGTH
        # A candidate is empty if `old` is only whitespace and matched an empty line.
        if not candidate or may_be_rejected_as_too_long:
            raise EditUnsure
        if replace_all:
            return re.sub(re.escape(candidate), lambda found: _expand_dollars(new, found), text)
        is_unique = text.find(candidate) == text.rfind(candidate)
        if is_unique:
            return text.replace(candidate, new, 1)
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
    """Return True if one of OpenCode's loose searches might find a unique match for `old` in `text`."""
    return _may_match_by_outer_lines(text, old) or _may_match_without_whitespace(text, old)


def _may_match_by_outer_lines(text: str, old: str) -> bool:
    """Return True if `old` has three or more lines, and `text` has the first and the last of them, trimmed.

    OpenCode may then accept a block of `text` whose middle lines differ from those of `old`.
    """
    old_lines = [trim(line) for line in old.split("\n")]
    if len(old_lines) < 3:
        return False
    last_line = old_lines[-2] if old.endswith("\n") else old_lines[-1]
    text_lines = {trim(line) for line in text.split("\n")}
    return old_lines[0] in text_lines and last_line in text_lines


def _may_match_without_whitespace(text: str, old: str) -> bool:
    """Return True if ignoring whitespace and escapes might give a match that the exact search did not."""
    bare_text = text.translate(_DROP_WHITESPACE_AND_ESCAPES)
    bare_old = old.translate(_DROP_WHITESPACE_AND_ESCAPES)
    loose_count = bare_text.count(bare_old)
    old_lines = old.split("\n")
    if not trim(old_lines[0]) or not trim(old_lines[-1]):
        # `old` starts or ends with a blank line. A loose search may then single out one of several exact
        # matches: the one that stands beside a blank line of `text`.
        return loose_count > 0
    return loose_count != text.count(old)


def _expand_dollars(new: str, found: re.Match[str]) -> str:
    """Expand the `$` patterns in `new` as JavaScript's `replaceAll` does: `$&` is the match, and `$$` is `$`."""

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
