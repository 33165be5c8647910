"""The check file format: TOML in, a compiled `Check` out."""

import re
from typing import Any

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.core.schema import (
    ANY_TEXT,
    COUNT,
    TABLE,
    TEXT,
    TEXTS,
    Key,
    Table,
    Type,
    parse_toml,
    read_table,
)
from tacitlint.core.settings import FORMAT_VERSION, require_known_version
from tacitlint.lint import kinds, regexes
from tacitlint.lint.check import Check, check_id

ID = re.compile(r"\w[\w.-]*")


def _is_example(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, dict) and all(map(_is_example_file, value.values())))


def _is_example_file(value: Any) -> bool:
    if isinstance(value, dict):
        return value.keys() <= {"before", "after"} and all(isinstance(side, str) for side in value.values())
    return isinstance(value, str)


_STRING = {"type": "string"}
_SIDES = {
    "type": "object",
    "properties": {"before": _STRING, "after": _STRING},
    "additionalProperties": False,
}
_FILES = {"type": "object", "additionalProperties": {"anyOf": [_STRING, _SIDES]}}
_EXAMPLES = Type(
    'a list of examples, each a string or a table such as { "a/b.py" = "text" }',
    lambda value: isinstance(value, list) and all(map(_is_example, value)),
    {"type": "array", "items": {"anyOf": [_STRING, _FILES]}},
)

KEYS = {
    "version": Key(COUNT, "The version of this file's format.", FORMAT_VERSION),
    "message": Key(TEXT, "What to do instead, in a sentence.", required=True),
    "why": Key(ANY_TEXT, "The reason behind the rule.", ""),
    "severity": Key(
        TEXT,
        "Only an error blocks. With `ask`, the user decides.",
        "error",
        choices=("error", "warning", "off", "ask"),
    ),
    "paths": Key(TEXTS, "Globs of the files in scope; `!` excludes."),
    "source": Key(TEXT, "The lessons file that the check came from, which it does not look at.", ""),
    "bad": Key(_EXAMPLES, "Examples that the check must catch.", []),
    "good": Key(_EXAMPLES, "Examples that the check must spare.", []),
    "demoted": Key(TEXT, "Why it is only a warning.", ""),
    "evidence": Key(TEXTS, "The tests that a drafted check passed."),
    "lesson": Key(TEXT, "The digest of the lesson that it was drafted from.", ""),
    "must_spare": Key(_EXAMPLES, "What it once blocked wrongly. It must spare these to be an error.", []),
}


def load(file: str, data: bytes) -> Check:
    try:
        return compile_table(file, parse_toml(data))
    except UserError as error:
        raise UserError(f"{file}: {error}") from error


def compile_table(file: str, table: Table) -> Check:
    if not ID.fullmatch(check_id(file)):
        raise UserError("a check's file name is its id. Use only letters, digits, `-`, `_` and `.` in it.")
    require_known_version(table.get("version"))
    named = [name for name in kinds.NAMES if name in table]
    for name in named:
        if isinstance(table[name], dict) and (stray := table[name].keys() & KEYS.keys()):
            raise UserError(f"`{min(stray)}` stands under `[{name}]`. Move it above that line.")
    fields = read_table(table, KEYS | dict.fromkeys(kinds.NAMES, Key(TABLE, "")))
    if len(named) != 1:
        raise UserError(
            f"a check has exactly one of {', '.join(f'[{n}]' for n in kinds.NAMES)}, not {len(named)}."
        )
    kind = kinds.module(named[0])
    compiled: kinds.Compiled = kind.compile(read_table(table[named[0]], kind.KEYS, f"{named[0]}."))
    if named[0] == "leftover":  # it has nothing of its own to prove, and it guesses
        fields["severity"] = table.get("severity", "warning")
    _validate_paths(fields["paths"], named[0], compiled.spec)
    for key in ("bad", "good"):
        if not fields[key] and named[0] != "leftover":
            raise UserError(f"`{key}` is missing. Add at least one: {KEYS[key].help}")
    needs = regexes.without_case(compiled.needs) if compiled.folds_case else compiled.needs
    return Check(
        {key: fields[key] for key in KEYS}
        | compiled._asdict()
        | {
            "id": check_id(file),
            "file": file,
            "kind": named[0],
            "scope": globs.compile_scope(fields["paths"]),
            "needs": regexes.rarest_first(needs),
        }
    )


def _validate_paths(paths: list[str], kind: str, spec: Table) -> None:
    if kind in ("path", "cochange") and not paths:
        raise UserError(f"`[{kind}]` needs `paths`. Add it above that line.")
    if kind == "command" and paths:
        raise UserError(
            "`[command]` judges no files, so `paths` would do nothing. Remove it, or use `within`."
        )
    for partner in spec.get("with", []) + spec.get("sibling", []):
        for stem in globs.stems(partner):
            if not all(stem in globs.stems(glob) for glob in paths if not glob.startswith("!")):
                raise UserError(f"`{partner}` uses `{{{stem}}}`. Put that in each glob of `paths` too.")
