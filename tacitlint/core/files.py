"""Reading and writing files. Writes are atomic, and keep every byte that they do not change."""

import errno
import os
import re
import sys
import time
from contextlib import suppress

from tacitlint.core import lfs, stand_ins
from tacitlint.core.errors import UserError
from tacitlint.core.units import NS_PER_SECOND

MAX_FILE_BYTES = 32 * 2**20
PRIVATE = 0o600  # the mode of a file that only its owner may read

# A file's size, modification time, change time and inode. A plain tuple, so that it can be cached.
Stamp = tuple[int, int, int, int]

_BOM = "\ufeff"
_BINARY_TEST_BYTES = 8000  # as in git: a NUL among them makes a file binary
_FINE_CLOCK_TICK_NS = 50_000_000
_COARSE_CLOCK_TICK_NS = 2 * NS_PER_SECOND  # of file systems that keep no fractions of a second
_RENAME_PAUSES_SECONDS = (0.01, 0.05, 0.2)


def source_text(data: bytes) -> str:
    """Decode a file that is to be checked. A binary or oversize one gives a stand-in: a fixed text that says so."""
    if b"\0" in data[:_BINARY_TEST_BYTES]:
        return stand_ins.BINARY
    if len(data) > MAX_FILE_BYTES:
        return stand_ins.OVERSIZE
    return data.decode("utf-8", "replace").removeprefix(_BOM)


def read_source(path: str) -> str | None:
    """Return the `source_text` of a file, or None if there is no such file.

    A symlink is not followed: its text is "".
    """
    if os.path.islink(path):
        return ""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        length = min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES)
        return source_text(file.read(length + 1))  # the extra byte shows that a file is over the limit


def read_source_or_stand_in(path: str) -> str | None:
    """Return a file's text like `read_source`, with a stand-in also for an unreadable file or a Git LFS pointer."""
    try:
        text = read_source(path)
    except OSError:
        return stand_ins.UNREADABLE
    return None if text is None else _stand_in_if_lfs_pointer(text)


def source_or_stand_in(data: bytes) -> str:
    """Return what `read_source_or_stand_in` would give for a file that held `data`."""
    return _stand_in_if_lfs_pointer(source_text(data))


def _stand_in_if_lfs_pointer(text: str) -> str:
    return stand_ins.NOT_FETCHED if lfs.is_pointer(text) else text


def size(path: str) -> int:
    """Return a file's size in bytes, or 0 if the file is missing or inaccessible."""
    try:
        return os.lstat(path).st_size
    except OSError:
        return 0


def read_bytes(path: str) -> bytes | None:
    """Return a file's content, or None if there is no such file."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_text(path: str) -> str:
    """Return a file's text, or "" if there is no such file.

    Bytes that are not UTF-8 become surrogates, which `write_text` turns back into the same bytes.
    """
    return (read_bytes(path) or b"").decode("utf-8", "surrogateescape")


def decode(data: bytes, name: str) -> str:
    """Decode the content of the file `name`, keeping any byte order mark. Raise UserError if it is not UTF-8."""
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{name}: line {line} is not UTF-8. Save the file as UTF-8.") from error


def split_bom(text: str) -> tuple[str, str]:
    """Return the byte order mark, or "" if there is none, and the rest of the text."""
    if text.startswith(_BOM):
        return _BOM, text.removeprefix(_BOM)
    return "", text


def split_lines(text: str) -> list[str]:
    """Return the lines with their line ends. `str.splitlines` would also split at a form feed and the like."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)  # the last line may have no line end


def write_text(path: str, text: str, mode: int | None = None) -> None:
    write_bytes(path, text.encode("utf-8", "surrogateescape"), mode)


def write_bytes(path: str, data: bytes, mode: int | None = None, durable: bool = True) -> None:
    """Replace a file atomically, so that a killed process or a full disk leaves the old file intact.

    With no `mode`, an existing file keeps its permissions, owner and hard links. If replacing the file would
    lose them, it is overwritten in place, which is not atomic. If `durable`, wait until the data is on the disk.
    """
    path = os.path.realpath(path)  # so a symlink stays, and its target is replaced
    os.makedirs(os.path.dirname(path), exist_ok=True)
    try:
        if mode is None and os.path.isfile(path):
            _update(path, data, durable)
        else:
            _replace(path, data, mode, durable)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error  # name the file, not a temporary one


def _update(path: str, data: bytes, durable: bool) -> None:
    """Give an existing file new content, and keep its permissions, owner and hard links."""
    status = os.stat(path)
    if status.st_nlink > 1:  # after a rename, the other hard links would keep the old content
        _overwrite(path, data)
        return
    try:
        _replace(path, data, status.st_mode, durable, owner=(status.st_uid, status.st_gid))
    except PermissionError:  # the file is someone else's, and only root may give a new file to them
        _overwrite(path, data)


def _replace(
    path: str, data: bytes, mode: int | None, durable: bool, owner: tuple[int, int] | None = None
) -> None:
    """Write a temporary file, and rename it to `path`. `owner` is the id of a user and of a group."""
    temporary = os.path.join(os.path.dirname(path), f".tacitlint-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            status = os.fstat(file.fileno())
            if owner is not None and owner != (status.st_uid, status.st_gid):
                os.chown(temporary, *owner)
            if mode is not None:
                os.chmod(temporary, mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _rename(temporary, path)
    except OSError:
        remove(temporary)
        raise


def _rename(source: str, target: str) -> None:
    """Move a file over another. On Windows, retry: that fails while a hook or a virus scanner has either open."""
    if sys.platform == "win32":
        for seconds in _RENAME_PAUSES_SECONDS:
            try:
                os.replace(source, target)
                return
            except PermissionError:
                time.sleep(seconds)
    os.replace(source, target)


def _overwrite(path: str, data: bytes) -> None:
    """Write over a file in place. If that fails, as on a full disk, put its old content back."""

    def write(content: bytes) -> None:
        with open(path, "r+b") as file:  # not emptied first, so the old content's space stays reserved
            file.write(content)
            file.truncate()
            os.fsync(file.fileno())

    old_data = read_bytes(path) or b""
    try:
        write(data)
    except OSError:
        write(old_data)
        raise


def append_line(path: str, text: str, mode: int = 0o666) -> None:
    """Add `text`, which is one line or several, and a final line end.

    It is a single write, so that parallel writers do not interleave. The file and its folder are created if
    they are missing. `mode` gives the permissions of a new file.
    """
    os.makedirs(os.path.dirname(path), exist_ok=True)
    data = text.encode("utf-8", "replace") + b"\n"
    with open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file_size = file.seek(0, os.SEEK_END)
        file.seek(max(file_size - 1, 0))
        last_byte = file.read(1)
        # If the last line was cut short, end it first, so that `text` is not joined to it.
        if last_byte not in (b"", b"\n"):
            data = b"\n" + data
        # On a full disk, an unbuffered write may stop short without an error.
        if file.write(data) != len(data):
            raise OSError(errno.ENOSPC, "No space left on device", path)


def ensure_private(path: str) -> None:
    """Create an empty file that only its owner can read, unless the file exists."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    # Do not open an existing file: closing it would release the POSIX locks that this process holds on it.
    if not os.path.exists(path):
        os.close(os.open(path, os.O_CREAT, PRIVATE))


def remove(path: str) -> None:
    """Delete a file if it exists."""
    with suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(path)


def safe_path(root: str, name: str) -> str:
    """Return the path of `name` under `root`.

    Raise UserError if a link or `..` leads out of `root`, or into `.git`: git could run a file written there.
    """
    path = os.path.join(root, name)
    # Both end in a separator, so that `/repo` contains itself, but not `/repo2`.
    real_root = os.path.join(os.path.realpath(root), "")
    real_path = os.path.join(os.path.realpath(path), "")
    # In lower case, because `.GIT` is the same folder on macOS and Windows.
    parts_below_root = real_path.removeprefix(real_root).lower().split(os.sep)
    if not real_path.startswith(real_root) or ".git" in parts_below_root:
        raise UserError(f"{name} leads outside the files of {root}. Replace it with a file or folder inside.")
    return path


def listing(root: str, folder: str, suffix: str) -> dict[str, os.DirEntry[str]]:
    """Return the files of a folder that end in `suffix`, by their path from `root`. Hidden files are left out.

    Raise UserError if the folder or one of those files is a link that `safe_path` refuses.
    """
    if not os.path.isdir(os.path.join(root, folder)):
        return {}
    entries = {}
    for entry in sorted(os.scandir(safe_path(root, folder)), key=lambda entry: entry.name):
        if entry.name.endswith(suffix) and not entry.name.startswith(".") and entry.is_file():
            name = f"{folder}/{entry.name}"
            if entry.is_symlink():
                safe_path(root, name)  # raises if the link leads outside
            entries[name] = entry
    return entries


def read_folder(root: str, folder: str, suffix: str) -> dict[str, bytes]:
    """Return the content of each file in a folder's `listing`."""
    return {name: read_bytes(entry.path) or b"" for name, entry in listing(root, folder, suffix).items()}


def stamp(status: os.stat_result) -> Stamp:
    """Return a value that changes whenever the file changes.

    It includes ctime because, unlike the modification time, ctime cannot be set back.
    """
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def reliable_stamp(status: os.stat_result) -> Stamp | None:
    """Return the file's `stamp`, or None if the file changed within the last tick of the file system's clock.

    A second write within the same tick could leave the stamp unchanged.
    """
    changed_at = status.st_ctime_ns
    if sys.platform == "win32":  # where ctime is the time of creation
        changed_at = max(changed_at, status.st_mtime_ns)
    has_fractions = changed_at % NS_PER_SECOND != 0
    tick = _FINE_CLOCK_TICK_NS if has_fractions else _COARSE_CLOCK_TICK_NS
    if time.time_ns() - changed_at <= tick:
        return None
    return stamp(status)
