"""Judge the agent's `git commit` and `git push` before they run.

The line is simulated on a scratch index, so that `git add -A && git commit && git push` is judged by what it
will commit and push. Once it does something that cannot be foreseen, the rest is left to the git hooks.
"""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from tacitlint.core import block_log
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import command_skips, commits, line_branches, triggers
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.simulation import git_options, harmless, message_gate
from tacitlint.gates.simulation.git_options import GitCall
from tacitlint.gates.simulation.git_simulation import GitSimulation, Unforeseeable, leaves_staged_files_out
from tacitlint.gates.simulation.refspecs import SUBSTITUTION_OF_HEAD
from tacitlint.gates.tamper import hooks
from tacitlint.lint.check import MESSAGE, CheckSet
from tacitlint.lint.shell import shell

_SIMULATED_VERBS = ("add", "commit", "tag", "push")
# With any of these, `git commit` only shows what it would commit.
_DRY_RUN_OPTIONS_OF_COMMIT = ("short", "porcelain", "long", "null")
# The options before the verb, and the variables, that change which files git uses or how it reads paths.
_REDIRECTS_GIT = re.compile(
    r"--git-dir|--work-tree|--\w+-pathspecs|GIT_(CONFIG|DIR|WORK_TREE|INDEX_FILE|\w+_PATHSPECS)="
)
# The settings that change what is staged or pushed.
_SETTING_WITH_EFFECT = re.compile(r"(?i)(push|remote|branch)\.|core\.(excludesfile|worktree|sparse)")
_PROGRAMS_THAT_ADD_OPERANDS = ("xargs", "find")  # to a command that they wrap, as in `xargs git add`


class GitVerdict(NamedTuple):
    """The verdict on one commit or push.

    `verdict` is None if the command cannot be simulated and also skips the git hooks, so that nothing would
    check it. The findings of a commit include those of the reminders that it triggers.
    """

    root: str  # of the project
    verb: str
    checks: CheckSet
    verdict: Verdict | None


def judge(line: CommandLine, is_foreseeable: bool = True) -> Iterator[GitVerdict]:
    """Yield the verdicts on the commits and pushes of a line.

    What cannot be simulated is left to the git hooks. A push then gets no verdict, and a commit gets only its
    reminders and the findings in its message. If the command also skips the hooks, see `GitVerdict`.

    `is_foreseeable` is False if the repository may change before the line runs.
    """
    # Read `$(git branch --show-current)` and the like as `HEAD`, so that a push of that branch can be simulated.
    text, substitutions = SUBSTITUTION_OF_HEAD.subn("HEAD", line.text)
    if substitutions:
        line = CommandLine(text, line.cwd, line.is_powershell)
    with tempfile.TemporaryDirectory() as scratch_folder:
        simulation = _LineSimulation(
            line, scratch_folder, is_rewritten=bool(substitutions), is_foreseeable=is_foreseeable
        )
        for command in _with_loops_repeated(line.commands):
            if verdict := simulation.run(command):
                yield verdict


def _with_loops_repeated(commands: list[shell.Command]) -> Iterator[shell.Command]:
    """Yield the commands in order, with the body of each loop twice.

    In the second round, a command sees the effects of the commands that come after it in the body.
    """
    for loop, group in groupby(commands, key=lambda command: command.loop):
        one_round = list(group)
        yield from one_round
        if loop is not None:
            yield from one_round


class _LineSimulation:
    """Follows the commands of one line, with a simulation of each repository that they change."""

    def __init__(
        self, line: CommandLine, scratch_folder: str, is_rewritten: bool, is_foreseeable: bool
    ) -> None:
        """`is_rewritten` is True if something like `$(git branch --show-current)` was replaced by `HEAD`."""
        self._line = line
        self._is_rewritten = is_rewritten
        self._scratch_folder = scratch_folder
        self._skipped_checks: set[str] = set()
        for command in line.commands:
            self._skipped_checks |= command_skips.ids(command, line.text, line.cwd)
        self._simulations: dict[str, GitSimulation] = {}
        self._new_repositories: set[str] = set()  # the folders in which an earlier command ran `git init`
        self._is_foreseeable = is_foreseeable  # False from the first command whose effect cannot be simulated
        # Hooks are "off" while the line has set `core.hooksPath` to a folder without our hooks.
        self._hooks_are_off_by_repository: dict[str, bool] = {}  # keyed by `Project.main_root`
        self._hooks_are_off_by_default = False  # for all other repositories

    def run(self, command: shell.Command) -> GitVerdict | None:
        """Take the next command into account, and return the verdict on it, if it needs one."""
        if command.program == "git":
            call = git_options.parse(command.arguments)
            if call.verb in _SIMULATED_VERBS or _created_branch(call):
                return self._run_git(command, call)
            self._note_setup(command, call)
        if not harmless.is_harmless(command, self._line):
            self._is_foreseeable = False
        return None

    def _note_setup(self, command: shell.Command, call: GitCall) -> None:
        """Note a git command that makes a new repository, or changes `core.hooksPath`."""
        if call.verb == "init":
            # The repository is made in the operand, or else where the command runs. Both are noted, since the
            # last word may instead be an option's value, as in `git init -b main`.
            for folder in [".", *call.operands[-1:]]:
                path = os.path.normpath(os.path.join(self._directory_of(command), folder))
                self._new_repositories.add(path)
        hooks_path = hooks.new_hooks_path(call)
        if hooks_path is not None:
            self._note_hooks_path(command, call, hooks_path)

    def _note_hooks_path(self, command: shell.Command, call: GitCall, hooks_path: str) -> None:
        """Note whether a `git config` that changes `core.hooksPath` switches our hooks off, and where."""
        project = self._line.project_at(command.working_directory())
        are_off = not hooks.installed_with_path(project, hooks_path)
        may_affect_other_repositories = (
            call.has("global", "system", "file")
            or _is_redirected(command, call)
            or not command.knows_directory()
            or not os.path.isdir(self._directory_of(command))  # the line may yet make it a linked worktree
        )
        if not may_affect_other_repositories:
            self._hooks_are_off_by_repository[project.main_root] = are_off
        elif are_off:
            # When in doubt about the repository, hooks count as switched off, but never as on again.
            self._hooks_are_off_by_repository.clear()
            self._hooks_are_off_by_default = True

    def _run_git(self, command: shell.Command, call: GitCall) -> GitVerdict | None:
        """Simulate a git command. Log and return the verdict on a commit or a push.

        Return None for any other command, if there is nothing to check, or if a push is left to the git hook.
        """
        directory = self._directory_of(command)
        directory_exists = os.path.isdir(directory)
        # A repository that the line has yet to make has no checks.
        is_new_repository = not directory_exists and os.path.normpath(directory) in self._new_repositories
        if _adds_no_content(call) or is_new_repository:
            return None
        # Any other missing folder, as after `cd $DIR`, is assumed to be in the repository where the line starts.
        project = Project.find(directory if directory_exists else self._line.cwd)
        if not project.opted_in or not project.git_dir:
            return None

        is_understood = (
            directory_exists and not _is_redirected(command, call) and _is_understood(command, call)
        )
        if not is_understood:
            self._is_foreseeable = False
        simulation = self._simulation_of(project)
        if call.verb == "commit":
            return self._run_commit(command, call, project, is_understood)
        verdict = self._simulate(lambda: _apply(simulation, call, directory))
        if call.verb != "push" or not simulation.checks.checks:
            return None
        if verdict is not None:
            _record(project, "push", verdict)
        elif not self._skips_hooks(command, call, project):  # it is left to the git hook
            return None
        return GitVerdict(project.root, "push", simulation.checks, verdict)

    def _run_commit(
        self, command: shell.Command, call: GitCall, project: Project, is_understood: bool
    ) -> GitVerdict | None:
        """Simulate a `git commit`. Log and return the verdict on its files and its message.

        Return None if the project has no checks or reminders for a commit. `is_understood` is False if the
        command's arguments do not fully tell what it does.
        """
        simulation = self._simulation_of(project)
        file_checks = simulation.with_reminders.about_files()
        if file_checks.depends_on_branch:
            file_checks = file_checks.on_branch(line_branches.checked_out_at(command, self._line))
        on_files = self._simulate(lambda: simulation.commit(call, self._directory_of(command), file_checks))
        if not simulation.with_reminders.checks:
            return None
        unchecked = GitVerdict(project.root, "commit", simulation.checks, verdict=None)
        reminders = CheckSet(
            (check for check in file_checks.checks if check.severity.reminds), file_checks.exempt
        )
        has_only_reminders = file_checks.ids == reminders.ids
        if on_files is not None:
            _record(project, "commit", on_files)
        elif leaves_staged_files_out(call):  # it commits no files, as when it only rewords a commit
            on_files = Verdict()
        elif not has_only_reminders and self._skips_hooks(command, call, project):
            return unchecked
        else:  # the git hook will check the files, but it shows no reminders, so look for those now
            on_files = triggers.in_uncommitted_work(reminders, Git(project.root).without_user_programs())

        on_message = self._judge_message(command, call, project, is_understood)
        is_message_left_to_hook = on_message.problems and not on_message.message_count
        if is_message_left_to_hook and self._skips_hooks(command, call, project):
            return unchecked
        return GitVerdict(project.root, "commit", simulation.checks, commits.total([on_files, on_message]))

    def _judge_message(
        self, command: shell.Command, call: GitCall, project: Project, is_understood: bool
    ) -> Verdict:
        """Return the verdict on the message of a `git commit`. If the message is unknown, a problem says so."""
        checks = self._simulation_of(project).with_reminders.judging(MESSAGE)
        # In a rewritten line, a `HEAD` in the message may stand where the real message has the branch's name.
        may_be_rewritten = self._is_rewritten and "HEAD" in " ".join([*call.words, command.input_text])
        if not is_understood or may_be_rewritten:
            return message_gate.left_to_git(checks, "the command does not tell it")
        return message_gate.judge(checks, project, command, self._line, self._skipped_checks)

    def _skips_hooks(self, command: shell.Command, call: GitCall, project: Project) -> bool:
        are_off = self._hooks_are_off_by_repository.get(project.main_root, self._hooks_are_off_by_default)
        return are_off or _has_switch_for_hooks(call, command.environment)

    def _directory_of(self, command: shell.Command) -> str:
        return self._line.resolve(command.working_directory())

    def _simulation_of(self, project: Project) -> GitSimulation:
        """Return the project's simulation, starting it in a numbered scratch folder if there is none yet."""
        if project.root not in self._simulations:
            folder = os.path.join(self._scratch_folder, str(len(self._simulations)))
            self._simulations[project.root] = GitSimulation(project, folder, self._skipped_checks)
        return self._simulations[project.root]

    def _simulate(self, step: Callable[[], Verdict | None]) -> Verdict | None:
        """Take a step of the simulation, and return its verdict, if it has one.

        Return None if the effect of this step, or of an earlier command of the line, cannot be foreseen.
        """
        if not self._is_foreseeable:
            return None
        try:
            return step()
        except Unforeseeable:
            self._is_foreseeable = False
            return None


def _apply(simulation: GitSimulation, call: GitCall, directory: str) -> Verdict | None:
    """Apply a command other than `git commit` to a simulation. Return the verdict if it is a push."""
    if call.verb == "push":
        return simulation.push(call)
    if call.verb == "tag":
        simulation.tag(call)
    elif branch := _created_branch(call):
        simulation.refs.create_branch(branch)
    else:
        simulation.add(call, directory)
    return None


def _record(project: Project, gate: str, verdict: Verdict) -> None:
    """Log a verdict without its waivers, which the user may yet refuse. If the command runs, the git hook logs them."""
    block_log.record(project, gate, verdict._replace(waived=[]))


def _created_branch(call: GitCall) -> str | None:
    """Return the NAME of `git checkout -b NAME` or `git switch -c NAME` with no start point, and otherwise None."""
    match call.verb, [word for word in call.words if word not in ("-q", "--quiet")]:
        case ("checkout", ["-b" | "-B" | "-qb", name]) | ("switch", ["-c" | "-C" | "-qc" | "--create", name]):
            return name.replace(shell.UNKNOWN, "unknown")  # for `$NAME`, any valid name will do
    return None


def _adds_no_content(call: GitCall) -> bool:
    """Return True for a dry run, a request for help, and a command that only deletes refs."""
    if call.verb == "commit" and call.has(*_DRY_RUN_OPTIONS_OF_COMMIT):
        return True
    return call.has("dry-run", "help", "delete")


def _is_redirected(command: shell.Command, call: GitCall) -> bool:
    """Return True if a git command has an option such as `--git-dir`, or a variable such as `GIT_DIR`."""
    return any(map(_REDIRECTS_GIT.match, [*call.global_options, *command.environment]))


def _is_understood(command: shell.Command, call: GitCall) -> bool:
    """Return True if a git command's arguments fully tell what it does.

    They don't if it has an unknown option, gets more operands from a wrapper such as `xargs`, or has a `-c`
    setting that changes what is staged or pushed.
    """
    if call.verb in _SIMULATED_VERBS and call.unknown_options:
        return False
    if any(layer.program in _PROGRAMS_THAT_ADD_OPERANDS for layer in command.layers):
        return False
    return not any(map(_SETTING_WITH_EFFECT.match, _settings_of(call)))


def _has_switch_for_hooks(call: GitCall, variables: list[str]) -> bool:
    """Return True if a git command has an option, a setting or a variable that skips its hooks."""
    moves_hooks = any(setting.lower().startswith("core.hookspath=") for setting in _settings_of(call))
    return call.has("no-verify") or moves_hooks or any(map(hooks.is_switch, variables))


def _settings_of(call: GitCall) -> list[str]:
    """Return the `name=value` of each `-c` before the verb, and the `name=VARIABLE` of each `--config-env`."""
    words = call.global_options
    attached = [word.removeprefix("--config-env=") for word in words if word.startswith("--config-env=")]
    return attached + [value for flag, value in pairwise(words) if flag in ("-c", "--config-env")]
