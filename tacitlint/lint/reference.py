"""The check format as text and as a JSON schema. Both are made from the keys that the loader validates with."""

from collections.abc import Mapping

from tacitlint.core.schema import Key, Table
from tacitlint.lint import check_format, kinds


def as_text() -> str:
    """Return the keys of a check file with their help: first the top-level ones, then those of each kind's table."""
    lines = ["Top-level keys:", *_key_lines(check_format.KEYS)]
    for name in kinds.NAMES:
        kind = kinds.get(name)
        lines += [f"[{name}] {kind.summary}", *_key_lines(kind.keys)]
    return "\n".join(lines)


def _key_lines(keys: Mapping[str, Key]) -> list[str]:
    lines = []
    for name, key in keys.items():
        label = f"{name} (required)" if key.required else name
        choices = " | ".join(key.choices)
        lines.append(f"  {label}: {key.help} {choices}".rstrip())
    return lines


def json_schema() -> Table:
    """Return the JSON schema of a check file, which has the top-level keys and the table of exactly one kind."""
    top_level = _table_schema(check_format.KEYS)
    required_by_kind: list[Table] = []  # a check must satisfy exactly one of these
    for name in kinds.NAMES:
        kind = kinds.get(name)
        top_level["properties"][name] = {"description": kind.summary, **_table_schema(kind.keys)}
        required_by_kind.append(_required_keys_schema(name))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "tacitlint check",
        **top_level,
        "oneOf": required_by_kind,
    }


def _required_keys_schema(kind_name: str) -> Table:
    """Return a schema that requires a kind's table, and examples too if the kind needs them."""
    kind = kinds.get(kind_name)
    required = [kind_name, *check_format.EXAMPLE_KEYS] if kind.needs_examples else [kind_name]
    waiving_key = kind.key_that_waives_examples  # such as `ast_grep` in `[pattern]`
    if not waiving_key:
        return {"required": required}
    with_waiving_key = {"required": [kind_name], "properties": {kind_name: {"required": [waiving_key]}}}
    return {"anyOf": [{"required": required}, with_waiving_key]}


def _table_schema(keys: Mapping[str, Key]) -> Table:
    return {
        "type": "object",
        "properties": {name: _key_schema(key) for name, key in keys.items()},
        "required": [name for name, key in keys.items() if key.required],
        "additionalProperties": False,
    }


def _key_schema(key: Key) -> Table:
    schema = {"description": key.help, **key.type.json_schema}
    if key.choices:  # one choice or a list of them; the key's type says whether a list is allowed
        choice = {"enum": list(key.choices)}
        schema["anyOf"] = [choice, {"type": "array", "items": choice}]
    return schema
