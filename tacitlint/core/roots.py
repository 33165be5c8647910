"""Find the root of the project that a path belongs to.

The hook's fast path imports this module, so it imports only `os` and `sys`.
"""

import os
import sys

SETTINGS_FILE = "tacitlint.toml"


def find_root(path: str) -> str:
    """Return the root of the nearest git repository at or above `path`.

    Outside git, return the nearest folder that has a settings file, or else the folder of `path` itself.
    """
    start = os.path.realpath(path)
    folder_with_settings = None
    folder = start
    while not _is_repository(folder):
        if folder_with_settings is None and os.path.isfile(os.path.join(folder, SETTINGS_FILE)):
            folder_with_settings = folder
        parent = os.path.dirname(folder)
        if parent == folder:  # the top of the file system, so `path` is outside git
            return folder_with_settings or _folder_of(start)
        folder = parent
    return folder


def _is_repository(folder: str) -> bool:
    """True if a folder has git's folder, or a file that leads to it.

    A sandbox may leave an empty folder or file called `.git` behind, which does not count.
    """
    git = os.path.join(folder, ".git")
    return os.path.lexists(os.path.join(git, "HEAD")) or (os.path.isfile(git) and os.path.getsize(git) > 0)


def relative_to(root: str, path: str) -> str | None:
    """Return `path` relative to `root`, with forward slashes, or None if it is outside `root`.

    The root itself gives ".". Names are spelled as on the disk, since globs and git go by that spelling: on a
    disk that ignores case, `SRC/a.py` gives `src/a.py` if the folder is really called `src`.
    """
    root_with_slash = os.path.join(os.path.normpath(root), "")
    path = os.path.normpath(path)
    path_with_slash = os.path.join(path, "")
    # With the slashes, `/repo` contains itself, but not `/repo2`.
    if not os.path.normcase(path_with_slash).startswith(os.path.normcase(root_with_slash)):
        return None
    names: list[str] = []
    for name in path[len(root_with_slash) :].split(os.path.sep):
        folder = os.path.join(root, *names)
        names.append(_name_on_disk(folder, name))
    return _as_git_spells("/".join(names)) or "."


def native_path(path: str) -> str:
    """Return a path that the system can open, with `~` expanded.

    On Windows, Git Bash's `/c/a` and a URI's `/c:/a` both become `C:/a`.
    """
    if sys.platform == "win32":
        match path.split("/", 2):
            case ["", drive, *rest] if drive[:1].isalpha() and drive[1:] in ("", ":"):
                return f"{drive[0].upper()}:/{''.join(rest)}"
    return os.path.expanduser(path)


def _as_git_spells(path: str) -> str:
    """Return `path` with its accents in the Unicode form that git uses.

    macOS opens the same file whether "é" is one character (NFC) or an "e" and a combining accent. There, git
    uses NFC.
    """
    if sys.platform == "darwin" and not path.isascii():
        import unicodedata  # noqa: PLC0415 (few calls need it)

        return unicodedata.normalize("NFC", path)
    return path


def _name_on_disk(folder: str, name: str) -> str:
    """Return `name` in the upper and lower case that it has in `folder`, or unchanged if it is not found there."""
    # Listing a folder is slow, so first test whether the disk may ignore case: `SRC` then exists if `src` does.
    swapped = name.swapcase()
    may_ignore_case = swapped != name and os.path.lexists(os.path.join(folder, swapped))
    if not may_ignore_case or not os.path.lexists(os.path.join(folder, name)):
        return name
    try:
        entries = os.listdir(folder)
    except OSError:  # permissions may allow entering a folder but not listing it
        return name
    if name in entries:
        return name
    return next((entry for entry in entries if entry.lower() == name.lower()), name)


def _folder_of(path: str) -> str:
    return path if os.path.isdir(path) else os.path.dirname(path)
