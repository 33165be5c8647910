"""Search the repository for the words and files that a model named in the triage step.

The results go into the prompts that ask for checks, reminders and test cases.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tacitlint.core import files, globs, progress, redact
from tacitlint.core.errors import UserError
from tacitlint.promote.drafters.model import sampling
from tacitlint.promote.repository import Repository
from tacitlint.rules import discover

_FILE_SEARCH = "file:"  # a term with this prefix is a glob for files, and not a word
_MAX_FILE_BYTES = 300_000  # larger files are data or generated
_MAX_SAMPLES = 6
# Secrets are masked in a long piece of a line before it is cut for display, because half a secret would not
# be recognised.
_MAX_AFTER_MATCH = 1000
_MAX_LINE_MASKED = 2000
_MAX_LINE_SHOWN = 140
_NOT_SOURCE = globs.compile_scope(
    [
        "*.{md,mdx,mdc,rst,txt,lock,sum,snap,svg,map}",
        "*lock.{json,yaml}",
        "*.min.*",
        "vendor/",
        "node_modules/",
    ]
)


class Search(NamedTuple):
    folder: str  # as "a/b/"; "" for the whole repository
    term: str

    @property
    def is_for_files(self) -> bool:
        return self.term.startswith(_FILE_SEARCH)


class SearchResult(NamedTuple):
    summary: str
    samples: list[str]  # in the order of `sampling.most_varied_first`


def run(repository: Repository, searches: Collection[Search]) -> dict[Search, SearchResult]:
    """Return the result of each search. All searches for words share one pass over the files."""
    first_lines = _find_words(repository, [search for search in searches if not search.is_for_files])
    results = {}
    for search in searches:
        if search.is_for_files:
            sample_by_path = {path: path for path in _find_files(repository, search)}
        else:
            sample_by_path = {path: f"{path}: {line}" for path, line in first_lines[search].items()}
        results[search] = _summarize(search, sample_by_path)
    return results


def describe(results: Sequence[SearchResult], limit: int) -> str:
    """Return the results as text of at most `limit` characters.

    Each result shows fewer and fewer samples until the text fits. If the summaries alone are too long, the text is
    cut off.
    """
    text = ""
    for samples_each in reversed(range(_MAX_SAMPLES + 1)):
        blocks = ["\n  ".join([result.summary, *result.samples[:samples_each]]) for result in results]
        text = "\n".join(blocks)
        if len(text) <= limit:
            break
    return text[:limit]


def _summarize(search: Search, sample_by_path: dict[str, str]) -> SearchResult:
    """Return a few samples, under a summary such as "print (3 files: .py 3; in src/ 2, tests/ 1)"."""
    paths = list(sample_by_path)
    spread = f": {sampling.count_types(paths)}; in {sampling.count_areas(paths)}" if paths else ""
    samples = [sample_by_path[path] for path in sampling.most_varied_first(paths)[:_MAX_SAMPLES]]
    return SearchResult(f"{search.term} ({len(paths)} files{spread})", samples)


def _find_words(repository: Repository, searches: list[Search]) -> dict[Search, dict[str, str]]:
    """Return, for each search, a map from each matching file to its first matching line."""
    if not searches:  # saves reading every file
        return {}
    patterns = {search: _whole_word(search.term) for search in searches}
    first_lines: dict[Search, dict[str, str]] = {search: {} for search in searches}
    paths = [path for path in repository.paths if _is_source(repository, path)]
    for path in progress.track(paths, len(paths), "Searching the source"):
        text = repository.read(path)
        for search, pattern in patterns.items():
            may_match = path.startswith(search.folder) and search.term in text
            if may_match and (match := pattern.search(text)):
                first_lines[search][path] = _line_of(match)
    return first_lines


def _line_of(match: re.Match[str]) -> str:
    """Return the line that holds a match, with secrets masked and then cut to `_MAX_LINE_SHOWN` characters."""
    text = match.string
    line_start = text.rfind("\n", 0, match.start()) + 1
    line, _, _ = text[line_start : match.end() + _MAX_AFTER_MATCH].partition("\n")
    return redact.redact(line.strip()[:_MAX_LINE_MASKED])[:_MAX_LINE_SHOWN]


def _whole_word(term: str) -> re.Pattern[str]:
    """Return a regex for `term`, with a word boundary at each end that is a word character."""
    start = r"(?<!\w)" if re.match(r"\w", term) else ""
    end = r"(?!\w)" if re.search(r"\w$", term) else ""
    return re.compile(start + re.escape(term) + end)


def _is_source(repository: Repository, path: str) -> bool:
    """True unless the file is prose, vendored, generated, secret, very large, or a rules file such as CLAUDE.md."""
    if globs.covers(_NOT_SOURCE, path) or redact.names_secret_file(path) or discover.is_rules_file(path):
        return False
    return files.size(f"{repository.project.root}/{path}") <= _MAX_FILE_BYTES


def _find_files(repository: Repository, search: Search) -> list[str]:
    """Return the paths in the search's folder that the search's glob covers; [] if the glob is invalid."""
    glob = search.term.removeprefix(_FILE_SEARCH).strip()
    try:
        paths = repository.covered_by([glob])
    except UserError:  # the model gave no valid glob
        return []
    return [path for path in paths if path.startswith(search.folder)]
