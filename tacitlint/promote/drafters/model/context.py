"""What a model is shown of the repository: its layout, and the results of the searches that triage named."""

import itertools
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple, TypeVar

from tacitlint.core import files, globs, progress, redact
from tacitlint.core.errors import UserError
from tacitlint.lint.syntax import languages
from tacitlint.promote.repository import Repository
from tacitlint.rules import discover

Item = TypeVar("Item")

FILE_SEARCH = "file:"

_MAX_LAYOUT = 2500  # characters
_MAX_FILE_BYTES = 300_000  # larger files are data or generated
_MAX_LINE = 140
_MAX_SAMPLES = 6
_NOT_SOURCE = globs.compile_scope(
    [
        "*.{md,mdx,mdc,rst,txt,lock,sum,snap,svg,map}",
        "*lock.{json,yaml}",
        "*.min.*",
        "vendor/",
        "node_modules/",
    ]
)


class Result(NamedTuple):
    summary: str
    samples: list[str]  # the most telling first


def layout(repository: Repository, folders: Collection[str]) -> str:
    """Return the top-level files, and the largest folders at the root and in `folders` with what they hold."""
    top_files = " ".join(path for path in repository.paths if "/" not in path)
    holders: dict[str, list[str]] = {}
    for path in repository.paths:
        base = max((folder for folder in folders if path.startswith(folder)), key=len, default="")
        parts = path.split("/")[:-1]
        for depth in range(1, min(len(parts), base.count("/") + 2) + 1):
            holders.setdefault("/".join(parts[:depth]) + "/", []).append(path)

    def priority(folder: str) -> tuple[bool, bool, int]:
        is_in_scope = any(base and folder.startswith(base) for base in folders)
        return folder.count("/") > 1, not is_in_scope, -len(holders[folder])

    lines = [f"{folder} {_counts(holders[folder], _kind, 3)}" for folder in sorted(holders, key=priority)]
    top_files = top_files[: _MAX_LAYOUT // 4]
    return "\n".join([top_files, *sorted(first_within(lines, _MAX_LAYOUT - len(top_files)))]).strip()


def search(repository: Repository, searches: Collection[tuple[str, str]]) -> dict[tuple[str, str], Result]:
    """Run each search, given as its folder and its term, in one pass over the files."""
    words = {key: _whole_word(key[1]) for key in searches if not key[1].startswith(FILE_SEARCH)}
    lines: dict[tuple[str, str], dict[str, str]] = {key: {} for key in words}
    sources = [path for path in repository.paths if _is_source(repository, path)] if words else []
    for path in progress.track(sources, len(sources), "Searching the source"):
        text = repository.read(path)
        for (folder, term), pattern in words.items():
            if path.startswith(folder) and term in text and (found := pattern.search(text)):
                start = text.rfind("\n", 0, found.start()) + 1
                line = text[start : found.end() + 1000].partition("\n")[0]
                lines[folder, term][path] = redact.redact(line.strip()[:2000])[:_MAX_LINE]
    results = {}
    for key in searches:
        paths = list(lines[key]) if key in lines else _named(repository, *key)
        samples = [
            f"{path}: {lines[key][path]}" if key in lines else path for path in varied(paths)[:_MAX_SAMPLES]
        ]
        spread = f": {_counts(paths, _kind, 3)}; in {_counts(paths, _area, 4)}" if paths else ""
        results[key] = Result(f"{key[1]} ({len(paths)} files{spread})", samples)
    return results


def describe(results: Sequence[Result], limit: int) -> str:
    """Return the results in at most `limit` characters, with the samples shared out evenly."""
    text = ""
    for count in range(_MAX_SAMPLES, -1, -1):
        text = "\n".join("\n  ".join([result.summary, *result.samples[:count]]) for result in results)
        if len(text) <= limit:
            break
    return text[:limit]


def varied(paths: Iterable[str]) -> list[str]:
    """Return paths so that the first few differ most: one for each area and type in turn, dot-folders last."""
    groups: dict[tuple[str, str, bool], list[str]] = {}
    for path in paths:
        groups.setdefault((_area(path), _kind(path), "test" in path.lower()), []).append(path)
    ordered = sorted(groups.values(), key=lambda group: (group[0].startswith("."), -len(group)))
    return in_turn(ordered)


def in_turn(groups: Iterable[Sequence[Item]]) -> list[Item]:
    """Return the first item of each group, then the second of each, and so on."""
    return [item for row in itertools.zip_longest(*groups) for item in row if item is not None]


def first_within(lines: Iterable[str], limit: int) -> list[str]:
    kept = []
    for line in lines:
        limit -= len(line) + 1
        if limit < 0:
            break
        kept.append(line)
    return kept


def _whole_word(term: str) -> re.Pattern[str]:
    start = r"(?<!\w)" if re.match(r"\w", term) else ""
    end = r"(?!\w)" if re.search(r"\w$", term) else ""
    return re.compile(start + re.escape(term) + end)


def _is_source(repository: Repository, path: str) -> bool:
    if globs.covers(_NOT_SOURCE, path) or redact.names_secret_file(path) or discover.is_rules_file(path):
        return False
    return files.size(f"{repository.project.root}/{path}") <= _MAX_FILE_BYTES


def _named(repository: Repository, folder: str, term: str) -> list[str]:
    try:
        covered = repository.covered_by([term.removeprefix(FILE_SEARCH).strip()])
    except UserError:  # no valid glob
        return []
    return [path for path in covered if path.startswith(folder)]


def _counts(paths: list[str], key: Callable[[str], str], most: int) -> str:
    return ", ".join(f"{name} {count}" for name, count in Counter(map(key, paths)).most_common(most))


def _kind(path: str) -> str:
    return languages.suffix(path) or "other"


def _area(path: str) -> str:
    return "/".join(posixpath.dirname(path).split("/")[:2]) + "/"
