"""Stand-ins for the text of a file that has none to check. Each starts with a NUL, which real text never does."""

BINARY = "\0binary"
OVERSIZE = "\0oversize"
NOT_FETCHED = "\0in Git LFS"  # only its pointer is here
UNREADABLE = "\0unreadable"  # the system refuses to read it


def is_stand_in(text: str | None) -> bool:
    return text is not None and text.startswith("\0")
