"""The handling of text that several agents have in common."""

BOM = "\ufeff"


def encode(text: str) -> bytes:
    """Return a text in UTF-8. A lone surrogate, which JSON allows, becomes `?`."""
    return text.encode("utf-8", "replace")


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n")


def indent_of(text: str) -> str:
    """Return the spaces and tabs that a text starts with."""
    return text.removesuffix(text.lstrip(" \t"))
