"""Read one of hookify's rule files: a header with conditions, and then a message."""

import re
from typing import NamedTuple

from tacitlint.promote.draft import Decline

_RULE_FILE = re.compile(r"(?:^|[/\\])hookify\.[^/\\]*\.md$")
_HEADER_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
# A comma between the keys of a one-line condition, as opposed to a comma in its pattern.
_COMMA_BEFORE_KEY = re.compile(r",\s*(?=(?:operator|pattern|field):)")
_QUOTED = re.compile(r"""^(["'])(?P<text>.*)\1$""")


class Condition(NamedTuple):
    field: str  # such as "command", "file_path" or "new_text"
    operator: str
    pattern: str

    @property
    def is_negative(self) -> bool:
        return self.operator == "not_contains"


class Rule(NamedTuple):
    header: dict[str, str]
    conditions: list[Condition]  # all must hold
    body: str

    @property
    def name(self) -> str:
        return self.header.get("name", "")


def is_rule_file(path: str) -> bool:
    """True for a file with a name such as `hookify.no-rm.local.md`."""
    return _RULE_FILE.search(path) is not None


def parse(text: str) -> Rule:
    """Return a file's rule, or raise Decline if it has no header.

    The header looks like YAML, but hookify reads it line by line, and so do we.
    """
    normalized = text.removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        _, header_text, body = _HEADER_FENCE.split(normalized, maxsplit=2)
    except ValueError:
        raise Decline("it has no `---` header") from None
    header: dict[str, str] = {}
    list_items: list[dict[str, str]] = []  # the header's only list is that of its conditions
    for line in header_text.split("\n"):
        if line.lstrip().startswith("-"):
            list_items.append(_read_pairs(line))
        elif list_items and line[:1].isspace():  # an indented line continues the last item
            list_items[-1].update(_read_pairs(line))
        else:
            header.update(_read_pairs(line))

    conditions = [
        Condition(pairs.get("field", ""), pairs.get("operator", "regex_match"), pairs.get("pattern", ""))
        for pairs in list_items
    ]
    if not conditions and "pattern" in header:  # the short form: a single regex in place of a list
        field = "command" if header.get("event") == "bash" else "content"
        conditions = [Condition(field, "regex_match", header["pattern"])]
    return Rule(header, conditions, body)


def _read_pairs(line: str) -> dict[str, str]:
    """Return the keys and values on a line such as `- field: command, pattern: "rm -rf"`.

    Each pair splits at its first colon. A value loses the quotes around it, but escapes are left alone.
    """
    pairs = {}
    for pair in _COMMA_BEFORE_KEY.split(line.strip().removeprefix("-")):
        key, colon, value = pair.partition(":")
        is_comment = key.startswith("#")
        if colon and not is_comment:
            pairs[key.strip()] = _QUOTED.sub(r"\g<text>", value.strip())
    return pairs
