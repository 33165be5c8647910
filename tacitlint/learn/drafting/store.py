"""What the model has read and found, kept between runs so that each remark is sent once.

A remark is a review comment or a user's message. Its source is the pull request or the session that it is from.
"""

from typing import Any, NamedTuple

from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.drafting.rule import KEY_PREFIX, Claim, Rule
from tacitlint.learn.mining.tally import Evidence, MinedLesson
from tacitlint.papercuts.sources import SourceKind

_FILE = "model-rules.jsonl"  # a line for each rule, and one for each remark that was read
_RULE_TYPES = {"text": str, "claims": list, "key": str, "hits": list, "paths": list, "repeats": str}


class ModelRules(NamedTuple):
    """The rules that the model has worded, and the remarks that it has read."""

    rules: list[Rule]
    source_by_remark_id: dict[str, str]  # of all the remarks that the model has read

    def evidence(self) -> list[Evidence]:
        return [evidence for rule in self.rules for evidence in rule.evidence()]

    def without_superseded(self, mined_lessons: list[MinedLesson]) -> list[MinedLesson]:
        """Return the lessons, except those that the model's reading of the same pull requests replaces.

        A lesson is dropped if it is a group of review comments that was made without the model and gave no check, and
        the model has read a remark from any of the lesson's pull requests.
        """
        read_sources = set(self.source_by_remark_id.values())
        return [
            mined
            for mined in mined_lessons
            if not _is_offline_group(mined) or read_sources.isdisjoint(mined.sources)
        ]


def _is_offline_group(mined: MinedLesson) -> bool:
    """True for review comments that were grouped with no model, and that gave no check."""
    if mined.proposed.check or mined.proposed.key.startswith(KEY_PREFIX):
        return False
    return all(map(SourceKind.PULL_REQUEST.includes, mined.sources))


def load(project: Project) -> ModelRules:
    """Return what earlier runs have saved. Damaged lines are skipped."""
    rules = [_rule_from(record) for record in jsonl.read(_path(project), types=_RULE_TYPES)]
    remarks = jsonl.read(_path(project), types={"remark": str, "source": str})
    return ModelRules(rules, {record["remark"]: record["source"] for record in remarks})


def save(project: Project, model_rules: ModelRules) -> None:
    """Replace the file in one write, so that no remark counts as read unless its rules are kept."""
    records = [rule._asdict() for rule in model_rules.rules]
    for remark_id, source in model_rules.source_by_remark_id.items():
        records.append({"remark": remark_id, "source": source})
    jsonl.replace(_path(project), records)


def _path(project: Project) -> str:
    return project.personal_path("evidence", _FILE)


def _rule_from(record: dict[str, Any]) -> Rule:
    return Rule(
        text=record["text"],
        claims=_claims_from(record["claims"]),
        key=record["key"],
        hits=_claims_from(record["hits"]),
        paths=tuple(map(str, record["paths"])),
        repeats=record["repeats"],
    )


def _claims_from(rows: list[Any]) -> tuple[Claim, ...]:
    """Return the claims, each of which was saved as a list of its fields. Damaged rows are skipped."""
    whole_rows = [row for row in rows if isinstance(row, list) and len(row) == len(Claim._fields)]
    return tuple(Claim(*map(str, row)) for row in whole_rows)
