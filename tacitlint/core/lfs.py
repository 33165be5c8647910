"""Read the files that Git LFS keeps outside git. For each of them, git itself holds only a short pointer."""

import os
import re

from tacitlint.core.files import read_source

_POINTER = (
    r"version https://git-lfs\.github\.com/spec/v1\r?\n"
    r"(?:ext-.*\n)*"
    r"oid sha256:([0-9a-f]{64})\r?\n"
    r"size \d+\s*"
)


def is_pointer(text: str) -> bool:
    # The first test saves the hook from compiling the regex.
    return text.startswith("version https://git-lfs") and re.fullmatch(_POINTER, text) is not None


def sha256(pointer: str) -> str:
    """Return the hash of the file that a pointer stands for."""
    hashes: list[str] = re.findall(_POINTER, pointer)
    return hashes[0]


def read(pointer: str, lfs_folder: str) -> str | None:
    """Return the text of the file that a pointer stands for, or None if `lfs_folder` lacks it."""
    name = sha256(pointer)
    return read_source(os.path.join(lfs_folder, "objects", name[:2], name[2:4], name))
