"""Tell whether the user has let Codex run a project's hooks. Only the user's settings can say so.

They are read here, since asking Codex would mean starting it in a repository that may not be trusted.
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
    # A bare repository has no main checkout, and a submodule's git folder is outside its own.
    is_checkout = os.path.exists(os.path.join(project.main_root, ".git"))
    return Project(project.main_root) if is_checkout else project


def is_project_trusted(project: Project) -> bool:
    """True if the project is trusted, or else has no entry and its main checkout is. A folder above does not count."""
    projects = _table(read(user_config_path()), "projects")
    levels = {_comparable(folder): lookup(entry, "trust_level") for folder, entry in projects.items()}
    level = levels.get(_comparable(project.root)) or levels.get(_comparable(main_checkout(project).root))
    return level == "trusted"


def skipped_hooks(project: Project) -> dict[str, list[str]]:
    """Return the events of our hooks that Codex will skip, by the reason. Each reason completes "The hooks are"."""
    checkout = main_checkout(project)
    states = _states_in(os.path.join(checkout.root, folders.HOOKS_FILE))
    skipped: dict[str, list[str]] = {}
    for hook, (_, _, group_index, _, index) in HOOKS.positions(checkout):
        state = states.get(f"{_snake_case(hook.event)}:{group_index}:{index}")
        if reason := _reason_to_skip(hook, state):
            skipped.setdefault(reason, []).append(hook.event)
    return skipped


def _states_in(hooks_path: str) -> dict[str, object]:
    """Return what the user has decided for the hooks of one file, by `event:group:index`."""
    states = {}
    for key, state in _table(read(user_config_path()), "hooks", "state").items():
        file, *position = key.rsplit(":", maxsplit=3)
        if _comparable(file) == _comparable(hooks_path):
            states[":".join(position)] = state
    return states


def _reason_to_skip(hook: Hook, state: object) -> str | None:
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
