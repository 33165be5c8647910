"""Export and import instincts.

The format is that of Everything Claude Code (ECC). A file holds any number of records, each a header of flat
`key: value` lines between two `---` lines, followed by markdown.
"""

import glob
import json
import os
import re
import time
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tacitlint.core import files, redact
from tacitlint.core.errors import UserError
from tacitlint.core.settings import FORMAT_VERSION, require_known_version
from tacitlint.learn.instincts import sections
from tacitlint.learn.instincts.detectors import CODE_DOMAIN, FILES_DOMAIN
from tacitlint.learn.instincts.instinct import FROM_IMPORT, FROM_STATISTICS, Instinct, id_for, parse
from tacitlint.learn.observing.sessions import day_of

_PATH_OR_CODE = re.compile(
    r"""
    [/\\(){}=<>@]
    | \w[._]\w    # a dotted or snake_case name
    | `\.         # a method or a dotfile in backticks
    | [a-z][A-Z]  # camelCase
    """,
    re.VERBOSE,
)
_SEPARATOR = re.compile(r"^---$", re.MULTILINE)
# A key, and its value with any indented lines that continue it. A `|` or `>` only announces such lines.
_HEADER_FIELD = re.compile(r"^(\w+):(?: *[|>][+-]?$)?(.*(?:\n+[ \t].*)*)", re.MULTILINE)
_HEADER_KEYS = ("id", "trigger", "confidence")  # a header has at least one of them
_SUFFIXES = (".md", ".yaml", ".yml")


class Contents(NamedTuple):
    """What a file or a folder holds."""

    instincts: list[Instinct]
    other_files: list[str]  # the markdown and YAML files that hold none


def is_pattern_only(instinct: Instinct) -> bool:
    """True if an instinct names no path, code or secret, so that it is safe to share."""
    # FROM_STATISTICS marks an instinct that a built-in detector found. In these domains it always quotes the
    # project's code or paths, even where the quoted name looks like a plain word and `_PATH_OR_CODE` misses it.
    if instinct.source == FROM_STATISTICS and instinct.domain in (CODE_DOMAIN, FILES_DOMAIN):
        return False
    text = f"{instinct.trigger} {instinct.action}"
    return not _PATH_OR_CODE.search(text) and redact.redact(text) == text


def export(instincts: Sequence[Instinct]) -> str:
    """Return the text of a file that holds only the id, trigger, action, confidence and domain of each instinct."""
    return "\n".join(_render_record(instinct) for instinct in instincts)


def _render_record(instinct: Instinct) -> str:
    return (
        "---\n"
        f"id: {instinct.id}\n"
        f"trigger: {json.dumps(instinct.trigger, ensure_ascii=False)}\n"
        f"confidence: {instinct.confidence}\n"
        f"domain: {instinct.domain}\n"
        f"version: {FORMAT_VERSION}\n"
        "---\n"
        "\n"
        "## Action\n"
        f"{instinct.action}\n"
    )


def read(path: str) -> Contents:
    """Return the instincts in a file or anywhere below a folder, and the files that hold no instinct.

    Raise UserError if there are no instincts at all.
    """
    if not os.path.exists(path):
        raise UserError(f"{path} does not exist.")
    instincts: list[Instinct] = []
    other_files = []
    for file in _files_at(path):
        _bom, text = files.split_bom(files.decode(files.read_bytes(file) or b"", file))
        if records := list(_parse_records(text, file)):
            instincts += records
        else:
            other_files.append(file)
    if not instincts:
        raise UserError(
            f"{path} holds no instinct: each starts with `---` and a header with `id:`, `trigger:` or `confidence:`."
        )
    return Contents(instincts, other_files)


def _files_at(path: str) -> list[str]:
    """Return the markdown and YAML files anywhere below a folder, or just `path` if it is not a folder.

    Below the folder, files and folders whose name starts with a dot are skipped.
    """
    if not os.path.isdir(path):
        return [path]
    descendants = glob.glob(f"{glob.escape(path)}/**", recursive=True)
    return sorted(file for file in descendants if file.endswith(_SUFFIXES))


def _parse_records(text: str, file: str) -> Iterator[Instinct]:
    """Yield the instincts in a file's text. Raise UserError, which names `file`, at a record of a newer format."""
    parts = _split_at_separators(text)
    # A body may contain a `---` line, so a record runs from one header to the next. The last part is never a header,
    # since no `---` closes it.
    header_indexes = [index for index, part in enumerate(parts[:-1]) if _is_header(part)]
    for start, end in pairwise([*header_indexes, len(parts)]):
        header = _parse_header(parts[start])
        require_known_version(header.get("version"), file)
        yield _imported_instinct(header, body="".join(parts[start + 1 : end]))


def _imported_instinct(header: dict[str, str], body: str) -> Instinct:
    """Return a record's instinct with secrets masked, as if it had been first observed today.

    The instinct keeps its confidence, but not the sessions and days that were counted elsewhere.
    """
    header = header | {"trigger": redact.mask_credentials(header.get("trigger", ""))}
    if header.get("action"):  # `parse` looks for the action only in the body
        body = f"## Action\n{header['action']}\n## Notes\n{body}"
    instinct = parse(header, redact.mask_credentials(body))
    if not header.get("id"):
        instinct = instinct._replace(id=id_for(f"{instinct.action} {instinct.trigger}"))
    return instinct._replace(
        source=FROM_IMPORT, observed_at=day_of(time.time()), sessions=(), idle_days=0, weighed_at=""
    )


def _split_at_separators(text: str) -> list[str]:
    """Return the text after each `---` line, up to the next such line. A `---` in a code block does not count."""
    text = "\n".join(line.rstrip() for line in unicodedata.normalize("NFC", text).splitlines())
    separators = sections.outside_code(_SEPARATOR, text)
    ends = [separator.start() for separator in separators[1:]] + [len(text)]
    return [text[separator.end() : end] for separator, end in zip(separators, ends, strict=False)]


def _is_header(part: str) -> bool:
    header = _parse_header(part)
    return any(header.get(key) for key in _HEADER_KEYS)


def _parse_header(part: str) -> dict[str, str]:
    return {key: _unquote(value.strip()) for key, value in _HEADER_FIELD.findall(part)}


def _unquote(value: str) -> str:
    """Return a header's value without its YAML quotes.

    No YAML parser is used, because it would refuse many of the unquoted values in such files.
    """
    if len(value) < 2:
        return value
    if value.startswith('"') and value.endswith('"'):
        return re.sub(r'\\(["\\])', r"\1", value[1:-1])  # `\"` becomes `"`, and `\\` becomes `\`
    if value.startswith("'") and value.endswith("'"):
        return value[1:-1].replace("''", "'")
    return value
