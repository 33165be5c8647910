"""The bad and the good example of a lesson: two fences, one with comments, a diff or a suggestion."""

import re
import textwrap
from typing import NamedTuple

from tacitlint.papercuts import fields

_BAD = r"❌|✗|✘|🚫|\b(?:bad|wrong|incorrect|don'?t|do not|never|avoid|broken)\b|错误|錯誤|反例|不要"
_GOOD = r"✅|✓|✔|\b(?:good|right|correct|do|instead|better|fixed|prefer(?:red)?)\b|正确|正確|正例|推荐"
_LABEL = re.compile(rf"[\s*_>-]*(?:(?P<bad>{_BAD}|before\W*$)|(?P<good>{_GOOD}|after\W*$))", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|--|/\*|\{/\*|<!--)\s*(.*)$")


class Pair(NamedTuple):
    language: str  # as the fence names it
    bad: str
    good: str


def find(text: str) -> Pair | None:
    sides: dict[str, list[str]] = {"bad": [], "good": []}
    language, position, unlabelled = "", 0, ""
    for fence in fields.FENCE.finditer(text):
        name, code = "".join(fence[3].lower().split()[:1]), textwrap.dedent(fence[4])
        lead, position = text[position : fence.start()].strip().rpartition("\n")[2], fence.end()
        language = language if name in ("diff", "suggestion", "") else name
        if name == "diff":
            for side, other in (("bad", "+"), ("good", "-")):
                lines = [
                    line for line in code.split("\n") if not line.startswith((other, "@@", "---", "+++"))
                ]
                sides[side].append("\n".join(line[1:] for line in lines))
        elif name == "suggestion":
            sides["bad"] = sides["bad"] or [unlabelled]
            sides["good"].append(code)
        else:
            unlabelled = code
            _split(code, _side(lead) if len(lead) < 40 else "", sides)
    bad, good = ([textwrap.dedent(code).strip() for code in sides[side] if code.strip()] for side in sides)
    return Pair(language, bad[0], good[0]) if bad and good else None


def _side(text: str) -> str:
    label = _LABEL.match(text)
    return (label.lastgroup or "") if label else ""


def _split(code: str, side: str, sides: dict[str, list[str]]) -> None:
    """A comment on a line of its own labels what follows; one after code labels that line."""
    if side:
        sides[side].append("")
    for line in code.split("\n"):
        comment = _COMMENT.search(line)
        label = _side(comment[1]) if comment else ""
        if comment and label and line[: comment.start()].strip():
            sides[label].append(line[: comment.start()])
        elif label:
            side = label
            sides[side].append("")
        elif side and not (comment and not line[: comment.start()].strip()):
            sides[side][-1] += line + "\n"
