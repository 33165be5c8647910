"""A check for banned commands or flags.

A runner is a prefix such as `uv run` or `npx`, which runs a program in the project's own environment. A lesson that
bans a program often wants it to be run through a runner instead.
"""

import re
import shlex
from collections.abc import Sequence

from tacitlint.core.schema import Table
from tacitlint.lint import check_format, examples, placeholders
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary

_PROMPT_OR_PLACEHOLDER = re.compile(r"^\$ |<[^<>]*>|\[[^]]*\]|\.\.\.$|…")
_CAPITALISED_WORD = re.compile(r"[A-Z]\w*(?: |$)")  # such as the start of `DROP TABLE`
_FLAG_OF_SEVERAL_WORDS = re.compile(r"--\w+-[\w=.-]+")
_PYTHON = re.compile(r"python[\d.]*")
_PYTHON_RUNNERS = ("uv run", "poetry run", "pipenv run")
_RUNNERS = (*_PYTHON_RUNNERS, "bundle exec", "pnpm exec", "npx")


def without_placeholders(command: str) -> str:
    """Return a command without its `$ ` prompt, and without `<name>`, `[option]` and ellipses."""
    return " ".join(_PROMPT_OR_PLACEHOLDER.sub("", command).split())


def table(bad: list[str], good: list[str], says_bare: bool = False) -> Table:
    """Return a check that finds the `bad` commands or flags of a lesson that recommends the `good` ones.

    `says_bare` is True for a ban such as "never run bare `pytest`", which allows the program behind a runner.
    """
    patterns = [_pattern(span) for span in bad]
    # The `*` of a pattern stands for any program, so the example gets a made-up one.
    banned = [re.sub(r"^\* ", "tool ", pattern) for pattern in patterns]
    recommended = [without_placeholders(span) for span in good if not vocabulary.is_flag(span)]
    drafted: Table = {
        "bad": banned,
        # If the lesson recommends nothing, the good example only prints the banned command, with `echo`.
        "good": recommended or [placeholders.ECHO + shlex.quote(banned[0])],
        "command": {"match": patterns},
    }
    # A recommended command may contain a banned one, as `uv run pytest` contains `pytest`, and so needs exempting.
    exempt = [_up_to_banned_program(command, banned) for command in _caught_by(drafted, recommended)]
    for pattern in patterns:
        exempt += _runner_exemptions(pattern, recommended, says_bare)
    if exempt:
        drafted["command"]["unless"] = list(dict.fromkeys(exempt))
    return drafted


def _caught_by(drafted: Table, commands: list[str]) -> list[str]:
    """Return those of `commands` that the drafted check's patterns match."""
    # A check allows any runner that its good examples use, which would hide a match. So use a dummy example.
    trial_table = drafted | {"good": [placeholders.COMMAND]}
    # Compiling requires a file name and a message. Neither affects what matches.
    trial_check = check_format.compile_table("draft.toml", trial_table | {"message": "Banned."})
    return [command for command in commands if examples.catches(trial_check, command)]


def _runner_exemptions(pattern: str, recommended: list[str], says_bare: bool) -> list[str]:
    """Return patterns such as `uv run pytest`, one for each runner that may run the banned program."""
    program = pattern.partition(" ")[0]
    if _PYTHON.fullmatch(program):
        program = "python*"  # any version, such as `python3`
    return [f"{runner} {program}" for runner in _allowed_runners(pattern, recommended, says_bare)]


def _allowed_runners(pattern: str, recommended: list[str], says_bare: bool) -> Sequence[str]:
    """Return the runners through which the lesson allows the banned command `pattern` to be run.

    `says_bare` means that the lesson bans only the program on its own, as in "never run bare `pytest`".
    """
    program, _, arguments = pattern.partition(" ")
    if program == "*":  # a flag of any program
        return []
    recommended_runners = [runner for runner in _RUNNERS if runner in recommended]
    if recommended_runners:  # "Use `uv run`, not `pytest`"
        return recommended_runners
    if _PYTHON.fullmatch(program):
        recommended_tools = {command.partition(" ")[0] for command in recommended}
        tool_runners = [runner for runner in _PYTHON_RUNNERS if runner.partition(" ")[0] in recommended_tools]
        if tool_runners:  # "Use `uv`, not `python`" allows `uv run`
            return tool_runners
        if not arguments:  # a ban on `python` itself means the system's interpreter
            return _PYTHON_RUNNERS
    if says_bare and not recommended:  # the lesson does not say which runner to use
        return _RUNNERS
    return []


def _pattern(span: str) -> str:
    """Return the `match` pattern for a command, or one such as `* --no-verify` for a flag of any program.

    Raises Decline if the span is not a shell command, or is a flag that needs its program.
    """
    if _CAPITALISED_WORD.match(span):
        raise Decline(f"`{span}` is not a shell command")
    if not vocabulary.is_flag(span):
        return without_placeholders(span)
    # A one-word flag such as `--force` means different things to different programs.
    if not _FLAG_OF_SEVERAL_WORDS.fullmatch(span):
        raise Decline(f"it does not say which command `{span}` belongs to")
    return f"* {span}"


def _up_to_banned_program(command: str, banned: list[str]) -> str:
    """Return the pattern that exempts a recommended command: `uv run pytest -q` gives `uv run pytest`.

    The command is cut after the banned program, so that it is exempt with any arguments. It stays whole if it does
    not have a banned program, or starts with one. Cutting `npm install --ignore-scripts` to `npm` would also exempt
    the banned `npm install`.
    """
    programs = {banned_command.split()[0] for banned_command in banned}
    words = command.split()
    positions = [index for index, word in enumerate(words) if word in programs]
    if not positions or positions[0] == 0:
        return command
    return " ".join(words[: positions[0] + 1])
