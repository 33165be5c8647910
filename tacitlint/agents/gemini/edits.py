"""Work out the file that a `write_file` or `replace` will leave, exactly as Gemini CLI does."""

import os
import re

from tacitlint.agents.edits import EditFails, EditUnsure
from tacitlint.agents.text import BOM, encode, indent_of, with_lf

# JavaScript and Python disagree on whether these are white space, or end a line.
_AMBIGUOUS_SPACE = "[\r\x1c-\x1f\x85\u2028\u2029\ufeff]"
# A token is one delimiter, or a run of anything but delimiters and white space.
_TOKEN = r"[():\[\]{}><=]|[^():\[\]{}><=\s]+"
# A line that stands for code which the model has left out, such as `// (rest of methods ...)`.
_PLACEHOLDER = (
    r"(?i)(?://\s*)?(?P<bracket>\(\s*)?"
    r"(?P<words>rest of(?: code| methods?)?|unchanged (?:code|methods?))"
    r"\s*\.\.\.\s*\.*(?(bracket)\s*\))"
)


def write_file(content: str, before: bytes | None) -> bytes:
    """Return a file's bytes after `write_file`. Gemini CLI rejects a placeholder such as `// rest of code ...`."""
    if _placeholders(content):
        raise EditFails
    return _saved(content, before)


def replace(old: str, new: str, allow_multiple: bool, before: bytes | None) -> bytes:
    """Return a file's bytes after `replace`.

    Raise EditFails if Gemini CLI will reject the call. Raise EditUnsure if we cannot find `old`, since Gemini CLI
    goes on to try a fuzzy match.
    """
    if _placeholders(new) - _placeholders(old):  # the edit adds a line such as `// rest of code ...`
        raise EditFails
    if before is None and not old:  # this creates a file
        return _saved(new, before)
    old, new = with_lf(old), with_lf(new)
    if before is None or not old or old == new:
        raise EditFails
    text = with_lf(before.decode("utf-8", "replace"))
    replaced, count = _replace_all(text, old, new)
    if count > 1 and not allow_multiple:
        raise EditFails
    return _saved(_with_final_newline_of(text, replaced), before)


def _replace_all(text: str, old: str, new: str) -> tuple[str, int]:
    """Replace every match of `old`, and return the new text and the number of matches.

    Try an exact match, and then two ways of ignoring white space. Raise EditUnsure if none finds `old`.
    """
    if old in text:
        return text.replace(old, new), text.count(old)
    if re.search(_AMBIGUOUS_SPACE, text.removeprefix(BOM) + old + new):
        raise EditUnsure  # Gemini CLI's JavaScript may not ignore the same characters as Python does
    for replace_loosely in (_replace_lines, _replace_tokens):
        replaced, count = replace_loosely(text, old, new)
        if count:
            return replaced, count
    raise EditUnsure


def _replace_lines(text: str, old: str, new: str) -> tuple[str, int]:
    """Replace each run of whole lines that equals `old`, ignoring the white space around each line.

    Return the new text and the number of matches.
    """
    lines = re.findall(r".*\n|.+", text)  # each with its line ending
    trimmed_lines = [line.removeprefix(BOM).strip() for line in lines]
    wanted = [line.strip() for line in old.split("\n")]
    pieces = []
    count = start = 0
    while start < len(lines):
        end = start + len(wanted)
        if trimmed_lines[start:end] != wanted:
            pieces.append(lines[start])
            start += 1
            continue
        replacement = _reindent(new, indent_of(lines[start]))
        if new and lines[end - 1].endswith("\n") and not replacement.endswith("\n"):
            replacement += "\n"  # keep the line ending of the last line that is replaced
        pieces.append(replacement)
        count += 1
        start = end
    return "".join(pieces), count


def _replace_tokens(text: str, old: str, new: str) -> tuple[str, int]:
    """Replace `old` wherever it starts a line, ignoring the white space between its tokens.

    For example, `f(x)` matches `f ( x )`. Return the new text and the number of matches.
    """
    tokens = re.findall(_TOKEN, old)
    if not tokens:
        return text, 0
    pattern = r"(?m)^(?P<indent>[ \t]*)" + r"\s*".join(re.escape(token) for token in tokens)
    return re.subn(pattern, lambda match: _reindent(new, match["indent"]), text)


def _reindent(text: str, indent: str) -> str:
    """Shift all the lines of `text`, so that the first line is indented by `indent`.

    A line that was indented less than the first gets `indent` too. A blank line becomes empty.
    """
    first_indent = indent_of(text)
    lines = []
    for line in text.split("\n"):
        if not line.strip():
            lines.append("")
        elif line.startswith(first_indent):
            lines.append(indent + line.removeprefix(first_indent))
        else:
            lines.append(indent + line.lstrip())
    return "\n".join(lines)


def _with_final_newline_of(original: str, text: str) -> str:
    """Add a final newline to `text` if `original` has one and `text` lacks it. Remove one if `original` has none."""
    if not original.endswith("\n"):
        return text.removesuffix("\n")
    return text if text.endswith("\n") else text + "\n"


def _placeholders(text: str) -> set[str]:
    """Return the words of each line that stands for omitted code: `// rest of code ...` gives `rest of code`."""
    matches = [re.fullmatch(_PLACEHOLDER, line.strip()) for line in text.split("\n") if "..." in line]
    return {match["words"].lower() for match in matches if match}


def _saved(text: str, before: bytes | None) -> bytes:
    """Return the bytes that Gemini CLI writes for `text`.

    Every line gets CRLF if the old file (`before`) has any CRLF, or if the file is new or empty on Windows.
    """
    uses_crlf = b"\r\n" in before if before else os.linesep == "\r\n"
    if uses_crlf:
        text = with_lf(text).replace("\n", "\r\n")
    return encode(text)
