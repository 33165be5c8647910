"""Drafts that a lesson spells out: a fenced `check` block, or a grep that must find nothing."""

import re
import textwrap
from collections.abc import Iterator

from tacitlint.core.diff import working_files
from tacitlint.core.errors import Problem
from tacitlint.core.files import read_source
from tacitlint.core.globs import compile_scope, covers
from tacitlint.core.project import Project
from tacitlint.core.schema import Table, parse_toml
from tacitlint.lint import catalog, regexes
from tacitlint.lint.limits import OutOfTime, TimeLimit
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.promote import grep_command
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.statements import reading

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


def from_check_block(papercut: Papercut, project: Project) -> Iterator[Draft]:
    for fence in fields.FENCE.finditer(papercut.text):
        if "check" in fence[3].lower().split():
            try:
                yield Draft(
                    parse_toml(textwrap.dedent(fence[4]).encode()), "its check block", is_explicit=True
                )
            except Problem as error:
                raise Problem(f"its check block {error}") from error


def from_grep(papercut: Papercut, project: Project) -> Iterator[Draft]:
    commands = _greps(papercut.text)
    if not commands:
        return
    if not _is_meant_as_check(papercut):
        raise Decline("its grep is offered for looking around. Say that it must find nothing, if it must")
    try:
        table = _merge([grep_command.to_table(command, project.root) for command in commands])
    except Decline as reason:  # the grep holds the scope, which the wording alone would lose
        raise Decline(str(reason), is_final=True) from reason
    recommended = reading.read(papercut).recommended()
    regexes.validate(table["grep"]["regex"], "its grep")
    flags = re.MULTILINE | (re.IGNORECASE if table["grep"].get("ignore_case") else 0)
    pattern = re.compile(table["grep"]["regex"], flags)
    spans = [span for span in fields.code_spans(papercut.text) if not grep_command.COMMAND.match(span)]
    try:
        with TimeLimit(2**20):
            bad = [span for span in spans if pattern.search(span) and span not in recommended][:1]
            bad = bad or _match_in_tree(pattern, table["paths"] or papercut.paths, project)
            generated = [] if bad else [regexes.sample(pattern.pattern, flags) or ""]
            good = [span for span in recommended + spans if not pattern.search(span)][:1] or _near_miss(
                pattern, (bad + generated)[0]
            )
    except OutOfTime as error:
        raise Problem("its grep's regex runs away. Simplify it") from error
    if not all(generated) or not good:
        raise Decline(
            "its grep matches everything, or no example of a match could be made. Add one in backticks"
        )
    comment = "The bad example was generated from the regex." if generated else ""
    yield Draft(table | {"bad": bad + generated, "good": good}, "its grep", is_explicit=True, comment=comment)


def without_greps(text: str) -> str:
    return fields.CODE_SPAN.sub(
        lambda span: "" if grep_command.COMMAND.match(span[2].strip()) else span[0], text
    )


def _greps(text: str) -> list[str]:
    fenced = [
        line.strip()
        for fence in fields.FENCE.finditer(text)
        for line in fence[4].replace("\\\n", " ").split("\n")
    ]
    commands = [
        command for command in fields.code_spans(text) + fenced if grep_command.COMMAND.match(command)
    ]
    return [
        own for own in commands if not re.fullmatch(r"(?:git )?\w+(?: -[\w-]+)*", own)
    ]  # it seeks nothing


def _is_meant_as_check(papercut: Papercut) -> bool:
    """A grep counts if the lesson says that it must find nothing, or if it stands by itself after a rule."""
    marked = fields.FENCE.sub(lambda fence: " § " if _greps(fence[0]) else "", papercut.text)
    marked = fields.CODE_SPAN.sub(lambda span: "§" if _greps(span[0]) else "`x`", marked)
    every = re.split(r"(?<=[.!?])\s|[。！？]", marked)
    sentences = [own for own in every if "§" in own]
    if any(
        _MUST_BE_EMPTY.search(own[max(own.index("§") - _NEAR, 0) : own.index("§") + _NEAR])
        for own in sentences
    ):
        return True
    closes_sentence = all(re.search(r"§[\s).]*(?:$|\n)", sentence) for sentence in sentences)
    is_object = any(
        re.search(r"(?i)\b(?:use|run|try|prefer|never|not|avoid|of|with)\s+§", s) for s in sentences
    )
    # Someone who counts a short lesson's hits wrote its grep for us. Elsewhere a ban must stand next to it.
    is_counted = papercut.lesson.marker.last or papercut.hits > 1
    follows_ban = any(
        _FORBIDS.search(before + own) for before, own in zip(["", *every], every, strict=False) if "§" in own
    )
    is_rule = len(marked) < _SHORT_LESSON and (is_counted or follows_ban)
    return (
        bool(is_rule) and closes_sentence and not is_object and not any(map(_FOR_LOOKING.search, sentences))
    )


def _merge(tables: list[Table]) -> Table:
    first = tables[0]
    if any({**table, "grep": table["grep"] | {"regex": first["grep"]["regex"]}} != first for table in tables):
        raise Decline("its greps differ in their paths or options. Give each a lesson of its own")
    return {**first, "grep": first["grep"] | {"regex": "|".join(table["grep"]["regex"] for table in tables)}}


def _match_in_tree(pattern: re.Pattern[str], paths: list[str], project: Project) -> list[str]:
    """Only the matched text: the rest of a line may hold a secret."""
    scope, exempt = compile_scope(paths), catalog.exempt(project)
    for name in working_files(project):
        if (not scope or covers(scope, name)) and not covers(exempt, name):
            text = read_source(f"{project.root}/{name}") or ""
            found = None if text.startswith("\0") else pattern.search(text)
            if found and "\n" not in found[0] and found[0].strip() and pattern.search(found[0]):
                return [found[0]]
    return []


def _near_miss(pattern: re.Pattern[str], bad: str) -> list[str]:
    found = pattern.search(bad)
    start, end = found.span() if found else (0, 0)
    edits = [bad[:index] + bad[index + 1 :] for index in reversed(range(start, end))]
    return [
        text for text in (*edits, bad[:start] + "x" + bad[end:]) if text.strip() and not pattern.search(text)
    ][:1]
