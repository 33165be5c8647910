"""A shell line that the agent is about to run, and the projects that its commands run in."""

import os
from functools import cached_property

from tacitlint.core.project import Project
from tacitlint.gates import command_text
from tacitlint.lint.engine import Engine
from tacitlint.lint.syntax import shell


class CommandLine:
    def __init__(self, text: str, cwd: str) -> None:
        self.text = text
        self.cwd = cwd

    @cached_property
    def commands(self) -> list[shell.Command]:
        """The line's commands, in the order that they run."""
        return Engine().parse_command(self.text)

    def opted_in_projects(self) -> list[Project]:
        """Return the opted-in projects that some command of the line may run in."""
        directories = command_text.directories_entered(self.text)
        if directories is None:  # the text alone does not tell, so parse the line
            directories = [command.working_directory() for command in self.commands]
        projects = [Project.find(self.cwd), *map(self.project_at, directories)]
        by_root = {project.root: project for project in projects}
        return [project for project in by_root.values() if project.opted_in]

    def project_at(self, directory: str) -> Project:
        """Return the project whose checks apply in `directory`. Outside any repository, that is `cwd`'s project."""
        path = self.resolve(directory)
        if os.path.isdir(path):
            project = Project.find(path)
            if project.git_dir:
                return project
        return Project.find(self.cwd)

    def resolve(self, directory: str) -> str:
        """Return the absolute path of a directory that the line names."""
        return os.path.join(self.cwd, os.path.expanduser(directory))

    def directory_at(self, offset: int) -> str:
        """Return the directory, relative to `cwd`, of the command at the character `offset` of the line.

        That is the command that starts last at or before `offset`. If there is none, return "".
        """
        started = [command for command in self.commands if command.start <= offset]
        if not started:
            return ""
        latest_start = max(command.start for command in started)
        # The commands of a script such as `sh -c 'cd a; make'` all start where the `sh` does. Take the one
        # that runs last.
        commands_at_offset = [command for command in started if command.start == latest_start]
        return commands_at_offset[-1].working_directory()
