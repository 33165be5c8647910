"""The candidates that wait, and the user's decisions on earlier ones.

Until it is accepted, a candidate blocks nothing and is not shown to the agent. Each is a file in
`papercuts/candidates/`, which git ignores. The user's decisions are kept in tacitlint's data folder.

A `Papercut` is a stored lesson in any state, so also a candidate. A hit is one sighting of a lesson's mistake, and
each source (a session, a pull request, a commit or a note) gives at most one. The log records the hits of each
papercut and rule under its "log id". A lesson's cost is what its mistake has cost so far, in tool calls.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import files, home, jsonl, redact
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn.candidates import candidate_file, lesson_text
from tacitlint.learn.candidates.candidate_file import Candidate, Facts
from tacitlint.learn.candidates.repeats import KnownLessons, Repeat
from tacitlint.learn.mining.tally import MinedLesson
from tacitlint.lint import check_paths
from tacitlint.papercuts import fields, ids, log
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.sources import source_key
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store, find_by_id

_MAX_WAITING = 20


class Offer(NamedTuple):
    waiting: list[Candidate]  # the costliest first
    queued_count: int  # of further lessons that have enough evidence, but no place yet


class Candidates:
    """The candidates of one project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._store = Store.of(project)
        self._folder = f"{project.papercuts_folder}/candidates"
        self._decisions_path = project.personal_path("decided.jsonl")

    def waiting(self) -> list[Candidate]:
        """Return the candidates, the costliest first."""
        candidates = [
            self._read(papercut) for papercut in self._store.load() if papercut.state is State.CANDIDATE
        ]
        return sorted(candidates, key=lambda candidate: -candidate.facts.cost)

    def get(self, candidate_id: str) -> Candidate:
        """Return the candidate with this id. Raise UserError if the id is unknown, or is an accepted lesson's."""
        papercut = find_by_id(self._store.load(), candidate_id)
        if papercut.state is not State.CANDIDATE:
            raise UserError(f"`{candidate_id}` is not a candidate: it is {papercut.state}.")
        return self._read(papercut)

    def offer(self, mined_lessons: Sequence[MinedLesson]) -> Offer:
        """Make the costliest lessons the candidates, withdraw the other candidates, and return what now waits.

        A candidate that the user has edited is never withdrawn, and keeps its wording. A lesson that was accepted
        before is offered again, as a repeat, once it has been seen in enough new sources.
        """
        with self._store.locked():
            papercuts = self._store.load()
            known = KnownLessons(self._project, papercuts)
            waiting = self.waiting()
            edited = {candidate.facts.key: candidate for candidate in waiting if candidate.is_edited}
            unedited = {candidate.facts.key: candidate for candidate in waiting if not candidate.is_edited}
            undecided = self._undecided(mined_lessons, known)
            # The costliest come first. At equal cost, a lesson that is already a candidate comes first.
            undecided.sort(key=lambda mined: (-mined.cost, _key(mined) not in unedited))

            contenders = []
            for mined in undecided:
                if _key(mined) in edited:
                    self._update_edited(edited[_key(mined)], mined, known)
                else:
                    contenders.append(mined)
            free_places = _MAX_WAITING - sum(candidate.is_edited for candidate in waiting)
            chosen, queued_count = self._choose(contenders, free_places, known)
            self._replace_unedited(unedited, chosen, papercuts)
        return Offer(self.waiting(), queued_count)

    def reword(self, candidate_id: str, text: str) -> None:
        """Give a candidate another text. From then on it counts as edited."""
        with self._store.locked():
            candidate = self.get(candidate_id)
            self._write_edited(candidate, redact.mask_credentials(text), candidate.facts)

    def dismiss(self, candidate_id: str) -> None:
        """Remove a candidate, and never propose its lesson again."""
        with self._store.locked():
            self.close(self.get(candidate_id), log_id=None)

    def close(self, candidate: Candidate, log_id: str | None) -> None:
        """Record the user's decision and remove the candidate. The caller holds the store's lock.

        `log_id` names the papercut or the rule that got the candidate's hits. It is None for a dismissal.
        """
        text = redact.mask_credentials(candidate.papercut.text)  # the user may have edited it
        decision = {"key": candidate.facts.key, "lesson": log_id, "text": text}
        jsonl.append(self._decisions_path, decision, mode=files.PRIVATE)
        self._store.remove(candidate.papercut)

    def _undecided(self, mined_lessons: Sequence[MinedLesson], known: KnownLessons) -> list[MinedLesson]:
        """Return the lessons that may be offered: those that have enough sources, and were not dismissed.

        A lesson that was accepted before keeps only the sources that are new since then.
        """
        records = jsonl.read(self._decisions_path, types={"key": str, "lesson": str | None})
        log_id_by_key = {record["key"]: record.get("lesson") for record in records}  # the last decision holds
        undecided = []
        for mined in mined_lessons:
            if _key(mined) not in log_id_by_key:
                undecided.append(mined)
                continue
            log_id = log_id_by_key[_key(mined)]  # None if the lesson was dismissed
            if log_id and (as_repeat := self._as_repeat_of_accepted(mined, log_id, known)):
                undecided.append(as_repeat)
        return [mined for mined in undecided if mined.has_enough_sources]

    def _as_repeat_of_accepted(
        self, mined: MinedLesson, log_id: str, known: KnownLessons
    ) -> MinedLesson | None:
        """Return a lesson that was accepted under `log_id`, marked as a repeat and with only its new sources.

        Return None if the papercut or the rule has been deleted, which counts as dismissing the lesson.
        """
        repeat = known.by_log_id(log_id)
        if repeat is None and log.is_rule_id(log_id):  # the rule may have been reworded, which changes its id
            repeat = known.find(mined)
        if repeat is None or not repeat.says_same_as_known:
            return None
        as_repeat = mined._replace(proposed=mined.proposed._replace(repeats=repeat.log_id))
        return self._without_counted_sources(as_repeat, repeat.log_id)

    def _choose(
        self, contenders: Sequence[MinedLesson], places: int, known: KnownLessons
    ) -> tuple[list[tuple[MinedLesson, Facts]], int]:
        """Fill up to `places` from the contenders, in order. Return the chosen lessons, and how many are left over.

        A lesson is skipped if too few of its sources are new. It is also skipped if it repeats a retired papercut,
        unless it repeats a rule or another papercut too.
        """
        chosen: list[tuple[MinedLesson, Facts]] = []
        for index, mined in enumerate(contenders):
            if len(chosen) >= places:
                return chosen, len(contenders) - index
            repeat = known.find(mined)
            if not repeat.says_same_as_known and known.is_retired(mined):
                continue
            if facts := self._facts(mined, repeat):
                chosen.append((mined, facts))
        return chosen, 0

    def _replace_unedited(
        self,
        unedited: dict[str, Candidate],
        chosen: list[tuple[MinedLesson, Facts]],
        papercuts: list[Papercut],
    ) -> None:
        """Write the chosen lessons as candidates, and remove the unedited candidates that were not chosen.

        `unedited` is by `Facts.key`. A candidate that is chosen again keeps its id and its file.
        """
        # A new id must differ from those of all papercuts, removed ones included, and from those of all checks.
        taken_ids = {papercut.id for papercut in papercuts}
        taken_ids.update(check_paths.files_by_id(self._project), self._store.log.removals)
        withdrawn = dict(unedited)
        for mined, facts in chosen:
            text = lesson_text.render(mined)
            if former := withdrawn.pop(facts.key, None):
                candidate_id, file = former.papercut.id, former.papercut.file
            else:
                candidate_id = ids.derive(text, taken_ids)
                file = f"{self._folder}/{candidate_id}.md"
            taken_ids.add(candidate_id)
            paths = list(mined.proposed.paths)
            self._write(file, candidate_file.render(candidate_id, text, paths, facts, is_edited=False))
        for candidate in withdrawn.values():
            self._store.remove(candidate.papercut)

    def _update_edited(self, candidate: Candidate, mined: MinedLesson, known: KnownLessons) -> None:
        """Bring an edited candidate's evidence up to date. What it repeats is judged by the user's wording."""
        papercut = candidate.papercut
        reworded = mined._replace(proposed=mined.proposed._replace(text=fields.summary(papercut.text)))
        repeat = known.by_log_id(candidate.facts.repeat.log_id) or known.find(reworded)
        facts = self._facts(mined, repeat)
        if facts and facts != candidate.facts:
            self._write_edited(candidate, papercut.text, facts)

    def _facts(self, mined: MinedLesson, repeat: Repeat) -> Facts | None:
        """Return the facts for a lesson's candidate, or None if the lesson has too few new sources.

        A source is new unless it has already given a hit to the papercut or the rule that the lesson repeats.
        """
        mined = self._without_counted_sources(mined, repeat.log_id)
        if not mined.has_enough_sources:
            return None
        evidence = {source: redact.mask_credentials(seen.detail) for source, seen in mined.sources.items()}
        return Facts(_key(mined), len(mined.sources), mined.cost, evidence, repeat)

    def _without_counted_sources(self, mined: MinedLesson, log_id: str) -> MinedLesson:
        """Return `mined` without the sources that the log has for `log_id`. The id "" drops none."""
        # The log has each source in the normal form of `source_key`, such as "pr 12" for "PR #12".
        counted_keys = set(self._store.log.counted_source_keys(log_id))
        return mined.without(source for source in mined.sources if source_key(source) in counted_keys)

    def _read(self, papercut: Papercut) -> Candidate:
        return candidate_file.read(papercut, files.read_text(self._project.path(papercut.file)))

    def _write_edited(self, candidate: Candidate, text: str, facts: Facts) -> None:
        papercut = candidate.papercut
        content = candidate_file.render(papercut.id, text, papercut.paths, facts, is_edited=True)
        self._write(papercut.file, content)

    def _write(self, file: str, content: str) -> None:
        """Write a candidate's file if it differs, and a `.gitignore` that hides the whole folder from git."""
        if files.read_text(self._project.path(file)) == content:
            return
        self._project.opt_in()  # writes the project's settings file, if it has none
        files.write_text(self._project.path(f"{self._folder}/.gitignore"), "*\n")
        files.write_text(self._project.path(file), content)


def _key(mined: MinedLesson) -> str:
    """Return the `Facts.key` of a mined lesson."""
    return home.checksum(mined.proposed.identity)
