"""What the readers of the agents' transcripts have in common."""

import os
import re
from collections.abc import Iterable
from datetime import datetime

from tacitlint.agents.agent import Payload
from tacitlint.core import home
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to

# What reading a record raises if it is damaged, of another kind, or from another version of the agent.
UNEXPECTED_SHAPE = (LookupError, TypeError, ValueError, AttributeError)

# Text that a program adds to the user's words, such as `<system-reminder>...</system-reminder>`.
_ADDED_CONTEXT = re.compile(r"<(?P<tag>(?:system|ide|hook)[-_][\w-]+)>.*?</(?P=tag)>", re.DOTALL)
# A program's message opens with a tag such as `<task-notification>`. HTML's tags have names of one word.
_OPENING_TAG = re.compile(r"<[a-z]+[-_][\w-]+[ >]")


def time_of(record: Payload) -> float:
    """Return a record's `timestamp` as Unix time."""
    return datetime.fromisoformat(record["timestamp"]).timestamp()


def is_in_project(project: Project, folder: object) -> bool:
    """Return True if `folder`, a session's working folder, is in this worktree or in the repository's main one.

    The sessions that tacitlint itself starts, to ask a model, never count.
    """
    if not folder or not isinstance(folder, str):
        return False
    folder = os.path.realpath(folder)
    # tacitlint runs its own sessions here. This can be inside the project, as when the project is `~`.
    providers_folder = os.path.realpath(home.path("providers"))
    if relative_to(providers_folder, folder):
        return False
    return any(relative_to(root, folder) for root in (project.root, project.main_root))


def typed_text(parts: Iterable[str]) -> str:
    """Return what a person typed in the text parts of a user's message, or "" if a program wrote them all."""
    texts = [_ADDED_CONTEXT.sub("", part).strip() for part in parts]
    return "\n".join(text for text in texts if text and not _OPENING_TAG.match(text))
