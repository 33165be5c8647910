"""Check versions of files from git's history, each only once however many commits have it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from tacitlint.core import progress
from tacitlint.core.git import DiffEntry, Git
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine, FileText
from tacitlint.lint.run_checks import Result
from tacitlint.lint.time_limit import MEGABYTE

_BYTES_PER_BATCH = 16 * MEGABYTE  # limits how much text is in memory at once


class Version(NamedTuple):
    """A file with one particular content, which many commits may share."""

    path: str
    blob_id: str  # "" for a symlink


Results = dict[Version, Result]


def before(entries: Iterable[DiffEntry]) -> list[Version]:
    """Return the versions of regular files that a diff replaces or deletes."""
    return [Version(entry.former_path, entry.before) for entry in entries if entry.before]


def after(entries: Iterable[DiffEntry]) -> list[Version]:
    """Return the versions of regular files that a diff adds, or changes a file to."""
    return [Version(entry.path, entry.after) for entry in entries if entry.after]


def check(
    checks: CheckSet, git: Git, versions: Collection[Version], label: str
) -> Iterator[tuple[Version, Result]]:
    """Run the checks on each version, and yield it with its result. Skip a version whose blob git does not have.

    `label` is for the progress bar.
    """
    sizes = git.blob_sizes([version.blob_id for version in versions if version.blob_id])
    sizes[""] = 0  # a symlink has no blob id, and is checked as an empty text
    # Sort by path: git stores the versions of one file as deltas of each other, so it reads them faster together.
    present = sorted(version for version in versions if version.blob_id in sizes)
    results = (pair for batch in _batches(present, sizes) for pair in _check_batch(checks, git, batch))
    return progress.track(results, len(present), label)


def _batches(versions: list[Version], sizes: Mapping[str, int]) -> Iterator[list[Version]]:
    """Split the versions into batches of about `_BYTES_PER_BATCH`. `sizes` has the bytes of each blob id."""
    batches: list[list[Version]] = [[]]
    batch_bytes = 0
    for version in versions:
        if batch_bytes >= _BYTES_PER_BATCH:
            batches.append([])
            batch_bytes = 0
        batches[-1].append(version)
        batch_bytes += sizes[version.blob_id]
    for batch in batches:
        # The largest go first, so that no worker is left with a large file when the others have finished.
        yield sorted(batch, key=lambda version: sizes[version.blob_id], reverse=True)


def _check_batch(checks: CheckSet, git: Git, batch: list[Version]) -> Iterator[tuple[Version, Result]]:
    text_of_blob = git.texts(version.blob_id for version in batch if version.blob_id)
    text_of_blob[""] = ""  # a symlink has no blob id, and is checked as an empty text
    texts = [FileText(path, text_of_blob[blob_id], checks.covering(path)) for path, blob_id in batch]
    for index, result in Engine().check_texts(texts):
        yield batch[index], result
