"""The `[command]` kind: shell commands that the agent is about to run.

A line is the whole text given to the shell, and may hold several commands. A runner is a program that starts
another, as `sudo` does in `sudo git push`. The commands in the script of a `sh -c` or an `eval` count as
commands of the line too. They have the offsets of that `sh` or `eval`, which is their parent.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from tacitlint.core.errors import UserError
from tacitlint.core.schema import TEXT, TEXTS, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import COMMAND, Check
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.kinds.helpers import command_patterns
from tacitlint.lint.prefilter import Needs
from tacitlint.lint.shell import shell
from tacitlint.lint.source import Source

_KEYS = {
    "match": Key(TEXTS, "A command such as `git push --force`. A list means any of them."),
    "require": Key(TEXTS, "Only a command that lacks one of these, such as `run|--run`, `CI=1` or `-- -x`."),
    "unless": Key(TEXTS, "Commands, written as in `match`, that are allowed."),
    "regex": Key(TEXT, "Instead of `match`: a regex for the raw line, quoted text included."),
    "within": Key(TEXT, "A folder of the repository: only commands that run in it, or below it."),
}
_PLAIN_WORD = re.compile(r"[\w-]+", re.ASCII)
_SEPARATORS = " \t\n;&|("  # what may stand between two commands


class Spec(TypedDict):
    match: list[command_patterns.Pipeline]
    require: list[str]
    unless: list[command_patterns.Pipeline]
    regex: str | None
    within: str | None


class Breach(NamedTuple):
    """A place in a line that breaks a check."""

    hit: Hit
    command: shell.Command | None  # None if a `regex` matches where no command was found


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
        # A line without these literals cannot break the check, and so need not be parsed.
        needs = _words_needed_by(spec["regex"]) if spec["regex"] else _words_needed_by_any(spec["match"])
        return Compiled(spec, judges=COMMAND, needs=needs, expects_files=False, within=spec["within"])

    def validate_paths(self, spec: Spec, paths: list[str]) -> None:
        if paths:
            raise UserError(
                "`[command]` judges no files, so `paths` would do nothing. Remove it, or use `within`."
            )

    def find_in_source(self, check: Check, source: Source) -> Iterator[Hit]:
        for breach in breaches(check, source):
            yield breach.hit


def _words_needed_by(regex: str) -> Needs:
    """Return groups of plain words, such that a line that matches the regex holds a word of each group.

    Other literals are left out, since the words are looked for after a line's quotes have been removed.
    """
    if regexes.ignores_case(regex):  # the line may spell the words in another case
        return []
    return [group for group in regexes.needs(regex) if all(_PLAIN_WORD.fullmatch(word) for word in group)]


def _words_needed_by_any(pipelines: list[command_patterns.Pipeline]) -> Needs:
    """Return groups of literals, such that a line that fits any of the patterns holds a literal of each group.

    `git push` and `npm publish` give `[["git", "npm"], ["publish", "push"]]`.
    """
    alternatives = [command_patterns.needs(pipeline) for pipeline in pipelines]
    if len(alternatives) == 1:
        return alternatives[0]
    # `needs_of_any` keeps only one group of each pattern. A program such as `git` rules out few lines, so the
    # programs and the arguments are merged separately. A pattern with one group gives that group to both.
    programs = regexes.needs_of_any([groups[:1] for groups in alternatives])
    arguments = regexes.needs_of_any([groups[1:] or groups for groups in alternatives])
    return programs + arguments


def breaches(check: Check, source: Source) -> list[Breach]:
    """Return each breach of a check in a shell line. Breaches within one `sh -c` script have equal hits."""
    spec: Spec = check.spec
    if spec["regex"]:
        return _regex_breaches(spec["regex"], spec, source)
    commands = source.shell_line.commands
    banned = _banned(spec, commands)
    advised_runners = _advised_runners(check) if banned else set()
    return [
        Breach(Hit(command.start, command.end), command)
        for command in banned
        if advised_runners.isdisjoint(shell.runners_of(command, commands))
    ]


def may_have_required(check: Check, command: shell.Command) -> bool:
    """True if the check has a `require`, and the command may meet it once expanded, as `vitest $ARGS` may."""
    spec: Spec = check.spec
    return bool(spec["require"]) and command_patterns.may_meet_all(spec["require"], command)


def _banned(spec: Spec, commands: list[shell.Command]) -> list[shell.Command]:
    """Return the commands that fit `match` and do not fit `unless`.

    If the check has a `require`, a command that has everything required is left out.
    """
    indexes: set[int] = set()
    for pipeline in spec["match"]:
        indexes |= command_patterns.matching_indexes(pipeline, commands, spec["require"])
    return [commands[index] for index in sorted(indexes - _allowed_indexes(spec, commands))]


def _allowed_indexes(spec: Spec, commands: list[shell.Command]) -> set[int]:
    """Return the index of each command that fits `unless`, or is in the script of one that does."""
    allowed: set[int] = set()
    for pipeline in spec["unless"]:
        allowed |= command_patterns.matching_indexes(pipeline, commands)
    for index, command in enumerate(commands):
        if command.parent_index in allowed:
            allowed.add(index)
    return allowed


def _advised_runners(check: Check) -> set[str]:
    """Return the runners through which a good example runs a banned command.

    A check with the bad example `jest` and the good example `yarn jest` tells people to use `yarn`.
    So a banned command is allowed if `yarn` runs it.
    """
    runners: set[str] = set()
    for example in check.good:
        commands = shell.commands(str(example))
        for command in _banned(check.spec, commands):
            runners |= shell.runners_of(command, commands)
    return runners


def _regex_breaches(regex: str, spec: Spec, source: Source) -> list[Breach]:
    """Return a breach for each command in which the regex matches.

    A command is allowed if it fits `unless`, or has everything in `require`.
    """
    commands = source.shell_line.commands
    if not commands:  # as in a line that does not parse
        match = re.search(regex, source.text)
        # `unless` or `require` might allow the line, but that cannot be tested without a command.
        may_be_allowed = spec["unless"] or spec["require"]
        return [Breach(Hit(*match.span()), command=None)] if match and not may_be_allowed else []

    indexes_by_start = defaultdict(list)
    for index, command in enumerate(commands):
        indexes_by_start[command.start].append(index)
    allowed = _allowed_indexes(spec, commands)
    found = []
    for start, hit in _first_hits(regex, source.text, sorted(indexes_by_start)).items():
        # A `sh -c` and the commands in its script all have the same start. Blame the commands in the script
        # that match the regex. If there are none, blame the outer command.
        outer, *in_script = indexes_by_start[start]
        matching = [index for index in in_script if re.search(regex, _text_with_runners(commands[index]))]
        for index in matching or [outer]:
            has_required = spec["require"] and command_patterns.meets_all(spec["require"], commands[index])
            if index not in allowed and not has_required:
                found.append(Breach(hit, commands[index]))
    return found


def _first_hits(regex: str, text: str, command_starts: list[int]) -> dict[int, Hit]:
    """Return the regex's first match in each command, by the command's start.

    A match belongs to the last command that starts at or before the match. A match in front of all commands
    belongs to the first command. `command_starts` must be sorted.
    """
    hits: dict[int, Hit] = {}
    for match in re.finditer(regex, text):
        # Skip leading separators: the match `&& npm` belongs to `npm`, and not to the command before the `&&`.
        match_start = match.end() - len(match[0].lstrip(_SEPARATORS))
        command_index = max(bisect_right(command_starts, match_start) - 1, 0)
        hits.setdefault(command_starts[command_index], Hit(*match.span()))
    return hits


def _text_with_runners(command: shell.Command) -> str:
    """Return a command as one string, with any runner in front of it: `sudo git push`, not `git push`."""
    program, arguments = command.layers[0]
    return " ".join([program, *arguments])


KIND = Command()
