"""Sort a command's words into flags and operands, however they are bundled, ordered or spelt.

A *bundle* is several short flags in one word, as in `-rf`. A *switch* is a flag that takes no value.
"""

import re
from collections import deque
from typing import NamedTuple

# Programs whose `-name` is one flag, and not a bundle of four.
_PROGRAMS_WITHOUT_BUNDLES = (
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

# Flags known to take a value, which must not be read as another flag or as a subcommand.
# These come before the subcommand.
GIT_VALUE_FLAGS = ("-C", "-c", "--config-env", "--git-dir", "--work-tree", "--namespace", "--attr-source")
_MESSAGE_FLAGS = ("-m", "-F", "--message", "--file")
_NODE_VALUE_FLAGS = ("--cache", "--cwd", "--filter", "--loglevel", "--omit", "--prefix", "--registry")
_VALUE_FLAGS = {
    "bun": _NODE_VALUE_FLAGS,
    "git": GIT_VALUE_FLAGS,
    "git commit": (
        *_MESSAGE_FLAGS,
        "-C",
        "-c",
        "-t",
        "--author",
        "--date",
        "--trailer",
        "--fixup",
        "--squash",
        "--template",
        "--cleanup",
    ),
    "git merge": _MESSAGE_FLAGS,
    "git push": ("-o", "--push-option", "--repo", "--receive-pack"),
    "git stash": ("-m", "--message"),
    "git tag": _MESSAGE_FLAGS,
    "gh": ("-t", "-b", "-R", "--title", "--body", "--repo"),
    "npm": (*_NODE_VALUE_FLAGS, "-w", "--include", "--workspace"),
    "pnpm": (*_NODE_VALUE_FLAGS, "-C", "-F", "--dir", "--reporter", "--store-dir"),
    "yarn": _NODE_VALUE_FLAGS,
}
# Short flags whose value is optional, and so must be attached: `git commit -uno` has no `-n`.
_OPTIONAL_VALUE_FLAGS = {"git commit": ("-u", "-S"), "git merge": ("-S",), "git status": ("-u",)}
# Flags assumed to have no value in any program. Any other flag may or may not have one.
_SWITCH = re.compile(r"-[gqsy]|--(?:global|quiet|silent|verbose|yes|no-[\w-]+)")
# The flags with no value that may stand before a program's subcommand, as in `npm --json view`.
_NODE_SWITCHES = ("--json", "--force", "--offline", "--prefer-offline", "--dry-run", "--ignore-scripts")
_LEADING_SWITCHES = {
    "cargo": ("-v", "-vv", "--locked", "--frozen", "--offline"),
    "docker": ("-D", "--debug", "--tls", "--tlsverify"),
    "git": ("-p", "-P", "--paginate", "--bare", "--literal-pathspecs"),
    "npm": (*_NODE_SWITCHES, "-f", "-l", "-ws", "--long", "--parseable", "--workspaces", "--if-present"),
    "pip": ("-v", "-vv", "--isolated", "--require-virtualenv", "--disable-pip-version-check"),
    "pnpm": (*_NODE_SWITCHES, "-r", "-w", "--recursive", "--workspace-root", "--parallel", "--if-present"),
    "uv": ("-n", "-v", "--offline", "--native-tls"),
    "yarn": (*_NODE_SWITCHES, "--non-interactive"),
}

_FLAG = re.compile(r"--?\w[^\s=]*(=|$)")  # `-f`, `--force`, or the start of `--depth=1`
_LEADING_BUNDLE = re.compile(r"-(?P<letters>[A-Za-z]+)")
_BUNDLE = re.compile(r"-(?P<letters>[A-Za-z0-9]+)")  # short flags in one word, as in `-rf`

# Groups of words that mean the same, for a program or for one of its subcommands.
_SYNONYMS: dict[str, list[tuple[str, ...]]] = {
    "bun": [("install", "i"), ("add", "a")],
    "cargo": [("build", "b"), ("test", "t")],
    "docker": [("--volumes", "-v")],
    "docker-compose": [("--volumes", "-v")],
    "git add": [("--all", "-A"), ("--force", "-f"), ("--update", "-u")],
    "git branch": [("--delete", "-d"), ("--force", "-f")],
    "git checkout": [("--force", "-f")],
    "git clean": [("--force", "-f"), ("--dry-run", "-n")],
    "git commit": [
        ("--all", "-a"),
        ("--no-verify", "-n"),
        ("--include", "-i"),
        ("--patch", "-p"),
        ("--message", "-m"),
        ("--signoff", "-s"),
        ("--gpg-sign", "-S"),
    ],
    "git push": [("--force", "-f"), ("--delete", "-d"), ("--dry-run", "-n")],
    "git rebase": [("--interactive", "-i")],
    "git stash": [("--include-untracked", "-u")],
    "kubectl": [("--namespace", "-n"), ("--all-namespaces", "-A")],
    "npm": [
        ("install", "i", "add"),
        ("uninstall", "remove", "rm", "un"),
        ("test", "t"),
        ("run", "run-script"),
        ("--global", "-g"),
        ("--save-dev", "-D"),
        ("--force", "-f"),
    ],
    "pip": [("--upgrade", "-U"), ("--editable", "-e"), ("--requirement", "-r")],
    "pnpm": [("install", "i"), ("--global", "-g"), ("--save-dev", "-D")],
    "rm": [("--recursive", "-r", "-R"), ("--force", "-f")],
    "sed": [("--in-place", "-i")],
}


class Operand(NamedTuple):
    """A word that is not a flag, and not known to be a flag's value."""

    text: str
    after_flag: str  # the flag whose value it may be, or ""


class FlagValue(NamedTuple):
    flag: str
    value: str


class Arguments(NamedTuple):
    flags: list[str]  # each as written, plus `-r` and `-f` for `-rf`, and `--name` for `--name=value`
    operands: list[Operand]
    values: list[FlagValue]  # only the words that are certain to be a flag's value

    def operand_texts(self) -> list[str]:
        """Return the text of each operand."""
        return [operand.text for operand in self.operands]


class _FlagWord(NamedTuple):
    """One word that holds flags, such as `--force`, `--depth=1` or `-amFix`."""

    flags: list[str]
    # The flag that a value would belong to. That is the whole bundle if none of its flags is known to take one.
    last_flag: str
    attached_value: str | None


def spellings(word: str, context: list[str]) -> list[str]:
    """Return every way to write a flag or a subcommand. `context` is the program, then its operands.

    In the context `["git", "push", "origin"]`, `-f` gives `["--force", "-f"]`.
    """
    program, with_subcommand = context[0], " ".join(context[:2])
    for command in (with_subcommand, program):
        for synonyms in _SYNONYMS.get(command, []):
            if word in synonyms:
                return list(synonyms)
    return [word]


def parse(program: str, words: list[str]) -> Arguments:
    """Sort the words that follow a program's name into flags, their values, and operands."""
    arguments = Arguments(flags=[], operands=[], values=[])
    remaining = deque(words)
    open_flag = ""  # the flag just read, if the next word may be its value
    while remaining:
        word = remaining.popleft()
        if word == "--":  # all that follows is an operand
            arguments.operands.extend(Operand(text, after_flag="") for text in remaining)
            break

        value_flags = _value_flags(program, arguments.operands)
        if not _is_flag(word, value_flags):
            arguments.operands.append(Operand(word, after_flag=open_flag))
            open_flag = ""
            continue

        # After one of these flags, the rest of the word is the flag's value.
        flags_that_end_bundle = (*value_flags, *_optional_value_flags(program, arguments.operands))
        flags, last_flag, attached_value = _split_flag_word(word, program, flags_that_end_bundle)
        arguments.flags.extend(flags)
        open_flag = ""
        if attached_value is not None:
            arguments.values.append(FlagValue(last_flag, attached_value))
        elif last_flag in value_flags and remaining:
            arguments.values.append(FlagValue(last_flag, remaining.popleft()))
        elif not _is_switch(last_flag, program, arguments.operands):
            open_flag = last_flag
    return arguments


def _is_flag(word: str, value_flags: tuple[str, ...]) -> bool:
    """True if a word is a flag or a bundle. It may have spaces only in an attached value, as `-am"Fix it"` does."""
    if _FLAG.match(word):
        return True
    bundle = _LEADING_BUNDLE.match(word)
    return bundle is not None and any(f"-{letter}" in value_flags for letter in bundle["letters"])


def _is_switch(flag: str, program: str, operands: list[Operand]) -> bool:
    """True if a flag is known to take no value. `operands` are the operands that come before the flag."""
    if not operands and flag in _LEADING_SWITCHES.get(program, ()):
        return True
    return _SWITCH.fullmatch(flag) is not None


def _value_flags(program: str, operands: list[Operand]) -> tuple[str, ...]:
    """Return the flags known to take a value. They depend on the subcommand, which is the first of `operands`."""
    if operands:
        with_subcommand = f"{program} {operands[0].text}"
        # git's global flags apply only before the subcommand: the `-c` of `git grep -c` takes no value.
        if with_subcommand in _VALUE_FLAGS or program == "git":
            return _VALUE_FLAGS.get(with_subcommand, ())
    return _VALUE_FLAGS.get(program, ())


def _optional_value_flags(program: str, operands: list[Operand]) -> tuple[str, ...]:
    """Return the subcommand's flags that take a value only if it is attached."""
    return _OPTIONAL_VALUE_FLAGS.get(f"{program} {operands[0].text}", ()) if operands else ()


def _split_flag_word(word: str, program: str, flags_that_end_bundle: tuple[str, ...]) -> _FlagWord:
    """Return the flags in a word, and the value that is attached to them, if any.

    `--depth=1` gives `--depth` with the value "1". For `git commit`, `-amFix` gives `-a`, and `-m` with the
    value "Fix". The word as written is always listed as a flag too.
    """
    name, equals, value = word.partition("=")
    flags = [word, name] if equals else [word]
    bundle = _BUNDLE.match(word)
    if bundle and program not in _PROGRAMS_WITHOUT_BUNDLES:
        for index_in_word, letter in enumerate(bundle["letters"], start=1):  # the dash is at 0
            flag = f"-{letter}"
            flags.append(flag)
            if flag in flags_that_end_bundle:
                rest_of_word = word[index_in_word + 1 :]
                return _FlagWord(flags, last_flag=flag, attached_value=rest_of_word or None)
    return _FlagWord(flags, last_flag=name, attached_value=value if equals else None)
