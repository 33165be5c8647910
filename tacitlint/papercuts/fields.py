"""The parts of a lesson's text: its labelled fields (`**Mistake:** …`, `Rule: …`, `Why: …`) and its code."""

import re
from typing import NamedTuple

# The roles that a field can have.
RULE = "rule"  # what to do
INCIDENT = "story"  # what happened
WHY = "why"
SCOPE = "scope"
NOTE = "note"  # bookkeeping, such as a date
NO_ROLE = ""  # of the text before any label

_LABELS_BY_ROLE = {
    RULE: r"(?:prevention |new |the )?rules?(?: for (?:next time|the future))?|prevention|fix|lessons?(?: learned)?"
    r"|next time|do instead|what to do(?: instead)?|instead|solution|correction|takeaway|action|how to apply"
    r"|correct (?:approach|pattern|behaviou?r)|from now on|going forward|policy|decision|convention"
    r"|(?:预防|預防)?(?:规则|規則)|预防|預防|教训|教訓|正[确確]做法|解决(?:方案)?|修复|(?:往後|以后|今后)?做法|约定|約定|规定|規定|规范|结论",
    INCIDENT: r"mistakes?|what (?:went wrong|happened)|problem|issue|symptoms?|context|(?:anti-?)?pattern|trigger|bug"
    r"|what I did|situation|failure(?: mode)?|incident|impact|问题|問題|错误|錯誤|现象|現象|背景|场景|失[败敗]模式",
    WHY: r"why(?: it matters)?|(?:root )?cause|reason|rationale|原因|根因|为什么",
    SCOPE: r"applies to|scope|适用范围|適用範圍",
    NOTE: r"date|source|tags|class|category|severity|evidence|日期|来源",
}
# Each role is a named group, so the name of the group that matched is the label's role.
_ANY_LABEL = "|".join(f"(?P<{role}>{labels})" for role, labels in _LABELS_BY_ROLE.items())
_START_OF_LINE_OR_SENTENCE = r"(?:^[ \t]*(?:[-*+][ \t]+)?|(?<=[.。])[ \t]*)"
_MAYBE_BOLD = r"(?:\*\*|__)?"
_LABEL = re.compile(
    rf"{_START_OF_LINE_OR_SENTENCE}{_MAYBE_BOLD}(?:{_ANY_LABEL}){_MAYBE_BOLD}[ \t]*[:：]{_MAYBE_BOLD}",
    re.IGNORECASE | re.MULTILINE,
)
# A heading or a column title that is nothing but a label, such as "Why".
_TITLE = re.compile(rf"\W*(?:{_ANY_LABEL})\W*", re.IGNORECASE)

FENCE = re.compile(
    r"""
    ^(?P<indent>[ \t]*) (?P<fence>`{3,}|~{3,}) [ \t]* (?P<info>[^\n`]*) \n
    (?P<code>.*?)
    ^[ \t]* (?P=fence) [`~]* [ \t]*$
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
# A code span may run over the end of a line, but not over a blank line.
CODE_SPAN = re.compile(r"(?<!`)(?P<ticks>`+)(?!`)(?P<code>(?:[^\n]|\n(?!\n))+?)(?<!`)(?P=ticks)(?!`)")
# The start of a grep command, perhaps after a prompt or a `!`.
GREP = re.compile(r"(?:\$ +)?(?:! *)?(?P<program>git +grep|[ef]?grep|rg)(?= +\S)")

_EXAMPLE_LABEL = re.compile(r"^(?:Bad|Good):\n(?=```)", re.MULTILINE)  # as `capture` writes it
_CODE_SPAN_BOLD_OR_BULLET = re.compile(rf"{CODE_SPAN.pattern}|\*\*|^[ \t]*[-*+] ", re.MULTILINE)
_END_OF_FIRST_PARAGRAPH = re.compile(
    r"""
    \n(?=\s*(?:
        \n                        # a blank line
      | (?:[-*+]|\d+[.)])[ ]      # a nested item
      | ```                       # a fence
      | \*\* | __                 # a label in bold
      | [^\n:：`]{1,24}[:：]       # a plain label
    ))
    """,
    re.VERBOSE,
)


class Field(NamedTuple):
    role: str
    text: str


def role_of_title(title: str) -> str:
    """Return the role that a heading or a table's column names, or NO_ROLE."""
    return _role_of(_TITLE.fullmatch(title))


def leading_role(text: str) -> str:
    """Return the role of the label that a text starts with, or NO_ROLE."""
    return _role_of(_LABEL.match(text))


def _role_of(label: re.Match[str] | None) -> str:
    """Return the role of a matched label, which is the name of the group that matched, or NO_ROLE."""
    if label is None or label.lastgroup is None:
        return NO_ROLE
    return label.lastgroup


def split(text: str) -> list[Field]:
    """Return a lesson's prose as fields, split at its labels. Fenced code and empty fields are left out."""
    prose = FENCE.sub("", _EXAMPLE_LABEL.sub("", text))
    # Code spans are masked, so that a label inside one is not matched. The mask is as long as the span, so
    # positions in `masked` are also valid in `prose`.
    masked = CODE_SPAN.sub(lambda span: "x" * len(span.group()), prose)
    parts = []
    role, start = NO_ROLE, 0
    for label in _LABEL.finditer(masked):  # a label ends one field and starts the next
        parts.append(Field(role, prose[start : label.start()].strip()))
        role, start = _role_of(label), label.end()
    parts.append(Field(role, prose[start:].strip()))
    return [part for part in parts if part.text]


def text_of(text: str, role: str) -> str:
    """Return the text of a lesson's fields that have this role."""
    return "\n\n".join(field.text for field in split(text) if field.role == role)


def rule_text(text: str) -> str:
    """Return what a lesson asks for: its rule fields, or else the text before any label."""
    return text_of(text, RULE) or text_of(text, NO_ROLE)


def code_spans(text: str) -> list[str]:
    """Return the inline code of a text, outside its fences."""
    return [span["code"].replace("\n", " ").strip() for span in CODE_SPAN.finditer(FENCE.sub("", text))]


def one_line(text: str) -> str:
    """Return prose for a message: without bullets, bold or line breaks. A `**` in a code span stays."""
    # Code spans are matched only to be put back whole, so that nothing inside them is removed.
    plain = _CODE_SPAN_BOLD_OR_BULLET.sub(lambda match: match.group() if match["code"] else "", text)
    return " ".join(plain.split())


def summary(text: str) -> str:
    """Return what a lesson asks for, on one line.

    If `rule_text` finds nothing, all its prose is used. If it has no prose either, its code is.
    """
    return one_line(rule_text(text) or FENCE.sub("", text) or text)


def first_paragraph(text: str) -> str:
    """Return a lesson's text up to its first blank line, nested item, fence or label."""
    return _END_OF_FIRST_PARAGRAPH.split(text, maxsplit=1)[0]
