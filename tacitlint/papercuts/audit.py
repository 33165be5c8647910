"""`audit`: do the counters, the log and the checks agree?"""

import itertools
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from tacitlint.papercuts import log, similarity
from tacitlint.papercuts.papercut import ADVICE, CANDIDATE, OPEN, PROMOTED, Papercut
from tacitlint.papercuts.store import Store

_FIX = "tacitlint audit --fix"


class Flaw(NamedTuple):
    lesson: str
    text: str
    remedy: str
    fix: Callable[[], None] | None = None
    is_error: bool = True


class Audit(NamedTuple):
    store: Store
    promote_at: int
    checks_folder: str | None  # None for the global tier, whose lessons become local ones
    check_ids: Collection[str] = ()

    def flaws(self) -> Iterator[Flaw]:
        papercuts = [own for own in self.store.load() if own.state != CANDIDATE]
        for own in papercuts:
            yield from self._counts(own)
            yield from self._state(own)
        yield from self._log(papercuts)
        active = [own for own in papercuts if own.state in (OPEN, ADVICE)]
        if len(active) > self.store.cap:
            least = min(active, key=lambda own: (own.hits, own.lesson.marker.last))
            text = (
                f"is the least hit of {len(active)} open or advice lessons, and the cap is {self.store.cap}"
            )
            remedy = f"promote some, or move it to the backlog with `{_FIX}`"
            yield Flaw(least.id, text, remedy, partial(self.store.move_to_backlog, least))

    def fix(self) -> list[Flaw]:
        """Mend what can be mended without judgement. Each fix moves lines, so the files are read anew."""
        fixed: list[Flaw] = []
        with self.store.locked():
            while flaw := next(
                (f for f in self.flaws() if f.fix and f[:2] not in [own[:2] for own in fixed]), None
            ):
                assert flaw.fix
                flaw.fix()
                fixed.append(flaw)
        return fixed

    def _counts(self, own: Papercut) -> Iterator[Flaw]:
        logged = self.store.log.hits(own.id)
        if own.duplicates:
            yield Flaw(
                own.id,
                "stands twice in its file, after a merge",
                _FIX,
                partial(self.store.remove_duplicates, own),
                False,
            )
        if own.hits > max(logged, 1):

            def adopt() -> None:
                self.store.log.adopt(own.id, own.hits)
                self.store.mark(own)

            yield Flaw(own.id, f"claims {own.hits} hits, and the log has {logged}", _FIX, adopt)
        elif logged > own.hits:
            fix = partial(self.store.mark, own, hits=logged)
            yield Flaw(own.id, f"has {own.hits} hits, and the log has {logged}", _FIX, fix, is_error=False)

    def _state(self, own: Papercut) -> Iterator[Flaw]:
        if own.lesson.marker.id not in ("", own.id):
            yield Flaw(
                own.lesson.marker.id,
                f"is also the id of {own.place}",
                "keep one wording, or give one another id",
            )
        if own.is_due(self.promote_at):
            remedy = (
                f"tacitlint promote {own.id}"
                if self.checks_folder
                else f"tacitlint capture --from-global {own.id} TEXT"
            )
            yield Flaw(own.id, f"has {own.hits} hits and is neither promoted nor advice", remedy)
        file = f"{self.checks_folder}/{own.id}.toml"
        if own.state == PROMOTED and self.checks_folder and own.id not in self.check_ids:
            remedy = f"restore it, or run `tacitlint promote {own.id}`"
            yield Flaw(
                own.id, f"is promoted, and {file} is gone", remedy, partial(self.store.mark, own, state="")
            )

    def _log(self, papercuts: list[Papercut]) -> Iterator[Flaw]:
        logged = self.store.log.lesson_ids()
        for name in sorted(logged - {own.id for own in papercuts}):
            if self.store.log.history(name)[-1].event != log.Event.RETIRED:
                remedy = f"put `id: {name}` back in its marker, or record it as retired with `{_FIX}`"
                yield Flaw(
                    name,
                    "is in the log, and the lesson is gone",
                    remedy,
                    partial(self.store.log.append, name, log.Event.RETIRED),
                )
        for one, other in itertools.combinations(papercuts, 2):
            is_meant = any(
                entry.is_distinct for own in (one, other) for entry in self.store.log.history(own.id)
            )
            if {one.id, other.id} & logged and not is_meant and similarity.is_repeat(one.text, other.text):
                yield Flaw(
                    one.id, f"is split: `{other.id}` says nearly the same", "keep one, with the hits of both"
                )
