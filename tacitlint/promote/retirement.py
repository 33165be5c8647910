"""`retire` and `merge`: remove a lesson (a papercut) from its store.

`retire` also removes the lesson's checks and their overrides. `merge` gives them to the lesson that is kept.

Whatever can fail is worked out before anything is written, and the log gets every text before it is deleted. A
command that was interrupted is finished by running it again.
"""

from dataclasses import dataclass, field

from tacitlint.core import command_edits, files
from tacitlint.core.diff import working_files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import load_checks, overrides
from tacitlint.lint.engine import Engine
from tacitlint.papercuts import removal
from tacitlint.papercuts.log import Event
from tacitlint.papercuts.papercut import Papercut, promotion_command
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store, require_unique_id
from tacitlint.promote import check_origin, installed, override_edit


@dataclass
class RemovedChecks:
    """The checks to remove, with the overrides and waivers that refer to them."""

    files: dict[str, str] = field(default_factory=dict)  # each check's file, by the check's id
    overrides: list[str] = field(default_factory=list)  # the ids of the checks whose override is removed too
    # `path:line` of each waiver comment; these are not removed.
    waivers: list[str] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # the text of each file and override, for the log
    settings_text: str = ""  # the settings file's new text, if any override is removed


@dataclass
class Retired:
    hits: int
    removed: RemovedChecks
    notices: list[str]


@dataclass
class Merged:
    hits: int
    checks: list[str]  # the ids of the checks that the kept lesson has now
    removed: RemovedChecks
    next_step: str  # the command that promotes the kept lesson, or "" if that is not due
    notices: list[str]


class Retirer:
    """Retires and merges the lessons of one store. With `is_dry_run`, it only says what it would do."""

    def __init__(self, project: Project, is_global: bool, is_dry_run: bool) -> None:
        self._project = project
        self._is_global = is_global
        self._is_dry_run = is_dry_run
        self._store = Store.of_global_lessons() if is_global else Store.of(project)
        self._installed = {} if is_global else installed.read(project)  # global lessons have no checks

    def retire(self, lesson_id: str, reason: str) -> Retired:
        """Remove a lesson and its checks. Raise UserError if the id is not that of an accepted lesson."""
        store = self._store
        with store.locked():
            store.load()  # raises if a file cannot be read
            # After an interrupted run, the log already has the lesson as retired, and only the deleting is left.
            was_merged = store.log.current_id(lesson_id) != lesson_id
            was_retired = lesson_id in store.log.removals and not was_merged
            papercut = None if was_retired else self._get(lesson_id)
            removed = self._plan_removal(self._checks_of(lesson_id))
            hits = max(store.log.hits(lesson_id), papercut.hits if papercut else 0)
            if self._is_dry_run:
                return Retired(hits, removed, notices=[])
            self._opt_in()
            if papercut:
                removal.log_retired(store, papercut, reason)
            return Retired(hits, removed, notices=self._remove(lesson_id, removed))

    def merge(self, keep_id: str, other_id: str) -> Merged:
        """Give the lesson `keep_id` the hits and checks of the lesson `other_id`, and remove the other lesson.

        The checks keep their ids, so that waivers and overrides go on applying. A check of the other lesson is
        removed only if the kept lesson has an equivalent check.
        """
        if keep_id == other_id:
            raise UserError(f"`{keep_id}` cannot be merged into itself. Name two lessons.")
        store = self._store
        with store.locked():
            keep = self._get(keep_id)
            # After an interrupted run, the log already has the other lesson as merged.
            other = None if other_id in keep.merged_ids else self._get(other_id)
            check_ids, removed = self._join_checks(keep_id, other_id)
            # The kept lesson counts as promoted only if a check has its id, or the id of a lesson merged into it.
            lesson_ids = [keep_id, other_id, *store.log.merged_ids(other_id)]
            has_check = any(lesson_id in check_ids for lesson_id in lesson_ids)
            hits = store.log.joint_hits({lesson.id: lesson.hits for lesson in (keep, other) if lesson})
            is_due = not has_check and keep.awaits_promotion and hits >= self._project.settings.promote_at
            next_step = promotion_command(keep_id, self._is_global) if is_due else ""
            merged = Merged(hits, check_ids, removed, next_step, _scope_notices(keep, other))
            if self._is_dry_run:
                return merged
            self._opt_in()
            if other:
                removal.log_merged(store, other, keep)
            last_hit_month = other.combined_marker.last_hit_month if other else ""
            removal.update_kept(store, keep_id, last_hit_month, has_check)
            merged.notices += self._remove(other_id, removed)
        return merged

    def _get(self, lesson_id: str) -> Papercut:
        """Return an accepted lesson. For any other id, raise a UserError that says what to do instead."""
        papercuts = self._store.load()
        is_only_a_check_id = lesson_id in self._installed and not self._store.knows(lesson_id)
        if is_only_a_check_id:
            for papercut in papercuts:
                if lesson_id in self._checks_of(papercut.id):
                    raise UserError(
                        f"`{lesson_id}` is one of the checks of the lesson `{papercut.id}`. Name the lesson, or "
                        f"delete {self._installed[lesson_id].file} to be rid of this check alone."
                    )
            raise UserError(
                f"`{lesson_id}` is no lesson. {check_origin.how_to_remove(self._project, lesson_id)}"
            )
        papercut = self._store.get(lesson_id)
        if papercut.state is State.CANDIDATE:
            raise UserError(
                f"`{lesson_id}` is only a candidate. Run `tacitlint dismiss {lesson_id}`, or accept it first."
            )
        # Refuse if two lessons are written with this id, since the log could not tell them apart.
        for other in papercuts:
            written_id = other.combined_marker.id  # the second `id: tabs` is loaded with `other.id` "tabs-2"
            if lesson_id in (other.id, written_id):
                require_unique_id(other)
        return papercut

    def _checks_of(self, lesson_id: str) -> list[str]:
        return check_origin.checks_of(self._project, self._installed, self._store.log, lesson_id)

    def _join_checks(self, keep_id: str, other_id: str) -> tuple[list[str], RemovedChecks]:
        """Return the ids of the checks that the kept lesson is to have, and a plan to remove the duplicates."""
        other_checks = self._checks_of(other_id)
        # Once the log has the merge, as after an interrupted run, the kept lesson's checks include the other's.
        kept_checks = [check_id for check_id in self._checks_of(keep_id) if check_id not in other_checks]
        removed = self._plan_removal(self._redundant(other_checks, kept_checks))
        gained_checks = [check_id for check_id in other_checks if check_id not in removed.files]
        return kept_checks + gained_checks, removed

    def _redundant(self, check_ids: list[str], kept_ids: list[str]) -> list[str]:
        """Return each of `check_ids` for which `kept_ids` has an equivalent check that is at least as severe."""
        if not check_ids or not kept_ids:
            return []
        checks = load_checks.load_all(self._project).checks  # with their overrides
        kept = [check for check in checks if check.id in kept_ids]
        redundant = []
        for check in checks:
            if check.id not in check_ids:
                continue
            as_severe = [other for other in kept if other.severity.strength >= check.severity.strength]
            if any(installed.are_equivalent(check, other) for other in as_severe):
                redundant.append(check.id)
        return redundant

    def _plan_removal(self, check_ids: list[str]) -> RemovedChecks:
        """Return what removing these checks involves. Nothing is written."""
        settings = self._project.settings
        removed = RemovedChecks(waivers=_waiver_places(self._project, check_ids))
        for check_id in check_ids:
            check = self._installed[check_id]
            removed.files[check_id] = check.file
            # Bytes that were not valid UTF-8 become "?".
            removed.texts[check.file] = check.text.encode("utf-8", "replace").decode()
            if override := settings.overrides.get(check_id):
                removed.overrides.append(check_id)
                removed.texts[settings.place_of_override(check_id)] = overrides.describe(override)
        if removed.overrides:
            removed.settings_text = override_edit.text_without(self._project, removed.overrides)
        return removed

    def _remove(self, lesson_id: str, removed: RemovedChecks) -> list[str]:
        """Delete the overrides, the checks and then the lesson. The log must already have it as retired or merged.

        Deleting a lesson can leave text that now parses as a new lesson, such as the line that introduced a list
        whose only item is gone. Return a notice for each such text.
        """
        if removed.texts:
            self._store.log.append(lesson_id, Event.DROPPED, removed=removed.texts)
        if removed.overrides:
            override_edit.write(self._project, removed.settings_text)
        for file in removed.files.values():
            files.remove(self._project.path(file))
            command_edits.record(self._project, file)  # so that the Stop gate does not report the deletion
        known_ids = {papercut.id for papercut in self._store.load()}
        removal.remove_leftovers(self._store, lesson_id)
        return [
            f"What is left at {papercut.place} now reads as a lesson. Delete it if it is none."
            for papercut in self._store.load()
            if papercut.id not in known_ids
        ]

    def _opt_in(self) -> None:
        """Write the settings file if there is none. Without it, removing the last lesson would switch the gates off."""
        if not self._is_global:
            self._project.opt_in()


def _scope_notices(keep: Papercut, other: Papercut | None) -> list[str]:
    """Return a notice if `other`, the lesson that is removed, may apply to files that `keep` does not cover."""
    if other is None or not keep.paths:  # a lesson with no paths applies everywhere
        return []
    if other.paths and set(other.paths) <= set(keep.paths):
        return []
    where = f"to {', '.join(other.paths)}" if other.paths else "everywhere"
    return [
        f"`{other.id}` applied {where}. `{keep.id}` keeps its paths: widen them in {keep.file} if need be."
    ]


def _waiver_places(project: Project, check_ids: list[str]) -> list[str]:
    """Return `path:line` for each waiver of one of these checks."""
    if not check_ids:  # saves reading the files
        return []
    places = []
    for path in sorted(working_files(project)):
        text = files.read_source_or_stand_in(f"{project.root}/{path}") or ""
        if any(check_id in text for check_id in check_ids):
            found = Engine().find_waivers(path, text)
            places += [f"{path}:{waiver.line}" for waiver in found if set(waiver.checks) & set(check_ids)]
    return places
