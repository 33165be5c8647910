"""The parts of a lesson's text: its labelled fields (`**Mistake:** …`, `Rule: …`, `Why: …`) and its code.

A field is a label and the text that follows it. Labels that mean the same share a role: "Fix:" and "Next time:"
both have the role RULE. A fence is a block of code between two lines of backticks or tildes.
"""

import functools
import re
import textwrap
from typing import NamedTuple

from tacitlint.core import words
from tacitlint.papercuts import field_values

# The roles that a field can have.
RULE = "rule"  # what to do
INCIDENT = "story"  # what happened
WHY = "why"
SCOPE = "scope"  # where it applies, in globs or in prose
PATTERN = "pattern"  # a regex or an ast-grep pattern that finds the mistake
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
    NOTE: r"date|source|tags|class|category|severity|engine|evidence|日期|来源",
}
_NOTES_IN_PROSE = ("source", "evidence", "来源")  # these may fill a paragraph, and the others only a line
# Each role is a named group, so the name of the group that matched is the label's role.
_ANY_LABEL = "|".join(f"(?P<{role}>{labels})" for role, labels in _LABELS_BY_ROLE.items())
# A label in bold may also follow a bar, as in "**Tags:** css | **Scope:** styles/**".
_START_OF_LINE_OR_SENTENCE = r"(?:^[ \t]*(?:[-*+][ \t]+)?|(?<=[.。])[ \t]*|[ \t]\|[ \t]+(?=\*\*))"
_MAYBE_BOLD = r"(?:\*\*|__)?"
_LABEL = re.compile(
    rf"{_START_OF_LINE_OR_SENTENCE}{_MAYBE_BOLD}(?:{_ANY_LABEL}){_MAYBE_BOLD}[ \t]*[:：]{_MAYBE_BOLD}",
    re.IGNORECASE | re.MULTILINE,
)
# A heading or a column title that is nothing but a label, such as "Why".
_TITLE = re.compile(rf"\W*(?:{_ANY_LABEL})\W*", re.IGNORECASE)
# A line such as "**Pattern:** \bexec\(". The label more often starts an account of a habit, which is an INCIDENT.
_PATTERN_LINE = re.compile(
    rf"^[ \t]*(?:[-*+][ \t]+)?{_MAYBE_BOLD}pattern{_MAYBE_BOLD}[ \t]*[:：]{_MAYBE_BOLD}(?P<value>.*)",
    re.IGNORECASE | re.MULTILINE,
)
_ENGINE_LINE = re.compile(r"^[\W_]*engine[\W_]*(?:regex|ast)", re.IGNORECASE | re.MULTILINE)
_END_OF_PARAGRAPH = re.compile(r"\n[ \t]*\n|\Z")
_END_OF_LINE = re.compile(r"(?<!,)\n|\n[ \t]*\n|\Z")  # the line goes on after a comma
_END_OF_LIST = re.compile(r"\n(?![ \t]*[-*+] )|\Z")
_BULLETS = ("- ", "* ", "+ ")
_ENTRY_PREFIX = re.compile(r"\ALesson(?:\s*[—–]|\s-)\s+")  # as in the heading "Lesson — Close what you open"
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[\dTZ:. +-]*")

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
    label: str = ""  # as written, but in lower case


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


@functools.lru_cache(maxsize=4096)  # most functions below call this, often on the same text
def split(text: str) -> tuple[Field, ...]:
    """Return a lesson's prose as fields, split at its labels. Fenced code and empty fields are left out."""
    prose = FENCE.sub("", _EXAMPLE_LABEL.sub("", text))
    pattern_lines = _pattern_lines(prose)
    pattern_by_position = {line.start("value"): line["value"].strip() for line in pattern_lines}
    labels = list(_LABEL.finditer(_mask_code(prose, pattern_lines)))
    # Each field ends where the next label starts, and the last field ends with the prose.
    unlabelled_end, *field_ends = [label.start() for label in labels] + [len(prose)]

    parts = [Field(NO_ROLE, prose[:unlabelled_end].strip())]
    for label, end in zip(labels, field_ends, strict=True):
        role = _role_of(label)
        name = label[role].lower()  # the group named after the role holds the label's words
        if label.end() in pattern_by_position:
            # If the "Pattern:" line is otherwise empty, the pattern was in a fence, and what follows is prose.
            role = PATTERN if pattern_by_position[label.end()] else NO_ROLE
        parts += _split_off_prose(Field(role, prose[label.end() : end].strip(), name))
    return tuple(part for part in parts if part.text)


def _mask_code(prose: str, pattern_lines: list[re.Match[str]]) -> str:
    """Overwrite patterns and code spans with "x", so that no label is found inside them. Positions stay the same."""
    masked = prose
    for line in pattern_lines:
        masked = masked[: line.start("value")] + "x" * len(line["value"]) + masked[line.end() :]
    return CODE_SPAN.sub(lambda span: "x" * len(span.group()), masked)


def _pattern_lines(prose: str) -> list[re.Match[str]]:
    """Return the "Pattern:" lines that give a regex or an ast-grep pattern, rather than describe a habit.

    If the lesson has a line such as "Engine: regex", all its "Pattern:" lines count.
    """
    lines = list(_PATTERN_LINE.finditer(prose))
    if lines and _ENGINE_LINE.search(prose):
        return lines
    return [line for line in lines if field_values.is_search_pattern(line["value"])]


def _split_off_prose(field: Field) -> list[Field]:
    """Split a NOTE, SCOPE or PATTERN field in two: its value, and the unlabelled prose after it, which may be "".

    These fields are short, as in "Tags: a, b". A field with any other role is returned whole.
    """
    if field.role not in (NOTE, SCOPE, PATTERN):
        return [field]
    value = _short_value(field)
    prose = field.text.removeprefix(value)
    return [field._replace(text=value.strip()), Field(NO_ROLE, prose.strip())]


def _short_value(field: Field) -> str:
    """Return the value at the start of a NOTE, SCOPE or PATTERN field: a line, a list or a paragraph."""
    if field.role == PATTERN:
        return field.text.partition("\n")[0]
    # A list right after the label is the value. A list under "Tags: a, b" belongs to the lesson's prose.
    end = _END_OF_LIST if field.text.startswith(_BULLETS) else _END_OF_LINE
    line_or_list = end.split(field.text, maxsplit=1)[0]
    is_scope_in_prose = field.role == SCOPE and not field_values.scope_globs(line_or_list)
    if is_scope_in_prose or field.label in _NOTES_IN_PROSE:
        return _END_OF_PARAGRAPH.split(field.text, maxsplit=1)[0]
    return line_or_list


def text_of(text: str, role: str) -> str:
    """Return the text of a lesson's fields that have this role."""
    return "\n\n".join(field.text for field in split(text) if field.role == role)


def value_of(text: str, label: str) -> str:
    """Return the text of a lesson's first field with this label, such as "severity", or ""."""
    return next((field.text for field in split(text) if field.label == label), "")


def scope_globs(text: str) -> list[str]:
    """Return the globs in a lesson's "Scope" field, or [] if it has none, or says in prose where it applies."""
    if globs := field_values.scope_globs(text_of(text, SCOPE)):  # from all its "Scope" fields together
        return globs
    # A later sentence that happens to start with "Scope:" makes the whole read as prose. Try the first field alone.
    first_value = next((field.text for field in split(text) if field.role == SCOPE), "")
    return field_values.scope_globs(first_value)


def search_pattern(text: str) -> str:
    """Return the regex or ast-grep pattern in a lesson's "Pattern" field, or in a fence right under it, or ""."""
    if inline := [field.text for field in split(text) if field.role == PATTERN]:
        return field_values.without_backticks(inline[0])
    for line in _pattern_lines(text):
        if fence := FENCE.match(text[line.end() :].lstrip("\n")):
            code_lines = textwrap.dedent(fence["code"]).strip().split("\n")
            return "\n".join(code_line.rstrip() for code_line in code_lines)
    return ""


def rule_text(text: str) -> str:
    """Return what a lesson asks for: its rule fields, or else its text that has no label."""
    return text_of(text, RULE) or _unlabelled_text(text)


def _unlabelled_text(text: str) -> str:
    """Return the text of a lesson that is under no label.

    If that text comes in several parts, as when "Tags: a, b" stands between them, the first part is taken as the
    title. The title is left out if it is only a timestamp, or if the other parts start with the same words.
    """
    parts = [field.text for field in split(text) if field.role == NO_ROLE]
    if len(parts) < 2:
        return "".join(parts)
    title = _ENTRY_PREFIX.sub("", parts[0])
    prose = "\n\n".join(parts[1:])
    is_repeated = "".join(words.tokens(prose)).startswith("".join(words.tokens(title)))
    if is_repeated or _TIMESTAMP.fullmatch(title):
        return prose
    title = title.rstrip(",;")
    full_stop = "" if title.endswith(tuple(".!?:。！？：")) else "."
    return f"{title}{full_stop}\n\n{prose}"


def without_code_blocks(text: str) -> str:
    """Return a lesson's text without its fences, and without the "Bad:" and "Good:" lines above them."""
    return re.sub(r"\n{3,}", "\n\n", FENCE.sub("", _EXAMPLE_LABEL.sub("", text))).strip()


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


def advice(text: str) -> str:
    """Return all that someone needs in order to follow a lesson, on one line.

    That is the lesson's summary and its background, then any scope in prose, reason and search pattern.
    """
    if not rule_text(text):  # then the summary already has all of the lesson's prose
        return summary(text)
    parts = [summary(text)]
    if text_of(text, RULE):
        # A "Fix:" field may only point to a change, while the unlabelled text states the lesson.
        parts.append(one_line(_unlabelled_text(text)))
    else:
        # The summary is the unlabelled text, which may be only a title above an account of what happened.
        parts.append(one_line(text_of(text, INCIDENT)))
    if text_of(text, SCOPE) and not scope_globs(text):
        parts.append(f"Scope: {one_line(text_of(text, SCOPE))}")
    if why := text_of(text, WHY):
        parts.append(f"Why: {one_line(why)}")
    if pattern := search_pattern(text):
        parts.append(f"The mistake matches `{' '.join(pattern.split())}`")
    return " ".join(filter(None, parts))


def first_paragraph(text: str) -> str:
    """Return a lesson's text up to its first blank line, nested item, fence or label."""
    return _END_OF_FIRST_PARAGRAPH.split(text, maxsplit=1)[0]
