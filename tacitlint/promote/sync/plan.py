"""All that a run of `sync` would write, and has to say."""

from dataclasses import dataclass, field

from tacitlint.core import files, home, redact
from tacitlint.core.project import Project
from tacitlint.lint.check import Check
from tacitlint.papercuts import fields
from tacitlint.promote.lesson import Lesson
from tacitlint.rules import lock
from tacitlint.rules.lock import Entry, Outcome

COMMAND = "sync"

_EXCERPT = 60
_MAX_REASON = 300


@dataclass
class Plan:
    files: list[str] = field(default_factory=list)
    rules: list[tuple[Lesson, Entry]] = field(default_factory=list)  # every statement, in its file's order
    kept: list[Entry] = field(default_factory=list)  # entries with no statement now, which stay in the lock
    checks: dict[str, Check] = field(default_factory=dict)  # as they will be, by id
    old_findings: dict[str, int] = field(default_factory=dict)  # of the checks drafted in this run
    writes: dict[str, str] = field(default_factory=dict)  # the text of each check file
    removals: list[str] = field(default_factory=list)
    unread: list[Lesson] = field(default_factory=list)  # what a model has yet to read
    failures: list[str] = field(default_factory=list)  # checks that a rule spells out, and that are wrong
    problems: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def write(project: Project, plan: Plan) -> None:
    """Write the checks, and the lock last: after a kill, the next run finds them and goes on."""
    entries = [entry for _, entry in plan.rules] + plan.kept
    if not entries and lock.read(project) is None:
        return
    with home.lock(f"sync {project.root}"):
        project.opt_in()
        for file, text in plan.writes.items():
            files.write_text(project.path(file), text)
        for file in plan.removals:
            files.remove(project.path(file))
        lock.write(project, entries)


def make_entry(lesson: Lesson, outcome: Outcome, reason: str) -> Entry:
    text = redact.without_tokens(fields.one_line(lesson.text))
    excerpt = text if len(text) <= _EXCERPT else text[: _EXCERPT - 1] + "…"
    return Entry(
        lesson.file, lesson.digest, outcome, text=excerpt, reason=redact.without_tokens(reason)[:_MAX_REASON]
    )
