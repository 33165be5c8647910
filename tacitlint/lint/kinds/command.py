"""The `[command]` kind: shell commands that the agent is about to run."""

import re
from collections.abc import Iterator
from typing import TypedDict

from tacitlint.core.errors import UserError
from tacitlint.core.schema import TEXT, TEXTS, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import COMMAND, Check
from tacitlint.lint.kinds import command_patterns
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import shell

_KEYS = {
    "match": Key(TEXTS, "A command such as `git push --force`. A list means any of them."),
    "require": Key(TEXTS, "Only a command that lacks one of these, such as `run|--run`, `CI=1` or `-- -x`."),
    "unless": Key(TEXTS, "Commands, written as in `match`, that are allowed."),
    "regex": Key(TEXT, "Instead of `match`: a regex for the raw line, quoted text included."),
    "within": Key(TEXT, "A folder of the repository: only commands that run in it, or below it."),
}


class Spec(TypedDict):
    match: list[command_patterns.Pipeline]
    require: list[str]
    unless: list[command_patterns.Pipeline]
    regex: str | None
    within: str | None


class Command(Kind):
    summary = "Shell commands that the agent is about to run."
    keys = _KEYS
    is_about_commands = True

    def compile(self, table: Table) -> Compiled:
        if bool(table["match"]) == bool(table["regex"]):
            raise UserError(
                '`[command]` needs either `match` or `regex`, such as `match = "git push --force"`.'
            )
        regexes.validate_keys(table, ["regex"])
        spec = Spec(
            match=[command_patterns.parse(text) for text in table["match"]],
            require=table["require"],
            unless=[command_patterns.parse(text) for text in table["unless"]],
            regex=table["regex"],
            within=table["within"],
        )
        # The literals that a line must hold to fit any of the patterns, so that most lines need no parsing.
        needs = regexes.needs_of_any([command_patterns.needs(pipeline) for pipeline in spec["match"]])
        return Compiled(spec, judges=COMMAND, needs=needs, expects_files=False, within=spec["within"])

    def validate_paths(self, spec: Spec, paths: list[str]) -> None:
        if paths:
            raise UserError(
                "`[command]` judges no files, so `paths` would do nothing. Remove it, or use `within`."
            )

    def find_in_source(self, check: Check, source: Source) -> Iterator[Hit]:
        spec: Spec = check.spec
        if spec["regex"]:
            if match := re.search(spec["regex"], source.text):
                yield Hit(match.start(), match.end())
            return
        commands = shell.commands(source.text)
        for index, command in enumerate(commands):
            if _is_banned(spec, commands[index:]):  # the later ones matter to a pattern such as `curl | sh`
                yield Hit(command.start, command.end)


def _is_banned(spec: Spec, commands: list[shell.Command]) -> bool:
    """True if `commands[0]`, with any commands that it is piped into, fits `match` and not `unless`.

    If the check has `require`, the command must also lack one of its entries.
    """
    if not any(command_patterns.matches(pipeline, commands, spec["require"]) for pipeline in spec["match"]):
        return False
    return not any(command_patterns.matches(pipeline, commands) for pipeline in spec["unless"])


KIND = Command()
