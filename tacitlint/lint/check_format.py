"""The format of a check file: its top-level keys, and how its TOML becomes a compiled `Check`."""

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
from tacitlint.core.severity import Severity
from tacitlint.lint import branch_globs, check_paths, kinds, regexes, workers
from tacitlint.lint.check import Check

EXAMPLE_KEYS = ("bad", "good")
_SIDES = ("before", "after")


def _is_example_list(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_example, value))


def _is_example(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_example_file, value.values()))
    return isinstance(value, str)


def _is_example_file(value: Any) -> bool:
    """True for one file of an example's table: its text, or a table of its texts `before` and `after`."""
    if isinstance(value, dict):
        return all(side in _SIDES and isinstance(text, str) for side, text in value.items())
    return isinstance(value, str)


_STRING_SCHEMA = ANY_TEXT.json_schema
_SIDES_SCHEMA = {
    "type": "object",
    "properties": dict.fromkeys(_SIDES, _STRING_SCHEMA),
    "additionalProperties": False,
}
_FILES_SCHEMA = {"type": "object", "additionalProperties": {"anyOf": [_STRING_SCHEMA, _SIDES_SCHEMA]}}
_EXAMPLES = Type(
    'a list of examples, each a string or a table such as { "a/b.py" = "text" }',
    _is_example_list,
    {"type": "array", "items": {"anyOf": [_STRING_SCHEMA, _FILES_SCHEMA]}},
)

KEYS = {
    "version": Key(COUNT, "The version of this file's format.", FORMAT_VERSION),
    "message": Key(TEXT, "What to do instead, in a sentence.", required=True),
    "why": Key(ANY_TEXT, "The reason behind the rule.", ""),
    # No default here, because each kind has its own `default_severity`.
    "severity": Key(
        TEXT,
        "Only an error blocks. With `ask`, the user decides. A reminder is only told to the agent.",
        choices=tuple(severity.value for severity in Severity),
    ),
    "paths": Key(TEXTS, "Globs of the files in scope; `!` excludes."),
    "branches": Key(TEXTS, "Globs of the branches that it applies on, such as `release/*`; `!` excludes."),
    "source": Key(TEXT, "The lessons file that the check came from, which it does not look at.", ""),
    "bad": Key(_EXAMPLES, "Examples that the check must catch.", []),
    "good": Key(_EXAMPLES, "Examples that the check must pass.", []),
    "demoted": Key(TEXT, "Why it is only a warning.", ""),
    "evidence": Key(TEXTS, "The tests that a drafted check passed."),
    "lesson": Key(TEXT, "The digest of the lesson that it was drafted from.", ""),
    "must_spare": Key(_EXAMPLES, "What it once blocked wrongly. It must pass these to be an error.", []),
}
# Lets a kind's table, such as `[grep]`, stand at the top level. Its own keys are validated separately.
_KIND_TABLES = dict.fromkeys(kinds.NAMES, Key(TABLE, help=""))


def load(file: str, data: bytes) -> Check:
    """Compile a check file. Raise a UserError that names the file if it is not valid."""
    try:
        return compile_table(file, parse_toml(data))
    except UserError as error:
        raise UserError(f"{file}: {error}") from error


def compile_table(file: str, table: Table) -> Check:
    """Compile the parsed TOML of a check file. Raise a UserError if it is not valid."""
    check_id = check_paths.id_of(file)
    if not check_paths.is_valid_id(check_id):
        raise UserError("a check's file name is its id. Use only letters, digits, `-`, `_` and `.` in it.")
    require_known_version(table.get("version"))
    _reject_misplaced_keys(table)
    values = read_table(table, KEYS | _KIND_TABLES)

    kind_name = _only_kind(table)
    kind = kinds.get(kind_name)
    kind_values = read_table(table[kind_name], kind.keys, prefix=f"{kind_name}.")
    if kind.matches_syntax:  # compiling parses the check's own patterns, which may crash the parser
        compiled = workers.call(lambda: kind.compile(kind_values), subject=f"`[{kind_name}]`")
    else:
        compiled = kind.compile(kind_values)
    kind.validate_paths(compiled.spec, values["paths"])
    branch_globs.validate(values["branches"])
    examples_are_optional = not kind.needs_examples or kind.key_that_waives_examples in table[kind_name]
    if not examples_are_optional:
        _require_examples(values)

    # `needs` are literals that a text must hold to match. The rarest go first, to rule a text out soonest.
    needs = regexes.without_case(compiled.needs) if compiled.folds_case else compiled.needs
    compiled = compiled._replace(needs=regexes.rarest_first(needs))
    return Check(
        id=check_id,
        file=file,
        kind=kind_name,
        message=values["message"],
        why=values["why"],
        severity=Severity(values["severity"] or kind.default_severity),
        paths=values["paths"],
        branches=values["branches"],
        lessons_file=values["source"],
        lesson_digest=values["lesson"],
        demoted=values["demoted"],
        bad=values["bad"],
        good=values["good"],
        must_spare=values["must_spare"],
        scope=globs.compile_scope(values["paths"]),
        **compiled._asdict(),
    )


def _reject_misplaced_keys(table: Table) -> None:
    """Raise a UserError for a top-level key, such as `message`, written below a header such as `[grep]`.

    The mistake is easy to make: TOML puts every key below a header into that header's table.
    """
    for name in kinds.named_in(table):
        if isinstance(table[name], dict) and (misplaced := table[name].keys() & KEYS.keys()):
            raise UserError(f"`{min(misplaced)}` stands under `[{name}]`. Move it above that line.")


def _only_kind(table: Table) -> str:
    """Return the name of the check's kind, such as "grep". Raise a UserError unless it has exactly one."""
    names = kinds.named_in(table)
    if len(names) != 1:
        headers = ", ".join(f"[{name}]" for name in kinds.NAMES)
        raise UserError(f"a check has exactly one of {headers}, not {len(names)}.")
    return names[0]


def _require_examples(values: Table) -> None:
    for key in EXAMPLE_KEYS:
        if not values[key]:
            raise UserError(f"`{key}` is missing. Add at least one: {KEYS[key].help}")
