"""Triage: ask a model which statements are rules, what each rule requires, and what to search the repository for.

A "statement" is what the prompts call a lesson. A statement is either a "description", which asks for nothing, or
it makes one or more "requirements".
"""

from tacitlint.llm.request import Answer, Request, array_schema, object_schema, require_ids
from tacitlint.promote.drafters.model import prompt
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.requirement import Category, Requirement
from tacitlint.promote.drafters.model.searching import Search

_MAX_SEARCHES = 3
_MAX_TERM = 80  # characters
_MAX_REQUIREMENT = 400  # characters
_REQUIREMENT = object_schema(
    statement=prompt.TEXT,
    requirement=prompt.TEXT,
    **{"class": {"enum": [category.value for category in Category]}},
    searches=array_schema(prompt.TEXT),
)
_SCHEMA = object_schema(descriptions=array_schema(prompt.TEXT), requirements=array_schema(_REQUIREMENT))


def request(batch: Batch) -> Request:
    """Return the request to classify a batch's statements. The answer must cover each statement that has an id."""

    def verify(answer: Answer) -> None:
        # Both `descriptions` and `statement` hold the ids of statements, such as "S1".
        answered = answer["descriptions"] + [entry["statement"] for entry in answer["requirements"]]
        require_ids(list(batch.ids.values()), answered)

    text = prompt.join(
        prompt.instructions("triage"),
        prompt.section("The repository", batch.layout),
        prompt.section("The statements", prompt.statements(batch.shown, batch.ids)),
    )
    return Request("triage", text, _SCHEMA, verify)


def read_answer(batch: Batch, answer: Answer) -> list[Requirement]:
    """Return the requirements that the answer lists, with the ids "R1", "R2" and so on."""
    lessons_by_id = {statement_id: lesson for lesson, statement_id in batch.ids.items()}
    requirements = []
    for number, entry in enumerate(answer["requirements"], 1):
        terms = [term.strip()[:_MAX_TERM] for term in entry["searches"][:_MAX_SEARCHES]]
        lesson = lessons_by_id[entry["statement"]]
        requirement = Requirement(
            id=f"R{number}",
            statement_id=entry["statement"],
            lesson=lesson,
            text=" ".join(entry["requirement"].split())[:_MAX_REQUIREMENT],
            category=Category(entry["class"]),
            searches=[Search(lesson.folder, term) for term in terms if term],
        )
        requirements.append(requirement)
    return requirements
