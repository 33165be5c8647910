"""The `[commit]` kind: the form of a commit's message."""

import re
from collections.abc import Iterator
from typing import TypedDict

from tacitlint.core.errors import UserError
from tacitlint.core.schema import COUNT, FLAG, TEXT, TEXTS, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import MESSAGE, Check
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.source import Source

_KEYS = {
    "subject": Key(TEXT, "A regex that must be found in the first line."),
    "max_subject_length": Key(COUNT, "The most characters in the first line."),
    "require": Key(TEXTS, "Regexes that must all be found in the message. `^` and `$` are a line's ends."),
    "forbid": Key(TEXTS, "Regexes that must not be found in the message. `^` and `$` are a line's ends."),
    "one_line": Key(FLAG, "No body may follow the first line. Trailers such as `Signed-off-by:` may."),
}
_PULL_REQUEST_NUMBER = r" \(#\d+\)$"  # which GitHub adds to the subject when it squashes
# The start of a line that does not count as a body, such as `Signed-off-by: `, `Fixes #` or git's note on a
# cherry-pick. The key must have a hyphen or be well known, so that a sentence after `Note: ` is still a body.
_TRAILER = r"(?i)(\w+(-\w+)+|cc|closes|fixes|link|refs|resolves)(: | #)|\(cherry picked from commit "


class Spec(TypedDict):
    subject: str | None
    max_subject_length: int | None
    require: list[str]
    forbid: list[str]
    one_line: bool | None


class Commit(Kind):
    summary = "The form of a commit's message. Examples are messages."
    keys = _KEYS

    def compile(self, table: Table) -> Compiled:
        if not any(table.values()):
            names = ", ".join(f"`{key}`" for key in _KEYS)
            raise UserError(f"`[commit]` needs at least one of {names}.")
        regexes.validate_keys(table, ["subject"])
        for key in ("require", "forbid"):
            for regex in table[key]:
                regexes.validate(regex, key)
        return Compiled(table, judges=MESSAGE, reads_text=False, expects_files=False)

    def validate_paths(self, spec: Spec, paths: list[str]) -> None:
        if paths:
            raise UserError("`[commit]` judges no files, so `paths` would do nothing. Remove it.")

    def find_in_source(self, check: Check, source: Source) -> Iterator[Hit]:
        spec: Spec = check.spec
        yield from _subject_hits(spec, source.lines[0])
        for regex in spec["require"]:
            if not re.search(regex, source.text, re.MULTILINE):
                yield Hit(0, len(source.lines[0]), detail=f"nothing in the message matches `{regex}`")
        for regex in spec["forbid"]:
            if match := re.search(regex, source.text, re.MULTILINE):
                yield Hit(*match.span(), is_identified_by_line=True)
        if spec["one_line"] and (hit := _body_hit(source)):
            yield hit


def _subject_hits(spec: Spec, subject: str) -> Iterator[Hit]:
    """Yield a hit if the first line does not match `subject`, and a hit on any part over the length limit.

    A pull request's number at the end of the line does not count towards the length.
    """
    if spec["subject"] and not re.search(spec["subject"], subject):
        yield Hit(0, len(subject), detail=f"the subject does not match `{spec['subject']}`")
    limit = spec["max_subject_length"]
    length = len(re.sub(_PULL_REQUEST_NUMBER, "", subject))
    if limit and length > limit:
        yield Hit(limit, length, detail=f"the subject has {length} characters, and may have {limit}")


def _body_hit(source: Source) -> Hit | None:
    """Return a hit on the first line after the subject that is neither empty nor a trailer, or None."""
    for line, start in zip(source.lines[1:], source.line_starts[1:], strict=False):
        if line and not re.match(_TRAILER, line):
            return Hit(start, start + len(line), detail="the message has a body")
    return None


KIND = Commit()
