"""The known lessons nearest to a text. A shortlist, and never a decision."""

from tacitlint.core import words
from tacitlint.core.project import Project
from tacitlint.papercuts.papercut import CANDIDATE, Papercut
from tacitlint.papercuts.store import Store


def lessons(project: Project, text: str) -> list[tuple[Papercut, float]]:
    known = [
        own
        for store in (Store.of(project), Store.personal())
        for own in store.load()
        if own.state != CANDIDATE
    ]
    scored = [(own, words.jaccard(words.keywords(text), words.keywords(own.text))) for own in known]
    return sorted((pair for pair in scored if pair[1]), key=lambda pair: -pair[1])[:3]
