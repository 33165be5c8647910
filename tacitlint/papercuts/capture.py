"""`capture`: add a new lesson, or count one more hit on a known one.

A hit is one sighting of a lesson's mistake. Its source is where the mistake was seen, such as a pull request or an
agent's session, and each source counts once. A hit is recorded twice: as an entry in the store's log, and in the
counter of the lesson's marker, which is the `[hits: 3, last: 2026-09]` in its file.
"""

import os
from datetime import date
from typing import NamedTuple

from tacitlint.core import redact
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.papercuts import similarity
from tacitlint.papercuts.lesson import Shape
from tacitlint.papercuts.log import Entry, Event, Log
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.papercut import Papercut, promotion_command
from tacitlint.papercuts.report import Report
from tacitlint.papercuts.sources import SourceKind, source_key
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import (
    Store,
    describe_removal,
    is_only_global,
    require_list_item,
    require_unique_id,
)


class Captured(NamedTuple):
    """A lesson after a capture."""

    papercut: Papercut
    added_a_hit: bool  # False if this source had been counted before
    next_step: str  # the command that promotes it, or "" if it is not due
    notice: str = ""  # tells the user if the report's text, reason or examples could not be added

    def as_json(self) -> dict[str, object]:
        result: dict[str, object] = {
            "id": self.papercut.id,
            "hits": self.papercut.hits,
            "state": self.papercut.state.value,
            "file": self.papercut.file,
            "counted": self.added_a_hit,
            "due": bool(self.next_step),
        }
        if self.notice:
            result["notice"] = self.notice
        return result

    def as_lines(self) -> list[str]:
        papercut = self.papercut
        noun = "hit" if papercut.hits == 1 else "hits"
        summary = f"{papercut.id}: {papercut.hits} {noun} ({papercut.file})"
        if not self.added_a_hit:
            summary += " This source was counted before."
        lines = [summary]
        if self.notice:
            lines.append(self.notice)
        if self.next_step:
            lines.append(f"It is due. Run `{self.next_step}`.")
        return lines


class Ledger:
    """Adds lessons and counts their hits in one store: the project's, or the user's global one.

    If a report names no source, the agent's session `session_id` is taken as its source.
    """

    def __init__(self, project: Project, is_global: bool = False, session_id: str | None = None) -> None:
        self._session_id = session_id
        self._project = project
        self._is_global = is_global
        self.store = Store.of_global_lessons() if is_global else Store.of(project)

    @classmethod
    def for_lesson(
        cls, project: Project, lesson_id: str | None, is_global: bool, session_id: str | None
    ) -> "Ledger":
        """Return the ledger to use for `lesson_id`.

        It is the global ledger if `is_global` is set or only the global store has the lesson. Otherwise it is
        the project's.
        """
        if lesson_id and not is_global:
            is_global = is_only_global(project, lesson_id)
        return cls(project, is_global, session_id)

    def add(self, report: Report, even_if_repeat: bool = False) -> Captured:
        """Add a lesson with one hit.

        Raise UserError if the report has no text, or, unless `even_if_repeat` is set, if it repeats an accepted,
        retired or merged lesson.
        """
        report = report.with_credentials_masked()
        if not report.text.strip():
            raise UserError("the lesson has no text. Say what to do next time.")
        with self.store.locked():
            existing_lessons = self.store.load()
            if not even_if_repeat:
                _refuse_repeat(report.text, existing_lessons)
                _refuse_repeat_of_removed(report.text, self.store.log)
            self._opt_in()
            marker = Marker(hits=1, last_hit_month=_this_month())
            added = self.store.add(report.as_markdown(), list(report.paths), marker, existing_lessons)
            self._log_hit(added.id, report, is_distinct=even_if_repeat)
            return self._result(added)

    def admit(self, candidate: Papercut, sources: list[str], existing_lessons: list[Papercut]) -> Captured:
        """Add a candidate, a proposed lesson that the user has just accepted, with a hit for each source.

        The hits are logged with `is_distinct`, so that `audit` does not call the lesson a repeat of a similar lesson.
        """
        with self.store.locked():
            marker = Marker(hits=len(sources), last_hit_month=_this_month(), id=candidate.id)
            added = self.store.add(candidate.text, candidate.paths, marker, existing_lessons)
            for source in sources:
                self._log_hit(added.id, Report(source=source), is_distinct=True)
            return self._result(added)

    def hit(self, lesson_id: str, report: Report, reword: bool = False) -> Captured:
        """Count a hit on a lesson, unless the report's source was counted before.

        A lesson with no reason or no examples also gains those of the report. The report's text replaces the
        lesson's first paragraph if `reword` is set, or if the report says all that the paragraph says, and more.

        Only a lesson that is a list item can have its text changed. For a paragraph or a table row, `reword`
        raises UserError, and any other change is skipped with a notice in the result.
        """
        report = report.with_credentials_masked()
        with self.store.locked():
            papercut = self._lesson_to_hit(lesson_id)
            if reword and report.text:
                require_list_item(papercut)
            self._opt_in()

            replaces_wording = bool(report.text) and (reword or report.sharpens(papercut.text))
            new_text = report.merge_into(papercut.text, replaces_wording)  # None if nothing would change
            notice = ""
            if new_text and papercut.as_written.shape is not Shape.ITEM:
                notice = (
                    f"It is not a list item, so its text is unchanged. To add to it, edit {papercut.place}."
                )
                new_text = None
                replaces_wording = False

            is_new_source = self._is_new_source(papercut.id, report)
            if is_new_source:
                self._count_hits(papercut, [report], is_reworded=replaces_wording)
            elif replaces_wording and new_text != papercut.text:
                # There is no hit to log the old text with, so the rewording gets an entry of its own.
                self.store.log.append(papercut.id, Event.REWORDED, former_text=papercut.text)
            # After each write the lesson is read again, since `papercut` still has the old marker and text.
            if new_text:
                self.store.reword(self.store.get(papercut.id), new_text)
            return self._result(self.store.get(papercut.id), added_a_hit=is_new_source, notice=notice)

    def _lesson_to_hit(self, lesson_id: str) -> Papercut:
        """Return the lesson with this id or, if that lesson was merged into another, the other lesson.

        Raise UserError if the lesson is unknown, retired or not accepted yet, or repeats an earlier lesson's id.
        """
        if retirement := self.store.log.retirement(lesson_id):
            raise UserError(_retired_message(retirement))
        lesson_id = self.store.log.current_id(lesson_id)
        papercut = self.store.get(lesson_id)
        if papercut.state is State.CANDIDATE:
            raise UserError(f"`{lesson_id}` is only a candidate. Run `tacitlint accept {lesson_id}` first.")
        require_unique_id(papercut)
        return papercut

    def _is_new_source(self, lesson_id: str, report: Report) -> bool:
        """True if the report's source has not been counted for the lesson yet, or if there is no source."""
        key = self._key_of(self._source_of(report))
        return key not in self.store.log.counted_source_keys(lesson_id)

    def hit_from(self, lesson_id: str, sources: list[str]) -> Captured:
        """Count a hit on a lesson for each of the sources that was not counted before."""
        with self.store.locked():
            papercut = self.store.get(lesson_id)
            require_unique_id(papercut)
            reports = self._uncounted(lesson_id, sources)
            if reports:
                self._count_hits(papercut, reports, is_reworded=False)
            return self._result(self.store.get(lesson_id), added_a_hit=bool(reports))

    def hit_rule_from(self, rule_id: str, sources: list[str]) -> bool:
        """Log a hit on a rule for each source that was not counted before. Return True if any hit was logged.

        The rule is in a rules file, such as CLAUDE.md. It has no marker, so only the log counts its hits.
        """
        with self.store.locked():
            reports = self._uncounted(rule_id, sources)
            for report in reports:
                self._log_hit(rule_id, report)
            return bool(reports)

    def _uncounted(self, lesson_id: str, sources: list[str]) -> list[Report]:
        """Return one report for each of the sources that has not been counted for the lesson yet."""
        counted_keys = set(self.store.log.counted_source_keys(lesson_id))
        reports = [Report(source=source) for source in sources]
        # Two spellings of one source, such as "#12" and "PR 12", have the same key and so give one report.
        report_by_key = {self._key_of(self._source_of(report)): report for report in reports}
        return [report for key, report in report_by_key.items() if key not in counted_keys]

    def _count_hits(self, papercut: Papercut, reports: list[Report], is_reworded: bool) -> None:
        """Log a hit for each report, then raise the counter in the marker.

        In this order, a process that is killed in between loses no hit: the counter can be restored from
        the log. With `is_reworded`, the entries also record the lesson's text from before the rewording.
        """
        log = self.store.log
        if log.hits(papercut.id) == 0:  # the marker's hits were counted by hand, so log those first
            log.adopt(papercut.id, papercut.hits)
        for report in reports:
            self._log_hit(papercut.id, report, former_text=papercut.text if is_reworded else None)
        # "advice" means that `promote` found no check. A new hit clears it, so that `promote` tries again.
        state = "" if papercut.state is State.ADVICE else papercut.as_written.marker.state
        # After a git merge, the log may have more hits than the marker.
        hits = max(papercut.hits + len(reports), log.hits(papercut.id))
        self.store.update_marker(papercut, hits=hits, last_hit_month=_this_month(), state=state)

    def add_from_global(self, global_id: str, report: Report) -> Captured:
        """Add `report` as the local form of a global lesson, and mark the global lesson as promoted.

        A global lesson is general. Its local form says the same in this project's own names, so that a check
        can be made of it.
        """
        report = report.with_credentials_masked()
        global_store = Store.of_global_lessons()
        with global_store.locked():
            original = global_store.get(global_id)
            require_unique_id(original)  # raises if an earlier lesson has the same id in its marker
            if not report.text.strip():
                raise UserError(f"give the local form of `{global_id}` as TEXT, in this project's own names.")
            added = self._add_local_form(original, report)
            global_store.log.append(global_id, Event.PROMOTED, local=added.id, project=self._project_name())
            global_store.update_marker(original, state=State.PROMOTED)
        return self._result(added)

    def _add_local_form(self, original: Papercut, report: Report) -> Papercut:
        """Add `report` to the project as the local form of the global lesson `original`, and return the new lesson.

        The new lesson starts with the hits of `original`, so that they count towards its promotion. Raise
        UserError if the project already has a local form of `original`.
        """
        with self.store.locked():
            existing_lessons = self.store.load()
            for papercut in existing_lessons:
                if any(entry.global_id == original.id for entry in self.store.log.history(papercut.id)):
                    raise UserError(f"`{original.id}` already has the local form `{papercut.id}`.")
            self._opt_in()
            marker = Marker(hits=original.hits, last_hit_month=_this_month())
            added = self.store.add(report.as_markdown(), list(report.paths), marker, existing_lessons)
            # ADOPTED logs the starting hits. The key "global" is what `entry.global_id` reads.
            details: dict[str, str | int] = {"hits": original.hits, "global": original.id}
            self.store.log.append(added.id, Event.ADOPTED, source="", **details)
            return added

    def _opt_in(self) -> None:
        """Write the project's settings file if it has none. A global lesson leaves the project untouched."""
        if not self._is_global:
            self._project.opt_in()

    def _project_name(self) -> str:
        return os.path.basename(self._project.main_root)

    def _source_of(self, report: Report) -> str:
        """Return the source that a report names, or else the agent's session, or else ""."""
        if source := redact.redact(report.source.strip()):
            return source
        return SourceKind.SESSION.source(self._session_id) if self._session_id else ""

    def _key_of(self, source: str) -> str:
        """Return the key by which the log recognises `source`, so that a source counts only once for a lesson."""
        key = source_key(source)  # "pr 12" for "#12", "PR 12" or its URL
        if self._is_global and SourceKind.PULL_REQUEST.includes(key):
            # Two projects can both have a "pr 12", so the global store adds the project's name.
            return f"{self._project_name()} {key}"
        return key

    def _log_hit(
        self, lesson_id: str, report: Report, is_distinct: bool = False, former_text: str | None = None
    ) -> None:
        """Append a hit to the log.

        `is_distinct` records that the lesson is meant to be separate from any similar lesson. `former_text`
        is the lesson's text before this hit reworded it.
        """
        source = self._source_of(report)
        details = {"key": self._key_of(source)}
        if report.text:
            details["text"] = report.text
        if report.why:
            details["why"] = report.why
        if is_distinct:
            details["distinct"] = "yes"
        if former_text is not None:
            details["former_text"] = former_text
        self.store.log.append(lesson_id, Event.HIT, source, **details)

    def _result(self, papercut: Papercut, added_a_hit: bool = True, notice: str = "") -> Captured:
        is_due = papercut.is_due(self._project.settings.promote_at)
        next_step = promotion_command(papercut.id, self._is_global) if is_due else ""
        return Captured(papercut, added_a_hit, next_step, notice)


def _refuse_repeat(text: str, existing_lessons: list[Papercut]) -> None:
    """Raise UserError if an existing lesson, other than a candidate, says nearly the same as `text`."""
    for papercut in existing_lessons:
        if papercut.state is not State.CANDIDATE and similarity.is_repeat(papercut.text, text):
            raise UserError(_repeat_message(papercut.id))


def _refuse_repeat_of_removed(text: str, log: Log) -> None:
    """Raise UserError if a lesson that was retired or merged said nearly the same as `text`."""
    for lesson_id, removal in log.removals.items():
        if not similarity.is_repeat(removal.text, text):
            continue
        if retirement := log.retirement(lesson_id):
            raise UserError(f"this repeats a retired lesson. {_retired_message(retirement)}")
        raise UserError(_repeat_message(log.current_id(lesson_id)))


def _repeat_message(lesson_id: str) -> str:
    return f"this repeats `{lesson_id}`. Count it with `--same-as {lesson_id}`, or keep both with `--new`."


def _retired_message(retirement: Entry) -> str:
    return (
        f"`{retirement.lesson}` {describe_removal(retirement)}, so nothing was counted. "
        "Only to bring the lesson back, capture its text with `--new`."
    )


def _this_month() -> str:
    return f"{date.today():%Y-%m}"
