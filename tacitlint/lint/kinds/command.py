"""Shell commands that the agent is about to run."""

import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase

from tacitlint.core.errors import UserError
from tacitlint.core.schema import TEXT, TEXTS, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import COMMAND, Check, Needs
from tacitlint.lint.kinds import Compiled, Hit
from tacitlint.lint.syntax import arguments, shell
from tacitlint.lint.syntax.arguments import Arguments, Operand

KEYS = {
    "match": Key(TEXTS, "A command such as `git push --force`. A list means any of them."),
    "require": Key(TEXTS, "Only a command that lacks one of these, such as `run|--run`, `CI=1` or `-- -x`."),
    "unless": Key(TEXTS, "Commands, written as in `match`, that are spared."),
    "regex": Key(TEXT, "Instead of `match`: a regex for the raw line, quoted text included."),
    "within": Key(TEXT, "A folder of the repository: only commands that run in it, or below it."),
}

_GAP = "..."
_ONLY_MENTION = ("echo", "printf", "grep", "egrep", "rg", "ag", "man", "sed", "awk", "cat")
_ONLY_ASK = {"--help", "--version"}
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")

Stage = list[str]  # the words of one command of a pipeline


def compile(table: Table) -> Compiled:
    if bool(table["match"]) == bool(table["regex"]):
        raise UserError('`[command]` needs either `match` or `regex`, such as `match = "git push --force"`.')
    regexes.validate(table["regex"] or "", "regex")
    spec = table | {key: [_stages(text) for text in table[key]] for key in ("match", "unless")}
    needs = regexes.either([_needs(stages[0]) for stages in spec["match"]])
    return Compiled(spec, judges=COMMAND, needs=needs)


def _stages(text: str) -> list[Stage]:
    try:
        stages = [shlex.split(stage) for stage in re.split(r"\s\|\s", text)]
    except ValueError as error:
        raise UserError(f"`{text}` is not a whole command: {str(error).lower()}.") from error
    for stage in stages:
        if {"&&", "||", ";", ">", ">>", "<"} & set(stage) or not _split(stage)[1]:
            raise UserError(
                f"`{text}` must be one command or one pipeline. List alternatives, or use `regex`."
            )
    return stages


def _split(stage: Stage) -> tuple[list[str], str, list[str]]:
    """Its variable assignments, its program and its arguments."""
    count = next((i for i, word in enumerate(stage) if not _ASSIGNMENT.match(word)), len(stage))
    return stage[:count], "".join(stage[count : count + 1]).rpartition("/")[2], stage[count + 1 :]


def _needs(stage: Stage) -> Needs:
    _, program, words = _split(stage)
    context = [program, *(word for word in words if word[:1] != "-")]
    choices = [program.split("|")]
    if "|" not in "".join(context[:2]):
        choices += [
            [s for own in word.split("|") for s in arguments.spellings(own, context)] for word in words
        ]
    return [own for own in choices if all(re.fullmatch(r"(--)?\w[\w-]*", literal) for literal in own)]


def find_in_command(check: Check, line: str) -> Iterator[Hit]:
    spec = check.spec
    if spec["regex"]:
        yield from (Hit(*found.span()) for found in [re.search(spec["regex"], line)] if found)
        return
    commands = shell.commands(line)
    for index, command in enumerate(commands):
        wrong = any(_fits(stages, commands[index:], spec["require"]) for stages in spec["match"])
        if wrong and not any(_fits(stages, commands[index:], []) for stages in spec["unless"]):
            yield Hit(command.start, command.end)


def _fits(stages: list[Stage], commands: list[shell.Command], required: list[str]) -> bool:
    if not any(_fits_layer(stages[0], layer, commands[0], required) for layer in commands[0].layers):
        return False
    for index, following in enumerate(commands[1:] if stages[1:] else [], 1):
        if not following.is_piped:
            break
        if _fits(stages[1:], commands[index:], []):
            return True
    return not stages[1:]


def _fits_layer(stage: Stage, layer: list[str], command: shell.Command, required: list[str]) -> bool:
    assignments, program, words = _split(stage)
    generic = re.sub(r"^(python|pip)[\d.]+$|^(mvn|gradle)w$", r"\1\2", layer[0])
    # A rule about `gradle` alone is likely there to send people to `./gradlew`.
    spellings = [layer[0]] if layer[0].endswith("w") and not words else [layer[0], generic]
    if not any(_is(own, program.split("|")) for own in spellings):
        return False
    if program == "*" and command.layers[-1][0] in _ONLY_MENTION:
        return False
    given = arguments.parse(generic, layer[1:])
    context = [generic, *given.words()]
    if _ONLY_ASK & set(given.flags) - set(words) and len(layer) <= len(words) + 2:
        return False
    words, passed_on = _split_at_double_dash(words)
    in_order, anywhere = _sort_words(words)
    return (
        all(_is_assigned(command, wanted) for wanted in assignments)
        and all(_has(given, word, context) for word in anywhere)
        and _starts_with(given.operands, in_order, context)
        and (passed_on is None or _passes_on(layer, passed_on))
        and not (required and all(_meets(wanted, command, layer, given, context) for wanted in required))
    )


def _meets(
    wanted: str, command: shell.Command, layer: list[str], given: Arguments, context: list[str]
) -> bool:
    """True if a command has what one entry of `require` asks for."""
    if wanted.startswith("-- "):
        return _passes_on(layer, wanted.split()[1:])
    choices = [choice for choice in wanted.split("|") if _ASSIGNMENT.match(choice)]
    return _has(given, wanted, context) or any(_is_assigned(command, choice) for choice in choices)


def _is_assigned(command: shell.Command, wanted: str) -> bool:
    """True if a variable in front of the command fits `NAME=value`, whose value may be `a|b`."""
    name, _, values = wanted.partition("=")
    globs = [f"{name}={value}" for value in values.split("|")]
    return any(_is(assignment, globs) for assignment in command.assignments)


def _split_at_double_dash(words: list[str]) -> tuple[list[str], list[str] | None]:
    """Return the words before `--`, and those after it; None if there is no `--`."""
    if "--" not in words:
        return words, None
    index = words.index("--")
    return words[:index], words[index + 1 :]


def _passes_on(layer: list[str], wanted: list[str]) -> bool:
    """True if the command has a `--`, and all the wanted words stand after it."""
    passed_on = _split_at_double_dash(layer)[1]
    if passed_on is None:
        return False
    given = arguments.parse("", passed_on)
    return all(_has(given, word, [""]) for word in wanted if word != _GAP)


def _sort_words(words: list[str]) -> tuple[list[str], list[str]]:
    """Subcommands must come first and in order. Flags, their values and paths may stand anywhere."""
    in_order, anywhere = [], []
    for previous, word in zip(["", *words], words, strict=False):
        is_subcommand = word == _GAP or re.fullmatch(r"[A-Za-z*][\w:|*-]*", word)
        if is_subcommand and not (previous.startswith("-") and "=" not in previous):
            in_order.append(word)
        else:
            anywhere.append(word)
    return in_order, anywhere


def _is(word: str, globs: list[str]) -> bool:
    return any(word == glob or fnmatchcase(word, glob) for glob in globs)


def _forms(wanted: str, context: list[str]) -> list[str]:
    return [form for own in wanted.split("|") for form in arguments.spellings(own, context)]


def _has(given: Arguments, wanted: str, context: list[str]) -> bool:
    if wanted.startswith("-") and "=" in wanted:
        return any(_has_option(given, option, context) for option in re.split(r"\|(?=-)", wanted))
    if not wanted.startswith("-"):
        words = [*given.words(), *(value for _, value in given.values), *given.flags]
        paths = [form.rstrip("/") or "/" for form in _forms(wanted, context)]
        return any(
            _is(re.sub(r"^\./(?=.)", "", word).rstrip("/") or word, paths) or _is(word, paths)
            for word in words
        )
    if any(_is(flag, _forms(wanted, context)) for flag in given.flags):
        return True
    is_bundle = re.fullmatch(r"-[A-Za-z]{2,4}", wanted)
    return bool(is_bundle) and all(_has(given, f"-{letter}", context) for letter in wanted[1:])


def _has_option(given: Arguments, wanted: str, context: list[str]) -> bool:
    """True if a flag is there; for `--flag=a|b`, with one of those values, however it is attached."""
    flag, equals, values = wanted.partition("=")
    if not equals:
        return _has(given, flag, context)
    flags = _forms(flag, context)
    attached = [(form, word[2:]) for form in flags for word in given.flags if word[:2] == form and word[2:]]
    following = [(operand.after_flag, operand.text) for operand in given.operands]
    return any(
        _is(name, flags) and _is(value, (values or "*").split("|"))
        for name, value in given.values + following + attached
    )


def _starts_with(operands: list[Operand], wanted: list[str], context: list[str]) -> bool:
    if not wanted:
        return True
    if wanted[0] == _GAP:
        return any(_starts_with(operands[skip:], wanted[1:], context) for skip in range(len(operands) + 1))
    for index, operand in enumerate(operands):
        if _is(operand.text, _forms(wanted[0], context)) and _starts_with(
            operands[index + 1 :], wanted[1:], context
        ):
            return True
        if not operand.after_flag:
            break
    return False
