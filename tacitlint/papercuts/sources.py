"""The source of a hit: where a mistake was seen. It is stored as free text, such as "pr 12"."""

import re
from enum import StrEnum

_PULL_REQUEST = re.compile(
    r"""
    (?: /(?:pulls?|merge_requests)/       # in a URL
      | ^(?:pr|mr|pull\ request)\W*       # PR #12
      | ^[\w.-]+/[\w./-]+[#!]             # owner/repository#12
    ) (?P<number>\d+)\b
    | ^\W*(?P<bare_number>\d+)$           # #12
    """,
    re.IGNORECASE | re.VERBOSE,
)


class SourceKind(StrEnum):
    """The kinds of source that have their own counting rules. The value is the source's first word."""

    SESSION = "session"
    COMMIT = "commit"
    PULL_REQUEST = "pr"

    def source(self, identifier: object) -> str:
        """Return the source for one session, commit or pull request, such as "pr 12" for the number 12."""
        return f"{self} {identifier}"

    def includes(self, source: str) -> bool:
        """True if `source` is of this kind, as "pr 12" is of the kind PULL_REQUEST."""
        return source.startswith(f"{self} ")


def source_key(source: str) -> str:
    """Return a source in normal form, so that different spellings count as one source.

    `#12`, `PR 12` and the URL of a comment on that pull request all give `pr 12`.
    """
    source = source.strip()
    if match := _PULL_REQUEST.search(source):
        return SourceKind.PULL_REQUEST.source(match["number"] or match["bare_number"])
    return source.lower()
