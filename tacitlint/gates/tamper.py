"""Guarding the guard: only the user weakens a check, and only the user waives a finding."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tacitlint.core.project import SETTINGS_FILE, Project
from tacitlint.core.session import Session
from tacitlint.lint import load_checks

_WIRING = (
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".pre-commit-config.yaml",
    ".husky/",
    ".git/hooks/",
)
_REWRITERS = ("rm", "mv", "unlink", "truncate", "tee")


def is_rule_file(project: Project, path: str) -> bool:
    is_check = path.startswith(f"{project.checks}/") and path.endswith(".toml")
    return is_check or path in (SETTINGS_FILE, "pyproject.toml")


def about_edit(project: Project, session: Session, path: str, before: str | None, after: str) -> str | None:
    """Why the user must be asked about this edit, if so."""
    before = before or ""
    if path.startswith(_WIRING):
        is_unwired = after.count("tacitlint") < before.count("tacitlint")
        is_disabled = "disableAllHooks" in after and "disableAllHooks" not in before
        return f"This edit to {path} switches tacitlint's hooks off." if is_unwired or is_disabled else None
    if is_rule_file(project, path) and before != after:
        if path == "pyproject.toml" and rules_in(path, before) == rules_in(path, after):
            return None
        if "/" in path and not _is_committed(project, path):
            return None
        session.store(f"asked {project.root} {path}", after)
        return f"This edit changes {path}, which decides what tacitlint refuses."
    if "tacitlint:" in after and not path.startswith(project.papercuts + "/"):
        added = _waived(path, after) - _waived(path, before)
        known = [name for name in added if name in load_checks.files_by_id(project)]
        if known:
            session.store(f"waived {project.root} {path}", True)
            return f"This edit waives the check `{known[0]}` in {path}."
    return None


def _waived(path: str, text: str) -> Counter[str]:
    from collections import Counter

    from tacitlint.lint import waivers
    from tacitlint.lint.source import Source

    return Counter(name for own in waivers.find(Source(path, text)) if own.reason for name in own.checks)


def _is_committed(project: Project, path: str) -> bool:
    from tacitlint.core.git import Git

    return bool(project.git_dir) and Git(project.root).has("HEAD", path)


def about_command(project: Project, line: str, cwd: str) -> str | None:
    """Why the user must be asked about this command, if so."""
    if "tacitlint" not in line.lower() and project.checks not in line + cwd:
        return None
    import re

    from tacitlint.gates import commits
    from tacitlint.lint.syntax import arguments, shell

    for command in shell.commands(line):
        program, *words = command.layers[-1]
        if commits.skipped_by_command(command, line):
            return "This command skips a check, by TACITLINT_SKIP or a Tacitlint-Ignore trailer."
        if (
            program == "tacitlint"
            and not {"--help", "-h"} & set(words)
            and any(re.match(r"demote$|uninstall$|--waive-existing", w) for w in words[:2] + words[-2:])
        ):
            return f"`tacitlint {' '.join(words)}` weakens this project's checks."
        operands = arguments.parse(program, words).words()
        rewrites = program in _REWRITERS or (program == "git" and operands[:1] in (["rm"], ["mv"]))
        rewrites |= program in ("sed", "perl") and any(re.match(r"-\w*i", word) for word in words)
        targets = [(command.directory, word) for word in command.outputs]
        for target in targets + [(command.works_in(), word) for word in operands * rewrites]:
            for path in _rule_files(project, os.path.join(cwd, *target)):
                return f"This command changes or removes {path}, which decides what tacitlint refuses."
    return None


def _rule_files(project: Project, pattern: str) -> Iterator[str]:
    import glob

    if "\0" in pattern:
        return
    for target in filter(None, map(project.relative, glob.glob(pattern))):
        for path in (*load_checks.listing(project), SETTINGS_FILE):
            is_named = target in (path, ".") or path.startswith(f"{target}/")
            if is_named and _is_committed(project, path):
                yield path


def rules_in(path: str, text: str) -> dict[str, Any]:
    import tomllib

    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return {"unreadable": True} if path != "pyproject.toml" or "tool.tacitlint" in text else {}
    return dict(table.get("tool", {}).get("tacitlint", {})) if path == "pyproject.toml" else table
