"""Stand-ins for the text of a file that has none to check. Each starts with a NUL, which real text never does."""

from tacitlint.core import files, lfs

NOT_FETCHED = "\0in Git LFS"  # only its pointer is here
UNREADABLE = "\0unreadable"  # the system refuses to read it


def is_stand_in(text: str | None) -> bool:
    return text is not None and text.startswith("\0")


def read(path: str) -> str | None:
    """Return a file's text or a stand-in for it, or None if there is no such file."""
    try:
        text = files.read_source(path)
    except OSError:
        return UNREADABLE
    return NOT_FETCHED if text and lfs.is_pointer(text) else text
