"""`tacitlint.lock`: what became of each statement of the rules files, and the pins of the checks that `add` copied.

An entry records the outcome of one statement. A pin records where copied checks came from. Entries and pins share
one list, with one on each line, so a merge that keeps the lines of both sides gives a valid lock.
"""

import json
import os
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass
from enum import StrEnum

from tacitlint.core import files, locks
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import LOCK_FILE, Project
from tacitlint.core.schema import ANY_TEXT, COUNT, FLAG, TEXT, TEXTS, Key, Table, Type, parse_toml, read_table
from tacitlint.core.settings import FORMAT_VERSION, require_known_version


class Outcome(StrEnum):
    CHECK = "check"
    REMINDER = "reminder"  # all its checks are reminders
    GENERAL = "general"  # it needs judgement, and no program can detect when it applies
    DESCRIPTION = "description"  # it is not a rule
    PENDING = "pending"  # it needs a model


@dataclass(frozen=True, order=True)
class Entry:
    """One line of the lock: a statement, and what became of it."""

    file: str
    digest: str
    outcome: Outcome
    checks: tuple[str, ...] = ()
    text: str = ""  # how the statement starts, for whoever reads the lock
    reason: str = ""
    by_model: bool = False
    stale: bool = False  # the rule is gone, but `sync` may not remove its check


@dataclass(frozen=True)
class LibraryPin:
    """One line of the lock: a check that was copied from the library."""

    library: str  # the check's id
    digest: str  # of the text that was copied


@dataclass(frozen=True)
class PackPin:
    """One line of the lock: a git repository whose checks were copied."""

    pack: str  # its name, which is also that of its folder
    url: str
    rev: str  # the branch, tag or commit that it follows; "" for the default branch
    commit: str
    files: dict[str, str]  # the digest of each text that was copied, by its path in the pack's folder


Pin = LibraryPin | PackPin

_START = (
    "# Written by tacitlint. Commit it: it saves asking a model again, and pins the checks that `add` copied.\n"
    f"version = {FORMAT_VERSION}\nrules = [\n"
)
_END = "]\n"
_CONFLICT_MARKER = re.compile(rb"^(?:<{7}|>{7}|={7}\r?$)", re.MULTILINE)
_NOT_ALLOWED_IN_TOML = re.compile("[\x7f\ud800-\udfff]")  # `json.dumps` does not escape these
_TABLES = Type(
    wording="a list of tables",
    accepts=lambda value: isinstance(value, list) and all(isinstance(row, dict) for row in value),
    json_schema={},
)
_KEYS = {
    "version": Key(COUNT, "The version of this file's format.", required=True),
    "rules": Key(_TABLES, "One table for each statement and each pin.", []),
}
_ENTRY_KEYS = {
    "file": Key(TEXT, "The rules file.", required=True),
    "digest": Key(TEXT, "The digest of the statement.", required=True),
    "outcome": Key(TEXT, "What became of it.", required=True, choices=tuple(Outcome)),
    "checks": Key(TEXTS, "The ids of its checks."),
    "text": Key(ANY_TEXT, "How it starts.", ""),
    "reason": Key(ANY_TEXT, "Why it has this outcome.", ""),
    "by_model": Key(FLAG, "A model has read it.", False),
    "stale": Key(FLAG, "The rule is gone, and its edited checks were kept.", False),
}
_LIBRARY_PIN_KEYS = {
    "library": Key(TEXT, "The id of the check.", required=True),
    "digest": Key(TEXT, "The digest of its text.", required=True),
}
_DIGESTS = Type(
    wording="a table of strings",
    accepts=lambda value: isinstance(value, dict) and all(map(TEXT.accepts, value.values())),
    json_schema={},
)
_PACK_PIN_KEYS = {
    "pack": Key(TEXT, "The pack's name.", required=True),
    "url": Key(TEXT, "The address of its repository.", required=True),
    "rev": Key(TEXT, "The branch, tag or commit that it follows.", ""),
    "commit": Key(TEXT, "The commit that was copied.", required=True),
    "files": Key(_DIGESTS, "The digest of each file.", required=True),
}


def read(project: Project) -> list[Entry] | None:
    """Return the lock's entries, or None if `sync` has not run: there is no lock, or it holds only pins.

    Raise a UserError if the lock is damaged.
    """
    entries, pins = _read(project)
    if entries:
        return entries
    if pins or not os.path.exists(project.path(LOCK_FILE)):
        return None
    return []  # only `sync` leaves a lock with nothing in it


def read_pins(project: Project) -> list[Pin]:
    """Return the lock's pins. Raise a UserError if the lock is damaged.

    After a merge, one pack or library check may have several pins.
    """
    _entries, pins = _read(project)
    return pins


def writing(project: Project) -> AbstractContextManager[None]:
    """Return the mutex that keeps two commands from writing the lock and its checks at once."""
    return locks.named(f"sync {project.root}")


def write(project: Project, entries: Iterable[Entry]) -> None:
    """Replace the lock's entries, and keep its pins."""
    _write(project, entries, read_pins(project))


def write_pins(project: Project, pins: list[Pin]) -> None:
    """Replace the lock's pins, and keep its entries. A lock that is left with neither is removed."""
    entries = read(project) or []
    if entries or pins:
        _write(project, entries, pins)
    else:
        files.remove(project.path(LOCK_FILE))


def _read(project: Project) -> tuple[list[Entry], list[Pin]]:
    """Return the lock's entries and pins, both empty if there is no lock. Raise a UserError if it is damaged."""
    entries: list[Entry] = []
    pins: list[Pin] = []
    data = files.read_bytes(project.path(LOCK_FILE))
    if data is None:
        return entries, pins
    if marker := _CONFLICT_MARKER.search(data):
        line = data.count(b"\n", 0, marker.start()) + 1
        raise UserError(
            f"{LOCK_FILE}: line {line} has a merge conflict marker. "
            "Delete the marker lines, keep both sides, and run `tacitlint sync`."
        )
    # If two branches each created the lock, a merge in git's `diff3` style puts one whole file after the other.
    # Join the two lists by removing the end of the first file and the start of the second.
    data = data.replace(b"\r\n", b"\n").replace((_END + _START).encode(), b"")
    try:
        table = parse_toml(data)
        require_known_version(table.get("version"))
        # `read_table` validates a table against its keys, and fills in their defaults.
        for row in read_table(table, _KEYS)["rules"]:
            if "pack" in row:
                pins.append(PackPin(**read_table(row, _PACK_PIN_KEYS, prefix="rules.")))
            elif "library" in row:
                pins.append(LibraryPin(**read_table(row, _LIBRARY_PIN_KEYS, prefix="rules.")))
            else:
                entries.append(_entry(row))
    except UserError as error:
        raise UserError(f"{LOCK_FILE}: {error} To undo the damage: `git checkout {LOCK_FILE}`.") from error
    return entries, pins


def _entry(row: Table) -> Entry:
    values = read_table(row, _ENTRY_KEYS, prefix="rules.")
    values.update(outcome=Outcome(values["outcome"]), checks=tuple(values["checks"]))
    return Entry(**values)


def _write(project: Project, entries: Iterable[Entry], pins: list[Pin]) -> None:
    """Write the lock, sorted and without duplicates.

    Also tell git to merge the lock by keeping both sides' lines. Otherwise two branches that add lines at the same
    place would conflict.
    """
    entry_lines = [_line(entry) for entry in sorted(set(entries))]
    pin_lines = sorted({_line(pin) for pin in pins})
    text = "".join([_START, *entry_lines, *pin_lines, _END])
    if files.read_text(project.path(LOCK_FILE)).replace("\r\n", "\n") != text:
        files.write_text(project.path(LOCK_FILE), text)
    if project.git_dir:
        # This writes to the git folder, which is read-only in an agent's sandbox. The next write tries again.
        with suppress(OSError):
            Git(project.root).merge_by_union(LOCK_FILE)


def _line(record: Entry | Pin) -> str:
    """Return an entry or a pin as one line of TOML, without the fields that are empty or false."""
    pairs = ", ".join(f"{key} = {_as_toml(value)}" for key, value in asdict(record).items() if value)
    return "  { " + _NOT_ALLOWED_IN_TOML.sub("\ufffd", pairs) + " },\n"


def _as_toml(value: object) -> str:
    # JSON's strings, lists and booleans are valid TOML, except for the characters in `_NOT_ALLOWED_IN_TOML`.
    # With " = " in place of ": ", a JSON object is a TOML inline table.
    return json.dumps(value, ensure_ascii=False, separators=(", ", " = "))
