"""A check for banned commands or flags."""

import re
from collections.abc import Iterator

from tacitlint.core.schema import Table
from tacitlint.promote import vocabulary
from tacitlint.promote.draft import Decline

_COMMON_FLAGS = (
    "--force",
    "--all",
    "--yes",
    "--quiet",
    "--watch",
    "--fix",
    "--global",
    "--hard",
    "--verbose",
)


def without_placeholders(command: str) -> str:
    return " ".join(re.sub(r"^\$ |<[^<>]*>|\[[^]]*\]|\.\.\.$|…", "", command).split())


def tables(bad: list[str], good: list[str], mentioned: list[str]) -> Iterator[Table]:
    commands = [without_placeholders(span) for span in good if vocabulary.is_command(span)]
    matches = [
        _with_program(span, mentioned) if vocabulary.is_flag(span) else without_placeholders(span)
        for span in bad
    ]
    table = {"bad": [own.replace("* ", "tool ", 1) if own[0] == "*" else own for own in matches]}
    table["good"] = commands or [f"echo {table['bad'][0].split(' | ')[0]}"]
    yield table | {"command": {"match": matches}}
    # The recommended form may hold the banned one, as `uv run pytest` holds `pytest`.
    holders = [own for own in commands if any(match.split()[0] in own for match in matches)]
    programs = {match.split()[0] for match in matches}
    runners = [re.sub(rf"(\b(?:{'|'.join(map(re.escape, programs))})\w*) .*", r"\1", own) for own in holders]
    spared = [own if runner in programs else runner for own, runner in zip(holders, runners, strict=True)]
    if spared:
        yield table | {"command": {"match": matches, "unless": spared}}


def _with_program(flag: str, mentioned: list[str]) -> str:
    hosts = {
        re.split(r" -", without_placeholders(span))[0] for span in mentioned if vocabulary.is_command(span)
    }
    if len(flag) > 4 and flag not in _COMMON_FLAGS:
        return f"* {flag}"
    if len(hosts) != 1:
        raise Decline(f"it does not say which command `{flag}` belongs to")
    return f"{hosts.pop()} {flag}"
