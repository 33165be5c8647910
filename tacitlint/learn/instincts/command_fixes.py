"""What a command that worked did differently from one that failed."""

import functools
import re

from tacitlint.core import redact
from tacitlint.learn.fixes import Fix

_PLAIN = re.compile(r"[A-Za-z][\w-]*")
_AROUND = re.compile(r"^(?:cd \S+ && )?|(?: 2>&1)?(?: \| (?:head|tail)\b.*)?$")
_ONLY_LOOKS = {
    "which",
    "type",
    "command",
    "echo",
    "ls",
    "cat",
    "man",
    "grep",
    "rg",
    "find",
    "sudo",
    "timeout",
    "tacitlint",
}
_ONLY_ASKS = {"--help", "-h", "--version", "--dry-run", "--force", "-f", "--no-verify"}


@functools.lru_cache(4096)
def fix(failed: str, error: str, worked: str) -> Fix | None:
    bad, good = (_AROUND.sub("", line.strip()) for line in (failed, worked))
    old, new = bad.split(), good.split()
    if not old or not new or old == new or re.search(r"[|;&<>`$\n]", bad + good) or redact.MASK in bad + good:
        return None
    if not (_PLAIN.fullmatch(old[0]) and _PLAIN.fullmatch(new[0])) or _ONLY_LOOKS & {old[0], new[0]}:
        return None
    stated = _other_program(old, new, error) or _other_flag(old, new, error)
    return Fix(*stated, bad, good, "bash") if stated else None


def _head(words: list[str]) -> list[str]:
    """The program and its subcommand."""
    return words[:2] if words[1:] and _PLAIN.fullmatch(words[1]) else words[:1]


def _other_program(old: list[str], new: list[str], error: str) -> tuple[str, str] | None:
    runner = new[: -len(old)]
    if new[-len(old) :] == old and runner[-1:] in (["run"], ["exec"], ["-m"], ["npx"], ["uvx"], ["bunx"]):
        return f"Run `{' '.join([*runner, old[0]])}`, not `{old[0]}`.", old[0]
    if old[0] == new[0] or old[1:] != new[1:]:
        return None
    if re.search(rf"{old[0]}: (?:command )?not found|not found: {old[0]}", error):
        return f"Run `{new[0]}`, not `{old[0]}`.", old[0]
    if old[0] in new[0] or new[0] in error or (old[1:2] in (["install"], ["add"]) and len(new[0]) < 7):
        return f"Run `{' '.join(_head(new))}`, not `{' '.join(_head(old))}`.", " ".join(_head(old))
    return None


def _other_flag(old: list[str], new: list[str], error: str) -> tuple[str, str] | None:
    """Only a flag that the error names. A flag that forces its way through is nothing to learn."""
    differing, command = set(old) ^ set(new), " ".join(_head(old))
    flag = min(differing, default="")
    if len(differing) != 1 or not re.fullmatch(r"--?[\w-]+", flag) or flag in _ONLY_ASKS or flag not in error:
        return None
    return (
        (f"`{command}` needs `{flag}`.", command)
        if flag in new
        else (f"Never run `{command} {flag}`.", f"{command} {flag}")
    )
