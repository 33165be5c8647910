"""Claude Code's folders in the user's home. tacitlint only reads them."""

import json
import os
import re
import struct

from tacitlint.core import files

_MAX_NAME_LENGTH = 200
_BASE_36_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def config_path(*parts: str) -> str:
    """Return a path within Claude Code's configuration folder."""
    folder = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    return os.path.join(folder, *parts)


def project_folder(root: str) -> str:
    """Return the folder for the sessions that were launched in `root`: `projects/-a-b` for `/a/b`.

    If the folder's name is too long, Claude Code truncates it and appends a hash of `root`.
    """
    prefix = project_folder_prefix(root)
    if len(_utf16_units(root)) <= _MAX_NAME_LENGTH:
        return prefix
    return f"{prefix}-{_path_hash(root)}"


def project_folder_prefix(root: str) -> str:
    """Return `project_folder(root)` without any hash.

    The project folder of every subfolder of `root` starts with this prefix too.
    """
    javascript_text = "".join(chr(unit) for unit in _utf16_units(root))  # so an emoji gets two dashes
    name = re.sub(r"[^A-Za-z0-9]", "-", javascript_text)
    return config_path("projects", name[:_MAX_NAME_LENGTH])


def _utf16_units(text: str) -> list[int]:
    """Return a text's UTF-16 code units. Claude Code's JavaScript counts each as a character, so an emoji is two."""
    return [unit for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le", "replace"))]


def _path_hash(path: str) -> str:
    """Return Claude Code's hash of a path: the absolute value of Java's `String.hashCode`, in base 36."""
    unsigned = 0
    for unit in _utf16_units(path):
        unsigned = (31 * unsigned + unit) % 2**32
    signed = unsigned - 2**32 if unsigned >= 2**31 else unsigned  # Java's `int` has 32 bits and a sign
    return _in_base_36(abs(signed))


def _in_base_36(number: int) -> str:
    digits = ""
    while number:
        number, digit = divmod(number, 36)
        digits = _BASE_36_DIGITS[digit] + digits
    return digits or "0"


def auto_memory_folder(root: str) -> str:
    """Return the folder of Claude Code's notes on a project.

    `autoMemoryDirectory` is read only from the user's settings, not from the project's, since a repository
    must not choose which files tacitlint reads.
    """
    try:
        settings = json.loads(files.read_text(config_path("settings.json")))
        return os.path.expanduser(str(settings["autoMemoryDirectory"]))
    except (OSError, ValueError, LookupError, TypeError):  # not set or not readable, so use the default
        return os.path.join(project_folder(root), "memory")
