"""Tell whether the user has let Codex run a project's hooks. Only the user's settings can say so.

This module reads those settings itself, since asking Codex would mean starting it in a repository that may
not be trusted.
"""

import hashlib
import json
import os
import re

from tacitlint.agents.codex import folders
from tacitlint.agents.codex.config_file import lookup, read
from tacitlint.agents.codex.settings import HOOKS
from tacitlint.core.project import Project
from tacitlint.install.hook_file import Hook

HOW_TO_TRUST = "start `codex` here, trust the folder, and trust tacitlint's hooks in `/hooks`"


def user_config_path() -> str:
    return folders.config_path("config.toml")


def main_checkout(project: Project) -> Project:
    """Return the checkout whose hooks Codex runs. For a linked worktree, that is the main one."""
    # For a bare repository or a submodule, `main_root` is a git folder and not a checkout.
    is_checkout = os.path.exists(os.path.join(project.main_root, ".git"))
    return Project(project.main_root) if is_checkout else project


def is_project_trusted(project: Project) -> bool:
    """True if the user's settings mark the project as trusted.

    If they have no trust level for the project's folder, its main checkout's level applies. Trust in a parent
    folder does not count.
    """
    projects = _table(read(user_config_path()), "projects")
    levels = {_comparable(folder): lookup(entry, "trust_level") for folder, entry in projects.items()}
    level = levels.get(_comparable(project.root)) or levels.get(_comparable(main_checkout(project).root))
    return level == "trusted"


def skipped_hooks(project: Project) -> dict[str, list[str]]:
    """Return why Codex will skip hooks of ours, with their events: for example `{"not trusted": ["Stop"]}`."""
    checkout = main_checkout(project)
    states = _states_in(os.path.join(checkout.root, folders.HOOKS_FILE))
    skipped: dict[str, list[str]] = {}
    for hook, json_path in HOOKS.positions(checkout):
        _, _, group_index, _, hook_index = json_path  # such as ("hooks", "Stop", 0, "hooks", 1)
        state = states.get(f"{_snake_case(hook.event)}:{group_index}:{hook_index}")
        if reason := _reason_to_skip(hook, state):
            skipped.setdefault(reason, []).append(hook.event)
    return skipped


def _states_in(hooks_path: str) -> dict[str, object]:
    """Return the state of each hook in one file: the hash that the user trusted, and whether it is enabled.

    The user's settings have keys such as `/repo/.codex/hooks.json:pre_tool_use:0:1`, which end in the indexes of
    the hook's group and of the hook within it. The result has these keys without the file: `pre_tool_use:0:1`.
    """
    states = {}
    for key, state in _table(read(user_config_path()), "hooks", "state").items():
        file, *position_parts = key.rsplit(":", maxsplit=3)
        if _comparable(file) == _comparable(hooks_path):
            states[":".join(position_parts)] = state
    return states


def _reason_to_skip(hook: Hook, state: object) -> str | None:
    """Return why Codex will skip a hook, in words that follow "they are", or None if Codex will run it."""
    trusted_hash = lookup(state, "trusted_hash")
    if trusted_hash is None:
        return "not trusted"
    if trusted_hash != entry_hash(hook):
        return "changed or moved since they were trusted"
    if lookup(state, "enabled") is False:
        return "switched off"
    return None


def entry_hash(hook: Hook) -> str:
    """Return the hash that Codex records when the user trusts one of our hooks."""
    entry = {
        "type": hook.entry["type"],
        "command": hook.entry["commandWindows" if os.name == "nt" else "command"],
        "timeout": hook.entry["timeout"],
        "async": False,
    }
    identity = {"event_name": _snake_case(hook.event), "hooks": [entry]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _table(config: object, *keys: str) -> dict[str, object]:
    table = lookup(config, *keys)
    return table if isinstance(table, dict) else {}


def _comparable(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def _snake_case(event: str) -> str:
    return re.sub(r"\B([A-Z])", r"_\1", event).lower()
