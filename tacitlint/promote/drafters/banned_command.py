"""A check for banned commands or flags."""

import re
import shlex

from tacitlint.core.schema import Table
from tacitlint.lint import check_format, examples
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary


def without_placeholders(command: str) -> str:
    return " ".join(re.sub(r"^\$ |<[^<>]*>|\[[^]]*\]|\.\.\.$|…", "", command).split())


def table(bad: list[str], good: list[str]) -> Table:
    matches = list(map(_match, bad))
    commands = [re.sub(r"^\* ", "tool ", match) for match in matches]
    recommended = [without_placeholders(span) for span in good if not vocabulary.is_flag(span)]
    drafted = {
        "bad": commands,
        "good": recommended or [f"echo {shlex.quote(commands[0])}"],
        "command": {"match": matches},
    }
    # The recommended form may hold the banned one, as `uv run pytest` holds `pytest`.
    check = check_format.compile_table("draft.toml", drafted | {"message": "Banned."})
    holders = [
        _up_to_program(command, commands) for command in recommended if examples.catches(check, command)
    ]
    if holders:
        return drafted | {"command": {"match": matches, "unless": holders}}
    return drafted


def _match(span: str) -> str:
    if re.match(r"[A-Z]\w*(?: |$)", span):
        raise Decline(f"`{span}` is no shell command")
    if not vocabulary.is_flag(span):
        return without_placeholders(span)
    if not re.fullmatch(r"--\w+-[\w=.-]+", span):  # `--force` means something else to each program
        raise Decline(f"it does not say which command `{span}` belongs to")
    return f"* {span}"


def _up_to_program(command: str, banned: list[str]) -> str:
    """Return a command without the arguments of the banned program, if something else runs that."""
    words, programs = command.split(), {line.split()[0] for line in banned}
    index = next((index for index, word in enumerate(words) if word in programs), 0)
    return " ".join(words[: index + 1]) if index else command
