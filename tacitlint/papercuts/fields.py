"""The labelled parts of a lesson: `**Mistake:** …`, `Rule: …`, `Why: …`."""

import re
from typing import NamedTuple

RULE, STORY, WHY, SCOPE, NOTE = "rule", "story", "why", "scope", "note"

_LABELS = {
    RULE: r"(?:prevention |new |the )?rules?(?: for (?:next time|the future))?|prevention|fix|lessons?(?: learned)?"
    r"|next time|do instead|what to do(?: instead)?|instead|solution|correction|takeaway|action|how to apply"
    r"|correct (?:approach|pattern|behaviou?r)|from now on|going forward|policy|decision|convention"
    r"|(?:预防|預防)?(?:规则|規則)|预防|預防|教训|教訓|正[确確]做法|解决(?:方案)?|修复|(?:往後|以后|今后)?做法|约定|約定|规定|規定|规范|结论",
    STORY: r"mistakes?|what (?:went wrong|happened)|problem|issue|symptoms?|context|(?:anti-?)?pattern|trigger|bug"
    r"|what I did|situation|failure(?: mode)?|incident|impact|问题|問題|错误|錯誤|现象|現象|背景|场景|失[败敗]模式",
    WHY: r"why(?: it matters)?|(?:root )?cause|reason|rationale|原因|根因|为什么",
    SCOPE: r"applies to|scope|适用范围|適用範圍",
    NOTE: r"date|source|tags|class|category|severity|evidence|日期|来源",
}
_ROLES = "|".join(f"(?P<{role}>{words})" for role, words in _LABELS.items())
_LABEL = re.compile(
    rf"(?:^[ \t]*(?:[-*+][ \t]+)?|(?<=[.。])[ \t]*)(?:\*\*|__)?(?:{_ROLES})(?:\*\*|__)?[ \t]*[:：](?:\*\*|__)?",
    re.IGNORECASE | re.MULTILINE,
)
_TITLE = re.compile(rf"\W*(?:{_ROLES})\W*", re.IGNORECASE)
FENCE = re.compile(
    r"^([ \t]*)(`{3,}|~{3,})[ \t]*([^\n`]*)\n(.*?)^[ \t]*\2[`~]*[ \t]*$", re.MULTILINE | re.DOTALL
)
CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)((?:[^\n]|\n(?!\n))+?)(?<!`)\1(?!`)")
GREP = re.compile(r"(?:\$ +)?(?:! *)?(git +grep|[ef]?grep|rg)(?= +\S)")


class Field(NamedTuple):
    role: str  # "" for the text before any label
    text: str


def role_of_title(title: str) -> str:
    """The role that a heading or a table's column names, if any."""
    found = _TITLE.fullmatch(title)
    return (found.lastgroup or "") if found else ""


def leading_role(text: str) -> str:
    found = _LABEL.match(text)
    return (found.lastgroup or "") if found else ""


def split(text: str) -> list[Field]:
    """The lesson's prose, without its fences."""
    prose = FENCE.sub("", re.sub(r"(?m)^(?:Bad|Good):\n(?=```)", "", text))
    labels = list(_LABEL.finditer(CODE_SPAN.sub(lambda span: "x" * len(span[0]), prose)))
    starts = [("", 0), *((label.lastgroup or "", label.end()) for label in labels)]
    ends = [*(label.start() for label in labels), len(prose)]
    found = [Field(role, prose[start:end].strip()) for (role, start), end in zip(starts, ends, strict=True)]
    return [field for field in found if field.text]


def text_of(text: str, *roles: str) -> str:
    return "\n\n".join(field.text for field in split(text) if field.role in roles)


def code_spans(text: str) -> list[str]:
    return [" ".join(span[2].split("\n")).strip() for span in CODE_SPAN.finditer(FENCE.sub("", text))]


def one_line(text: str) -> str:
    """Prose for a message: no bullets, bold or line breaks."""
    kept = re.sub(
        rf"{CODE_SPAN.pattern}|\*\*|(?m:^[ \t]*[-*+] )", lambda found: found[0] if found[1] else "", text
    )
    return " ".join(kept.split())


def summary(text: str) -> str:
    """What the lesson asks for, on one line."""
    return one_line(text_of(text, RULE) or text_of(text, "") or FENCE.sub("", text) or text)
