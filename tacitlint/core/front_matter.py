"""The YAML header of a markdown file."""

import re
from typing import Any

from tacitlint.core.errors import UserError

_HEADER = re.compile(
    r"\ufeff?\s*?---[ \t]*(?:\r\n?|\n)((?:\w[\w-]*[ \t]*:|#).*?)(?<=[\r\n])---[ \t]*(?:\r\n?|\n|\Z)",
    re.DOTALL,
)


def split(text: str) -> tuple[str, str]:
    """The header with its rules, and the rest."""
    found = _HEADER.match(text)
    is_yaml = found and re.search(r"(?:^|[\r\n])\w[\w-]*[ \t]*:", found[1])
    return (text[: found.end()], text[found.end() :]) if found and is_yaml else ("", text)


def read(text: str) -> dict[str, Any]:
    header = split(text)[0].strip("\ufeff \t\r\n").removeprefix("---").removesuffix("---")
    if not header:
        return {}
    import yaml

    # Claude Code accepts what YAML does not: an unquoted glob, and a colon inside a description.
    for attempt in (header, _quote_values(header)):
        try:
            table = yaml.load(attempt, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        except (yaml.YAMLError, UnicodeError) as error:
            cause = " ".join(str(error).split())
        else:
            return table if isinstance(table, dict) else {}
    raise UserError(f"its front matter is not valid YAML ({cause}). Put the value in quotes")


def _quote_values(header: str) -> str:
    def quoted(found: re.Match[str]) -> str:
        return "{}'{}'".format(found[1], found[2].strip().replace("'", "''"))

    return re.sub(r"(?m)^(\w[\w-]*:[ \t]+|[ \t]*-[ \t]+)([^\s'\"\[>|].*)", quoted, header)


def render(table: dict[str, Any]) -> str:
    import yaml

    return (
        f"---\n{yaml.safe_dump(table, allow_unicode=True, sort_keys=False, width=10_000)}---\n"
        if table
        else ""
    )
