"""The changes that `init` or `uninstall` is about to make.

Everything is read and decided before anything is written. So a bad file cannot stop a command half-way, and
a dry run is a plan that is not applied.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from tacitlint.core import files


class Verb(Enum):
    """What a step does. The value is the past tense."""

    ADD = "Added"
    INSTALL = "Installed"
    MAKE = "Made"
    REMOVE = "Removed"
    RUN = "Ran"
    UPDATE = "Updated"
    WRITE = "Wrote"


class Step(NamedTuple):
    verb: Verb
    target: str  # completes the sentence that the verb starts

    def describe(self, is_done: bool) -> str:
        """Return the step as a sentence: what was done or, as in a dry run, what would be."""
        if is_done:
            return f"{self.verb.value} {self.target}."
        return f"Would {self.verb.name.lower()} {self.target}."


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)  # the changes that the user is told of
    actions: list[Callable[[], object]] = field(default_factory=list)  # what `apply` calls, in order
    files_to_stage: list[str] = field(default_factory=list)  # changed files that the team should share
    notes: list[str] = field(default_factory=list)  # what the user should know about the changes
    manual_steps: list[str] = field(default_factory=list)  # what only the user can do

    def add(self, verb: Verb, target: str, action: Callable[[], object], file_to_stage: str = "") -> None:
        """Add a change, and the step that tells the user of it."""
        self.steps.append(Step(verb, target))
        self.actions.append(action)
        if file_to_stage and file_to_stage not in self.files_to_stage:
            self.files_to_stage.append(file_to_stage)

    def apply(self) -> None:
        for action in self.actions:
            action()


def remove_file(path: str) -> None:
    """Delete a file of the project, and any parent folders that become empty.

    A leftover folder, such as `.cursor/`, would suggest that the project uses that agent.
    """
    files.remove(path)
    with suppress(OSError):  # the folder is not empty
        os.removedirs(os.path.dirname(path))
