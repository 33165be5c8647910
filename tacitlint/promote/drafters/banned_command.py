"""A check for banned commands or flags."""

import re
import shlex

from tacitlint.core.schema import Table
from tacitlint.lint import check_format, examples, placeholders
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary

_PROMPT_OR_PLACEHOLDER = re.compile(r"^\$ |<[^<>]*>|\[[^]]*\]|\.\.\.$|…")
_CAPITALISED_WORD = re.compile(r"[A-Z]\w*(?: |$)")  # such as the start of `DROP TABLE`
_FLAG_OF_SEVERAL_WORDS = re.compile(r"--\w+-[\w=.-]+")


def without_placeholders(command: str) -> str:
    """Return a command without its `$ ` prompt, and without `<name>`, `[option]` and ellipses."""
    return " ".join(_PROMPT_OR_PLACEHOLDER.sub("", command).split())


def table(bad: list[str], good: list[str]) -> Table:
    """Return a check that finds the `bad` commands or flags of a lesson that recommends the `good` ones."""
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
    # A recommended command may contain the banned one, as `uv run pytest` contains `pytest`. Exempt it.
    # The trial check needs a file name and a message only in order to compile.
    trial_check = check_format.compile_table("draft.toml", drafted | {"message": "Banned."})
    wrongly_caught = [command for command in recommended if examples.catches(trial_check, command)]
    if wrongly_caught:
        drafted["command"]["unless"] = [_up_to_banned_program(command, banned) for command in wrongly_caught]
    return drafted


def _pattern(span: str) -> str:
    """Return the `match` pattern for a command, or one such as `* --no-verify` for a flag of any program."""
    if _CAPITALISED_WORD.match(span):
        raise Decline(f"`{span}` is not a shell command")
    if not vocabulary.is_flag(span):
        return without_placeholders(span)
    # A one-word flag such as `--force` means different things to different programs.
    if not _FLAG_OF_SEVERAL_WORDS.fullmatch(span):
        raise Decline(f"it does not say which command `{span}` belongs to")
    return f"* {span}"


def _up_to_banned_program(command: str, banned: list[str]) -> str:
    """Cut `command` after the banned program: `uv run pytest -q` gives `uv run pytest`.

    A command that starts with the banned program, or lacks it, is unchanged.
    """
    programs = {banned_command.split()[0] for banned_command in banned}
    words = command.split()
    positions = [index for index, word in enumerate(words) if word in programs]
    if not positions or positions[0] == 0:
        return command
    return " ".join(words[: positions[0] + 1])
