"""Read and edit Claude Code's settings files, in which our hooks stand beside everyone else's.

The `hooks` setting maps the name of an event to a list of groups. A group has a list of `hooks`, and may have
a `matcher` that limits them to some tools.
"""

import json
import re
from typing import Any

from tacitlint.agents.claude.hook_events import HOOK_EVENTS, HookEvent
from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.install import locate

SHARED_FILE = ".claude/settings.json"
# When launched from a subfolder, Claude Code skips the shared file but reads this one, so the hooks go in
# both. A hook command that is in both files runs only once.
LOCAL_FILE = ".claude/settings.local.json"

JsonObject = dict[str, Any]

_TIMEOUT_SECONDS = 60
_DEFAULT_INDENT = "  "
_FIRST_INDENT = re.compile(r"\n(?P<indent>[ \t]+)")


def hook_command(event: HookEvent) -> str:
    """Return the shell command that runs `tacitlint-hook` for an event.

    Any change to this text makes `doctor` report the hooks that users have installed as out of date.
    """
    # The shell variable `t` gets the program's path, which is a link that `init` puts in the git folder. The
    # command runs on every tool call, so it tries the usual `.git` first. Only then comes `shell_lookup`,
    # which asks git for the folder, and falls back on PATH.
    try_usual_path = 't="$CLAUDE_PROJECT_DIR/.git/tacitlint/tacitlint-hook"'
    find_hook = f'{try_usual_path}; [ -x "$t" ] || {{ {locate.shell_lookup("tacitlint-hook")}; }}'
    if event.warns_if_missing:
        notice = json.dumps({"systemMessage": locate.NOT_INSTALLED_NOTICE})
        if_missing = f"echo '{notice}'"
    else:
        if_missing = ":"  # does nothing, and exits 0
    run_if_found = f'[ -x "$t" ] && exec "$t" {event.role}'  # the role is `--answer` or `--observe`
    return f"{find_hook}; {run_if_found}; {if_missing}"


def read(path: str) -> JsonObject:
    """Return the settings in a file, or an empty dict if it is missing or empty. Raise UserError if invalid."""
    _, text = files.split_bom(files.read_text(path))
    try:
        settings: JsonObject = json.loads(text.strip() or "{}")
    except ValueError as error:
        raise UserError(f"{path} is not valid JSON: {error}. Correct it and run this again.") from error
    if not _has_valid_hooks(settings):
        raise UserError(f"{path}: `hooks` must map each event to a list of tables. Correct it.")
    return settings


def has_current_hooks(settings: JsonObject) -> bool:
    """Return whether our hooks in the settings are exactly those that this version installs."""
    return _have_same_hooks(settings, _with_our_hooks(settings))


def lacks_only_powershell(settings: JsonObject) -> bool:
    """Return whether our hooks are current, except that they do not match the PowerShell tool, as in 0.1.0."""
    events = []
    for event in HOOK_EVENTS:
        other_tools = tuple(tool for tool in event.tools if tool != "PowerShell")
        events.append(event._replace(tools=other_tools))
    return _have_same_hooks(settings, _with_our_hooks(settings, events))


def has_our_hooks(settings: JsonObject) -> bool:
    """Return whether the settings have any hook of ours, of any version."""
    return not _have_same_hooks(settings, _without_our_hooks(settings))


def install_hooks(path: str) -> None:
    """Add our hooks to a settings file, in place of older ones."""
    _write(path, _with_our_hooks(read(path)))


def uninstall_hooks(path: str) -> None:
    """Remove our hooks from a settings file, and the file if that empties it."""
    remaining = _without_our_hooks(read(path))
    if remaining:
        _write(path, remaining)
    else:
        files.remove(path)


def _has_valid_hooks(settings: JsonObject) -> bool:
    """Return whether `hooks`, if it is there, maps each event to groups that each hold a list of hooks."""
    try:
        for groups in settings.get("hooks", {}).values():
            if not all(isinstance(group.get("hooks", []), list) for group in groups):
                return False
    except (AttributeError, TypeError):  # a value at some level has the wrong type
        return False
    return True


def _have_same_hooks(first: JsonObject, second: JsonObject) -> bool:
    """Return whether two settings have the same groups of hooks, in any order."""
    return _serialize_groups(first) == _serialize_groups(second)


def _serialize_groups(settings: JsonObject) -> list[str]:
    """Return each group of hooks, with its event, as JSON text. The result does not depend on their order."""
    serialized = []
    for event_name, groups in settings.get("hooks", {}).items():
        for group in groups:
            serialized.append(json.dumps([event_name, group], sort_keys=True))
    return sorted(serialized)


def _with_our_hooks(settings: JsonObject, events: list[HookEvent] = HOOK_EVENTS) -> JsonObject:
    """Return a copy of the settings with our hooks for `events` after everyone else's."""
    updated = _without_our_hooks(settings)
    groups_by_event = updated.setdefault("hooks", {})
    for event in events:
        groups_by_event.setdefault(event.name, []).append(_our_group(event))
    return updated


def _our_group(event: HookEvent) -> JsonObject:
    """Return the group that runs our hook at an event."""
    hook = {"type": "command", "command": hook_command(event), "timeout": _TIMEOUT_SECONDS}
    if event.role == "--observe":
        hook["async"] = True  # it only records the call, so the agent need not wait
    if event.tools:
        return {"matcher": "|".join(event.tools), "hooks": [hook]}
    return {"hooks": [hook]}


def _without_our_hooks(settings: JsonObject) -> JsonObject:
    """Return a copy of the settings without our hooks. An event that had only our hooks is removed too."""
    groups_by_event = {}
    for event_name, groups in settings.get("hooks", {}).items():
        their_groups = _their_groups(groups)
        if their_groups or not groups:  # an event that the user left empty stays
            groups_by_event[event_name] = their_groups

    updated = dict(settings)
    if groups_by_event:
        updated["hooks"] = groups_by_event
    else:
        updated.pop("hooks", None)
    return updated


def _their_groups(groups: list[JsonObject]) -> list[JsonObject]:
    """Return the groups without our hooks. A group that had only ours is left out."""
    their_groups = []
    for group in groups:
        hooks = group.get("hooks", [])
        their_hooks = [hook for hook in hooks if not _is_our_hook(hook)]
        if their_hooks == hooks:
            their_groups.append(group)
        elif their_hooks:
            their_groups.append(group | {"hooks": their_hooks})
    return their_groups


def _is_our_hook(hook: object) -> bool:
    return isinstance(hook, dict) and "tacitlint-hook" in str(hook.get("command"))


def _write(path: str, settings: JsonObject) -> None:
    """Write the settings with the indentation and the line endings that the file already has."""
    old_text = files.read_text(path)
    match = _FIRST_INDENT.search(old_text)
    indent = match["indent"] if match else _DEFAULT_INDENT
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    if "\r\n" in old_text:
        text = text.replace("\n", "\r\n")
    files.write_text(path, text)
