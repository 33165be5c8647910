"""What `init` or `uninstall` has to tell the user."""

from dataclasses import dataclass, field


@dataclass
class Report:
    changes: list[str] = field(default_factory=list)  # a sentence for each
    files_to_stage: list[str] = field(default_factory=list)  # changed files that the team should share
    manual_steps: list[str] = field(default_factory=list)  # what only the user can do

    def add_change(self, description: str, file_to_stage: str | None = None) -> None:
        self.changes.append(description)
        if file_to_stage:
            self.files_to_stage.append(file_to_stage)
