"""`tacitlint.lock`: what became of each statement of the rules files."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from enum import StrEnum

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import LOCK_FILE, Project
from tacitlint.core.schema import ANY_TEXT, COUNT, FLAG, TEXT, TEXTS, Key, Type, parse_toml, read_table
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


_HEADER = (
    "# Written by `tacitlint sync`. Commit it: it saves asking a model again, and lets CI do without one.\n"
)
_CONFLICT_MARKER = re.compile(rb"^(?:<{7}|>{7}|={7}\r?$)", re.MULTILINE)
_NOT_ALLOWED_IN_TOML = re.compile("[\x7f\ud800-\udfff]")  # `json.dumps` does not escape these
_TABLES = Type(
    wording="a list of tables",
    accepts=lambda value: isinstance(value, list) and all(isinstance(row, dict) for row in value),
    json_schema={},
)
_KEYS = {
    "version": Key(COUNT, "The version of this file's format.", required=True),
    "rules": Key(_TABLES, "One table for each statement.", []),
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


def read(project: Project) -> list[Entry] | None:
    """Return the lock's entries, or None if there is no lock. Raise a UserError if it is damaged."""
    data = files.read_bytes(project.path(LOCK_FILE))
    if data is None:
        return None
    if marker := _CONFLICT_MARKER.search(data):
        line = data.count(b"\n", 0, marker.start()) + 1
        raise UserError(
            f"{LOCK_FILE}: line {line} has a merge conflict marker. "
            "Delete the marker lines, keep both sides, and run `tacitlint sync`."
        )
    try:
        table = parse_toml(data)
        require_known_version(table.get("version"))
        # `read_table` validates a table against its keys, and fills in their defaults.
        raw_rows = read_table(table, _KEYS)["rules"]
        rows = [read_table(row, _ENTRY_KEYS, prefix="rules.") for row in raw_rows]
    except UserError as error:
        raise UserError(f"{LOCK_FILE}: {error} To undo the damage: `git checkout {LOCK_FILE}`.") from error
    for row in rows:
        row.update(outcome=Outcome(row["outcome"]), checks=tuple(row["checks"]))
    return [Entry(**row) for row in rows]


def write(project: Project, entries: Iterable[Entry]) -> None:
    """Write the entries sorted, one to a line, and tell git to keep both sides' lines when it merges them."""
    lines = "".join(f"  {_inline_table(entry)},\n" for entry in sorted(set(entries)))
    text = f"{_HEADER}version = {FORMAT_VERSION}\nrules = [\n{lines}]\n"
    if files.read_text(project.path(LOCK_FILE)).replace("\r\n", "\n") != text:
        files.write_text(project.path(LOCK_FILE), text)
    if project.git_dir:
        # Two branches that add lines at the same place would conflict, though keeping both is always valid.
        with suppress(
            OSError
        ):  # an agent's sandbox keeps the git folder read-only; a later run adds the line
            Git(project.root).merge_by_union(LOCK_FILE)


def _inline_table(entry: Entry) -> str:
    """Return an entry as one line of TOML, without the fields that are empty or false."""
    # JSON's strings, lists and booleans are valid TOML, except for the characters that are replaced below.
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in asdict(entry).items() if value}
    pairs = ", ".join(f"{key} = {value}" for key, value in values.items())
    return "{ " + _NOT_ALLOWED_IN_TOML.sub("\ufffd", pairs) + " }"
