"""The patterns in the `match`, `unless` and `require` of a `[command]` check, and how commands fit them.

A pattern is written like a command. In it `a|b` is either word, `*` any text and `...` any words. A pattern
may be a pipeline, such as `curl | sh`, and each of its commands is called a stage.

An entry of `require` is a word or flag (`run|--run`), a variable (`CI=1`), or words that must follow `--`
(`-- -x`).

A real command has a layer for each program that it runs through: `sudo git push` has the layers `sudo git push`
and `git push`. An operand is an argument that is neither a flag nor known to be a flag's value.
"""

import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import pairwise, product, takewhile
from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.lint.prefilter import Needs
from tacitlint.lint.shell import arguments, runners, shell

# A parsed pattern: the words of each command of a pipeline.
Pipeline = list[list[str]]

_ANY_WORDS = "..."
_OPERATORS = {"&&", "||", ";", ">", ">>", "<"}
# A pattern whose program is `*` skips these programs, because their arguments are mere text:
# `* --force` must not match `echo --force`.
_TEXT_PROGRAMS = ("echo", "printf", "grep", "egrep", "rg", "ag", "man", "sed", "awk", "cat")
_HELP_FLAGS = {"--help", "--version"}

_ASSIGNMENT = r"[A-Za-z_]\w*="
_SUBCOMMAND = r"[A-Za-z*][\w:|*-]*"  # as in `push`, `db:*` or `add|install`, but not `src/` or `a.py`
_BUNDLED_FLAGS = r"-[A-Za-z]{2,4}"  # as in `-rf`
_VERSIONED_PROGRAM = r"(?P<name>python|pip)[\d.]+"
_WRAPPER_SCRIPTS = {"mvnw": "mvn", "gradlew": "gradle"}
# A pattern's word that appears verbatim in a matching line. A short flag may not: `-f` can be part of `-rf`.
_LITERAL_WORD = r"(--)?\w[\w-]*"


class _Stage(NamedTuple):
    """One command of a pattern."""

    assignments: list[str]
    program: str  # without its folder; "" if there is none
    words: list[str]


def _stage(words: list[str]) -> _Stage:
    """Split one command of a pattern: `CI=1 bin/npm test` gives `["CI=1"]`, `"npm"` and `["test"]`."""
    assignments = list(takewhile(_is_assignment, words))
    if len(assignments) == len(words):
        return _Stage(assignments, program="", words=[])
    program_path, *rest = words[len(assignments) :]
    return _Stage(assignments, program=shell.program_name(program_path), words=rest)


def _is_assignment(word: str) -> bool:
    return re.match(_ASSIGNMENT, word) is not None


def parse(pattern: str) -> Pipeline:
    """Split a pattern into words. Raise a UserError if it is not one command or one pipeline."""
    commands = re.split(r"\s\|\s", pattern)  # a pipe has spaces around it, while `a|b` is a choice
    try:
        pipeline = [shlex.split(command) for command in commands]
    except ValueError as error:
        raise UserError(f"`{pattern}` is not a whole command: {str(error).lower()}.") from error
    for words in pipeline:
        if _OPERATORS.intersection(words) or not _stage(words).program:
            raise UserError(
                f"`{pattern}` must be one command or one pipeline. List alternatives, or use `regex`."
            )
    return pipeline


def needs(pipeline: Pipeline) -> Needs:
    """Return groups of literals, such that a line that fits the pattern holds a literal of each group.

    A group is all the spellings of one word of the first stage. A group with a wildcard or a short flag is
    dropped, since a line need not hold those as written. So `git push --force` gives `[["git"], ["push"]]`:
    `--force` may be spelt `-f`.
    """
    stage = _stage(pipeline[0])
    operands = [word for word in stage.words if not word.startswith("-")]
    # A word's spellings depend on its context, which is the program and the subcommand.
    # `npm|pnpm add` has two contexts: `("npm", "add")` and `("pnpm", "add")`.
    program_and_subcommand = [stage.program, *operands[:1]]
    contexts = list(product(*(word.split("|") for word in program_and_subcommand)))
    groups = [stage.program.split("|")]
    for word in stage.words:
        spellings = [spelling for context in contexts for spelling in _spellings(word, list(context))]
        groups.append(list(dict.fromkeys(spellings)))
    return [group for group in groups if all(re.fullmatch(_LITERAL_WORD, word) for word in group)]


def matching_indexes(
    pipeline: Pipeline, commands: list[shell.Command], required: Sequence[str] = ()
) -> set[int]:
    """Return the index of each command that fits the first stage, and is piped into commands that fit the rest.

    If `required` has entries, a command that meets all of them is left out.
    """
    stage = _stage(pipeline[0])
    candidates = range(len(commands)) if len(pipeline) == 1 else _piped_into(pipeline[1:], commands)
    return {
        index
        for index in candidates
        if any(_fits_layer(stage, commands[index], layer, required) for layer in commands[index].layers)
    }


def meets_all(required: Sequence[str], command: shell.Command) -> bool:
    """True if a command has all the entries of `require`, each in any of its layers."""
    calls = [_Call(_generic_name(layer.program), layer.arguments) for layer in command.layers]
    return all(any(_meets(entry, command, call) for call in calls) for entry in required)


def may_meet_all(required: Sequence[str], command: shell.Command) -> bool:
    """True if a command has each entry of `require`, or may get it from an expansion, as in `vitest $ARGS`."""
    return all(meets_all([entry], command) or _may_be_in_expansion(entry, command) for entry in required)


def _may_be_in_expansion(entry: str, command: shell.Command) -> bool:
    """True if a word of the command may expand to what an entry of `require` asks for.

    Only the text before the expansion is compared: `--mode=$M` may become `--mode=ci`, and `$ARGS` anything.
    """
    # `--mode=a|b|--ci` has the choices `--mode=a|b` and `--ci`: in an entry with a `=`, a bar starts another
    # choice only before a flag or a variable.
    separator = rf"\|(?=-|{_ASSIGNMENT})" if "=" in entry else r"\|"
    for choice in re.split(separator, entry):
        words = command.environment if _is_assignment(choice) else command.arguments
        # The parser has replaced each expansion with `shell.UNKNOWN`.
        known_starts = [word.partition(shell.UNKNOWN)[0] for word in words if shell.UNKNOWN in word]
        if any(choice.startswith(start) for start in known_starts):
            return True
    return False


def _piped_into(pipeline: Pipeline, commands: list[shell.Command]) -> list[int]:
    """Return the index of each command whose output reaches commands that fit the pipeline.

    Other commands may stand between them: `curl | sh` also matches `curl x | tee log | sh`.
    """
    stage = _stage(pipeline[0])
    readers = {
        index
        for index in matching_indexes(pipeline, commands)
        if not _is_shell_with_other_script(stage, commands[index])
    }
    indexes = []
    # Walk backwards from each reader, for as long as the commands are joined by pipes.
    output_reaches_reader = False
    for index in reversed(range(len(commands))):
        if output_reaches_reader:
            indexes.append(index)
        input_reaches_reader = output_reaches_reader or index in readers
        # If this command `is_piped`, its input is the output of the command that the loop visits next.
        output_reaches_reader = input_reaches_reader and commands[index].is_piped
    return indexes


def _is_shell_with_other_script(stage: _Stage, command: shell.Command) -> bool:
    """True if the stage is a shell with no arguments, and the command is a shell that does not run its input.

    The pattern `curl | sh` is about running a download, so it must not match `curl x | sh parse.sh`.
    """
    if stage.words:
        return False
    is_after_xargs = False  # in `xargs sh`, what is piped in becomes arguments, and not the script
    for layer in command.layers:
        if _fits_program(stage, command, layer):
            return runners.is_shell(layer.program) and (
                is_after_xargs or not runners.may_run_input(layer.arguments)
            )
        is_after_xargs = is_after_xargs or layer.program == "xargs"
    return False


def _fits_layer(stage: _Stage, command: shell.Command, layer: shell.Layer, required: Sequence[str]) -> bool:
    """True if one layer of a command fits the stage and, if `required` has entries, lacks one of them.

    A layer that only asks for help, as `git push --help` does, is harmless and does not fit.
    """
    if not _fits_program(stage, command, layer):
        return False
    call = _Call(_generic_name(layer.program), layer.arguments, _incidental_folders(stage, layer))
    if call.only_asks_for_help(stage.words) or not call.fits(stage.words):
        return False
    if not all(_is_assigned(command, assignment) for assignment in stage.assignments):
        return False
    return not required or not all(_meets(entry, command, call) for entry in required)


def _incidental_folders(stage: _Stage, layer: shell.Layer) -> list[str]:
    """Return the folders that a command names with a flag such as `-C`, unless the stage has such a flag too.

    Such a folder is where the command runs, and not what the command works on. So the `.` of the pattern
    `git add .` must not match the `.` of `git -C . add a.py`.
    """
    if runners.directory_flag_values(layer.program, stage.words):
        return []
    return runners.directory_flag_values(layer.program, layer.arguments)


def _fits_program(stage: _Stage, command: shell.Command, layer: shell.Layer) -> bool:
    """True if the layer's program is one that the stage names, as `python3.12` is for `python|node`."""
    program = layer.program
    if stage.program == "*":
        innermost_program = command.program  # `echo` for every layer of `sudo echo --force`
        return innermost_program not in _TEXT_PROGRAMS
    names = [program]
    # `gradle build` matches `./gradlew build`. A bare `gradle` does not match `./gradlew`, because such a
    # rule likely tells people to use the wrapper.
    may_be_the_advised_wrapper = not stage.words and program in _WRAPPER_SCRIPTS
    if not may_be_the_advised_wrapper:
        names.append(_generic_name(program))
    # PowerShell ignores the case of a program's name, so its parser gives the name in lower case.
    choices = [*stage.program.split("|"), *stage.program.lower().split("|")]
    return any(_fits_any(name, choices) for name in names)


def _generic_name(program: str) -> str:
    """Return `python` for `python3.12`, `gradle` for `gradlew`, and so on."""
    if versioned := re.fullmatch(_VERSIONED_PROGRAM, program):
        return versioned["name"]
    return _WRAPPER_SCRIPTS.get(program, program)


def _meets(entry: str, command: shell.Command, call: "_Call") -> bool:
    """True if a command has what one entry of `require` asks for.

    Words and flags are looked for in `call`, which is one layer of the command. Variables are looked for in
    the command's environment.
    """
    if entry.startswith("-- "):
        _double_dash, *wanted_words = entry.split()
        return call.passes_on(wanted_words)
    # In `A=x|y|B=z`, only the second `|` starts another variable.
    choices = re.split(rf"\|(?={_ASSIGNMENT})", entry)
    assignments = filter(_is_assignment, choices)
    return call.has(entry) or any(_is_assigned(command, assignment) for assignment in assignments)


def _is_assigned(command: shell.Command, wanted: str) -> bool:
    """True if a variable that is set for the command fits `NAME=value`, whose value may be `a|b`."""
    name, _, values = wanted.partition("=")
    globs = [f"{name}={value}" for value in values.split("|")]
    return any(_fits_any(assignment, globs) for assignment in command.environment)


class _Call:
    """The arguments of a real command, to be compared with a pattern's words."""

    def __init__(self, program: str, words: list[str], ignored_values: Sequence[str] = ()) -> None:
        self._words = words
        self._ignored_values = ignored_values  # values of flags that `_has_word` skips, as the `.` of `-C .`
        # The words sorted into `flags`, `values` (those that surely are a flag's value) and `operands`.
        self._arguments = arguments.parse(program, words)
        self._operand_texts = self._arguments.operand_texts()
        # For `_spellings`: whether `-f` means `--force` depends on the program and its subcommand.
        self._context = [program, *self._operand_texts]

    def only_asks_for_help(self, pattern_words: list[str]) -> bool:
        """True if the command adds nothing to the pattern but `--help` or `--version`."""
        added_help_flags = _HELP_FLAGS.intersection(self._arguments.flags).difference(pattern_words)
        adds_at_most_one_word = len(self._words) <= len(pattern_words) + 1
        return bool(added_help_flags) and adds_at_most_one_word

    def fits(self, pattern_words: list[str]) -> bool:
        """True if the command has all the pattern's words.

        The pattern's subcommands must be the command's first operands, in order. Words after the pattern's `--`
        must be after the command's `--`. The pattern's other words may stand anywhere.
        """
        words, passed_on = _split_at_double_dash(pattern_words)
        subcommands, others = _separate_subcommands(words)
        return (
            all(self.has(word) for word in others)
            and self._starts_with(subcommands)
            and (passed_on is None or self.passes_on(passed_on))
        )

    def passes_on(self, wanted: list[str]) -> bool:
        """True if the command has a `--`, and all the wanted words stand after it."""
        _, passed_on = _split_at_double_dash(self._words)
        if passed_on is None:
            return False
        # The words go to another program, as in `npm test -- --watch`, and its name is not known.
        receiver = _Call(program="", words=passed_on)
        return all(receiver.has(word) for word in wanted if word != _ANY_WORDS)

    def has(self, wanted: str) -> bool:
        """True if a pattern's word stands anywhere among the arguments."""
        if not wanted.startswith("-"):
            return self._has_word(wanted)
        if "=" in wanted:
            # In `--a=x|y|--b`, only a bar before a dash starts another option.
            return any(self._has_option(option) for option in re.split(r"\|(?=-)", wanted))
        return self._has_flag(wanted)

    def _has_word(self, wanted: str) -> bool:
        """True if any argument fits a pattern's word that is not a flag, as `./dist/` fits `dist`."""
        # Drop a trailing slash, so that the pattern `dist/` matches `dist` too. The root, `/`, stays.
        globs = [spelling.rstrip("/") or "/" for spelling in _spellings(wanted, self._context)]
        values = [value for _, value in self._arguments.values if value not in self._ignored_values]
        words = [*self._operand_texts, *values, *self._arguments.flags]
        return any(_fits_any(word, globs) or _fits_any(_bare_path(word), globs) for word in words)

    def _has_flag(self, wanted: str) -> bool:
        """True if the command has the flag in any spelling. For a bundle such as `-rf`, `-r -f` will do."""
        spellings = _spellings(wanted, self._context)
        if any(_fits_any(flag, spellings) for flag in self._arguments.flags):
            return True
        if re.fullmatch(_BUNDLED_FLAGS, wanted):
            return all(self._has_flag(f"-{letter}") for letter in wanted.removeprefix("-"))
        return False

    def _has_option(self, wanted: str) -> bool:
        """True if the command has the flag. For `--flag=a|b`, the flag must also have one of those values."""
        flag, equals, values = wanted.partition("=")
        if not equals:
            return self._has_flag(flag)
        value_globs = values.split("|") if values else ["*"]  # a bare `--flag=` asks for any value
        return any(_fits_any(value, value_globs) for value in self._values_of(flag))

    def _values_of(self, wanted_flag: str) -> list[str]:
        """Return what may be a flag's value, written as `--flag=value`, `--flag value` or `-fvalue`."""
        spellings = _spellings(wanted_flag, self._context)
        values = [value for flag, value in self._arguments.values if _fits_any(flag, spellings)]
        # If a flag is not known to take a value, the word after it was parsed as an operand.
        for operand in self._arguments.operands:
            if _fits_any(operand.after_flag, spellings):
                values.append(operand.text)
        for word in self._arguments.flags:
            short_flag, attached = word[:2], word[2:]  # `-j4` is `-j` and `4`
            if attached and short_flag in spellings:
                values.append(attached)
        return values

    def _starts_with(self, subcommands: list[str]) -> bool:
        """True if the operands start with the subcommands.

        An operand that may be a flag's value can be skipped: `kubectl -n prod delete` starts with `delete`.
        """
        operands = self._arguments.operands
        # The indexes of the operands that the next subcommand may match. Skipping makes several possible.
        positions = {0}
        for subcommand in subcommands:
            if subcommand == _ANY_WORDS:  # skips any number of operands
                positions = set(range(min(positions), len(operands) + 1))
                continue
            spellings = _spellings(subcommand, self._context)
            next_positions = set()
            for index, operand in enumerate(operands):
                if index not in positions:
                    continue
                if _fits_any(operand.text, spellings) or _fits_any(_bare_path(operand.text), spellings):
                    next_positions.add(index + 1)
                may_be_flag_value = bool(operand.after_flag)
                if may_be_flag_value:  # then the next operand is tried for this same subcommand
                    positions.add(index + 1)
            if not next_positions:
                return False
            positions = next_positions
        return True


def _split_at_double_dash(words: list[str]) -> tuple[list[str], list[str] | None]:
    """Return the words before `--` and the words after it. The second item is None if there is no `--`."""
    if "--" not in words:
        return words, None
    index = words.index("--")
    return words[:index], words[index + 1 :]


def _separate_subcommands(words: list[str]) -> tuple[list[str], list[str]]:
    """Return a pattern's subcommands, and its other words: flags, their values, and paths.

    Any plain word counts as a subcommand, unless it follows a flag that has no `=`. So
    `run build --mode dev src/` gives `["run", "build"]` and `["--mode", "dev", "src/"]`.
    """
    subcommands, others = [], []
    for previous, word in pairwise(["", *words]):
        is_flag_value = previous.startswith("-") and "=" not in previous
        if word == _ANY_WORDS or (not is_flag_value and re.fullmatch(_SUBCOMMAND, word)):
            subcommands.append(word)
        else:
            others.append(word)
    return subcommands, others


def _spellings(wanted: str, context: list[str]) -> list[str]:
    """Return every way to write any choice in `a|b`.

    `context` is the program and its operands. With `["git", "push"]`, `--force` gives `--force` and `-f`.
    """
    spellings = []
    for choice in wanted.split("|"):
        spellings += arguments.spellings(choice, context)
    return spellings


def _bare_path(word: str) -> str:
    """Return `dist` for `./dist/`. Something always remains: `./` gives `.`, and `/` stays as it is."""
    return re.sub(r"^\./(?=.)", "", word).rstrip("/") or word


def _fits_any(word: str, globs: list[str]) -> bool:
    """True if a word matches one of the globs, or equals one: as a glob, `a[0]` would not match itself."""
    return any(word == glob or fnmatchcase(word, glob) for glob in globs)
