"""Checks and settings that were weakened behind the guard's back, as through the shell."""

from collections.abc import Sequence

from tacitlint.core.change import Change
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.gates.tamper import is_rule_file, rules_in
from tacitlint.lint.check import SEVERITIES

_NO_BEARING = ("message", "why", "bad", "good", "severity", "evidence", "lesson")


def find(
    project: Project, session: Session, git: Git, changes: Sequence[Change], commits: Sequence[str]
) -> list[str]:
    """Committed checks and settings that are weaker than at every baseline, and were not asked about."""
    found: list[set[str]] = [
        {
            file.former_path
            for file in change.files
            if file.before is not None
            and is_rule_file(project, file.former_path)
            and _is_weaker(
                file.former_path, file.before, file.after if is_rule_file(project, file.path) else None
            )
            and (file.after is None or session.load(f"asked {project.root} {file.path}") != file.after)
        }
        for change in changes
    ]
    return sorted(
        path for path in set.intersection(*found) if any(git.has(commit, path) for commit in commits)
    )


def _is_weaker(path: str, before: str, after: str | None) -> bool:
    """A change of wording or a higher severity is not. Whether a new regex is weaker, only a person can say."""
    old, new = rules_in(path, before), rules_in(path, after or "")
    severities = [table.get("severity") for table in (old, new)]
    ranks = [SEVERITIES.index(severity if severity in SEVERITIES else "error") for severity in severities]
    bearing = [{key: value for key, value in own.items() if key not in _NO_BEARING} for own in (old, new)]
    return ranks[1] < ranks[0] or bearing[0] != bearing[1] or (after is None and path != "pyproject.toml")
