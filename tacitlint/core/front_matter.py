"""The YAML header of a markdown file."""

import re
from typing import Any

import yaml

from tacitlint.core.errors import UserError

_HEADER = re.compile(
    r"""
    \ufeff? \s*?
    --- [ \t]* (?:\r\n?|\n)
    (?P<yaml> (?: \w[\w-]* [ \t]* : | \# ) .*? )  # starts with a key or a comment
    (?<=[\r\n]) --- [ \t]* (?:\r\n?|\n|\Z)
    """,
    re.DOTALL | re.VERBOSE,
)
_KEY_AT_LINE_START = re.compile(r"(?:^|[\r\n])\w[\w-]*[ \t]*:")
_UNQUOTED_VALUE = re.compile(
    r"""
    ^(?P<lead> \w[\w-]* : [ \t]+ | [ \t]* - [ \t]+ )  # a key, or the dash of a list item
    (?P<value>
        [^\s'"\[>|\#] .*  # not quoted, and not a list, a block or a comment
      | (?: "(?:[^"\\\n]|\\.)*+" | '(?:[^'\n]|'')*+' ) [ \t]* [^\s\#] .*  # only its first words are quoted
    )
    """,
    re.MULTILINE | re.VERBOSE,
)
# Such as `*.py, *.pyi # why`. In prose, such as `Fix issue #12`, a `#` stays part of the value.
_GLOBS_AND_COMMENT = re.compile(r"(?P<globs>\S+(?:,[ \t]+\S+)*)[ \t]+# .*")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # both read every scalar as a string
_NO_WRAPPING = 10_000  # a line width so large that YAML does not wrap values


def split(text: str) -> tuple[str, str]:
    """Return the header, including its `---` lines, and the rest. The header is "" if there is none."""
    header = _HEADER.match(text)
    # With no key, the match is only a markdown heading (`# …`) between two horizontal rules.
    if header is None or not _KEY_AT_LINE_START.search(header["yaml"]):
        return "", text
    return header.group(), text[header.end() :]


def read(text: str) -> dict[str, Any]:
    """Return the fields of a file's header, or {} if it has none. Every scalar is a string.

    Raise UserError if the header cannot be parsed.
    """
    header, _ = split(text)
    source = header.strip("\ufeff \t\r\n").removeprefix("---").removesuffix("---")
    if not source:
        return {}
    try:
        return _parse(source)
    except UserError:
        # Agents accept headers that are not valid YAML, such as an unquoted glob or a colon inside a
        # description. So quote the values and try again.
        with_line_feeds = re.sub(r"\r\n?", "\n", source)
        return _parse(_UNQUOTED_VALUE.sub(_quote_value, with_line_feeds))


def render(table: dict[str, Any]) -> str:
    """Return a header with these fields, or "" if there are none."""
    if not table:
        return ""
    fields = yaml.safe_dump(table, allow_unicode=True, sort_keys=False, width=_NO_WRAPPING)
    return f"---\n{fields}---\n"


def _parse(source: str) -> dict[str, Any]:
    """Return the mapping in a YAML text, or {} if it holds something else. Raise UserError if it is invalid."""
    try:
        table = yaml.load(source, _LOADER)
    except (yaml.YAMLError, UnicodeError) as error:
        cause = " ".join(str(error).split())
        raise UserError(f"its front matter is not valid YAML ({cause}). Put the value in quotes") from error
    return table if isinstance(table, dict) else {}


def _quote_value(line: re.Match[str]) -> str:
    """Quote the value in a line that `_UNQUOTED_VALUE` matched: `paths: *.py` gives `paths: '*.py'`."""
    commented = _GLOBS_AND_COMMENT.fullmatch(line["value"])
    value = commented["globs"] if commented else line["value"]
    escaped = value.strip().replace("'", "''")  # YAML escapes a single quote by doubling it
    return f"{line['lead']}'{escaped}'"
