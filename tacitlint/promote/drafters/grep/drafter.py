"""A draft from a grep that must find nothing."""

import re
from collections.abc import Iterator

from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table
from tacitlint.lint import regexes
from tacitlint.lint.time_limit import OutOfTime, TimeLimit
from tacitlint.papercuts import fields
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.drafters.grep import translate
from tacitlint.promote.evidence import lesson_examples
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import Repository

_MUST_BE_EMPTY = re.compile(
    r"\b(?:print|return|find|match|show|output|list|give|ha[sv]e?|be|stay|come (?:back|up))\w* "
    r"(?:nothing|empty|clean|zero|no \w+|0\b)|\bmust not (?:match|find|print)|\b(?:guard|detect|enforce)\w*\W*:"
    r"|\bany (?:hit|match|output)\b|为空|為空|[没沒]有?(?:输出|輸出|结果|結果)|无(?:输出|结果)",
    re.IGNORECASE,
)
_SHORT_LESSON = 500
_NEAR = 80
_FORBIDS = re.compile(
    r"\b(?:no|not|never|don.t|avoid|ban\w*|forbid\w*|instead)\b(?! need)|禁|不要|不得|别", re.IGNORECASE
)
_FOR_LOOKING = re.compile(
    r"^\W*(?:find|see|for (?:more|other|existing|examples?))\b|\b(?:lists?|shows?|handy|useful|helps?"
    r"|to (?:find|see|list|locate|look)|look(?:ing)? "
    r"(?:for|at|up)|where"
    r"|search\w*|before (?:you )?\w+|after \w+|first)\b|查看|排查|列出|查找|搜索|找到|找出",
    re.IGNORECASE,
)


def drafts(lesson: Lesson, repository: Repository) -> Iterator[list[Draft]]:
    greps = commands(lesson.text)
    if not greps:
        return
    if not _is_meant_as_check(lesson):
        raise Decline("its grep is offered for looking around. Say that it must find nothing, if it must")
    try:
        folder = f"{repository.project.root}/{lesson.folder}"
        table = _merge([translate.to_table(command, folder) for command in greps])
    except Decline as reason:  # the grep holds the scope, which the wording alone would lose
        raise Decline(str(reason), is_final=True) from reason
    regexes.validate(table["grep"]["regex"], "its grep")
    try:
        with TimeLimit(2**20):
            examples = _examples(table, lesson, repository)
    except OutOfTime as error:
        raise UserError("its grep's regex runs away. Simplify it") from error
    yield [Draft(table | examples, "its grep", is_explicit=True)]


def commands(text: str) -> list[str]:
    """Return the greps in a text's code spans and fences, but for those that seek nothing."""
    fenced = [
        line.strip()
        for fence in fields.FENCE.finditer(text)
        for line in fence[4].replace("\\\n", " ").split("\n")
    ]
    greps = filter(fields.GREP.match, fields.code_spans(text) + fenced)
    return [command for command in greps if not re.fullmatch(r"(?:git )?\w+(?: -[\w-]+)*", command)]


def _is_meant_as_check(lesson: Lesson) -> bool:
    """True if the lesson says that its grep must find nothing, or if that stands by itself after a rule."""
    marked = fields.FENCE.sub(lambda fence: " § " if commands(fence[0]) else "", lesson.text)
    marked = fields.CODE_SPAN.sub(lambda span: "§" if commands(span[0]) else "`x`", marked)
    sentences = re.split(r"(?<=[.!?])\s|[。！？]", marked)
    follows_ban = False
    for previous, sentence in zip(["", *sentences], sentences, strict=False):
        position = sentence.find("§")
        if position >= 0 and _MUST_BE_EMPTY.search(sentence[max(position - _NEAR, 0) : position + _NEAR]):
            return True
        follows_ban |= position >= 0 and _FORBIDS.search(previous + sentence) is not None
    # Someone who counts a short lesson's hits wrote its grep for us. Elsewhere a ban must stand next to it.
    is_rule = len(marked) < _SHORT_LESSON and (lesson.is_counted or follows_ban)
    return is_rule and all(_stands_by_itself(sentence) for sentence in sentences if "§" in sentence)


def _stands_by_itself(sentence: str) -> bool:
    is_last = re.search(r"§[\s).]*(?:$|\n)", sentence)
    is_object = re.search(r"(?i)\b(?:use|run|try|prefer|never|not|avoid|of|with)\s+§", sentence)
    return bool(is_last and not is_object and not _FOR_LOOKING.search(sentence))


def _merge(tables: list[Table]) -> Table:
    first = tables[0]
    if any({**table, "grep": table["grep"] | {"regex": first["grep"]["regex"]}} != first for table in tables):
        raise Decline("its greps differ in their paths or options. Give each a lesson of its own")
    return {**first, "grep": first["grep"] | {"regex": "|".join(table["grep"]["regex"] for table in tables)}}


def _examples(table: Table, lesson: Lesson, repository: Repository) -> Table:
    """Return `bad` and `good`: from the lesson if it has them, or else from the tree or the regex."""
    flags = re.MULTILINE | (re.IGNORECASE if table["grep"].get("ignore_case") else 0)
    pattern = re.compile(table["grep"]["regex"], flags)
    paths = scope.narrow(lesson.scope, scope.under(lesson.folder, table["paths"]))
    recommended = lesson_examples.recommended(lesson)
    spans = [span for span in fields.code_spans(lesson.text) if not fields.GREP.match(span)]
    bad = next((span for span in spans if pattern.search(span) and span not in recommended), None)
    bad = bad or _match_in_tree(pattern, paths, repository)
    evidence = [] if bad else ["Its bad example was generated from the regex."]
    bad = bad or regexes.sample(pattern.pattern, flags)
    good = next((span for span in recommended if not pattern.search(span)), None)
    near_miss = _near_miss(pattern, bad or "")
    if not bad or not (good or near_miss):
        raise Decline(
            "its grep matches everything, or no example of a match could be made. Add one in backticks"
        )
    # As a file, a made-up example is not shown to the agent as a hint.
    path = scope.example_path([*scope.included(paths), "**"][0])
    return {"bad": [bad], "good": [good or {path: near_miss}], "evidence": evidence}


def _match_in_tree(pattern: re.Pattern[str], paths: list[str], repository: Repository) -> str | None:
    """Return only the matched text: the rest of a line may hold a secret."""
    for path in repository.covered_by(paths):
        found = pattern.search(repository.read(path))
        if found and "\n" not in found[0] and found[0].strip() and pattern.search(found[0]):
            return found[0]
    return None


def _near_miss(pattern: re.Pattern[str], bad: str) -> str | None:
    found = pattern.search(bad)
    start, end = found.span() if found else (0, 0)
    edits = [bad[:index] + bad[index + 1 :] for index in reversed(range(start, end))]
    edits.append(bad[:start] + "x" + bad[end:])
    return next((text for text in edits if text.strip() and not pattern.search(text)), None)
