"""Have lefthook run the gates at the hooks that it manages, since `lefthook install` rewrites those hooks.

A "gate" is the tacitlint command for one git hook. A "job" is a command or a script that lefthook runs at a hook.

The team's configuration `extends` a file of ours, which names a script for each hook. We use scripts because
lefthook skips a command at pre-push if the current branch has nothing to push, whichever branch is pushed.
"""

import os
import re
import shutil
from functools import partial

import yaml

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install import git_hooks, lefthook_config, yaml_list
from tacitlint.install.git_hooks import PUSH, Hook
from tacitlint.install.lefthook_config import Job
from tacitlint.install.plan import Plan, Verb

OLD_SUFFIX = ".old"  # lefthook adds this to the name of a hook that it replaces, and never runs it

_OUR_FILE = ".lefthook/tacitlint.yml"
_SCRIPT_NAME = "tacitlint.sh"
_CALL = re.compile(r"lefthook run\b")
# lefthook writes the path of its program into a hook, as in `elif /opt/bin/lefthook -h >/dev/null`.
_RECORDED_PROGRAM = re.compile(r"elif [\"']?(?P<path>/.*?)[\"']? -h ")
_OUR_ITEM = re.compile(rf"^[ ]*- {re.escape(_OUR_FILE)}\r?\n", re.MULTILINE)  # in the list `extends`
# `install` may have added the key `extends` at the end of the file. This matches the key once our item is gone.
_LAST_KEY_IS_EMPTY_EXTENDS = re.compile(r"^extends:\r?\n\Z", re.MULTILINE)


def is_run_by(hook: Hook) -> bool:
    """Return whether a git hook starts lefthook."""
    return hook.calls(_CALL)


def manages(project: Project, hook: Hook) -> bool:
    """Return whether a git hook starts lefthook, or will after `lefthook install`."""
    if lefthook_config.main_file(project) is None:
        return False
    return is_run_by(hook) or hook.name in lefthook_config.load(project)


def can_be_found(project: Project, hook: Hook) -> bool:
    """Return whether the git hook would find lefthook.

    The hook looks at `$LEFTHOOK_BIN` or on PATH, in `node_modules`, and at any path that is recorded in it.
    """
    if shutil.which(os.environ.get("LEFTHOOK_BIN") or "lefthook"):
        return True
    paths = [os.path.join(project.root, "node_modules", "lefthook"), *_RECORDED_PROGRAM.findall(hook.text)]
    return any(os.path.exists(path) for path in paths)


def gate_jobs(project: Project, hook_name: str) -> list[Job]:
    """Return the jobs that call the gate of a hook, whether `init` or the team wrote them."""
    found = []
    for job in lefthook_config.jobs(project, hook_name):
        code = job.command or files.read_source(job.script_path) or ""
        if "tacitlint" in code and git_hooks.GATE_ARGUMENTS[hook_name] in code:
            found.append(job)
    return found


def install(project: Project, hook_names: list[str], plan: Plan) -> list[str]:
    """Plan for lefthook to run the gates of `hook_names`. Return the names of the hooks whose gate it will run.

    That is all of `hook_names`, unless the team's configuration cannot be edited. Then it is only the hooks for
    which the team wrote a job.
    """
    with_team_job = [name for name in hook_names if _has_reliable_team_job(project, name)]
    needing_our_job = [name for name in hook_names if name not in with_team_job]
    if not needing_our_job:
        return with_team_job

    for hook_name in needing_our_job:
        _plan_file(project, _script_file(project, hook_name), git_hooks.script(hook_name), plan, mode=0o755)
    _plan_file(project, _OUR_FILE, _our_config(needing_our_job), plan)
    if PUSH in needing_our_job and any(job.command for job in gate_jobs(project, PUSH)):
        plan.manual_steps.append(
            "Remove the command `tacitlint gate pre-push` from lefthook's configuration. lefthook skips it "
            f"when another branch than the current one is pushed, so {_SCRIPT_NAME} takes its place."
        )
    will_extend_our_file = _plan_extends(project, plan)
    return hook_names if will_extend_our_file else with_team_job


def uninstall(project: Project, plan: Plan) -> None:
    """Plan to remove what `install` added."""
    main_file = lefthook_config.main_file(project)
    if main_file is None:
        return
    text = files.read_text(project.path(main_file))
    if _OUR_ITEM.search(text):
        updated = _LAST_KEY_IS_EMPTY_EXTENDS.sub("", _OUR_ITEM.sub("", text))
        write = partial(files.write_text, project.path(main_file), updated)
        plan.add(Verb.REMOVE, f"our entry from {main_file}", write)
    if os.path.exists(project.path(_OUR_FILE)):  # without it, scripts of these names are the team's own
        scripts = [_script_file(project, hook_name) for hook_name in git_hooks.NAMES]
        for file in (_OUR_FILE, *scripts):
            if os.path.exists(project.path(file)):
                plan.add(Verb.REMOVE, file, partial(files.remove, project.path(file)))


def _has_reliable_team_job(project: Project, hook_name: str) -> bool:
    """Return whether the team has its own job for a gate, and lefthook runs it whenever it should."""
    our_script = project.path(_script_file(project, hook_name))
    has_our_file = os.path.exists(project.path(_OUR_FILE))
    for job in gate_jobs(project, hook_name):
        is_ours = has_our_file and job.script_path == our_script
        # lefthook may skip a command at a push, and gives the pushed refs only to a job that asks for stdin.
        sees_every_push = job.script_path and job.uses_stdin
        is_reliable = hook_name != PUSH or sees_every_push
        if is_reliable and not is_ours:
            return True
    return False


def _script_file(project: Project, hook_name: str) -> str:
    """Return the path of our script from the project's root, such as `.lefthook/pre-push/tacitlint.sh`."""
    folder = lefthook_config.scripts_folder(lefthook_config.load(project), hook_name)
    return f"{folder}/{_SCRIPT_NAME}"


def _our_config(hook_names: list[str]) -> str:
    """Return the text of `_OUR_FILE`."""
    config = {}
    for hook_name in hook_names:
        config[hook_name] = {"scripts": {_SCRIPT_NAME: {"runner": "sh", "use_stdin": hook_name == PUSH}}}
    return f"# Written by `tacitlint init`.\n{yaml.safe_dump(config)}"


def _plan_file(project: Project, file: str, text: str, plan: Plan, mode: int | None = None) -> None:
    """Plan to write a file of ours, unless it already has that text."""
    path = project.path(file)
    if files.read_text(path) != text:
        plan.add(Verb.WRITE, file, partial(files.write_text, path, text, mode), file_to_stage=file)


def _plan_extends(project: Project, plan: Plan) -> bool:
    """Plan for the team's configuration to extend our file. Return False if that is left to the user."""
    main_file = lefthook_config.main_file(project) or ""  # never None, since lefthook manages some hook
    text = files.read_text(project.path(main_file))
    config = lefthook_config.parse(main_file, text)
    extended_files = config.get("extends") or []
    if _OUR_FILE in extended_files:
        return True

    if main_file.endswith((".yml", ".yaml")):
        updated = yaml_list.append(text, "extends", f"- {_OUR_FILE}\n")
        expected_config = config | {"extends": [*extended_files, _OUR_FILE]}
        if _parses_to(main_file, updated, expected_config):  # `append` cannot handle every YAML layout
            write = partial(files.write_text, project.path(main_file), updated)
            plan.add(Verb.ADD, f"{_OUR_FILE} to `extends` in {main_file}", write, file_to_stage=main_file)
            return True
    plan.manual_steps.append(
        f'Add "{_OUR_FILE}" to the list `extends` in {main_file}, and run `tacitlint init` again. '
        "Until then, `lefthook install` would replace tacitlint's git hooks."
    )
    return False


def _parses_to(file: str, text: str, expected: lefthook_config.Table) -> bool:
    """Return whether an edited text is valid and holds exactly the `expected` configuration."""
    try:
        return lefthook_config.parse(file, text) == expected
    except UserError:  # the edit made the text invalid
        return False
