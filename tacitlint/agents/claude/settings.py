"""Our hooks in Claude Code's settings files, beside everyone else's."""

import json
import re
from typing import Any, NamedTuple

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install import locate

SHARED = ".claude/settings.json"
# A launch from a subfolder skips the shared file but reads this one. The same command in both runs once.
PERSONAL = ".claude/settings.local.json"

Json = dict[str, Any]


class Wire(NamedTuple):
    event: str
    matcher: str = ""
    role: str = "--answer"
    with_notice: bool = False  # whether a teammate who lacks tacitlint is told there

    def group(self, hook: Json) -> Json:
        hook = {"type": "command", **hook, "timeout": 60} | (
            {"async": True} if self.role == "--observe" else {}
        )
        return ({"matcher": self.matcher} if self.matcher else {}) | {"hooks": [hook]}


WRITES = Wire("PreToolUse", "Write|Edit|NotebookEdit", with_notice=True)
WIRES = [
    Wire("SessionStart", with_notice=True),
    Wire("UserPromptSubmit"),
    WRITES,
    Wire("PreToolUse", "Bash|Monitor|Read"),
    Wire("PreToolUse", "Bash", "--observe"),
    Wire("PostToolUse", "Bash"),
    Wire("PostToolUse", role="--observe"),
    Wire("PostToolUseFailure", role="--observe"),
    Wire("Stop"),
    Wire("SessionEnd"),
]


def command(wire: Wire) -> str:
    # The first guess starts no process, and this runs on every tool call.
    guess = 't="$CLAUDE_PROJECT_DIR/.git/tacitlint/tacitlint-hook"'
    lookup = f'{guess}; [ -x "$t" ] || {{ {locate.shell_lookup("tacitlint-hook")}; }}'
    otherwise = f"echo '{json.dumps({'systemMessage': locate.MISSING})}'" if wire.with_notice else ":"
    return f'{lookup}; [ -x "$t" ] && exec "$t" {wire.role}; {otherwise}'


def is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and "tacitlint-hook" in str(hook.get("command"))


def read(project: Project, name: str) -> Json:
    return read_file(project.path(name))


def read_file(name: str) -> Json:
    try:
        settings: Json = json.loads(files.read_text(name).removeprefix("\ufeff").strip() or "{}")
        if not all(
            isinstance(g.get("hooks", []), list) for own in settings.get("hooks", {}).values() for g in own
        ):
            raise TypeError
    except ValueError as error:
        raise UserError(f"{name} is not valid JSON: {error}. Correct it and run this again.") from error
    except (AttributeError, TypeError) as error:
        raise UserError(f"{name}: `hooks` must map each event to a list of tables. Correct it.") from error
    return settings


def is_current(settings: Json) -> bool:
    return _groups(settings) == _groups(_with_ours(settings))


def wire(project: Project, name: str) -> bool:
    """Tell whether the file changed."""
    present = read(project, name)
    return not is_current(present) and _write(project, name, _with_ours(present))


def unwire(project: Project, name: str) -> bool:
    present = read(project, name)
    return _groups(_without_ours(present)) != _groups(present) and _write(
        project, name, _without_ours(present)
    )


def _groups(settings: Json) -> list[str]:
    hooks = settings.get("hooks", {})
    return sorted(json.dumps([event, group], sort_keys=True) for event in hooks for group in hooks[event])


def _with_ours(settings: Json) -> Json:
    settings = _without_ours(settings)
    for own in WIRES:
        settings.setdefault("hooks", {}).setdefault(own.event, []).append(
            own.group({"command": command(own)})
        )
    return settings


def _without_ours(settings: Json) -> Json:
    hooks = {}
    for event, groups in settings.get("hooks", {}).items():
        kept = []
        for group in groups:
            others = [hook for hook in group.get("hooks", []) if not is_ours(hook)]
            if others == group.get("hooks", []):
                kept.append(group)
            elif others:
                kept.append(group | {"hooks": others})
        if kept or not groups:
            hooks[event] = kept
    return {
        key: hooks if key == "hooks" else value for key, value in settings.items() if key != "hooks" or hooks
    }


def _write(project: Project, name: str, settings: Json) -> bool:
    path = project.path(name)
    if not settings:
        files.remove(path)
        return True
    present = files.read_text(path)
    indent = re.search(r"\n([ \t]+)", present)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    files.write_text(path, text.replace("\n", "\r\n") if "\r\n" in present else text)
    return True
