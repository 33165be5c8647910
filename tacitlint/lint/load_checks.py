"""A project's checks, compiled and proven once and then cached."""

from __future__ import annotations

import os
from typing import Any

from tacitlint.core import cache, files, globs
from tacitlint.core.errors import UserError
from tacitlint.core.project import CLAUDE_PAPERCUTS, LOCK_FILE, Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.core.severity import Severity
from tacitlint.lint.check import Check, CheckSet
from tacitlint.lint.check_paths import id_of as check_id


def listing(project: Project) -> dict[str, os.DirEntry[str]]:
    """Return the check files, subfolders included, by their path from the root."""
    return files.listing(project.root, project.checks, ".toml", recursive=True)


def files_by_id(project: Project) -> dict[str, str]:
    """Return each check's file. Of two with one id, the first counts, and `load` names the clash."""
    found: dict[str, str] = {}
    for file in listing(project):
        found.setdefault(check_id(file), file)
    return found


def read_by_id(project: Project) -> dict[str, tuple[str, bytes]]:
    return {
        name: (file, files.read_bytes(project.path(file)) or b"")
        for name, file in files_by_id(project).items()
    }


def clashes(project: Project) -> list[str]:
    """Name each check file whose id another has taken."""
    first = files_by_id(project)
    return [
        f"{file} does not run: {first[check_id(file)]} has the same id. Rename one of them."
        for file in listing(project)
        if first[check_id(file)] != file
    ]


def load(project: Project, even_off: bool = False) -> CheckSet:
    """A broken check is a problem of the set; the others still run."""
    entries = listing(project)
    stamps = {name: files.settled_stamp(entry.stat()) for name, entry in entries.items()}
    known, every = cache.load(f"check set {project.root}") or (None, [])
    problems: list[str] = []
    if known != stamps:
        every, problems = _compile_changed(project)
        if not problems and all(stamps.values()):
            cache.store(f"check set {project.root}", (stamps, every))
    if not entries and os.path.exists(f"{project.git_dir}/info/sparse-checkout"):
        problems += not_loaded(project)
    checks = [Check.from_plain(fields) for fields in every if even_off or fields["severity"] != "off"]
    return CheckSet(checks, exempt(project), problems)


def not_loaded(project: Project) -> list[str]:
    """What git holds under the checks folder, and does not run."""
    from tacitlint.core.diff import working_files

    held = {name for name in working_files(project) if name.startswith(f"{project.checks}/")}
    return [
        f"{name} is not in the working tree. Restore it, or run `git sparse-checkout add {project.checks}`."
        for name in sorted(held - listing(project).keys())
        if name.endswith(".toml") and "/." not in name
    ]


def _compile_changed(project: Project) -> tuple[list[dict[str, Any]], list[str]]:
    known = cache.load(f"proven checks {project.root}") or {}
    entries, problems = {}, clashes(project)
    for file, data in read_by_id(project).values():
        entry = known.get(file)
        try:
            entries[file] = entry if entry and entry[0] == data else (data, *_prove(file, data))
            problems += entries[file][2]
        except UserError as error:  # not cached: the cure may be outside the file, as with a grammar
            problems.append(str(error))
    if entries != known:
        cache.store(f"proven checks {project.root}", entries)
    return [fields for _, fields, _ in entries.values()], problems


def exempt(project: Project) -> globs.Scope:
    """What the settings exclude, and our own files, which quote the mistakes that they are about."""
    own = (project.papercuts, project.checks, CLAUDE_PAPERCUTS)

    def compile_scope() -> globs.Scope:
        folders = [f"/{globs.escape(folder)}/" for folder in own]
        lessons = [f"{folders[0]}**/*.md", f"{folders[0]}log/", f"{folders[2]}*.md"]
        return globs.compile_scope(
            [
                *project.settings.exclude,
                *lessons,
                f"{folders[1]}**/*.toml",
                f"/{SETTINGS_FILE}",
                f"/{LOCK_FILE}",
            ]
        )

    scope: globs.Scope = cache.derived(
        f"exempt {project.root}", (own, project.settings.exclude), compile_scope
    )
    return scope


def _prove(file: str, data: bytes) -> tuple[dict[str, Any], list[str]]:
    """No proof, no block: a check that fails its examples only warns."""
    from tacitlint.lint import check_format, examples

    check = check_format.load(file, data)
    failures = [] if check.severity == "off" else examples.failures(check)
    if not failures:
        return check.to_plain(), []
    unfixing = check.without_fix()
    if not examples.failures(unfixing):
        return unfixing.to_plain(), [f"{file}: {failures[0]}. It runs without its fix until that is mended."]
    problem = f"{file}: {failures[0]}. It cannot block until `tacitlint test {check.id}` passes."
    return unfixing.replace(severity=Severity.WARNING).to_plain(), [problem]
