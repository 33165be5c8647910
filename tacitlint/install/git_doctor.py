"""What `doctor` verifies for the gates that git runs.

A gate is the tacitlint command that a git hook runs. "Our block" is the lines that `init` adds to a hook to call
the gate, and "the framework" is the hook manager pre-commit. "To probe" a gate is to run it on a deliberate
mistake in a scratch repository (the `Probe`), and see whether it refuses.

Each hook is followed from the file that git runs, through husky, pre-commit or lefthook, to our own lines. Only
those lines are probed. The rest of a hook is read but never run: it may be slow, change files, or come from an
untrusted repository.
"""

import os
import re
from collections.abc import Iterator

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.install import (
    all_files_jobs,
    git_gates,
    git_hooks,
    lefthook,
    lfs,
    pre_commit_config,
    pre_commit_framework,
)
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.git_hooks import COMMIT, GATE_ARGUMENTS, MESSAGE, PUSH, Hook
from tacitlint.install.lefthook_config import Job
from tacitlint.install.probe import BAD_FILE, Probe

_GATE_NAMES = {COMMIT: "The commit gate", MESSAGE: "The message gate", PUSH: "The push gate"}
_NULL_COMMIT = "0" * 40  # how git tells the pre-push hook that the remote lacks a ref


def diagnose(project: Project, probe: Probe, has_message_checks: bool) -> Iterator[Diagnosis]:
    """Report whether each gate runs once and refuses `probe`, and whether they break Git LFS or a CI job.

    The commit-msg hook is diagnosed only if the project has checks on commit messages.
    """
    hook_names = git_hooks.NAMES if has_message_checks else (COMMIT, PUSH)
    try:
        for hook_name in hook_names:
            yield from _diagnose_gate(project, probe, git_hooks.find(project, hook_name))
        yield from _diagnose_lfs(project)
        # With tacitlint in the framework's configuration, a CI job that uses `--all-files` may fail.
        if pre_commit_config.is_installed(project):
            yield from all_files_jobs.diagnose(project)
    except UserError as error:  # a hook manager's configuration cannot be read
        yield Diagnosis(Status.FAILED, str(error))


def _diagnose_gate(project: Project, probe: Probe, hook: Hook) -> list[Diagnosis]:
    """Return a diagnosis for each place from which a hook calls its gate: a script, the framework or lefthook.

    If the gate is never called, return one diagnosis that says why. If it is called twice or more, add a warning.
    """
    gate = _GATE_NAMES[hook.name]
    if failure := _why_git_skips(project, hook):
        return [failure]
    diagnoses: list[Diagnosis] = []
    # The scripts are the hook itself and, if the framework replaced an older hook, that older hook (`.legacy`).
    for script in pre_commit_framework.scripts_run_by(hook):
        diagnoses += _diagnose_script(probe, script, gate)
    diagnoses += _diagnose_framework(project, probe, hook)
    diagnoses += _diagnose_lefthook(project, probe, hook)
    if not diagnoses:
        return [_why_missing(project, hook)]
    if len(diagnoses) > 1:
        remedy = f"run `{RUN_INIT}`, and remove any call of tacitlint that you added to the {hook.name} hook"
        diagnoses.append(Diagnosis(Status.WARNING, f"{gate} runs more than once.", remedy))
    return diagnoses


def _why_git_skips(project: Project, hook: Hook) -> Diagnosis | None:
    """Return a failure if the file `hook.path` exists but git will not run it. Otherwise return None."""
    if not os.path.exists(hook.path):
        return None
    gate = _GATE_NAMES[hook.name]
    # Usually git starts `hook.path` itself. With husky 9, git starts a file that husky generates, and that file
    # runs `sh hook.path`. Only in that case does `hook.path` not have to be executable.
    is_behind_husky = not hook.must_be_executable
    git_can_start_hook = os.access(os.path.join(Git(project.root).path("hooks"), hook.name), os.X_OK)
    if is_behind_husky and not git_can_start_hook:  # as in a new worktree: generated hooks are not committed
        return Diagnosis(Status.FAILED, f"{gate} does not run: husky is not set up here.", "npx husky")
    if is_behind_husky and os.environ.get("HUSKY") == "0":
        return _switched_off(gate, "HUSKY")
    if not git_can_start_hook:
        text = f"{gate} does not run: the {hook.name} hook is not executable."
        return Diagnosis(Status.FAILED, text, RUN_INIT)
    return None


def _why_missing(project: Project, hook: Hook) -> Diagnosis:
    """Return the diagnosis of a hook that does not call its gate in any way."""
    gate = _GATE_NAMES[hook.name]
    if git_gates.are_declined(project):
        return Diagnosis(Status.WARNING, f"{gate} is off, as `init --no-git-hooks` asked.", RUN_INIT)
    # `init` leaves a hook alone if it lies outside the repository.
    if git_hooks.is_shared(project, hook):
        text = f"{gate} is not installed: core.hooksPath is shared with other repositories."
        return Diagnosis(Status.FAILED, text, f"{git_gates.USE_LOCAL_HOOKS} && {RUN_INIT}")
    return Diagnosis(Status.FAILED, f"{gate} is missing from the {hook.name} hook.", RUN_INIT)


def _diagnose_script(probe: Probe, script: Hook, gate: str) -> Iterator[Diagnosis]:
    """Diagnose our block in a script, and any call of the gate that the user wrote there.

    Yield nothing if the script has neither, or does not run. `gate` is the gate's name in messages.
    """
    if script.is_enabled and git_hooks.starts_with_our_block(script):
        yield _probe_as_hook(probe, gate, git_hooks.block(script.name))
    elif script.is_enabled and script.has_our_block:  # edited, outdated, or below lines that may exit
        text = f"{gate} is missing from the {script.name} hook, or is not first in it."
        yield Diagnosis(Status.FAILED, text, RUN_INIT)
    gate_call = re.compile(f"tacitlint.* {GATE_ARGUMENTS[script.name]}")  # such as `tacitlint check --staged`
    if script.calls(gate_call):  # outside our block
        yield _not_probed(gate, script.path)


def _diagnose_framework(project: Project, probe: Probe, hook: Hook) -> Iterator[Diagnosis]:
    """Diagnose tacitlint's entry in `.pre-commit-config.yaml`. Yield nothing if this hook does not run the entry."""
    if not pre_commit_framework.is_run_by(hook) or not pre_commit_config.runs_gate(project, hook.name):
        return
    if hook.name == PUSH and pre_commit_framework.runs_our_push_block(project):
        return  # our block checks the push, and the entry exits at once so as not to check it again
    gate = f"{_GATE_NAMES[hook.name]} (through pre-commit)"
    hook_id = pre_commit_config.MESSAGE_HOOK_ID if hook.name == MESSAGE else pre_commit_config.HOOK_ID
    # The entries that the framework skips.
    skipped_ids = os.environ.get("SKIP", "").replace(" ", "").split(",")
    if cause := pre_commit_framework.why_it_fails(project, hook):
        remedy = f"run `{RUN_INIT}`; if this stays, correct the file, or install a newer pre-commit"
        yield Diagnosis(Status.FAILED, f"{gate} does not run: {cause}", remedy)
    elif hook_id in skipped_ids:
        yield _switched_off(gate, "SKIP")
    elif hook.name == MESSAGE:
        # Our block runs the same command as the entry, so it can be probed in the entry's place.
        yield _probe_as_hook(probe, gate, git_hooks.block(MESSAGE))
    elif hook.name == COMMIT:
        # The framework passes the staged files as arguments, which `set --` imitates.
        yield probe.send(gate, f"set -- {BAD_FILE}; {pre_commit_config.COMMAND}")
    else:
        # The framework describes a push in variables, not on stdin.
        push_variables = {"PRE_COMMIT_REMOTE_NAME": "origin", "PRE_COMMIT_TO_REF": probe.bad_commit}
        yield probe.send(gate, pre_commit_config.COMMAND, env=push_variables)


def _diagnose_lefthook(project: Project, probe: Probe, hook: Hook) -> Iterator[Diagnosis]:
    """Diagnose each of lefthook's jobs that calls the gate, if the hook runs lefthook."""
    if not lefthook.is_run_by(hook):
        return
    gate = f"{_GATE_NAMES[hook.name]} (through lefthook)"
    for job in lefthook.gate_jobs(project, hook.name):
        if os.environ.get("LEFTHOOK") in ("0", "false"):
            yield _switched_off(gate, "LEFTHOOK")
        elif not lefthook.can_be_found(project, hook):
            text = f"{gate} may not run: lefthook was not found, and without it the hook passes."
            yield Diagnosis(Status.WARNING, text, "install lefthook, and run `lefthook install`")
        else:
            yield from _diagnose_lefthook_job(probe, hook.name, job, gate)


def _diagnose_lefthook_job(probe: Probe, hook_name: str, job: Job, gate: str) -> Iterator[Diagnosis]:
    """Diagnose a lefthook job that calls the gate. A job is either a script or a command.

    A command is probed only if it is exactly tacitlint's own, since any other may be unsafe to run.
    """
    plain_command = f"tacitlint {GATE_ARGUMENTS[hook_name]}"
    if hook_name == PUSH and not job.uses_stdin:
        text = f"{gate} does not get the pushed refs: it lacks `use_stdin`."
        yield Diagnosis(Status.FAILED, text, RUN_INIT)
    elif job.script_path:
        yield from _diagnose_script(probe, Hook(hook_name, job.script_path, must_be_executable=False), gate)
    elif hook_name == PUSH:
        text = (
            f"{gate} is a command, which lefthook skips when another branch than the current one is pushed."
        )
        yield Diagnosis(Status.WARNING, text, f"remove the command, and run `{RUN_INIT}`")
    elif hook_name == MESSAGE and job.command.strip() == f"{plain_command} {{1}}":  # lefthook's `$1`
        yield _probe_as_hook(probe, gate, f'{plain_command} "$1"')
    elif job.command.strip() == plain_command:
        yield _probe_as_hook(probe, gate, plain_command)
    else:
        yield _not_probed(gate, "lefthook's configuration")


def _diagnose_lfs(project: Project) -> Iterator[Diagnosis]:
    """Report if the project uses Git LFS, but the pre-push hook that has our block does not call LFS to upload."""
    # If the framework generated the hook, our block is in the `.legacy` file beside it.
    script = pre_commit_framework.lasting_script(git_hooks.find(project, PUSH))
    if not script.has_our_block or not lfs.is_used(project):
        return
    former_hook = files.read_text(script.set_aside_path)  # a hook that `init` renamed, and that ours calls
    calls_lfs = "lfs" in script.text or "lfs" in former_hook
    if calls_lfs or lefthook.is_run_by(script):  # lefthook calls LFS by itself
        return
    text = "A push leaves the files of Git LFS behind: the pre-push hook does not call it."
    if git_hooks.plan_edit(script):  # `init` would rewrite the hook, such as one from an earlier release
        yield Diagnosis(Status.FAILED, text, RUN_INIT)
    else:  # the hook is the user's, and may call LFS through another script
        yield Diagnosis(Status.WARNING, text, f'add `git lfs pre-push "$@"` to {script.path}')


def _probe_as_hook(probe: Probe, gate: str, shell_code: str) -> Diagnosis:
    """Run shell code as git runs a hook, and diagnose whether it refused the probe."""
    # What git sends to pre-push: "<local ref> <local id> <remote ref> <remote id>". The other hooks ignore it.
    pushed_refs = f"refs/heads/a {probe.bad_commit} refs/heads/a {_NULL_COMMIT}\n"
    # `set --` sets `$1`, which commit-msg reads as the file with the commit message. The other hooks do not need it.
    return probe.send(gate, f"set -- {BAD_FILE}\n{shell_code}", stdin=pushed_refs)


def _switched_off(gate: str, variable: str) -> Diagnosis:
    return Diagnosis(
        Status.FAILED, f"{gate} is switched off by the variable {variable}.", f"unset {variable}"
    )


def _not_probed(gate: str, place: str) -> Diagnosis:
    return Diagnosis(Status.WARNING, f"{gate} is called by your own lines in {place}, which were not probed.")
