"""The `[path]` kind: a file that is protected, misplaced or misnamed, or that lacks a sibling."""

import posixpath
import re
from collections.abc import Iterator
from typing import TypedDict

from tacitlint.core import globs
from tacitlint.core.change import Change, FileChange
from tacitlint.core.errors import UserError
from tacitlint.core.schema import FLAG, TEXT, TEXTS, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import FILE_CHANGE, STATE, WHOLE_CHANGE, Check
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.kinds.helpers import related_paths
from tacitlint.lint.source import Source

_ACTIONS = ("add", "modify", "delete")
_KEYS = {
    "on": Key(TEXTS, "The changes to protect `paths` from. An empty table means all.", choices=_ACTIONS),
    "by_hand": Key(FLAG, "Refuse only the agent's edits, so that a generator's output can be committed."),
    "misplaced": Key(FLAG, "No file may stand at `paths`."),
    "at_most_one": Key(FLAG, "No file may be added at `paths` while another stands there."),
    "name": Key(TEXT, "A regex that the whole name of each file in `paths` must match."),
    "sibling": Key(TEXTS, "A glob, from the file's folder, that must exist. A list means any of them."),
}
# These only keep an empty folder in git, so `name` does not apply to them.
_FOLDER_PLACEHOLDERS = (".gitkeep", ".keep")


class Spec(TypedDict):
    """A `[path]` table, in which at most one key is set."""

    on: list[str]
    by_hand: bool | None
    misplaced: bool | None
    at_most_one: bool | None
    name: str | None
    sibling: list[str]


class Path(Kind):
    summary = "A file that is protected, misplaced or misnamed, or that lacks a sibling."
    keys = _KEYS
    may_forbid_paths = True

    def compile(self, table: Table) -> Compiled:
        given_keys = [key for key, value in table.items() if value]
        if len(given_keys) > 1:
            raise UserError(
                "`[path]` takes at most one of `on`, `by_hand`, `misplaced`, `at_most_one`, `name` and `sibling`. "
                "Split the check."
            )
        regexes.validate_keys(table, ["name"])
        globs.compile_scope(table["sibling"])  # raises a UserError for a bad glob
        if table["sibling"] or table["at_most_one"]:
            judges = WHOLE_CHANGE  # a later edit may yet add the sibling, or delete the other file
        elif table["misplaced"] or table["name"]:
            judges = STATE  # the path alone decides
        else:
            judges = FILE_CHANGE  # `on`, `by_hand` or an empty table: `paths` are protected from changes
        expects_files = not table["misplaced"]  # with `misplaced`, all is well when `paths` match no file
        refuses_modifications = judges == FILE_CHANGE and "modify" in (table["on"] or _ACTIONS)
        return Compiled(
            table,
            judges=judges,
            reads_text=False,
            expects_files=expects_files,
            ignores_modifications=not refuses_modifications,
        )

    def validate_paths(self, spec: Spec, paths: list[str]) -> None:
        related_paths.validate("path", paths, spec["sibling"])

    def find_in_source(self, check: Check, source: Source) -> Iterator[Hit]:
        spec: Spec = check.spec
        name = posixpath.basename(source.path)
        if spec["misplaced"]:
            yield Hit(detail="this file does not belong here")
        elif spec["name"] and not re.fullmatch(spec["name"], name) and name not in _FOLDER_PLACEHOLDERS:
            yield Hit(detail=f"the file's name does not match `{spec['name']}`")

    def find_in_change(self, check: Check, change: Change) -> Iterator[tuple[Source, Hit]]:
        spec: Spec = check.spec
        is_agents_edit = not change.is_whole  # as opposed to a commit, a push or a whole turn
        if spec["sibling"]:
            yield from _missing_siblings(check, change)
        elif spec["at_most_one"]:
            yield from _second_files(check, change)
        elif is_agents_edit or not spec["by_hand"]:
            yield from _protected_files(check, change)


def _protected_files(check: Check, change: Change) -> Iterator[tuple[Source, Hit]]:
    """Yield a hit for each action on a file in the check's `paths` that `on` lists. No `on` means all actions."""
    spec: Spec = check.spec
    refused_actions = spec["on"] or _ACTIONS
    for file in change.files:
        for action, path in _actions(file):
            if action in refused_actions and check.covers(path):
                detail = f"this path is protected, and the change would {action} it"
                # A reminder reports no mistake, so it must not call the path protected.
                yield Source(path, text=""), Hit(detail="" if check.severity.reminds else detail)


def _actions(file: FileChange) -> Iterator[tuple[str, str]]:
    """Yield `(action, path)` for what a change does to a file. A move deletes one path and adds another."""
    if file.before is not None and file.leaves_former_path:
        yield "delete", file.former_path
    if file.after is not None:
        action = "add" if file.arrives_at_path else "modify"
        yield action, file.path


def _second_files(check: Check, change: Change) -> Iterator[tuple[Source, Hit]]:
    """Yield a hit for each file that is added or moved to the check's `paths` while another file is there."""
    arrived = [file.path for file in change.files if file.after is not None and file.arrives_at_path]
    for path in filter(check.covers, arrived):
        present = change.tree.paths() if change.tree else []
        others = (other for other in present if other != path and check.covers(other))
        if first_other := next(others, None):
            yield Source(path, text=""), Hit(detail=f"there is also {first_other}")


def _missing_siblings(check: Check, change: Change) -> Iterator[tuple[Source, Hit]]:
    """Yield a hit for each file that is added or moved without its sibling, or whose sibling is removed."""
    arrived = {file.path for file in change.files if file.arrives_at_path}
    gone = [file.former_path for file in change.files if file.leaves_former_path]
    may_cause_missing_sibling = gone or any(map(check.covers, arrived))
    if change.tree is None or not may_cause_missing_sibling:
        return
    present = change.tree.paths()  # all the files of the repository after the change
    # A removed file may have been the sibling of any file, so then all files are looked at.
    candidates = present if gone else arrived
    for path in filter(check.covers, candidates):
        sibling_globs = _sibling_globs(check, path)
        siblings = globs.compile_scope(sibling_globs)
        # A file that lacked its sibling all along is not this change's fault.
        is_affected = path in arrived or related_paths.covers_any(siblings, gone)
        if is_affected and not related_paths.covers_any(siblings, present):
            missing = " or ".join(glob.removeprefix("/") for glob in sibling_globs)
            yield Source(path, text=""), Hit(detail=f"{missing} is missing")


def _sibling_globs(check: Check, path: str) -> list[str]:
    """Return the globs of a file's siblings, anchored at the root of the repository.

    With `{name}.c` in `paths`, the sibling `../include/{name}.h` of `src/a.c` is `/include/a.h`.
    """
    spec: Spec = check.spec
    folder = globs.escape(posixpath.dirname(path))
    relative_globs = related_paths.for_file(check, path, spec["sibling"])
    return [posixpath.normpath(posixpath.join("/", folder, glob)) for glob in relative_globs]


KIND = Path()
