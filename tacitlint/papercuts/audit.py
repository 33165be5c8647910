"""`audit`: find where a store's counters, its log and the checks disagree, and fix what needs no judgement.

A lesson's marker is the `[hits: 3, id: kafka-lists]` in its file. A hit is one sighting of the mistake, and
the log has an entry for each hit. A lesson with enough hits is promoted: it is made into a check. If no check can
be made, the lesson is left as advice.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from tacitlint.papercuts import removal, similarity
from tacitlint.papercuts.log import Event
from tacitlint.papercuts.papercut import Papercut, active_by_fewest_hits, promotion_command
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store, describe_removal

_FIX_COMMAND = "tacitlint audit --fix"


class Flaw(NamedTuple):
    subject: str  # usually a lesson's id; or else a check's id or a file
    text: str  # continues a sentence that starts with the subject
    remedy: str
    fix: Callable[[], None] | None = None  # what `--fix` does; None if a person must decide
    is_error: bool = True


@dataclass
class Audit:
    """The audit of one store: the project's lessons, or the user's global ones."""

    store: Store
    promote_at: int  # the number of hits at which a lesson is due for promotion
    checks_folder: str | None  # None for the global store, whose lessons become local lessons and not checks
    check_ids: Collection[str] = ()

    def flaws(self, papercuts: list[Papercut], all_files_read: bool) -> Iterator[Flaw]:
        """Yield the store's flaws.

        `papercuts` are the store's lessons, and `all_files_read` is False if one of its files was unreadable.
        Candidates, which are proposed lessons that the user has not accepted yet, are not audited.
        """
        accepted = [papercut for papercut in papercuts if papercut.state is not State.CANDIDATE]
        yield from self._shared_ids(accepted)
        auditable = _without_repeated_ids(accepted)
        for papercut in auditable:
            yield from self._duplicates(papercut)
            yield from self._wrong_counter(papercut)
            yield from self._overdue(papercut)
            yield from self._missing_check(papercut)
        if all_files_read:  # otherwise a lesson that seems gone may be in a file that could not be read
            yield from self._missing_lessons(auditable)
            yield from self._leftovers()
            yield from self._checks_of_retired()
        yield from self._split_lessons(auditable)
        # One flaw about the cap is enough, since its text says how many lessons there are and how many may be.
        if over_cap := next(self._over_cap(auditable), None):
            yield over_cap
        for name in self.store.unread_files():
            remedy = f"move its lessons into a `.md` file directly in {self.store.folder}/"
            yield Flaw(name, "is not read", remedy, is_error=False)

    def fix(self) -> list[Flaw]:
        """Fix the flaws that need no judgement, and return them. Raise UserError for an unreadable file."""
        fixed: list[Flaw] = []
        with self.store.locked():
            self.store.log.require_readable()
            # Fixes change the files, so the lessons are read again for each kind of flaw.
            for flaws_of in (self._duplicates, self._wrong_counter, self._missing_check):
                flaws = [flaw for papercut in self._read_lessons() for flaw in flaws_of(papercut)]
                fixed += self._apply_fixes(flaws)
            fixed += self._apply_fixes(list(self._missing_lessons(self._read_lessons())))
            fixed += self._apply_fixes(list(self._leftovers()))
            fixed += self._apply_fixes(list(self._over_cap(self._read_lessons())))
        return fixed

    def _read_lessons(self) -> list[Papercut]:
        """Read the store's files again, and return the accepted lessons, except any that repeats an id."""
        return _without_repeated_ids(self.store.accepted())

    def _apply_fixes(self, flaws: list[Flaw]) -> list[Flaw]:
        """Fix the flaws, writing each file once, and return `flaws`.

        Pass at most one flaw for each lesson: a second fix would not see what the first fix changed.
        """
        with self.store.batched_edits():
            for flaw in flaws:
                if flaw.fix is not None:
                    flaw.fix()
        return flaws

    def _duplicates(self, papercut: Papercut) -> Iterator[Flaw]:
        """Yield a flaw if git has left extra copies of the lesson, as it does when two branches both change it."""
        if papercut.duplicates:
            yield Flaw(
                papercut.id,
                "stands twice in its file, after a merge",
                remedy=_FIX_COMMAND,
                fix=partial(self.store.remove_duplicates, papercut),
                is_error=False,
            )

    def _wrong_counter(self, papercut: Papercut) -> Iterator[Flaw]:
        """Yield a flaw if the hits in the lesson's marker differ from the log's. The fix keeps the higher count."""
        logged = self.store.log.hits(papercut.id)
        if papercut.hits > max(logged, 1):  # a lesson written by hand has one hit and no log
            yield Flaw(
                papercut.id,
                f"claims {papercut.hits} hits, and the log has {logged}",
                remedy=_FIX_COMMAND,
                fix=partial(self._adopt_hits, papercut),
            )
        elif papercut.hits < logged:
            yield Flaw(
                papercut.id,
                f"has {papercut.hits} hits, and the log has {logged}",
                remedy=_FIX_COMMAND,
                fix=partial(self.store.update_marker, papercut, hits=logged),
                is_error=False,
            )

    def _adopt_hits(self, papercut: Papercut) -> None:
        """Record in the log the hits that only the lesson's counter has."""
        self.store.log.adopt(papercut.id, papercut.hits)
        self.store.update_marker(papercut)  # writes the id into the marker, since the log refers to it

    def _shared_ids(self, papercuts: list[Papercut]) -> Iterator[Flaw]:
        """Yield a flaw for each lesson whose marker has the id of an earlier lesson."""
        for papercut in papercuts:
            if papercut.has_duplicate_id:
                yield Flaw(
                    papercut.combined_marker.id,  # as it is written; `papercut.id` was made unique
                    f"is also the id of {papercut.place}",
                    remedy="keep one wording, or give one another id",
                )

    def _overdue(self, papercut: Papercut) -> Iterator[Flaw]:
        """Yield a flaw if the lesson has enough hits to be promoted, and is neither promoted nor advice."""
        if papercut.is_due(self.promote_at):
            yield Flaw(
                papercut.id,
                f"has {papercut.hits} hits and is neither promoted nor advice",
                remedy=promotion_command(papercut.id, is_global=not self.checks_folder),
            )

    def _missing_check(self, papercut: Papercut) -> Iterator[Flaw]:
        """Yield a flaw if a project's lesson is marked as promoted, but its check no longer exists."""
        if self.checks_folder and papercut.state is State.PROMOTED and not papercut.has_check(self.check_ids):
            yield Flaw(
                papercut.id,
                f"is promoted, and {self.checks_folder}/{papercut.id}.toml is gone",
                remedy=f"restore it, or run `{promotion_command(papercut.id)}`",
                # The fix takes "promoted" out of its marker.
                fix=partial(self.store.update_marker, papercut, state=""),
            )

    def _missing_lessons(self, papercuts: list[Papercut]) -> Iterator[Flaw]:
        """Yield a flaw for each papercut that is in the log but in no file, unless it was retired or merged."""
        log = self.store.log
        ids_in_files = {papercut.id for papercut in papercuts}
        missing_ids = log.lesson_ids() - ids_in_files - log.removals.keys()
        for lesson_id in sorted(missing_ids):
            # The fix below logs RETIRED without adding to `log.removals`, so the history is checked too.
            latest_entry = log.history(lesson_id)[-1]
            if latest_entry.event != Event.RETIRED:
                yield Flaw(
                    lesson_id,
                    "is in the log, and the lesson is gone",
                    remedy=f"put `id: {lesson_id}` back in its marker, or record it as retired with `{_FIX_COMMAND}`",
                    fix=partial(log.append, lesson_id, Event.RETIRED),
                )

    def _leftovers(self) -> Iterator[Flaw]:
        """Yield a flaw for each retired or merged lesson that is back in a file, as after a merge of branches."""
        for leftover in self.store.leftovers():
            yield Flaw(
                leftover.id,
                f"{describe_removal(self.store.log.removals[leftover.id])}, so {leftover.place} is ignored",
                remedy=f"remove it with `{_FIX_COMMAND}`, or give it a new id in its marker",
                fix=partial(removal.remove_leftover, self.store, leftover),
                is_error=False,
            )

    def _checks_of_retired(self) -> Iterator[Flaw]:
        """Yield a flaw for each retired lesson that has a check, as when another branch promoted it."""
        for lesson_id in self.store.log.removals:
            retirement = self.store.log.retirement(lesson_id)
            if retirement and lesson_id in self.check_ids:
                yield Flaw(
                    lesson_id,
                    "is a check of a retired lesson",
                    remedy=f"run `tacitlint retire {retirement.lesson}`, or rename the check to keep it",
                    is_error=False,
                )

    def _split_lessons(self, papercuts: list[Papercut]) -> Iterator[Flaw]:
        """Yield a flaw for each lesson that says the same as an earlier one, since their hits belong on one lesson.

        At least one of the two must be in the log, so two lessons that were written by hand are left alone.
        So is a lesson that the user chose to keep apart from similar ones.
        """
        logged_ids = self.store.log.lesson_ids()
        comparable = [papercut for papercut in papercuts if not self._is_known_distinct(papercut)]
        finder = similarity.RepeatFinder([papercut.text for papercut in comparable])
        for index, later in enumerate(comparable):
            for earlier_index in finder.earlier_repeats(index):
                earlier = comparable[earlier_index]
                if earlier.id in logged_ids or later.id in logged_ids:
                    yield Flaw(
                        earlier.id,
                        f"is split: `{later.id}` says nearly the same",
                        remedy=f"tacitlint merge {earlier.id} {later.id}",
                    )
                    break

    def _is_known_distinct(self, papercut: Papercut) -> bool:
        """True if the user chose to keep the lesson apart from similar ones, with `capture --new`, or with `accept`."""
        return any(entry.is_distinct for entry in self.store.log.history(papercut.id))

    def _over_cap(self, papercuts: list[Papercut]) -> Iterator[Flaw]:
        """Yield a flaw for each lesson that has to move to the backlog, starting with the fewest hits.

        The cap limits how many lessons are active, which means open or advice. The backlog holds the rest.
        """
        active = active_by_fewest_hits(papercuts)
        for moved_count, papercut in enumerate(active):
            active_count = len(active) - moved_count
            if active_count <= self.store.cap:
                return
            yield Flaw(
                papercut.id,
                f"is the least hit of {active_count} open or advice lessons, and the cap is {self.store.cap}",
                remedy=f"promote some, or move it to the backlog with `{_FIX_COMMAND}`",
                fix=partial(self.store.move_to_backlog, papercut),
            )


def _without_repeated_ids(papercuts: list[Papercut]) -> list[Papercut]:
    """Return the papercuts, except those whose marker repeats the id of an earlier one.

    Such a lesson is read under a made-up id, so a fix would log its hits a second time, under that id.
    """
    return [papercut for papercut in papercuts if not papercut.has_duplicate_id]
