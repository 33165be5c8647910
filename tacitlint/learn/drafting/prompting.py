"""What the requests of all three steps share."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from tacitlint.llm.request import array_schema, quote

Item = TypeVar("Item")

_MAX_BATCH_LENGTH = 70_000  # characters

IDS_SCHEMA = array_schema({"type": "string"})
WORDING_SCHEMA = {"type": "string", "minLength": 1, "maxLength": 400}

WHAT_A_RULE_IS = """\
A rule is a lasting way of working in this project, which a newcomer could follow in later, unrelated work.
- It asks for one concrete thing, so that a reader can tell whether a change or an action breaks it. "Write clear \
code", "handle errors properly", "add tests" and "follow the conventions" are not rules. Nor is a list of different \
requests that share a topic.
- A user's go-ahead, such as to commit, merge or go on, is no rule, however often it is given. A step that the user \
has to add because the agent left it out may be one.
- It keeps exactly what was asked for, with the names, arguments and commands: `open(path, encoding="utf-8")`, not \
`open(path)`. It adds nothing that nobody asked for, and is no wider than the remarks bear out.
- It is an imperative sentence or two of plain English, at most 300 characters, with code in backticks. It opens \
with what to do, and says when. It stands alone, in your own words: it quotes nobody, and names no person."""

WHAT_THE_SAME_IS = """\
Two requests are the same if one concrete instruction, followed beforehand, would have made both unnecessary. They \
may be about different files and names. Sharing a topic, a function or a general virtue is not enough, and opposite \
requests are never the same."""


def numbered(prefix: str, items: Iterable[Item]) -> dict[str, Item]:
    """Return the items by the ids under which a request shows them, such as "R1" and "R2"."""
    return {f"{prefix}{number}": item for number, item in enumerate(items, start=1)}


def as_line(record: Mapping[str, object]) -> str:
    """Return a record as one line of JSON, in which a stranger's text cannot pose as another record."""
    return json.dumps(record, ensure_ascii=False)


def quote_records(records: Iterable[Mapping[str, object]]) -> str:
    return quote("\n".join(map(as_line, records)))


def in_batches(items: Iterable[Item], length_of: Callable[[Item], int]) -> list[list[Item]]:
    """Split items into batches that each fit a request. An item that is too long gets a batch to itself.

    Adding items at the end changes no batch before the last.
    """
    batches: list[list[Item]] = []
    length = 0
    for item in items:
        item_length = length_of(item)
        if not batches or length + item_length > _MAX_BATCH_LENGTH:
            batches.append([])
            length = 0
        batches[-1].append(item)
        length += item_length
    return batches
