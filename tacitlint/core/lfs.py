"""Find the files that Git LFS keeps outside git. For each of them, git itself holds only a short pointer."""

import os
import re

# Such as "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a…\nsize 12345\n".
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


def object_path(pointer: str, lfs_folder: str) -> str:
    """Return where the file that a pointer stands for is kept, once it has been fetched."""
    name = sha256(pointer)
    return os.path.join(lfs_folder, "objects", name[:2], name[2:4], name)
