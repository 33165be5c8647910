"""Triage: which statements are rules, what each asks for, and what to search for."""

from tacitlint.llm.request import Answer, Request, array_schema, object_schema, require_ids
from tacitlint.promote.drafters.model import prompt
from tacitlint.promote.drafters.model.batch import Batch
from tacitlint.promote.drafters.model.requirement import ASK, BLOCK, GENERAL, TRIGGER, Requirement

_MAX_SEARCHES = 3
_MAX_TERM = 80
_MAX_REQUIREMENT = 400
_REQUIREMENT = object_schema(
    statement=prompt.TEXT,
    requirement=prompt.TEXT,
    **{"class": {"enum": [BLOCK, ASK, TRIGGER, GENERAL]}},
    searches=array_schema(prompt.TEXT),
)
_SCHEMA = object_schema(descriptions=array_schema(prompt.TEXT), requirements=array_schema(_REQUIREMENT))


def request(batch: Batch, layout: str) -> Request:
    def verify(answer: Answer) -> None:
        answered = answer["descriptions"] + [item["statement"] for item in answer["requirements"]]
        require_ids(list(batch.ids.values()), answered)

    text = prompt.join(
        prompt.instructions("triage"),
        prompt.section("The repository", layout),
        prompt.section("The statements", prompt.statements(batch.shown, batch.ids)),
    )
    return Request("triage", text, _SCHEMA, verify)


def read(batch: Batch, answer: Answer) -> list[Requirement]:
    lessons = {name: lesson for lesson, name in batch.ids.items()}
    return [
        Requirement(
            id=f"R{number}",
            statement_id=item["statement"],
            lesson=lessons[item["statement"]],
            text=" ".join(item["requirement"].split())[:_MAX_REQUIREMENT],
            category=item["class"],
            searches=[term.strip()[:_MAX_TERM] for term in item["searches"][:_MAX_SEARCHES] if term.strip()],
        )
        for number, item in enumerate(answer["requirements"], 1)
    ]
