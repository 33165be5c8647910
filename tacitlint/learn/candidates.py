"""Mined lessons that wait for a person. None blocks, or reaches the agent, before it is accepted."""

from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import files, front_matter, home, jsonl
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn.mining import remarks
from tacitlint.learn.mining.tally import Pattern
from tacitlint.papercuts import fields, ids, markdown, nearest, similarity
from tacitlint.papercuts.capture import Captured, Ledger, Report
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.papercut import CANDIDATE, Papercut
from tacitlint.papercuts.store import named

_MAX_WAITING = 20


class Candidate(NamedTuple):
    papercut: Papercut
    key: str  # of its fix
    evidence: dict[str, str]  # by source
    same_as: str  # the lesson that it is offered as a hit on, if any


class Candidates:
    def __init__(self, project: Project) -> None:
        self._project, self._ledger = project, Ledger(project)
        self._store, self._folder = self._ledger.store, f"{project.papercuts}/candidates"

    def waiting(self) -> list[Candidate]:
        found = [self._read(own) for own in self._store.load() if own.state == CANDIDATE]
        return sorted(found, key=lambda own: -own.papercut.hits)

    def _read(self, own: Papercut) -> Candidate:
        header = front_matter.read(files.read_text(self._project.path(own.file)))
        evidence = header["evidence"] if isinstance(header.get("evidence"), dict) else {}
        return Candidate(own, str(header.get("key", "")), evidence, str(header.get("same_as", "")))

    def offer(self, patterns: Sequence[Pattern]) -> list[Candidate]:
        with self._store.locked():
            decided = {
                own.get("key"): own.get("lesson")
                for own in jsonl.read(self._project.personal("decided.jsonl"))
            }
            present, lessons = {own.key: own for own in self.waiting()}, self._store.load()
            taken, room = {own.id for own in lessons}, _MAX_WAITING - len(present)
            for pattern in (own for own in patterns if own.is_repeated):
                key = home.key(pattern.fix.text)
                known = present.get(key)
                if (key in decided and decided[key] not in taken) or (known is None and room <= 0):
                    continue
                same_as = decided.get(key) or (
                    known.same_as if known else self._close_lesson(pattern, lessons)
                )
                counted = self._store.log.sources(same_as)
                pattern = pattern._replace(
                    sources={s: own for s, own in pattern.sources.items() if s not in counted}
                )
                if pattern.is_repeated and (known is None or known.evidence != pattern.sources):
                    taken.add(self._write(key, pattern, same_as, known, taken))
                    room -= known is None
        return self.waiting()

    def _close_lesson(self, pattern: Pattern, lessons: list[Papercut]) -> str:
        accepted = {own.id: own for own in lessons if own.state != CANDIDATE}
        for own in accepted.values():
            if remarks.names(own.text, pattern.fix) or similarity.is_repeat(own.text, pattern.fix.text):
                return own.id
        # A stated fix differs from the next only in its code, which similarity would not tell.
        is_prose = accepted and not pattern.fix.old
        for match in nearest.lessons(self._project, pattern.fix.text).matches if is_prose else ():
            known = accepted.get(match.document.name)
            if known and remarks.is_alike(pattern.fix.text, fields.summary(known.text), match.cosine):
                return known.id
        return ""

    def _write(
        self, key: str, pattern: Pattern, same_as: str, known: Candidate | None, taken: set[str]
    ) -> str:
        """A wording that the user has edited is kept."""
        fix = pattern.fix
        text = (
            known.papercut.text
            if known
            else Report(fix.text, bad=fix.bad, good=fix.good, language=fix.language).as_markdown()
        )
        name = known.papercut.id if known else ids.derive(text, taken)
        header = {"key": key, "evidence": pattern.sources} | ({"same_as": same_as} if same_as else {})
        header |= {"paths": known.papercut.paths} if known and known.papercut.paths else {}
        self._project.opt_in()
        files.write_text(self._project.path(f"{self._folder}/.gitignore"), "*\n")
        content = front_matter.render(header) + markdown.as_item(text, Marker(len(pattern.sources), id=name))
        files.write_text(
            self._project.path(known.papercut.file if known else f"{self._folder}/{name}.md"), content
        )
        return name

    def accept(self, name: str, as_new: bool = False) -> Captured:
        """The lesson is written before the candidate goes, so that a kill loses nothing."""
        with self._store.locked():
            own = self._get(name)
            lessons = [lesson for lesson in self._store.load() if lesson.state != CANDIDATE]
            sources = list(own.evidence) or [""]
            if own.same_as in {lesson.id for lesson in lessons} and not as_new:
                done = [self._ledger.hit(own.same_as, Report(source=source)) for source in sources][-1]
            else:
                done = self._ledger.admit(own.papercut, sources, lessons)
            self._decide(own, done.papercut.id)
        return done

    def dismiss(self, name: str) -> None:
        with self._store.locked():
            self._decide(self._get(name), None)

    def _get(self, name: str) -> Candidate:
        own = named(self._store.load(), name)
        if own.state != CANDIDATE:
            raise UserError(f"`{name}` is no candidate: it is {own.state}.")
        return self._read(own)

    def _decide(self, own: Candidate, lesson: str | None) -> None:
        decision = {"key": own.key, "lesson": lesson, "text": own.papercut.text}
        jsonl.append(self._project.personal("decided.jsonl"), decision, mode=0o600)
        self._store.remove(own.papercut)
