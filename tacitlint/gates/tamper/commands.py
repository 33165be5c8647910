"""Tell whether a shell line would weaken or skip a check, or switch a hook off."""

import os
import re
from collections.abc import Collection
from enum import Enum, auto
from itertools import pairwise
from typing import Protocol

from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE, relative_to
from tacitlint.core.settings import PYPROJECT_FILE
from tacitlint.gates import command_skips, command_text
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.simulation import git_options
from tacitlint.gates.tamper import configuration, file_effects, hook_files, hooks
from tacitlint.gates.tamper.file_effects import Action, Effect
from tacitlint.gates.tamper.file_set import FileSet, location
from tacitlint.lint import check_paths
from tacitlint.lint.shell import shell
from tacitlint.lint.shell.shell_state import exported_variables

_OPTIONS_WITH_TEXT = ("--reason", "--example", "--exclude", "--name")  # of tacitlint's commands
_PACKAGE_MANAGER = re.compile(r"pip[\d.]*|pipx|uv")
# The start of a URL that has a user name, as in `ssh://git@` and `git@host:`.
_LOGIN = r"^(\w+://[^/]*@|[^/@]*@[^/@]*:)"
# Agents name the project's root in a variable such as `$CLAUDE_PROJECT_DIR`.
_ROOT_VARIABLE = re.compile(r"\$(?:env:)?[A-Z]+_PROJECT_DIR\b|\$\{[A-Z]+_PROJECT_DIR(?::-\.)?\}")


class AgentSettings(Protocol):
    """What the guard needs to know about an agent."""

    settings_files: tuple[str, ...]  # the files of a project that hold its hooks

    def disables_hooks(self, settings_text: str) -> bool:
        """Return True if a text for one of `settings_files` may switch all hooks off."""


class _Role(Enum):
    """Why a file is guarded."""

    CHECK = auto()
    SETTINGS = auto()
    GIT_HOOK = auto()
    GIT_SETTINGS = auto()
    HOOK_SETTINGS = auto()  # of an agent or of a hook manager


def question_about_command(
    project: Project, line: CommandLine, agents: Collection[AgentSettings]
) -> str | None:
    """Return why the user must approve a shell line, or None."""
    if not command_text.may_tamper(line.text, line.cwd, project.checks_folder):
        return None
    if _ROOT_VARIABLE.search(line.text):
        # The parser does not know the variable's value, but it can work out this substitution for the root.
        text = _ROOT_VARIABLE.sub("$(git rev-parse --show-toplevel)", line.text)
        line = CommandLine(text, line.cwd, line.is_powershell)
    guard = _Guard(project, line, agents)
    for command in line.commands:
        if question := guard.question_about(command):
            return question
    return None


def may_weaken_checks(line: CommandLine) -> bool:
    """Return True if a shell line runs a command such as `tacitlint demote`."""
    return any(
        command.program == "tacitlint" and _weakens_checks(command.arguments) for command in line.commands
    )


class _Guard:
    """Guards one project against the commands of one line."""

    def __init__(self, project: Project, line: CommandLine, agents: Collection[AgentSettings]) -> None:
        self._project = project
        self._line = line
        disabled_agents = [agent for agent in agents if _may_disable_hooks(agent, line)]
        self._has_switch_for_all_hooks = bool(disabled_agents)
        self._role_by_file = _guarded_files(project, line, agents, disabled_agents)
        self._files = FileSet(self._role_by_file)

    def question_about(self, command: shell.Command) -> str | None:
        """Return why the user must approve one command of the line, or None."""
        # Skipping a check or switching hooks off affects only the repository that the command runs in.
        if self._line.project_at(command.working_directory()).root == self._project.root:
            if self._skips_check(command):
                return "This command skips a check, by TACITLINT_SKIP or a Tacitlint-Ignore trailer."
            if self._switches_hooks_off(command):
                return "This command switches tacitlint's hooks off."
        if command.program == "tacitlint" and _changes_copies(command.arguments):
            # Show only the subcommand, since a URL among the arguments may hold a password.
            return f"`tacitlint {_subcommand(command.arguments)}` may replace or remove checks that were copied in."
        if command.program == "tacitlint" and _weakens_checks(command.arguments):
            return f"`tacitlint {' '.join(command.arguments)}` weakens this project's checks."
        for effect in file_effects.effects_on(self._files, command, self._line):
            if self._may_weaken(effect):
                return self._question_about_file(effect.file)
        return None

    def _skips_check(self, command: shell.Command) -> bool:
        """Tell whether a command asks to skip one of the project's checks, or an id that is not known, as `$ID`."""
        ids = command_skips.ids(command, self._line.text, self._line.cwd)
        return shell.UNKNOWN in "".join(ids) or any(
            check_id in check_paths.files_by_id(self._project) for check_id in ids
        )

    def _switches_hooks_off(self, command: shell.Command) -> bool:
        """Tell whether a command disables our hooks by `core.hooksPath`, an uninstall or an exported variable."""
        words = command.arguments
        if command.program == "git":
            hooks_path = hooks.new_hooks_path(git_options.parse(words))
            return hooks_path is not None and hooks.is_lost_with_hooks_path(self._project, hooks_path)
        if _asks_for_help(words):
            return False
        if words[:1] == ["uninstall"] and command.program in hook_files.MANAGER_FILES:
            return bool(hooks.manager_files(self._project, manager=command.program))
        if _uninstalls_tacitlint(command):
            return True
        assignments = exported_variables(command.program, words)
        return any(hooks.is_switched_off_by(self._project, assignment) for assignment in assignments)

    def _may_weaken(self, effect: Effect) -> bool:
        """Tell whether an effect on a guarded file could make tacitlint refuse less, or keep it from running."""
        role = self._role_by_file[effect.file]
        path = self._name_of(effect.file)
        if effect.action is Action.MAKE_NOT_EXECUTABLE:
            return role is _Role.GIT_HOOK
        if effect.action is Action.REMOVE and not os.path.lexists(effect.file):
            return False
        if role is _Role.CHECK:  # the agent is free to change a check that is not yet committed
            return not self._stays_a_check(effect) and configuration.is_committed(self._project, path)
        if path == PYPROJECT_FILE and effect.action in (Action.EDIT, Action.APPEND):
            return self._names_our_settings()  # most of that file is about other tools
        if effect.action is Action.APPEND:
            return self._may_weaken_by_appending(role, path)
        return True

    def _may_weaken_by_appending(self, role: _Role, path: str) -> bool:
        """Tell whether text that is added to the end of a guarded file could switch tacitlint off."""
        if role in (_Role.SETTINGS, _Role.GIT_SETTINGS) or hook_files.is_wholly_ours(path):
            return True  # a later setting can override an earlier one
        if path.endswith(".json"):
            return True  # the file would no longer load
        # In any other file, such as a hook script, our lines stay in force unless all hooks are switched off.
        return self._has_switch_for_all_hooks

    def _names_our_settings(self) -> bool:
        """Tell whether the line may be about tacitlint's settings, judging by the words in it.

        The words looked for are `tacitlint`, and the id, keys, paths and severity of each check that the settings
        override.
        """
        text = self._line.text
        if "tacitlint" in text:
            return True
        override_words = []
        for check_id, override in self._project.settings.overrides.items():
            override_words += [check_id, *override.keys(), *override.get("paths", [])]
            if "severity" in override:
                override_words.append(override["severity"])
        # Only whole words count, or the severity `ask` would be found in `flask`.
        return any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) for word in override_words)

    def _stays_a_check(self, effect: Effect) -> bool:
        """Tell whether a check only moves to another of the checks' folders, under the same name."""
        if effect.moved_to is None:
            return False
        new_path = self._name_of(effect.moved_to)
        # No check is loaded from a hidden folder.
        is_hidden = "/." in new_path.removeprefix(self._project.checks_folder)
        keeps_id = os.path.basename(effect.moved_to) == os.path.basename(effect.file)
        return keeps_id and not is_hidden and check_paths.is_check_file(self._project, new_path)

    def _question_about_file(self, file: str) -> str:
        is_configuration = self._role_by_file[file] in (_Role.CHECK, _Role.SETTINGS)
        purpose = "decides what tacitlint refuses" if is_configuration else "runs tacitlint's hooks"
        return f"This command changes or removes {self._name_of(file)}, which {purpose}."

    def _name_of(self, file: str) -> str:
        """Return a file's path from the project's root, or its absolute path if it is outside."""
        return relative_to(self._project.root, file) or file


def _guarded_files(
    project: Project,
    line: CommandLine,
    agents: Collection[AgentSettings],
    disabled_agents: list[AgentSettings],
) -> dict[str, _Role]:
    """Return the role of each file that a line could weaken, by its absolute path.

    `disabled_agents` are the agents for which the line's text holds a setting that switches all hooks off.
    """
    roles = dict.fromkeys(check_paths.listing(project), _Role.CHECK)
    roles[SETTINGS_FILE] = _Role.SETTINGS  # even if missing: a new one would override pyproject.toml
    if project.settings.file == PYPROJECT_FILE:
        roles[PYPROJECT_FILE] = _Role.SETTINGS
    for manager in hook_files.MANAGER_FILES:
        roles |= dict.fromkeys(hooks.manager_files(project, manager), _Role.HOOK_SETTINGS)
    roles |= dict.fromkeys(hooks.lefthook_scripts(project), _Role.HOOK_SETTINGS)
    git_hooks = hooks.installed_hooks(project)
    roles |= dict.fromkeys(git_hooks, _Role.GIT_HOOK)
    if git_hooks and "hookspath" in line.text.lower():  # in git's settings, only `core.hooksPath` matters
        roles[f"{project.git_dir}/config"] = _Role.GIT_SETTINGS
    for agent in agents:
        for name in agent.settings_files:
            # A file that holds none of our hooks matters only if the line may write a switch for all hooks.
            if hooks.mentions_tacitlint(os.path.join(project.root, name)) or agent in disabled_agents:
                roles[name] = _Role.HOOK_SETTINGS
    return {location(os.path.join(project.root, path)): role for path, role in roles.items()}


def _may_disable_hooks(agent: AgentSettings, line: CommandLine) -> bool:
    """Return True if a line's text holds a setting that switches the agent's hooks off."""
    # The line may write the setting with `printf`, which turns `\n` into a line end.
    return agent.disables_hooks(line.text.replace("\\n", "\n"))


def _weakens_checks(words: list[str]) -> bool:
    """Return True if these arguments of `tacitlint` may weaken a check, waive findings or remove the hooks."""
    if _asks_for_help(words):
        return False
    subcommand = _subcommand(words)
    if subcommand == "check":
        return any(word.startswith("--waive-existing") for word in words)
    if subcommand in ("retire", "merge"):
        return not _is_dry_run(words)
    return subcommand in ("demote", "uninstall") or _changes_copies(words)


def _changes_copies(words: list[str]) -> bool:
    """Return True if these arguments of `tacitlint` may replace or delete checks that were copied or imported."""
    if _is_dry_run(words) or _asks_for_help(words):
        return False
    if _subcommand(words) == "add":
        # `add URL@REV` can switch an installed pack of checks to another commit. The `@` of a login is no `@REV`.
        return any("@" in re.sub(_LOGIN, "", word) for word in words)
    if _subcommand(words) == "import":  # importing a changed ast-grep rule (YAML) again rewrites its check
        return any(word.lower().endswith((".yml", ".yaml")) for word in words)
    return _subcommand(words) in ("update", "remove")


def _is_dry_run(words: list[str]) -> bool:
    return "--dry-run" in _without_free_text(words)


def _without_free_text(words: list[str]) -> list[str]:
    """Return the arguments without any text that only looks like an option, as in `--reason --dry-run`."""
    return [word for previous, word in pairwise(["", *words]) if previous not in _OPTIONS_WITH_TEXT]


def _subcommand(words: list[str]) -> str:
    return next((word for word in words if not word.startswith("-")), "")


def _uninstalls_tacitlint(command: shell.Command) -> bool:
    """Return True for commands such as `pipx uninstall tacitlint`, and an agent's `plugin disable tacitlint`."""
    match command.arguments:
        case ["plugin", "disable" | "uninstall" | "remove", *plugins]:
            return any(plugin.partition("@")[0] == "tacitlint" for plugin in plugins)
        case words if _PACKAGE_MANAGER.fullmatch(command.program):
            return "uninstall" in words and "tacitlint" in words
    return False


def _asks_for_help(words: list[str]) -> bool:
    return any(word in ("--help", "-h") for word in _without_free_text(words))
