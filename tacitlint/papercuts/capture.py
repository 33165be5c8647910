"""`capture`: a new lesson, or one more hit on a known one."""

import os
import re
from datetime import date
from typing import NamedTuple

from tacitlint.core import redact
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint.syntax import languages
from tacitlint.papercuts import fields, log, similarity
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.papercut import ADVICE, CANDIDATE, OPEN, PROMOTED, Papercut
from tacitlint.papercuts.store import Store


class Report(NamedTuple):
    """What the user, or the agent, has to say about one mistake."""

    text: str = ""
    why: str = ""  # the root cause
    kind: str = ""  # the class of mistake
    source: str = ""
    paths: tuple[str, ...] = ()
    bad: str = ""
    good: str = ""
    language: str = ""

    def without_tokens(self) -> "Report":
        """Lessons and their log are shared, and the log is for good."""
        text, why, bad, good = map(redact.without_tokens, (self.text, self.why, self.bad, self.good))
        return self._replace(text=text, why=why, bad=bad, good=good)

    def as_markdown(self) -> str:
        lines = [self.text.strip(), self.why and f"Why: {self.why}", self.kind and f"Class: {self.kind}"]
        suffixes = (languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(glob), "") for glob in self.paths)
        language = self.language or next(filter(None, suffixes), "")
        for label, code in (("Bad", self.bad), ("Good", self.good)):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
            lines.append(code and f"{label}:\n{fence}{language}\n{code.strip(chr(10))}\n{fence}")
        return "\n".join(filter(None, lines)).encode("utf-8", "replace").decode()


class Captured(NamedTuple):
    papercut: Papercut
    is_counted: bool  # false if this source had been counted before
    next_step: str  # the command that promotes it, if it is due

    def as_json(self) -> dict[str, object]:
        own = self.papercut
        counted = {"counted": self.is_counted, "due": bool(self.next_step)}
        return {"id": own.id, "hits": own.hits, "state": own.state, "file": own.file, **counted}

    def as_lines(self) -> list[str]:
        own, remark = self.papercut, " This source was counted before." * (not self.is_counted)
        due = [f"It is due. Run `{self.next_step}`."] * bool(self.next_step)
        return [f"{own.id}: {own.hits} hit{'s' * (own.hits != 1)} ({own.file}){remark}", *due]


class Ledger:
    """One tier: the project's own lessons, or the user's global ones."""

    def __init__(self, project: Project, is_global: bool = False) -> None:
        self._project, self._is_global = project, is_global
        self.store = Store.personal() if is_global else Store.of(project)

    @classmethod
    def holding(cls, project: Project, lesson_id: str | None, is_global: bool) -> "Ledger":
        """The tier that was asked for, or else the one that has the lesson."""

        def has(store: Store) -> bool:
            return lesson_id is not None and lesson_id in {own.id for own in store.load()}

        return cls(project, is_global or (has(Store.personal()) and not has(Store.of(project))))

    def add(self, report: Report, even_if_repeat: bool = False) -> Captured:
        report = report.without_tokens()
        if not report.text.strip():
            raise UserError("the lesson has no text. Say what to do next time.")
        with self.store.locked():
            present = self.store.load()
            for own in present if not even_if_repeat else ():
                if own.state != CANDIDATE and similarity.is_repeat(own.text, report.text):
                    raise UserError(
                        f"this repeats `{own.id}`. Count it with `--same-as {own.id}`, or keep both with `--new`."
                    )
            self._opt_in()
            added = self.store.add(report.as_markdown(), list(report.paths), Marker(last=_month()), present)
            self._log_hit(added.id, report, **({"distinct": "yes"} if even_if_repeat else {}))
            return self._captured(added, True)

    def admit(self, candidate: Papercut, sources: list[str], present: list[Papercut]) -> Captured:
        """A mined candidate becomes a lesson, with a hit for each of its sources."""
        with self.store.locked():
            marker = Marker(len(sources), _month(), candidate.id)
            added = self.store.add(candidate.text, candidate.paths, marker, present)
            for source in sources:
                self._log_hit(added.id, Report(source=source), distinct="yes")
            return self._captured(added, True)

    def hit(self, lesson_id: str, report: Report, reword: bool = False) -> Captured:
        """The log is written first: a kill in between leaves it ahead, which loses nothing."""
        with self.store.locked():
            own, report = self.store.get(lesson_id), report.without_tokens()
            if own.state == CANDIDATE:
                raise UserError(f"`{own.id}` is only a candidate. Run `tacitlint accept {own.id}` first.")
            self._opt_in()
            is_new = self._source(report)[1] not in self.store.log.sources(own.id)
            rewords = bool(report.text) and (reword or similarity.sharpens(report.text, _wording(own.text)))
            if is_new:
                if not self.store.log.hits(own.id):
                    self.store.log.adopt(own.id, own.hits)
                self._log_hit(own.id, report, **({"former_text": own.text} if rewords else {}))
                state = "" if own.state == ADVICE else own.lesson.marker.state
                self.store.mark(
                    own, hits=max(own.hits + 1, self.store.log.hits(own.id)), last=_month(), state=state
                )
            if text := _merged(own.text, report, rewords):
                self.store.reword(self.store.get(own.id), text)
            return self._captured(self.store.get(own.id), is_new)

    def from_global(self, global_id: str, report: Report) -> Captured:
        """Write the concrete, local form of a general lesson. It keeps the hits, so that it is due."""
        general, report = Store.personal(), report.without_tokens()
        with general.locked():
            original = general.get(global_id)
            if not report.text.strip():
                raise UserError(f"give the local form of `{global_id}` as TEXT, in this project's own names.")
            with self.store.locked():
                for known in self.store.load():
                    if any(entry.global_id == global_id for entry in self.store.log.history(known.id)):
                        raise UserError(f"`{global_id}` already has the local form `{known.id}`.")
                self._opt_in()
                marker = Marker(original.hits, _month())
                added = self.store.add(report.as_markdown(), list(report.paths), marker, self.store.load())
                self.store.log.append(
                    added.id, log.Event.ADOPTED, "", hits=original.hits, **{"global": global_id}
                )
            general.log.append(
                global_id, log.PROMOTED, local=added.id, project=os.path.basename(self._project.main_root)
            )
            general.mark(original, state=PROMOTED)
        return self._captured(added, True)

    def _opt_in(self) -> None:
        if not self._is_global:
            self._project.opt_in()

    def _source(self, report: Report) -> tuple[str, str]:
        """As given, and the key under which it counts once."""
        session = os.environ.get("CLAUDE_CODE_SESSION_ID")
        source = redact.redact(report.source.strip()) or (f"session {session}" if session else "")
        key = log.source_key(source)
        is_per_project = self._is_global and key.startswith("pr ")
        return source, f"{os.path.basename(self._project.main_root)} {key}" if is_per_project else key

    def _log_hit(self, lesson_id: str, report: Report, **details: str) -> None:
        source, key = self._source(report)
        said = {name: value for name, value in (("text", report.text), ("why", report.why)) if value}
        self.store.log.append(lesson_id, log.Event.HIT, source, key=key, **said, **details)

    def _captured(self, own: Papercut, is_counted: bool) -> Captured:
        is_due = own.is_due(self._project.settings["promote_at"])
        command = f"capture --from-global {own.id} TEXT" if self._is_global else f"promote {own.id}"
        return Captured(own, is_counted, f"tacitlint {command}" * is_due)

    def least_hit(self) -> list[Papercut]:
        """What to retire or promote to make room."""
        active = [own for own in self.store.load() if own.state in (OPEN, ADVICE)]
        return sorted(active, key=lambda own: (own.hits, own.lesson.marker.last))


def _merged(old: str, report: Report, rewords: bool) -> str | None:
    """The lesson's text with the new wording, and with whatever else of the report it lacked."""
    roles = {field.role for field in fields.split(old)}
    extras = Report(
        why=report.why * (fields.WHY not in roles),
        bad=report.bad * ("```" not in old),
        good=report.good * ("```" not in old),
        paths=report.paths,
        language=report.language,
    ).as_markdown()
    if not rewords and not extras:
        return None
    text = report.text.strip() + old.removeprefix(_wording(old)) if rewords else old
    return "\n".join(filter(None, [text, extras]))


def _wording(text: str) -> str:
    """A lesson's first paragraph, up to any label, nested item or fence."""
    return re.split(r"\n(?=\s*(?:\n|[-*+] |\d+[.)] |```|\*\*|__|[^\n:：`]{1,24}[:：]))", text, maxsplit=1)[0]


def _month() -> str:
    return f"{date.today():%Y-%m}"
