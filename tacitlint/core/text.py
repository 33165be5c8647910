"""Cleaning up text before it is stored or searched."""


def collapse_whitespace(text: str) -> str:
    """Return the text on one line, with single spaces."""
    return " ".join(text.split())


def replace_surrogates(text: str) -> str:
    """Return the text with "?" for each lone surrogate, which SQLite and the tokenizers reject.

    Python produces lone surrogates when it decodes an argument or a file name that is not valid UTF-8.
    """
    return text.encode("utf-8", "replace").decode()
