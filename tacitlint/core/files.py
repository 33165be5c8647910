"""Reading and writing files so that nothing is lost."""

from __future__ import annotations

import os
import time

from tacitlint.core.errors import UserError

MAX_FILE_BYTES = 32 * 2**20

# Stand-ins for the text of a file that has none to check. Real text never starts with a NUL.
BINARY = "\0binary"
OVERSIZE = "\0oversize"


def source_text(data: bytes) -> str:
    """Decode a file that is to be checked."""
    if b"\0" in data[:8000]:  # git's own test for a binary file
        return BINARY
    if len(data) > MAX_FILE_BYTES:
        return OVERSIZE
    return data.decode("utf-8", "replace").removeprefix("\ufeff")


def read_source(path: str) -> str | None:
    """The text of a file in the working tree. A link has no text of its own, and is never followed."""
    if os.path.islink(path):
        return ""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return source_text(file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) + 1))


def size(path: str) -> int:
    try:
        return os.lstat(path).st_size
    except OSError:
        return 0


def read_bytes(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_text(path: str) -> str:
    """A file that we may edit, or "" if there is none. `write_text` gives back every byte of it."""
    return (read_bytes(path) or b"").decode("utf-8", "surrogateescape")


def split_bom(text: str) -> tuple[str, str]:
    """The byte order mark, if any, and the rest."""
    rest = text.removeprefix("\ufeff")
    return text[: len(text) - len(rest)], rest


def split_lines(text: str) -> list[str]:
    """With their ends. `str.splitlines` would also split at a form feed and the like."""
    import re

    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def write_text(path: str, text: str, mode: int | None = None) -> None:
    write_bytes(path, text.encode("utf-8", "surrogateescape"), mode)


def write_bytes(path: str, data: bytes, mode: int | None = None, durable: bool = True) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one whole."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = os.path.join(os.path.dirname(path), f".tacitlint-{os.urandom(6).hex()}.tmp")
    if mode is None and os.path.exists(path):
        mode = os.stat(path).st_mode
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        remove(draft)
        raise OSError(error.errno, error.strerror, path) from error


def append_line(path: str, line: str, mode: int = 0o666) -> None:
    """Add a line in a single write, so that parallel writers do not interleave."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        cut_short = file.read(1) not in (b"", b"\n")
        data = b"\n" * cut_short + line.encode("utf-8", "replace") + b"\n"
        if file.write(data) != len(data):
            raise OSError(28, "No space left on device", path)


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        pass


def within(root: str, name: str) -> str:
    """The path of `name` under `root`. No link or `..` may lead out, nor into `.git`, whose files git runs."""
    path, inside = os.path.join(root, name), os.path.join(os.path.realpath(root), "")
    real = os.path.realpath(path) + os.sep
    if not real.startswith(inside) or ".git" in real.removeprefix(inside).lower().split(os.sep):
        raise UserError(f"{name} leads outside the files of {root}. Replace it with a file or folder inside.")
    return path


def listing(root: str, folder: str, suffix: str, recursive: bool = False) -> dict[str, os.DirEntry[str]]:
    """Return the files of a folder that end in `suffix`, by their path from `root`. Hidden ones are left out."""
    if not os.path.isdir(os.path.join(root, folder)):
        return {}
    found, below = {}, {}
    for entry in sorted(os.scandir(within(root, folder)), key=lambda entry: entry.name):
        name = f"{folder}/{entry.name}"
        if entry.name.startswith("."):
            continue
        if entry.name.endswith(suffix) and entry.is_file():
            if entry.is_symlink():
                within(root, name)
            found[name] = entry
        elif recursive and entry.is_dir(follow_symlinks=False):
            below.update(listing(root, name, suffix, recursive))
    return found | below


def read_folder(root: str, folder: str, suffix: str) -> dict[str, bytes]:
    return {name: read_bytes(entry.path) or b"" for name, entry in listing(root, folder, suffix).items()}


def stamp(status: os.stat_result) -> tuple[int, int, int, int]:
    """What changes with a file's content. The modification time can be set back, but ctime cannot."""
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def settled_stamp(status: os.stat_result) -> tuple[int, int, int, int] | None:
    """None for a file so fresh that another write could still fall into the same tick of its clock."""
    tick = 50_000_000 if status.st_ctime_ns % 10**9 else 2 * 10**9
    return stamp(status) if status.st_ctime_ns < time.time_ns() - tick else None
