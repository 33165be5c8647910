"""Find the rules in files such as AGENTS.md that have hits. A hit records one time that a rule was broken."""

from tacitlint.core.project import Project
from tacitlint.papercuts.store import Store
from tacitlint.rules.broken_rule import BrokenRule


def broken_rules(project: Project) -> list[BrokenRule]:
    """Return the rules that have hits, the most hit first. A rule that was reworded or deleted has none."""
    if not Store.of(project).log.hits_by_rule():
        return []
    # These import all the drafters, which would double the time that `list` takes.
    from tacitlint.promote.sync.broken_rules import in_plan  # noqa: PLC0415
    from tacitlint.promote.sync.drift import find_drift  # noqa: PLC0415

    return in_plan(project, find_drift(project).plan)
