"""Render a check as readable TOML, and tell whether a person has edited a rendered file."""

import re

import tomlkit

from tacitlint.core import files, redact
from tacitlint.core.schema import Table
from tacitlint.core.settings import FORMAT_VERSION
from tacitlint.lint import check_format, kinds
from tacitlint.papercuts import ids
from tacitlint.promote import toml_values

PROMOTE, SYNC, IMPORT = "promote", "sync", "import"  # the commands that write check files

_HEADER_START = "# Written by `tacitlint {command}` "
_HEADER = _HEADER_START + "({digest}). Once you edit it, it is never overwritten.\n"
_PROSE_KEYS = ("message", "why", "evidence", "demoted")  # these may quote a lesson, code or a commit


def render(table: Table, command: str = PROMOTE) -> str:
    """Return a check file's text, with a header that names `command` and holds a digest of the rest.

    Secrets in its prose are masked, and top-level keys with an empty value are left out.
    """
    # An imported rule can be large, and its examples are whole files, so spread its values over several lines.
    layout = toml_values.on_several_lines if command == IMPORT else toml_values.to_toml
    document = tomlkit.document()
    for key in check_format.KEYS:  # the top-level keys, such as `message` and `paths`
        value = table.get(key)
        if key in _PROSE_KEYS:
            value = redact.in_strings(value, redact.mask_credentials)
        if value:
            document[key] = layout(value)
    for kind in kinds.named_in(table):  # the table of the check's kind, such as `[grep]`
        document[kind] = tomlkit.table()
        document[kind].update({key: layout(value) for key, value in table[kind].items()})
    body = tomlkit.dumps(document)
    return _HEADER.format(command=command, digest=_digest(body, command)) + body


def is_untouched(text: str, command: str = PROMOTE) -> bool:
    """True if `command` wrote the file, and the header's digest shows that nobody has edited the file since.

    Return False for a file of a newer format, so that callers neither replace nor remove it.
    """
    header, body = _split(text)
    if f"{header}\n" != _HEADER.format(command=command, digest=_digest(body, command)):
        return False
    version = re.search(r"^version = (\d+)$", body, re.MULTILINE)
    return version is None or int(version[1]) <= FORMAT_VERSION


def _digest(body: str, command: str) -> str:
    """Return the digest for a file's header. It ignores wrapping and indentation, except in an imported check."""
    if command == IMPORT:
        # White space matters in imported patterns and fixes. `ids.digest` would collapse it, so pass hex digits.
        return ids.digest(body.encode("utf-8", "replace").hex())
    return ids.digest(body)


def header_of(text: str) -> str:
    """Return a check file's first line, which has a digest of the check as it was first written."""
    header, _body = _split(text)
    return header


def _split(text: str) -> tuple[str, str]:
    """Return a file's first line and the rest, without a BOM and with Unix line endings."""
    _, text = files.split_bom(text)
    header, _, body = text.replace("\r\n", "\n").partition("\n")
    return header, body


def is_written_by(text: str, command: str) -> bool:
    """True if this command wrote the file, whether or not it has been edited since."""
    _, text = files.split_bom(text)
    return text.startswith(_HEADER_START.format(command=command))


def without_header(text: str) -> str:
    """Return a check file's text without the header that `promote` or `sync` wrote. Any other header stays."""
    if is_written_by(text, PROMOTE) or is_written_by(text, SYNC):
        _, _, text = text.partition("\n")
    return text
