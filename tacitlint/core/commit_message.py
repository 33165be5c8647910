"""A commit's message: the text that git will store, and whether a person wrote it."""

import re
from typing import NamedTuple

SKIP_TRAILER = "Tacitlint-Ignore"

# Below this line, `git commit --verbose` shows the diff.
_SCISSORS = r"(?m)^(?P<comment_prefix>\S+) -{24} >8 -{24}$"
_AUTOMATIC_COMMENT_PREFIXES = "#;@!$%^&|:"  # what git chooses from with `core.commentChar = auto`
_GENERATED_SUBJECT = r"""(?x)
      Merge\ (branch|branches|tag|tags|commit|remote-tracking\ branch|remote-tracking\ branches)\ '
    | Merge\ pull\ request\ \#\d | Merge\ [0-9a-f]{40,64}\ into\ [0-9a-f]{40,64}$  # GitHub
    | Merged\ PR\ \d+: | Merged\ in\ \S+\ \(pull\ request                          # Azure, Bitbucket
    | (Revert|Reapply)\ " | Squashed\ commit\ of\ the\ following: | Squashed\ '.+'\ (content|changes)\ from
    | (fixup|squash|amend)!
    | v?\d+\.\d+\.\d+([-+]\S+)?$                                                   # `npm version`
"""
# Such as `dependabot[bot]`, `semantic-release-bot`, `Renovate Bot` and `GitHub Actions`.
_BOT_NAME = r"(?i)\[bot\]|(^|[-_ ])bot$|^github[- ]actions?$"


class Message(NamedTuple):
    text: str  # as `clean` returns it
    commit: str = ""  # the id of its commit, or "" if that is yet to be made


class Skip(NamedTuple):
    """One check that a trailer skips."""

    check: str  # its id
    reason: str


def skips(text: str) -> list[Skip]:
    """Return the checks that a message skips with `Tacitlint-Ignore` trailers. Commas separate several ids.

    A trailer counts only if a reason follows the id, as in `Tacitlint-Ignore: no-print it is a script`. Git reads
    trailers only in the last paragraph. We read every line, since squashing moves them into the middle.
    """
    found = []
    for line in text.splitlines():
        name, _, value = line.strip().partition(":")
        match value.split(maxsplit=1):
            case [ids, reason] if name.lower() == SKIP_TRAILER.lower():
                found += [Skip(check_id, reason) for check_id in ids.split(",") if check_id]
    return found


def clean(text: str) -> str:
    """Return a message with LF line ends, and without the spaces and blank lines that git drops."""
    lines = [line.rstrip() for line in text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def above_scissors(text: str) -> str:
    """Return a message, cleaned, without git's scissors line (`# --- >8 ---`) and all that follows it."""
    return clean(re.split(_SCISSORS, clean(text), maxsplit=1)[0])


def without_comments(text: str, comment_prefix: str) -> str:
    """Return a message, cleaned, without its comments and without all that follows a scissors line.

    `comment_prefix` is git's setting, which may be "auto".
    """
    if comment_prefix == "auto":
        comment_prefix = _chosen_comment_prefix(clean(text))
    lines = above_scissors(text).split("\n")
    return clean("\n".join(line for line in lines if not line.startswith(comment_prefix)))


def is_generated(text: str) -> bool:
    """True if the subject shows that git, a code host or a release tool wrote the message.

    No rule on a message's form applies then. `text` must be a result of `clean`.
    """
    return re.match(_GENERATED_SUBJECT, text.partition("\n")[0]) is not None


def is_bot(author_name: str) -> bool:
    return re.search(_BOT_NAME, author_name) is not None


def _chosen_comment_prefix(text: str) -> str:
    """Return the character that git chose to start its comments, with `core.commentChar = auto`.

    A scissors line starts with that character. Without one, git's comments come last, so the last line does.
    If the last line is no comment, return git's default, "#".
    """
    if scissors := re.search(_SCISSORS, text):
        return scissors["comment_prefix"]
    start_of_last_line = text.rpartition("\n")[2][:1]
    is_comment = start_of_last_line and start_of_last_line in _AUTOMATIC_COMMENT_PREFIXES
    return start_of_last_line if is_comment else "#"


def short_id(commit: str) -> str:
    """Return the start of a commit's id, as every message and report shows it."""
    return commit[:9]
