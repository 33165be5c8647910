"""Edit a TOML file that a person keeps, without losing its comments, its line ends or a byte order mark."""

from typing import Any

import tomlkit
from tomlkit.items import Array

from tacitlint.core import command_edits, files, redact
from tacitlint.core.project import Project
from tacitlint.core.text import collapse_whitespace
from tacitlint.promote import toml_values


class TomlFile:
    """One of the project's files, which has to be valid TOML.

    `text` ends every line with "\\n", even the last, and has no byte order mark. `write` restores the file's
    style of line ends and its mark.
    """

    def __init__(self, project: Project, name: str) -> None:
        self._project = project
        self._name = name
        self._path = project.path(name)
        self._bom, text = files.split_bom(files.read_text(self._path))
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.text = text.replace("\r\n", "\n").removesuffix("\n") + "\n"

    def parse(self) -> tomlkit.TOMLDocument:
        return tomlkit.parse(self.text)

    def write(self, text: str) -> None:
        files.write_text(self._path, self._bom + text.replace("\n", self._newline))
        # Mark the edit as tacitlint's, so that the Stop gate does not report it as the agent's.
        command_edits.record(self._project, self._name)


def add_comment(table: Any, key: str, comment: str) -> None:
    """Append `comment` to the end-of-line comment of `table[key]`, unless it is there already.

    `comment` is put on one line, without unprintable characters. Secrets are masked, since the file is committed.
    """
    one_line = collapse_whitespace(redact.mask_credentials(comment))
    printable = "".join(character for character in one_line if character.isprintable())
    trivia = table[key].trivia  # tomlkit's record of the comment and the whitespace around a value
    if printable not in trivia.comment:
        trivia.comment_ws = trivia.comment_ws or "  "  # the space before the "#"
        trivia.comment = f"{trivia.comment or '#'} {printable}"


def set_value(table: Any, key: str, value: str | list[str]) -> None:
    """Set a key of a table. A list that only gets longer is extended in place, and so keeps the comments in it."""
    old = table.get(key)
    if isinstance(old, Array) and value[: len(old)] == list(old):
        old.extend(map(toml_values.to_toml, value[len(old) :]))
    else:
        table[key] = toml_values.to_toml(value)
