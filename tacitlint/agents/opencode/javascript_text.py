"""Read, trim and write text as OpenCode's JavaScript does."""

from tacitlint.agents.text import BOM

# What JavaScript's `trim` removes. Python's `strip` differs in a few characters.
WHITESPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def decode(content: bytes) -> str:
    """Return a file's text without its byte order mark. OpenCode replaces what is not UTF-8."""
    return content.decode("utf-8", "replace").removeprefix(BOM)


def encode(text: str, before: bytes | None = None) -> bytes:
    """Return the bytes that OpenCode writes for `text`. If the old file, `before`, has a BOM, the BOM stays."""
    if before and before.startswith(BOM.encode()):
        text = BOM + text.removeprefix(BOM)
    # JSON allows a lone surrogate. The round trip through UTF-16 turns it into U+FFFD, as JavaScript does.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def trim(text: str) -> str:
    return text.strip(WHITESPACE)
