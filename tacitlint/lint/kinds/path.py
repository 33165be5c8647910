"""A file that is protected, misplaced or misnamed, or that lacks a sibling."""

import posixpath
import re
from collections.abc import Iterator

from tacitlint.core import globs
from tacitlint.core.change import Change, FileChange
from tacitlint.core.errors import UserError
from tacitlint.core.schema import FLAG, TEXT, TEXTS, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import FILE_CHANGE, STATE, WHOLE_CHANGE, Check
from tacitlint.lint.kinds import Compiled, Hit
from tacitlint.lint.source import Source

_EVENTS = ("add", "modify", "delete")

KEYS = {
    "on": Key(TEXTS, "The changes to protect `paths` from. An empty table means all.", choices=_EVENTS),
    "by_hand": Key(FLAG, "Refuse only the agent's edits, so that a generator's output can be committed."),
    "misplaced": Key(FLAG, "No file may stand at `paths`."),
    "name": Key(TEXT, "A regex that the whole name of each file in `paths` must match."),
    "sibling": Key(TEXTS, "A glob, from the file's folder, that must exist. A list means any of them."),
}


def compile(table: Table) -> Compiled:
    if sum(map(bool, table.values())) > 1:
        raise UserError(
            "`[path]` takes at most one of `on`, `by_hand`, `misplaced`, `name` and `sibling`. Split the check."
        )
    regexes.validate(table["name"] or "", "name")
    globs.compile_scope(table["sibling"])
    judges = (
        WHOLE_CHANGE if table["sibling"] else STATE if table["misplaced"] or table["name"] else FILE_CHANGE
    )
    return Compiled(table, judges=judges, reads_text=False)


def find(check: Check, source: Source) -> Iterator[Hit]:
    name = posixpath.basename(source.path)
    if check.spec["misplaced"]:
        yield Hit(detail="this file does not belong here")
    elif not re.fullmatch(check.spec["name"], name) and name not in (".gitkeep", ".keep"):
        yield Hit(detail=f"the file's name does not match `{check.spec['name']}`")


def find_in_file(check: Check, file: FileChange) -> Iterator[tuple[Source, Hit]]:
    is_moved = file.former_path != file.path
    events = []
    if file.before is not None and (file.after is None or is_moved):
        events.append(("delete", file.former_path))
    if file.after is not None:
        events.append(("add" if file.before is None or is_moved else "modify", file.path))
    for event, path in events:
        if check.covers(path) and event in (check.spec["on"] or _EVENTS):
            yield Source(path, ""), Hit(detail=f"this path is protected, and the change would {event} it")


def find_in_change(check: Check, change: Change) -> Iterator[tuple[Source, Hit]]:
    """A file that arrives without its sibling, or whose sibling goes."""
    arrived = {file.path for file in change.files if file.before is None or file.former_path != file.path}
    gone = [file.former_path for file in change.files if file.after is None or file.former_path != file.path]
    if change.tree is None or not (gone or any(map(check.covers, arrived))):
        return
    present = change.tree.paths()
    for path in filter(check.covers, present if gone else arrived):
        folder, stems = posixpath.dirname(path), check.stems(path)
        names = [globs.fill(glob, stems) for glob in check.spec["sibling"]]
        wanted = [posixpath.normpath(posixpath.join("/", globs.escape(folder), name)) for name in names]
        scope = globs.compile_scope(wanted)
        is_affected = path in arrived or any(globs.covers(scope, other) for other in gone)
        if is_affected and not any(globs.covers(scope, other) for other in present):
            yield Source(path, ""), Hit(detail=f"{' or '.join(name[1:] for name in wanted)} is missing")
