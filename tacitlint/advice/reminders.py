"""Tell the agent the reminders that its work triggers: each once in a context, and only a few at a time.

A reminder is a check that only tells the agent a rule. It is triggered when it has a finding. Its hits are how
often the mistake behind it was made.
"""

from collections.abc import Sequence
from functools import cached_property

from tacitlint.advice import lessons
from tacitlint.core import block_log
from tacitlint.core.finding import Finding
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.session import Flag, Session
from tacitlint.lint import load_checks
from tacitlint.lint.check import Check, CheckSet
from tacitlint.render import text
from tacitlint.render.terminal import safe_line, shorten

_MAX_PER_CALL = 3
_MAX_LENGTH = 700  # of a message, and of a reason, so that three reminders leave room for other advice
_HEADING = "tacitlint: these rules of the project may apply here. They block nothing; follow those that fit."
_COMMIT_HEADING = (
    "tacitlint: this commit touches on the rules below. They block nothing. "
    "Check the commit against them, and correct it before you push."
)


def topic(reminder: Check | Finding) -> str:
    """Return the key under which the session records that a reminder was told.

    It is the reminder's text, so a lesson with several triggers is told once, and a reworded one is told again.
    """
    return f"reminder {reminder.message} {reminder.why}"


class Reminders:
    """A project's reminders during one call of the hook. Each `tell` method returns paragraphs for the agent."""

    def __init__(self, project: Project, session: Session, all_checks: CheckSet) -> None:
        """`all_checks` is the result of `load_checks.load_all`."""
        self._project = project
        self._session = session
        self._all = load_checks.reminders_among(all_checks)
        self._told_now: list[Finding] = []  # during this call of the hook

    @property
    def waiting(self) -> CheckSet:
        """The reminders that are not in the agent's context."""
        return self._all.with_checks(check for check in self._all.checks if not self._told(check).is_set())

    def tell(self, findings: Sequence[Finding], gate: str) -> list[str]:
        """Return a paragraph with the reminders in `findings` that were not told yet, or [] if there are none.

        If there are too many, those with the most hits are told, and the rest wait until they are triggered
        again. The told reminders are logged under `gate`, such as "write".
        """
        told = []
        for finding in self._one_per_reminder_by_hits(findings):
            if len(self._told_now) < _MAX_PER_CALL and self._told(finding).set_if_unset():
                self._told_now.append(finding)
                told.append(finding)
        if not told:
            return []
        block_log.record_reminders(self._project, gate, told)
        lines = [_describe(finding, with_why=True) for finding in told]
        return ["\n".join([_HEADING, *lines])]

    def tell_before_commit(self, findings: Sequence[Finding]) -> list[str]:
        """Return one short list of the reminders that a commit triggers, whether or not they were told earlier.

        Reminders that were never told come first, since the commit is the last chance to tell them. Return [] if
        the same commit was tried before, or if this call of the hook has nothing more to tell or no room for it.
        """
        triggered = self._one_per_reminder_by_hits(findings)
        if not triggered or not self._is_first_try(triggered):
            return []
        topics_told_now = {topic(finding) for finding in self._told_now}
        remaining = [finding for finding in triggered if topic(finding) not in topics_told_now]
        remaining.sort(key=lambda finding: self._told(finding).is_set())  # never told first
        listed = remaining[: _MAX_PER_CALL - len(self._told_now)]
        if not listed:
            return []
        self._told_now += listed
        block_log.record_reminders(self._project, "commit", listed)
        lines = [_COMMIT_HEADING]
        for finding in listed:
            is_new = self._told(finding).set_if_unset()
            lines.append(_describe(finding, with_why=is_new))
        if more := len(remaining) - len(listed):
            lines.append(f"And {more} more: `tacitlint check --reminders --from-ref HEAD~`.")
        return ["\n".join(lines)]

    def _is_first_try(self, triggered: list[Finding]) -> bool:
        """Record that a commit on the present HEAD has these findings, and return True if it is the first."""
        root = self._project.root
        key = f"commit on {Git(root).head_or_empty_tree()} with {sorted(map(block_log.case_of, triggered))}"
        return self._session.advice_was_shown(root, key).set_if_unset()

    def _one_per_reminder_by_hits(self, findings: Sequence[Finding]) -> list[Finding]:
        """Return the first finding of each reminder, starting with the reminder that has the most hits.

        With equal hits, a finding on a line goes before a finding on a whole file. The latter can wait, since
        the next edit of the file triggers it again.
        """
        first_by_topic: dict[str, Finding] = {}
        for finding in findings:
            first_by_topic.setdefault(topic(finding), finding)
        distinct = list(first_by_topic.values())
        if len(distinct) < 2:  # saves reading the lessons
            return distinct
        return sorted(distinct, key=lambda finding: (-self._hits(finding), finding.is_about_whole_file))

    def _hits(self, finding: Finding) -> int:
        """Return how often the mistake behind a reminder was made."""
        # A lesson may have several checks, all with the same topic. Only the first has the lesson's id, under
        # which the hits are kept, so look at them all. The lesson is a papercut or a rule in a rules file.
        same_lesson = [check for check in self._all.checks if topic(check) == topic(finding)]
        papercut_hits = [self._hits_by_lesson.get(check.id, 0) for check in same_lesson]
        rule_hits = [self._hits_by_rule.get(check.lesson_digest, 0) for check in same_lesson]
        return max(papercut_hits + rule_hits)

    @cached_property
    def _hits_by_lesson(self) -> dict[str, int]:
        return lessons.hits_by_id(self._project)

    @cached_property
    def _hits_by_rule(self) -> dict[str, int]:
        return lessons.hits_by_rule(self._project)

    def _told(self, reminder: Check | Finding) -> Flag:
        """Return the flag that is set once a reminder is told. It has no `root`, so all worktrees share it."""
        return self._session.advice_was_shown(root="", topic=topic(reminder))


def _describe(finding: Finding, with_why: bool) -> str:
    """Return a line such as "- reminder[lock-order]: Lock rows in id order. Why: … (db/orders.py:3:1)"."""
    line = f"- reminder[{finding.check}]: {shorten(finding.message, _MAX_LENGTH)}"
    if with_why and finding.why:
        line += f" Why: {shorten(finding.why, _MAX_LENGTH)}"
    if finding.path:  # a command has none
        line += f" ({finding.path if finding.is_about_whole_file else text.place(finding)})"
    return safe_line(line)
