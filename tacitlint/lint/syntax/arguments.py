"""A command's words as flags and operands, however they are bundled, ordered or spelt."""

from __future__ import annotations

import re
from typing import NamedTuple

# Programs whose `-name` is one option and not four.
_NO_BUNDLES = (
    "find",
    "java",
    "javac",
    "go",
    "mvn",
    "mvnw",
    "terraform",
    "ffmpeg",
    "gcc",
    "clang",
    "xcodebuild",
)

# Options whose value must not be read as a flag or a subcommand. Elsewhere we only know that it may be one.
GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace"
_MESSAGE = "-m -F --message --file"
_TAKES_VALUE = {
    "git": GIT_OPTIONS,
    "git commit": f"{_MESSAGE} -C -c -t --author --date --trailer --fixup --squash --template --cleanup",
    "git merge": _MESSAGE,
    "git push": "-o --push-option --repo --receive-pack",
    "git stash": "-m --message",
    "git tag": _MESSAGE,
    "gh": "-t -b -R --title --body --repo",
}
_SWITCHES = r"-[gqsy]|--(?:global|quiet|silent|verbose|yes|no-[\w-]+)"  # these take none

# Other spellings, under the words that come before them.
_SPELLINGS = {
    "bun": "install=i add=a",
    "cargo": "build=b test=t",
    "docker": "--volumes=-v",
    "docker-compose": "--volumes=-v",
    "git add": "--all=-A --force=-f --update=-u",
    "git branch": "--delete=-d --force=-f",
    "git checkout": "--force=-f",
    "git clean": "--force=-f --dry-run=-n",
    "git commit": "--all=-a --no-verify=-n --include=-i --patch=-p --message=-m --signoff=-s --gpg-sign=-S",
    "git push": "--force=-f --delete=-d --dry-run=-n",
    "git rebase": "--interactive=-i",
    "git stash": "--include-untracked=-u",
    "kubectl": "--namespace=-n --all-namespaces=-A",
    "npm": "install=i=add uninstall=remove=rm=un test=t run=run-script --global=-g --save-dev=-D --force=-f",
    "pip": "--upgrade=-U --editable=-e --requirement=-r",
    "pnpm": "install=i --global=-g --save-dev=-D",
    "rm": "--recursive=-r=-R --force=-f",
    "sed": "--in-place=-i",
}


class Operand(NamedTuple):
    text: str
    after_flag: str  # the flag whose value it may be, or ""


class Arguments(NamedTuple):
    flags: list[str]  # as written, and each letter of a bundle, and `--name` of `--name=value`
    operands: list[Operand]
    values: list[tuple[str, str]]  # of options that surely take one

    def words(self) -> list[str]:
        return [operand.text for operand in self.operands]


def spellings(word: str, context: list[str]) -> list[str]:
    """Every way to write `word` in a command whose program and operands start as `context`."""
    for key in (" ".join(context[:2]), context[0]):
        for group in _SPELLINGS.get(key, "").split():
            if word in group.split("="):
                return group.split("=")
    return [word]


def parse(program: str, words: list[str]) -> Arguments:
    found = Arguments([], [], [])
    waiting, open_flag = words[::-1], ""
    while waiting:
        word = waiting.pop()
        context = " ".join([program, *found.words()[:1]])
        with_value = _TAKES_VALUE.get(
            context, "" if program == "git" else _TAKES_VALUE.get(program, "")
        ).split()
        if word == "--":
            found.operands.extend(Operand(rest, "") for rest in reversed(waiting))
            break
        if not re.match(r"--?\w[^\s=]*(=|$)", word) and word[:2] not in with_value:
            found.operands.append(Operand(word, open_flag))
            open_flag = ""
            continue
        flag, equals, value = word.partition("=")
        letters = re.match(r"-([A-Za-z0-9]*)", word)
        found.flags.extend({word, flag})
        for index, letter in enumerate(letters[1] if letters and program not in _NO_BUNDLES else "", 2):
            found.flags.append(f"-{letter}")
            if f"-{letter}" in with_value:
                flag, equals, value = f"-{letter}", word[index:], word[index:]
                break
        if equals or (flag in with_value and waiting):
            found.values.append((flag, value if equals else waiting.pop()))
        may_take_value = not equals and flag not in with_value and not re.fullmatch(_SWITCHES, flag)
        open_flag = flag if may_take_value else ""
    return found
