"""Choose the notes and lessons for a prompt, and the notes for the start of a session.

A note or lesson "clearly applies" to a text if its score for that text is at least `relevance.CLEAR`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from tacitlint.advice.lessons import Lesson
from tacitlint.advice.shown import Shown, describe_lesson
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.memory import relevance, session_notes, usage
from tacitlint.memory.index import Document, Index, with_index
from tacitlint.memory.note import Note, NoteSummary, read_note
from tacitlint.memory.note_store import NoteStore
from tacitlint.memory.search import NOTE, Searcher
from tacitlint.render.terminal import shorten

Result = TypeVar("Result")

_LESSON = "lesson"  # the kind of these documents in the index
_INDEX_FILE = "prompt-index-1.sqlite"  # the number is the version of the schema and of `relevance.terms`

_MAX_MATCHES = 5
_MIN_SHARE_OF_BEST = 0.5  # the score that a match needs, as a share of the best one's
_MIN_SCORE = relevance.CLEAR / 2  # of a loose match, which still helps to order the lessons for a file
_MAX_PROBLEMS = 3

# In characters. An agent accepts 10,000 from a hook.
_MAX_NOTE_LENGTH = 2_000
_RUNNER_UP_LENGTH = 1_200  # for a note at a prompt, unless it is the best match
_MIN_NOTE_LENGTH = 200
_SHORT_NOTE_LENGTH = 600
_ROOM_FOR_USER_NOTES = 5_000
_ROOM_AT_START = 8_500


class Opening(NamedTuple):
    paragraphs: list[str]
    has_backlog: bool = False  # some notes have no vector yet, and should be embedded in the background


class _Match(NamedTuple):
    found: NoteSummary | Lesson
    score: float


class Recall:
    """The notes and lessons of a project during one call of the hook."""

    def __init__(
        self, project: Project, session: Session, agent_folders: Sequence[str], lessons: list[Lesson]
    ) -> None:
        self._project = project
        self._session = session
        self._shown = Shown(session)
        self._store = NoteStore(project, agent_folders)
        self._lessons = {lesson.key: lesson for lesson in lessons}

    def at_prompt(self, prompt: str) -> list[str]:
        """Return a paragraph with the notes and lessons that best match a prompt, without those already shown.

        Return [] if none is left, or if the best match does not clearly apply.
        """
        matches = self._search(lambda index: self._matches(index, prompt))
        self._remember_relevance(matches)
        lines = []
        # Choose the best before dropping what was shown. Otherwise a repeated prompt would bring ever worse matches.
        for match in _best_matches(matches):
            if isinstance(match.found, NoteSummary):
                max_length = _MAX_NOTE_LENGTH if match is matches[0] else _RUNNER_UP_LENGTH
                lines += self._take_note(match.found, max_length)
            else:
                lines += self._take_lesson(match.found)
        if not lines:
            return []
        return ["\n".join(["tacitlint: notes and lessons that may apply to this request:", *lines])]

    def at_session_start(self) -> Opening:
        """Return paragraphs on the notes about the user, the notes near the current work, and unreadable notes.

        This also brings the index up to date, so that the first prompt need not.
        """
        if not self._store.note_files():
            self._search(lambda index: None)  # only to index the lessons
            return Opening([])
        work = session_notes.describe_current_work(self._project)
        user_notes, matches = self._search(lambda index: (_user_notes(index), self._matches(index, work)))
        nearest = session_notes.find_nearest(self._store, work)

        about_user = self._take_user_notes(user_notes)
        room_left = _ROOM_AT_START - sum(map(len, about_user))
        about_work = self._take_work_notes(nearest.notes, matches, room_left)

        caveat = "" if nearest.results.status.is_ready else " (ranked by BM25 alone)"
        paragraphs = []
        if about_user:
            paragraphs.append("\n".join(["tacitlint: notes about the user:", *about_user]))
        if about_work:
            paragraphs.append(
                "\n".join([f"tacitlint: notes that may bear on this work{caveat}:", *about_work])
            )
        for problem in nearest.results.problems[:_MAX_PROBLEMS]:
            paragraphs.append(f"tacitlint: Tell the user that a note was left out. {problem}")
        return Opening(paragraphs, nearest.results.status.has_backlog)

    def _search(self, query: Callable[[Index], Result]) -> Result:
        """Call `query` with an index of the present notes and lessons. Only what has changed is indexed again."""

        def read_lesson(key: str) -> Document:
            lesson = self._lessons[key]
            return Document(name="", text=f"{lesson.advice} {lesson.tags}", details={"key": key})

        def sync_and_query(index: Index) -> Result:
            Searcher(index).sync_notes(self._store)
            # A lesson is indexed again when its stamp changes. The tags suffice: new advice gives a new key.
            stamps = {key: lesson.tags for key, lesson in self._lessons.items()}
            index.sync(_LESSON, stamps, read_lesson)
            return query(index)

        return with_index(self._project.personal_path(_INDEX_FILE), sync_and_query, split=relevance.terms)

    def _matches(self, index: Index, text: str) -> list[_Match]:
        """Return the notes and lessons that fit a text at least loosely, best first."""
        scores = relevance.scores(index, text)
        matches = []
        matching_ids = [document_id for document_id, score in scores.items() if score >= _MIN_SCORE]
        documents = index.documents(matching_ids)
        for document_id, (kind, document) in documents.items():
            if kind == NOTE:
                matches.append(_Match(NoteSummary(**document.details), scores[document_id]))
            # Worktrees share the index, so it may hold a lesson that this worktree lacks.
            elif lesson := self._lessons.get(document.details["key"]):
                matches.append(_Match(lesson, scores[document_id]))
        return sorted(matches, key=lambda match: match.score, reverse=True)

    def _remember_relevance(self, matches: list[_Match]) -> None:
        """Store each lesson's best score for any prompt so far. Later, the scores order the lessons for a file."""
        stored = self._session.lesson_relevance()
        best = stored.load()
        for match in matches:
            if isinstance(match.found, Lesson):
                best[match.found.key] = max(match.score, best.get(match.found.key, 0.0))
        if best:
            stored.save(best)

    def _take_user_notes(self, notes: list[NoteSummary]) -> list[str]:
        """Return a list item for each unseen note about the user, and mark the note as shown.

        The more notes there are, the shorter each is cut. If they still do not fit, a last line counts the rest.
        """
        equal_share = _ROOM_FOR_USER_NOTES // max(len(notes), 1)
        max_length = min(_MAX_NOTE_LENGTH, max(_MIN_NOTE_LENGTH, equal_share))
        lines: list[str] = []
        for position, note in enumerate(notes):
            if sum(map(len, lines)) + max_length > _ROOM_AT_START:
                return [*lines, f"And {len(notes) - position} more: `tacitlint memory list`."]
            lines += self._take_note(note, max_length)
        return lines

    def _take_work_notes(self, notes: list[NoteSummary], matches: list[_Match], room: int) -> list[str]:
        """Return list items for the unseen `notes` that fit in about `room` characters, and mark them as shown.

        `notes` are only guesses at what the work needs. So a long note is left out unless `matches`, which has
        the scores for the current work, shows that the note clearly applies.
        """
        clearly_applying_paths = {
            match.found.path
            for match in matches
            if isinstance(match.found, NoteSummary) and match.score >= relevance.CLEAR
        }
        lines: list[str] = []
        for note in notes:
            room_left = room - sum(map(len, lines))
            if room_left < _SHORT_NOTE_LENGTH:
                break
            if note.path in clearly_applying_paths or len(_text(_read(note))) <= _SHORT_NOTE_LENGTH:
                lines += self._take_note(note, min(room_left, _MAX_NOTE_LENGTH))
        return lines

    def _take_lesson(self, lesson: Lesson) -> list[str]:
        """Return a list item with a lesson and its paths, and mark it as shown. Return [] if it was shown before."""
        if not self._shown.lesson(lesson).set_if_unset():
            return []
        scope = f" For {shorten(', '.join(lesson.paths), 200)}" if lesson.paths else ""
        return [describe_lesson(lesson) + scope]

    def _take_note(self, summary: NoteSummary, max_length: int) -> list[str]:
        """Return a list item with a note's name and text, and mark it as shown and used. Return [] if it was shown."""
        note = _read(summary)
        if not self._shown.note(note.path).set_if_unset():
            return []
        usage.mark_used(note)  # which puts off the note's expiry
        text = _text(note)
        item = f"- [{note.type}] {shorten(note.name, 100)}: {shorten(text, max_length)}"
        if len(text) > max_length:
            item += f"\n  The rest is in {note.path}"
        return [item]


def _best_matches(matches: list[_Match]) -> list[_Match]:
    """Return the best few of the sorted matches, or none unless the first clearly applies.

    Matching by words is good at finding a prompt's subject, but less good at picking the right note on that
    subject. So the matches that score nearly as well as the first are returned too.
    """
    if not matches or matches[0].score < relevance.CLEAR:
        return []
    return [match for match in matches[:_MAX_MATCHES] if match.score >= _MIN_SHARE_OF_BEST * matches[0].score]


def _user_notes(index: Index) -> list[NoteSummary]:
    stored = index.documents(index.ids(NOTE)).values()
    notes = [NoteSummary(**document.details) for _kind, document in stored]
    return sorted((note for note in notes if note.type == "user"), key=lambda note: note.path)


def _read(summary: NoteSummary) -> Note:
    return read_note(summary.path, summary.scope)


def _text(note: Note) -> str:
    """Return a note's description and body, indented to stand in a list item."""
    lines = [line.rstrip() for line in note.body.split("\n") if line.strip()]
    # A note with no header has its first line as its description. Do not print that line twice.
    if not lines or lines[0].lstrip("# ") != note.description:
        lines.insert(0, note.description)
    return "\n  ".join(lines)
