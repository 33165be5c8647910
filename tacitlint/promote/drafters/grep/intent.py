"""Find the greps in a lesson, and tell whether they are meant as its check or only for looking around."""

import re

from tacitlint.core import negation
from tacitlint.papercuts import fields
from tacitlint.promote.lesson import Lesson

_MARK = "§"  # stands for a grep in a lesson's sentences
_SHORT_LESSON = 500  # characters
_NEAR = 80  # characters on either side of a grep

_WITHOUT_PATTERN = re.compile(r"(?:git )?\w+(?: -[\w-]+)*")  # such as `grep -r`
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|[。！？]")
# Such as "prints nothing", "must not match", "Guard:" or "any hit".
_MUST_FIND_NOTHING = re.compile(
    r"\b(?:print|return|find|match|show|output|list|give|ha[sv]e?|be|stay|come (?:back|up))\w* "
    r"(?:nothing|empty|clean|zero|no \w+|0\b)"
    r"|\bmust not (?:match|find|print)"
    r"|\b(?:guard|detect|enforce)\w*\W*:"
    r"|\bany (?:hit|match|output)\b"
    r"|为空|為空|[没沒]有?(?:输出|輸出|结果|結果)|无(?:输出|结果)",
    re.IGNORECASE,
)
_FOR_LOOKING_AROUND = re.compile(
    r"^\W*(?:find|see|for (?:more|other|existing|examples?))\b"
    r"|\b(?:lists?|shows?|handy|useful|helps?|to (?:find|see|list|locate|look)|look(?:ing)? (?:for|at|up)"
    r"|where|search\w*|before (?:you )?\w+|after \w+|first)\b"
    r"|查看|排查|列出|查找|搜索|找到|找出",
    re.IGNORECASE,
)
_BAN = re.compile(negation.BAN_IN_PROSE, re.IGNORECASE)
_ENDS_WITH_GREP = re.compile(rf"{_MARK}[\s).]*(?:$|\n)")
# In "use `rg`, not `grep -r x`", the rule is about the command itself.
_GREP_AS_OBJECT = re.compile(rf"\b(?:use|run|try|prefer|never|not|avoid|of|with)\s+{_MARK}", re.IGNORECASE)


def find_greps(text: str) -> list[str]:
    """Return the grep commands in a text's code spans and fences, except those with no pattern."""
    candidates = fields.code_spans(text)
    for fence in fields.FENCE.finditer(text):
        code = fence["code"].replace("\\\n", " ")  # with continued lines joined
        candidates += [line.strip() for line in code.split("\n")]
    return [line for line in candidates if fields.GREP.match(line) and not _WITHOUT_PATTERN.fullmatch(line)]


def is_meant_as_check(lesson: Lesson) -> bool:
    """True if the lesson's grep is meant as its check, and not for exploring the code.

    That is so if the lesson says that the grep must find nothing. It is also so in a short rule where each grep
    ends its sentence, as in "Never nap: `grep -r nap src/`."
    """
    text = _mark_greps(lesson.text)
    sentences = _SENTENCE_END.split(text)
    with_grep = [sentence for sentence in sentences if _MARK in sentence]
    if any(map(_says_it_must_find_nothing, with_grep)):
        return True
    if len(text) >= _SHORT_LESSON:
        return False
    # Only a rule can have a check. A lesson is taken for a rule if someone counts how often it is broken, or if
    # a word such as "never" stands near the grep.
    is_rule = lesson.has_hit_counter or _has_ban_next_to_grep(sentences)
    return is_rule and all(map(_ends_with_bare_grep, with_grep))


def _mark_greps(text: str) -> str:
    """Return the text with `_MARK` for each grep. Other code is blanked, so that it is not read as prose."""
    without_fences = fields.FENCE.sub(lambda fence: f" {_MARK} " if find_greps(fence.group()) else "", text)
    return fields.CODE_SPAN.sub(lambda span: _MARK if find_greps(span.group()) else "`x`", without_fences)


def _says_it_must_find_nothing(sentence: str) -> bool:
    """True if words such as "must print nothing" stand near the sentence's first grep."""
    position = sentence.index(_MARK)
    near_grep = sentence[max(position - _NEAR, 0) : position + _NEAR]
    return _MUST_FIND_NOTHING.search(near_grep) is not None


def _has_ban_next_to_grep(sentences: list[str]) -> bool:
    """True if a word such as "never" stands in a grep's sentence, or in the one before it."""
    with_previous = zip(["", *sentences], sentences, strict=False)
    return any(_BAN.search(previous + sentence) for previous, sentence in with_previous if _MARK in sentence)


def _ends_with_bare_grep(sentence: str) -> bool:
    """True if a grep ends the sentence or a line, and the sentence gives the grep no other purpose.

    In "Never run `grep x`" the grep is what the rule is about. In "To find callers: `grep x`" it is a search.
    """
    if _GREP_AS_OBJECT.search(sentence) or _FOR_LOOKING_AROUND.search(sentence):
        return False
    return _ENDS_WITH_GREP.search(sentence) is not None
