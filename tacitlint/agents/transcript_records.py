"""What the readers of the agents' transcripts have in common."""

import os
from datetime import datetime

from tacitlint.agents.agent import Payload
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to

# What reading a record raises if it is damaged, of another kind, or from another version of the agent.
UNEXPECTED_SHAPE = (LookupError, TypeError, ValueError, AttributeError)


def time_of(record: Payload) -> float:
    """Return a record's `timestamp` as Unix time."""
    return datetime.fromisoformat(record["timestamp"]).timestamp()


def is_in_project(project: Project, folder: object) -> bool:
    """Return True if a record's folder is in the project's worktree, or in its main one."""
    if not folder or not isinstance(folder, str):
        return False
    return any(relative_to(root, os.path.realpath(folder)) for root in (project.root, project.main_root))
