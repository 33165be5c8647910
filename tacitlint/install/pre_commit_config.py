"""Our entry in `.pre-commit-config.yaml`. The file is edited as text, to keep its comments and layout.

A "gate" is the tacitlint command for one git hook. A "stage" is pre-commit's word for a git hook, such as `pre-push`.
"""

import os
import re
from functools import partial
from typing import Any

import yaml

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.text import collapse_whitespace
from tacitlint.install import locate, yaml_list
from tacitlint.install.git_hooks import BLOCK, BLOCK_END, BLOCK_START, COMMIT, MESSAGE, NAMES, PUSH
from tacitlint.install.plan import Plan, Verb
from tacitlint.install.pre_commit_framework import CONFIG_FILE

HOOK_ID = "tacitlint"
MESSAGE_HOOK_ID = "tacitlint-commit-msg"
COMMAND = locate.git_hook_command('gate pre-commit "$@"', use_exec=True)

_ENTRY = f"""\
{BLOCK_START}
- repo: local
  hooks:
    - id: {HOOK_ID}
      name: tacitlint
      entry: >-
        sh -c '{COMMAND}' --
      language: system
      stages: [pre-commit, pre-merge-commit, manual]
      always_run: true
      require_serial: true
      verbose: true
{BLOCK_END}
"""
_STAGES_LINE = re.compile(r"^[ ]*stages: \[pre-commit, pre-merge-commit, manual\]\r?\n", re.MULTILINE)
_REPOS_KEY = re.compile(r"^repos:", re.MULTILINE)
# An `entry` that calls the gate of a git hook, such as `uv run tacitlint check --staged`.
# `check --staged` reads only the index, so it does not count for a push. `gate pre-commit` does: when the
# framework calls it from the pre-push hook, it judges the push.
_GATE_CALLS = {
    COMMIT: re.compile(r"tacitlint.* (gate pre-commit(?!-push)|check --staged)"),
    MESSAGE: re.compile(r"tacitlint.* gate commit-msg"),
    PUSH: re.compile(r"tacitlint.* gate pre-commit"),
}

# pre-commit 3.2 renamed these stages. Older versions reject the new names, and 4.0 warns about the old ones.
_NEW_STAGE_NAMES = {"commit": COMMIT, "merge-commit": "pre-merge-commit", "push": PUSH}
# When the hooks in our `.pre-commit-hooks.yaml` run, by their id.
_PUBLISHED_STAGES = {HOOK_ID: [COMMIT], MESSAGE_HOOK_ID: [MESSAGE], "tacitlint-push": [PUSH]}


def exists(project: Project) -> bool:
    return os.path.exists(project.path(CONFIG_FILE))


def load(project: Project) -> dict[str, Any]:
    """Return the configuration, which is empty if there is no file. Raise a UserError if it is not YAML."""
    return _parse(_read(project))


def is_installed(project: Project) -> bool:
    """Return whether the file has a hook with the id `tacitlint`, whether `install` or the user added it."""
    return HOOK_ID in _hook_ids(_read(project))


def runs_gate(project: Project, hook_name: str) -> bool:
    """Return whether the configuration runs tacitlint's gate at the git hook `hook_name`, such as `pre-push`."""
    text = _read(project)
    default_stages = _parse(text).get("default_stages") or NAMES  # by default, a hook runs at every stage
    for hook in _hooks(text):
        if "entry" in hook:  # the configuration gives the command
            is_gate = _GATE_CALLS[hook_name].search(str(hook["entry"])) is not None
            stages = hook.get("stages") or default_stages
        else:  # another repository defines the hook, and that repository may be ours
            is_gate = _is_published_gate(hook["id"], hook_name)
            stages = hook.get("stages") or _PUBLISHED_STAGES.get(hook["id"], [])
        if is_gate and hook_name in [_NEW_STAGE_NAMES.get(stage, stage) for stage in stages]:
            return True
    return False


def _is_published_gate(hook_id: str, hook_name: str) -> bool:
    """Return whether `hook_id` is a hook of our `.pre-commit-hooks.yaml` that can serve the git hook `hook_name`."""
    if hook_id == HOOK_ID:  # it calls `gate pre-commit`, which also judges a push
        return hook_name in (COMMIT, PUSH)
    return hook_name in _PUBLISHED_STAGES.get(hook_id, [])


def install(project: Project, plan: Plan) -> None:
    """Plan to add our entry as the last of `repos`, or to correct the stages of the one that is there.

    Raise a UserError if the entry cannot be added.
    """
    text = _read(project)
    default_stages = _parse(text).get("default_stages") or []
    if HOOK_ID in _hook_ids(text):
        # `BLOCK` matches only the marked lines that we wrote, so an entry that the user wrote stays as it is.
        updated = BLOCK.sub(lambda our_block: _fit_stages(our_block.group(), default_stages), text)
        verb, target = Verb.UPDATE, f"the hook in {CONFIG_FILE}"
    else:
        entry = _fit_stages(_ENTRY, default_stages)
        updated = yaml_list.append(text, "repos", entry)
        verb, target = Verb.ADD, f"the hook to {CONFIG_FILE}"
        # `append` cannot add to a list like `repos: [{…}]`, so verify the result.
        was_appended = _hook_ids(updated) == [*_hook_ids(text), HOOK_ID]
        if not was_appended:
            raise UserError(
                f"{CONFIG_FILE} has a layout that cannot be edited safely. Add this under `repos`:\n{entry}"
            )
    if updated != text:
        write = partial(files.write_text, project.path(CONFIG_FILE), updated)
        plan.add(verb, target, write, file_to_stage=CONFIG_FILE)


def uninstall(project: Project, plan: Plan) -> None:
    """Plan to remove the entry that `install` added."""
    text = _read(project)
    updated = BLOCK.sub("", text)  # our entry, with the marker comments around it
    if updated == text:
        return
    if not _parse(updated).get("repos"):
        updated = _REPOS_KEY.sub("repos: []", updated)  # pre-commit rejects `repos:` with no value
    write = partial(files.write_text, project.path(CONFIG_FILE), updated)
    plan.add(Verb.REMOVE, f"our entry from {CONFIG_FILE}", write)


def _fit_stages(entry: str, default_stages: list[str]) -> str:
    """Return our entry, with its `stages` line adapted so that it needs no newer pre-commit than the project does.

    The line gets the new stage names (`pre-commit`) if the project's `default_stages` use them, and otherwise the
    old names (`commit`). If the project has no `default_stages`, the line is dropped.
    """
    if not default_stages:  # the entry then runs at every stage, and the gate ignores those not meant for it
        return _STAGES_LINE.sub("", entry)
    uses_new_names = any(stage in _NEW_STAGE_NAMES.values() for stage in default_stages)
    if uses_new_names:
        return entry
    return _STAGES_LINE.sub(lambda line: line.group().replace("pre-", ""), entry)  # the old names


def _read(project: Project) -> str:
    return files.read_text(project.path(CONFIG_FILE))


def _parse(text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text)
    except yaml.YAMLError as error:
        reason = collapse_whitespace(str(error))
        raise UserError(f"{CONFIG_FILE} is not valid YAML: {reason}. Correct it.") from error
    return config if isinstance(config, dict) else {}


def _hook_ids(text: str) -> list[str]:
    return [hook["id"] for hook in _hooks(text)]


def _hooks(text: str) -> list[dict[str, Any]]:
    """Return the hooks in a configuration, in order. Raise a UserError unless each has an id."""
    repos = _parse(text).get("repos") or []
    try:
        return [hook | {"id": str(hook["id"])} for repo in repos for hook in repo.get("hooks", [])]
    except (AttributeError, LookupError, TypeError) as error:
        raise UserError(
            f"{CONFIG_FILE} is not a valid configuration. Run `pre-commit validate-config`."
        ) from error
