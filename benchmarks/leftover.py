"""Measure both sides of the `leftover` check on a repository's history.

    python benchmarks/leftover.py REPOSITORY [--commits N]

Noise: the share of merged commits that it flags. Catch rate: for each real rename over several files,
one file is put back as it was. Renames are found by plain text, independently of the check.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from tacitlint.core import diff
from tacitlint.core.change import Change, FileChange, Tree
from tacitlint.core.git import Git
from tacitlint.lint import check_format
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine

CHECKS = CheckSet([check_format.compile_table("leftover.toml", {"message": "Old name.", "leftover": {}})])
SOURCE_SUFFIXES = (".py", ".go", ".js", ".ts", ".tsx", ".rs", ".java", ".cs")
DEFINITION_START = (
    r"(?m)(?:\b(?:def|class|func|function|fn|interface|enum|struct)"
    r"|^(?:export )?(?:type|const|var)|^func \([^)]*\)) +"
)
WORD = re.compile(r"\w+")
MAX_SIMILAR_LINES = 20
MAX_TRIALS_PER_COMMIT = 3  # so that one sweeping commit does not decide the rate


class TreeWithOneFileBack:
    """The tree after a change, but for one file, which is as it was before."""

    def __init__(self, tree: Tree, file: FileChange) -> None:
        self._tree = tree
        self._file = file

    def paths(self) -> Sequence[str]:
        return self._tree.paths()

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        return {**self._tree.mentioning(words, wanted), self._file.path: self._file.before}


def defines(text: str, name: str) -> bool:
    return re.search(rf"{DEFINITION_START}{name}\b", text) is not None


def swapped_words(file: FileChange) -> Iterator[tuple[str, str]]:
    """Yield the old and the new word of each line that changed in that one word alone."""
    before, after = set(file.before.split("\n")), set(file.after.split("\n"))
    added_by_punctuation = defaultdict(list)
    for line in sorted(after - before):
        added_by_punctuation[WORD.sub("", line)].append(line)
    for removed in before - after:
        for added in added_by_punctuation[WORD.sub("", removed)][:MAX_SIMILAR_LINES]:
            word_pairs = zip(WORD.findall(removed), WORD.findall(added), strict=False)
            swaps = {(old, new) for old, new in word_pairs if old != new}
            if len(swaps) == 1:
                yield swaps.pop()


def renames(change: Change) -> Iterator[tuple[str, FileChange]]:
    """Yield each name that the change renamed everywhere, with a changed file that only uses it."""
    files_by_swap = defaultdict(set)
    for file in change.files:
        if file.before and file.after and file.path == file.former_path and is_source(file.path):
            for swap in swapped_words(file):
                files_by_swap[swap].add(file)
    for (old, new), files in sorted(files_by_swap.items()):
        defining = {file for file in files if defines(file.before, old) and defines(file.after, new)}
        using = files - defining
        if defining and using:
            texts = change.tree.mentioning([old], lambda suffix: True).values()
            if not any(defines(text, old) for text in texts):
                yield old, min(using)


def is_source(path: str) -> bool:
    return path.endswith(SOURCE_SUFFIXES)


def is_caught_when_put_back(change: Change, old_name: str, file: FileChange) -> bool:
    """True if the check finds the old name once the file's part of the change is undone."""
    other_files = [other for other in change.files if other.path != file.path]
    partial_change = Change(other_files, TreeWithOneFileBack(change.tree, file))
    findings = Engine().judge(CHECKS, [partial_change]).findings
    return any(finding.path == file.path and f"`{old_name}`" in finding.detail for finding in findings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--commits", type=int, default=2000)
    options = parser.parse_args()
    git = Git(options.repository)
    commits = [commit for commit in git.history(options.commits) if len(commit.parents) == 1]
    flagged = caught = trials = 0
    for commit in commits:
        change = diff.between(git, commit.parents[0], commit.id, is_source)
        if findings := Engine().judge(CHECKS, [change]).findings:
            flagged += 1
            print(f"flagged {commit.id[:9]} {findings[0].path}:{findings[0].line} {findings[0].detail}")
        for old_name, file in list(renames(change))[:MAX_TRIALS_PER_COMMIT]:
            trials += 1
            if is_caught_when_put_back(change, old_name, file):
                caught += 1
            else:
                print(f"missed {commit.id[:9]} {old_name} in {file.path}")
    print(f"flagged {flagged} of {len(commits)} commits; caught {caught} of {trials} put-back files")


if __name__ == "__main__":
    main()
