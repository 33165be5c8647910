"""Translate a hookify condition on `file_path` into globs.

The condition first becomes "wildcards": patterns for the whole path, in which `*` matches any text, slashes
included. Each wildcard then becomes a glob. So "ends with `.py`" becomes `*.py`, and then `**/*.py`.
"""

import itertools
import re

from tacitlint.core import globs
from tacitlint.promote.draft import Decline
from tacitlint.promote.importers.hookify_file import Condition

# The second `|` in `\.(js|ts)$|Makefile`, but not the first.
_BAR_OUTSIDE_GROUPS = re.compile(r"\|(?![^(]*\))")
_TOKEN = re.compile(
    r"""
    \.[*+]                                   # any text
    | (?: \( [^()]* \) | \\. | . ) \??       # a group, an escape or a character, perhaps optional
    """,
    re.VERBOSE,
)
_GROUP_BRACKETS = re.compile(r"^\((?:\?:)?|\)$")  # the `(` or `(?:` that opens a group, and its `)`
_PLAIN_PATH_TEXT = re.compile(r"(?:[\w/.-]|\\[./-])+")  # such as `src/a\.py`


def to_globs(condition: Condition) -> list[str]:
    """Return globs for the paths that match the condition's pattern. The caller negates a negative condition.

    The globs may match less than a regex does: they heed case, a bare `.` is only a dot, and a `.*` within a
    name stops at a slash. Raise Decline if the condition cannot be written as globs.
    """
    return [_as_glob(wildcard) for wildcard in _wildcards(condition)]


def _wildcards(condition: Condition) -> list[str]:
    """Return the wildcards for a condition, or raise Decline. Literal text is escaped as in a glob."""
    if condition.operator in ("contains", "not_contains"):
        return [f"*{_literal(condition.pattern)}*"]
    if condition.operator == "ends_with":
        return [f"*{_literal(condition.pattern)}"]
    if condition.operator == "regex_match":
        branches = _BAR_OUTSIDE_GROUPS.split(condition.pattern)
        return [wildcard for branch in branches for wildcard in _expand_regex(branch)]
    # hookify's remaining operators are `starts_with` and `equals`.
    raise Decline("it compares the start of an absolute path, which differs from one machine to the next")


def _literal(text: str) -> str:
    """Return `text` with a glob's special characters escaped, such as the brackets in `app/[id]/page.tsx`.

    Raise Decline if the text has a `*` or a backslash.
    """
    if "*" in text:  # its author surely meant a wildcard, but hookify takes it literally
        raise Decline(f"it looks for a literal `*` in a path, so `{text}` never fired")
    if "\\" in text:  # likewise for a regex's escape, as in `\.env`
        raise Decline(f"it looks for a literal backslash in a path, so `{text}` can fire only on Windows")
    return globs.escape(text)


def _expand_regex(regex: str) -> list[str]:
    r"""Return one wildcard for each way to match a regex: `\.tsx?$` gives `*.tsx` and `*.ts`."""
    choices_per_token = [_token_choices(token) for token in _TOKEN.findall(regex.removesuffix("$"))]
    # The regex may match anywhere in the path: any text may come before it, and without a `$`, after it too.
    end = "" if regex.endswith("$") else "*"
    return ["*" + "".join(texts) + end for texts in itertools.product(*choices_per_token)]


def _token_choices(token: str) -> list[str]:
    """Return the texts that one token of a regex can match: `(js|ts)?` gives "js", "ts" and ""."""
    if token in (".*", ".+"):
        return ["*"]
    alternatives = _GROUP_BRACKETS.sub("", token.removesuffix("?")).split("|")
    if not all(map(_PLAIN_PATH_TEXT.fullmatch, alternatives)):
        raise Decline(f"its path regex has `{token}`, which no glob can say")
    texts = [alternative.replace("\\", "") for alternative in alternatives]
    if token.endswith("?"):
        texts.append("")
    return texts


def _as_glob(wildcard: str) -> str:
    """Return the glob for a wildcard: `*/src/*.py` gives `**/src/**/*.py`.

    hookify tests the absolute path, so the glob matches at any depth.
    """
    glob = re.sub(r"\*+", "*", wildcard).removeprefix("*/")  # the `**/` that is added below covers this
    glob = glob.replace("/*", "/**/*")  # a glob's `*` stops at a slash
    if wildcard.endswith("/*"):  # everything in a folder: `src/**/*` is shortened to `src/**`
        glob = glob.removesuffix("/*")
    return f"**/{glob}"
