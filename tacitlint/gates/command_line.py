"""A shell line that the agent is about to run, and the projects that its commands run in."""

import os
from functools import cached_property

from tacitlint.core import roots
from tacitlint.core.project import Project
from tacitlint.gates import command_text
from tacitlint.lint.shell import shell
from tacitlint.lint.source import Source


class CommandLine:
    def __init__(self, text: str, cwd: str, is_powershell: bool = False) -> None:
        self.text = text
        self.cwd = cwd
        self.is_powershell = is_powershell
        self.source = Source.of_command(text, is_powershell, cwd)
        self._project_by_directory: dict[str, Project] = {}

    @property
    def commands(self) -> list[shell.Command]:
        """The line's commands, in the order that they run. A line that cannot be parsed has none."""
        return self.source.shell_line.commands

    @property
    def problems(self) -> list[str]:
        """What could not be parsed, as sentences for the user."""
        return self.source.shell_line.problems

    @cached_property
    def searchable_text(self) -> str:
        """The line without quotes, for cheap substring searches. For PowerShell, the parsed words are appended."""
        text = command_text.unquoted(self.text)
        if not self.is_powershell:
            return text
        # A command's layers are its program and any wrappers, such as `sudo`.
        layers = [layer for command in self.commands for layer in command.layers]
        # The parser translates `Remove-Item` to `rm`, for example, so its words may be missing from the text.
        return " ".join([text, *(word for layer in layers for word in (layer.program, *layer.arguments))])

    def may_change_directory(self) -> bool:
        """True if the text suggests that some command runs in another folder than `cwd`."""
        directories = command_text.directories_entered(self.searchable_text)  # None if they cannot be told
        return directories is None or bool(directories)

    def opted_in_projects(self) -> list[Project]:
        """Return the opted-in projects that some command of the line may run in."""
        directories = set()
        if self.may_change_directory():
            directories = {command.working_directory() for command in self.commands}
        projects = [Project.find(self.cwd), *map(self.project_at, sorted(directories))]
        by_root = {project.root: project for project in projects}
        return [project for project in by_root.values() if project.opted_in]

    def project_at(self, directory: str) -> Project:
        """Return the project whose checks apply in `directory`. Outside any repository, that is `cwd`'s project.

        The directory need not exist yet.
        """
        if directory not in self._project_by_directory:  # most of a line's commands share one directory
            project = Project.find(self.resolve(directory))
            self._project_by_directory[directory] = project if project.git_dir else Project.find(self.cwd)
        return self._project_by_directory[directory]

    def resolve(self, directory: str) -> str:
        """Return the absolute path of a directory that the line names."""
        return os.path.join(self.cwd, roots.native_path(directory))
