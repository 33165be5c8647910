"""A candidate and its file: front matter with what the miners know, and then the lesson as a list item.

A checksum in the front matter shows whether the user has edited the file since it was written.
"""

import re
from typing import Any, NamedTuple

from tacitlint.core import front_matter
from tacitlint.learn.candidates.repeats import QuotedRule, Repeat
from tacitlint.learn.mining.tally import PERSON_COST
from tacitlint.papercuts import ids, markdown
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.papercut import Papercut

_CHECKSUM_LINE = re.compile(r"^checksum:.*$", re.MULTILINE)


class Facts(NamedTuple):
    """What the miners know of a candidate."""

    key: str  # identifies the proposed lesson, even after the user has reworded the candidate
    hits: int
    cost: int  # what the lesson would have saved, in tool calls
    evidence: dict[str, str]  # maps each source, such as "pr 12", to what was seen there
    repeat: Repeat


class Candidate(NamedTuple):
    papercut: Papercut
    facts: Facts
    is_edited: bool  # also true if its file has no checksum, like those of earlier versions

    @property
    def sources(self) -> list[str]:
        """Where the mistake was seen, such as "pr 12". With no evidence it is `[""]`, so that one hit still counts."""
        return list(self.facts.evidence) or [""]


def read(papercut: Papercut, content: str) -> Candidate:
    """Return the candidate in a file, given the file's `content` and the `papercut` parsed from its list item.

    The user may have edited the front matter, so malformed evidence, costs and rules count as empty.
    """
    header = front_matter.read(content)
    evidence = header.get("evidence")
    if not isinstance(evidence, dict):
        evidence = {}
    default_cost = papercut.hits * PERSON_COST  # as if a person had to point out each hit
    facts = Facts(
        key=str(header.get("key", "")),
        hits=papercut.hits,
        cost=_number(header["cost"]) if "cost" in header else default_cost,
        evidence={source: str(detail) for source, detail in evidence.items()},
        repeat=Repeat(
            same_as=str(header.get("same_as", "")),
            rule=_rule(header.get("rule")),
            opposite_rule=_rule(header.get("opposite_rule")),
        ),
    )
    return Candidate(papercut, facts, is_edited=header.get("checksum") != _checksum(content))


def render(candidate_id: str, text: str, paths: list[str], facts: Facts, is_edited: bool) -> str:
    """Return the content of a candidate's file. An edited candidate gets no checksum, so it still reads as edited."""
    header: dict[str, Any] = {"key": facts.key, "cost": facts.cost, "evidence": facts.evidence}
    same_as, rule, opposite_rule = facts.repeat
    if same_as:
        header["same_as"] = same_as
    if rule:
        header["rule"] = rule._asdict()
    if opposite_rule:
        header["opposite_rule"] = opposite_rule._asdict()
    if paths:
        header["paths"] = paths
    item = markdown.as_item(text, Marker(hits=facts.hits, id=candidate_id))
    if not is_edited:
        header["checksum"] = _checksum(front_matter.render(header) + item)
    return front_matter.render(header) + item


def _checksum(content: str) -> str:
    """Return a digest of a file without its checksum. A BOM and changes of white space do not count."""
    return ids.digest(_CHECKSUM_LINE.sub("", content.removeprefix("\ufeff")))


def _number(value: object) -> int:
    """Return a front matter value, such as "12", as a number, or 0 if it is not a string of digits."""
    return int(value) if isinstance(value, str) and value.isdecimal() else 0


def _rule(value: object) -> QuotedRule | None:
    if not isinstance(value, dict) or not value.keys() >= set(QuotedRule._fields):
        return None
    return QuotedRule(str(value["digest"]), str(value["file"]), _number(value["line"]), str(value["text"]))
