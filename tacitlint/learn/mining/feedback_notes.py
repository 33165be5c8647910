"""Mine the notes of the type `feedback`. Notes that say the same thing form a cluster, which counts for one lesson.

A text is a note's description, and a position is the index of a text in the list of all texts.
"""

from collections.abc import Sequence

from tacitlint.core.project import Project
from tacitlint.learn.mining.tally import Evidence
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.memory import search
from tacitlint.memory.index import Document
from tacitlint.memory.note_store import NoteStore
from tacitlint.memory.search import Searcher
from tacitlint.papercuts import similarity

_KIND = "feedback"  # of the documents under which the search index holds the descriptions
_NEIGHBOURS_COMPARED = 10


def mine(project: Project, note_store: NoteStore, known_lessons: Sequence[ProposedLesson]) -> list[Evidence]:
    """Return a piece of evidence for each feedback note.

    A note that quotes the code of a known lesson counts for that lesson. Any other counts for the lesson of a
    similar note, or else its description is a new lesson.
    """
    # Sorted by name, because the store's order changes as notes are used, and the order decides the clusters.
    notes = sorted(note for note in note_store.notes() if note.type == "feedback")
    if not notes:
        return []
    texts = [note.description for note in notes]
    by_code = _cluster_by_code(texts, known_lessons)
    lessons = search.with_searcher(project, lambda searcher: _cluster_by_meaning(searcher, texts, by_code))
    return [
        Evidence(lessons[position], source=f"note {note.name}", detail=note.description)
        for position, note in enumerate(notes)
    ]


def _cluster_by_code(
    texts: Sequence[str], known_lessons: Sequence[ProposedLesson]
) -> dict[int, ProposedLesson]:
    """Map the position of each text that quotes a known lesson's code to the first such lesson."""
    lesson_by_position = {}
    for position, text in enumerate(texts):
        if quoted_lessons := [lesson for lesson in known_lessons if _quotes_code_of(text, lesson)]:
            lesson_by_position[position] = quoted_lessons[0]
    return lesson_by_position


def _quotes_code_of(text: str, lesson: ProposedLesson) -> bool:
    """True if a text quotes all the code that a lesson quotes. Never true if the lesson is free prose."""
    return not lesson.is_free_prose and similarity.quoted_code(lesson.text) <= similarity.quoted_code(text)


def _cluster_by_meaning(
    searcher: Searcher, texts: Sequence[str], already_clustered: dict[int, ProposedLesson]
) -> dict[int, ProposedLesson]:
    """Return the lesson of every text, by the text's position.

    A text that is not in `already_clustered` gets the lesson of a similar text, or else is a new lesson.
    """
    documents = {
        str(position): Document(name="", text=text, details={"position": position})
        for position, text in enumerate(texts)
    }
    searcher.sync(_KIND, documents)  # they replace the index's documents of this kind
    has_vectors = searcher.update_vectors([_KIND]).is_ready  # embeds the texts, if a model is set up

    lesson_by_position = dict(already_clustered)
    for position, text in enumerate(texts):
        if position in lesson_by_position:
            continue
        matches = searcher.neighbours(
            _KIND, key=str(position), limit=_NEIGHBOURS_COMPARED, use_vectors=has_vectors
        )
        for match in matches:
            # None if the neighbour is in no cluster yet, which is also true of the text itself.
            neighbour_lesson = lesson_by_position.get(match.document.details["position"])
            if neighbour_lesson and similarity.are_alike(text, match.document.text, match.cosine):
                lesson_by_position[position] = neighbour_lesson
                break
        else:  # no neighbour is like it, so it starts a cluster
            lesson_by_position[position] = ProposedLesson(text)
    return lesson_by_position
