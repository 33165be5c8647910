"""The check format described from the loader's own tables, so that no description can drift from it."""

from tacitlint.core.schema import Key, Table
from tacitlint.lint import check_format, kinds


def as_text() -> str:
    def describe(keys: dict[str, Key]) -> list[str]:
        return [
            f"  {name}{' (required)' * key.required}: {key.help} {' | '.join(key.choices)}".rstrip()
            for name, key in keys.items()
        ]

    lines = ["Top-level keys:", *describe(check_format.KEYS)]
    for name in kinds.NAMES:
        lines += [f"[{name}] {kinds.module(name).__doc__}", *describe(kinds.module(name).KEYS)]
    return "\n".join(lines)


def json_schema() -> Table:
    def describe(keys: dict[str, Key]) -> Table:
        return {
            "type": "object",
            "properties": {name: _describe_key(key) for name, key in keys.items()},
            "required": [name for name, key in keys.items() if key.required],
            "additionalProperties": False,
        }

    schema = describe(check_format.KEYS)
    for name in kinds.NAMES:
        schema["properties"][name] = {"description": kinds.module(name).__doc__} | describe(
            kinds.module(name).KEYS
        )
    one_kind = [
        {"required": [name, *(() if name == "leftover" else ("bad", "good"))]} for name in kinds.NAMES
    ]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "tacitlint check",
        **schema,
        "oneOf": one_kind,
    }


def _describe_key(key: Key) -> Table:
    choice = {"enum": list(key.choices)}
    choices = {"anyOf": [choice, {"type": "array", "items": choice}]} if key.choices else {}
    return {"description": key.help, **key.type.json_schema, **choices}
