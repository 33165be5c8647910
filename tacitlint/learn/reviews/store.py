"""The review comments of all runs, since a new comment may repeat any earlier one."""

from collections.abc import Iterable
from typing import Any

from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.reviews import prose
from tacitlint.learn.reviews.comment import ReviewComment
from tacitlint.lint.syntax import languages

_FILE = "review-comments.jsonl"
_LEGACY_FILE = "comments.jsonl"  # written by earlier versions, and now only read
_MAX_COMMENTS = 50_000


def add(project: Project, comments: Iterable[ReviewComment]) -> None:
    """Store comments with those of earlier runs, without duplicates. Only the newest `_MAX_COMMENTS` are kept.

    The caller must hold the lock for mining.
    """
    distinct = dict.fromkeys([*_read(project), *comments])
    kept = sorted(distinct, key=lambda comment: comment.time)[-_MAX_COMMENTS:]
    jsonl.replace(project.personal_path("evidence", _FILE), (comment._asdict() for comment in kept))


def load(project: Project) -> list[ReviewComment]:
    """Return all the stored comments, the oldest first, including those in the file of earlier versions."""
    comments = _read(project)
    legacy_comments = _read_legacy(project)
    if not legacy_comments:
        return comments
    # A comment that was mined again after an upgrade is in both files.
    current = set(map(_identity, comments))
    only_legacy = [comment for comment in legacy_comments if _identity(comment) not in current]
    return only_legacy + comments


def _identity(comment: ReviewComment) -> tuple[str, tuple[str, ...]]:
    """Return a comment's pull request and first words, by which it is recognised in either file."""
    return comment.source, prose.opening(comment.prose)


def _read(project: Project) -> list[ReviewComment]:
    names = ReviewComment._fields
    records = jsonl.read(project.personal_path("evidence", _FILE), types=dict.fromkeys(names, str))
    return [ReviewComment(*(record[name] for name in names)) for record in records]


def _read_legacy(project: Project) -> list[ReviewComment]:
    """Return the comments in the legacy file, except those that surely ask for nothing."""
    path = project.personal_path("evidence", _LEGACY_FILE)
    records = jsonl.read(path, types={"fix": list, "source": str, "detail": str})
    comments = filter(None, map(_from_legacy_record, records))
    return [comment for comment in comments if comment.suggestion or not prose.is_filler(comment.prose)]


def _from_legacy_record(record: dict[str, Any]) -> ReviewComment | None:
    """Return the comment in a record of the legacy file, or None if the record is damaged.

    A record has the reviewer's words under "detail", and under "fix" the lesson that was mined from them.
    """
    match record["fix"]:
        case [_text, _subject, str(code), str(suggestion), str(language)]:
            # The record has a language but no path, so a stand-in such as `*.py` is used as the path.
            suffixes = [suffix for suffix, name in languages.GRAMMAR_OF_SUFFIX.items() if name == language]
            path = f"*{suffixes[0]}" if suffixes else ""
            return ReviewComment(record["source"], prose.clean(record["detail"]), path, code, suggestion)
    return None
