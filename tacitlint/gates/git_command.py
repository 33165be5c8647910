"""Judge the agent's `git commit` and `git push` before they run.

The line is simulated on a scratch index, so that `git add -A && git commit && git push` is judged by what it
will commit and push. Once it does something that cannot be foreseen, the rest is left to the git hooks.
"""

import os
import re
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core import block_log
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.gates import skips
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.git_simulation import GitSimulation, Unforeseeable, has_flag
from tacitlint.lint.check import CheckSet
from tacitlint.lint.syntax import arguments, runners, shell
from tacitlint.lint.syntax.arguments import Arguments

_SIMULATED_VERBS = ("add", "commit", "push")
_READ_ONLY_VERBS = ("status", "diff", "log", "show", "fetch", "rev-parse", "ls-files")
_READ_ONLY_PROGRAMS = (
    *("cd", "pushd", "popd", "pwd", "export", "set", "true", ":", "sleep", "date"),
    *("echo", "printf", "ls", "cat", "grep", "rg", "head", "tail", "wc"),
)
# The `NAME=value` words that turn off husky, make pre-commit skip our hook, or move git's hooks folder.
_SETTING_THAT_SKIPS_HOOKS = re.compile(
    r"HUSKY=0|SKIP=.*tacitlint|GIT_CONFIG_\w+=.*hookspath|core\.hookspath=", re.IGNORECASE
)


class GitVerdict(NamedTuple):
    """The verdict on one commit or push.

    `verdict` is None if the command cannot be simulated and also skips the git hooks, so that nothing would
    check it.
    """

    verb: str
    checks: CheckSet
    verdict: Verdict | None


def judge(line: CommandLine) -> Iterator[GitVerdict]:
    """Yield a verdict for each commit and push of a line, except those that are left to the git hooks."""
    with tempfile.TemporaryDirectory() as scratch_folder:
        simulation = _LineSimulation(line, scratch_folder)
        for command in line.commands:
            if verdict := simulation.run(command):
                yield verdict


class _LineSimulation:
    """Follows the commands of one line, with a simulation of each repository that they change."""

    def __init__(self, line: CommandLine, scratch_folder: str) -> None:
        self._cwd = line.cwd
        self._scratch_folder = scratch_folder
        self._skipped_checks: set[str] = set()
        for command in line.commands:
            self._skipped_checks |= skips.ids_from_command(command, line.text, line.cwd)
        self._simulations: dict[str, GitSimulation] = {}
        self._is_foreseeable = True  # False from the first command whose effect cannot be simulated
        self._hooks_are_off = False  # True from the first command that turns the git hooks off

    def run(self, command: shell.Command) -> GitVerdict | None:
        """Take the next command into account, and return the verdict on it, if it needs one."""
        parsed = arguments.parse(command.program, command.arguments)
        verb = _git_verb(command.program, parsed)
        if verb in _SIMULATED_VERBS:
            return self._run_git(command, verb, parsed)
        if _switches_hooks_off(command, verb):
            self._hooks_are_off = True
        if not _changes_no_file(command, verb, parsed):
            self._is_foreseeable = False
        return None

    def _run_git(self, command: shell.Command, verb: str, parsed: Arguments) -> GitVerdict | None:
        """Simulate a `git add`, `commit` or `push`. Log and return its verdict, or None if it needs none."""
        directory = os.path.join(self._cwd, command.working_directory())
        # The repository is unknown if a flag picks it, or if the directory is not there, as after `cd $DIR`.
        flag_picks_repository = "--git-dir" in parsed.flags or "--work-tree" in parsed.flags
        knows_repository = os.path.isdir(directory) and not flag_picks_repository
        project = Project.find(directory if knows_repository else self._cwd)
        if not project.opted_in or not project.git_dir or has_flag(parsed, "--dry-run", "--help", "-h"):
            return None

        has_shell_expansion = shell.UNKNOWN in "".join(parsed.operand_texts())  # as in `git add $FILES`
        if not knows_repository or has_shell_expansion:
            self._is_foreseeable = False
        simulation = self._simulation_of(project)
        verdict = self._simulate(simulation, command, verb, directory, parsed)

        has_checks = bool(simulation.checks.checks)
        if verb == "add" or not has_checks:
            return None
        # A command that could not be simulated is left to the git hook, if that hook will run.
        if verdict is None and not self._hooks_are_off and not _skips_hooks(command, parsed):
            return None
        block_log.record(project, verb, verdict or Verdict())
        return GitVerdict(verb, simulation.checks, verdict)

    def _simulation_of(self, project: Project) -> GitSimulation:
        """Return the project's simulation, starting it in a numbered scratch folder if there is none yet."""
        if project.root not in self._simulations:
            folder = os.path.join(self._scratch_folder, str(len(self._simulations)))
            self._simulations[project.root] = GitSimulation(project, folder, self._skipped_checks)
        return self._simulations[project.root]

    def _simulate(
        self, simulation: GitSimulation, command: shell.Command, verb: str, directory: str, parsed: Arguments
    ) -> Verdict | None:
        """Return the verdict on a commit or push, or None for an `add` and for what cannot be foreseen."""
        if not self._is_foreseeable:
            return None
        words_after_verb = command.arguments[command.arguments.index(verb) + 1 :]
        try:
            return simulation.run(verb, directory, words_after_verb, parsed)
        except Unforeseeable:
            self._is_foreseeable = False
            return None


def _git_verb(program: str, parsed: Arguments) -> str | None:
    """Return git's subcommand, such as "commit", or None if there is none or the program is not git."""
    if program == "git" and parsed.operand_texts():
        return parsed.operand_texts()[0]
    return None


def _switches_hooks_off(command: shell.Command, verb: str | None) -> bool:
    """Return True if a command keeps the git hooks from running for the rest of its line."""
    if command.program == "export":
        return any(_SETTING_THAT_SKIPS_HOOKS.match(word) for word in command.arguments)
    # `git config core.hooksPath` with no value after it only reads the setting, so ignore the last word.
    return verb == "config" and "core.hookspath" in " ".join(command.arguments[:-1]).lower()


def _skips_hooks(command: shell.Command, parsed: Arguments) -> bool:
    """Return True if a git command has a flag, a variable or a `-c` setting that skips its hooks."""
    settings = command.assignments + [value for flag, value in parsed.values if flag == "-c"]
    return has_flag(parsed, "--no-verify") or any(_SETTING_THAT_SKIPS_HOOKS.match(text) for text in settings)


def _changes_no_file(command: shell.Command, verb: str | None, parsed: Arguments) -> bool:
    """Return True if a command surely leaves the working tree and the index as they are."""
    redirects_into_file = any(output != "/dev/null" for output in command.outputs)
    if redirects_into_file:
        return False
    if runners.inner_script(command.program, command.arguments):
        return True  # the script's commands are listed next, and each is tested by itself
    if verb in _READ_ONLY_VERBS:
        return "--output" not in parsed.flags
    if command.program == "git":
        return _only_creates_branch(verb, parsed)
    return command.program in _READ_ONLY_PROGRAMS


def _only_creates_branch(verb: str | None, parsed: Arguments) -> bool:
    """Return True for `git checkout -b NAME` and `git switch -c NAME`, with no start point."""
    flags = set(parsed.flags)
    creates_branch = (verb == "checkout" and flags == {"-b"}) or (verb == "switch" and flags == {"-c"})
    has_only_verb_and_name = len(parsed.operand_texts()) == 2
    return creates_branch and has_only_verb_and_name
