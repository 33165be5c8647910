"""Measure both sides of the `leftover` check on a repository's history.

    python benchmarks/leftover.py REPOSITORY [--commits N]

Noise: the share of merged commits that it flags. Catch rate: for each real rename over several files,
one file is put back as it was. Renames are found by plain text, independently of the check.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator

from tacitlint.core import diff
from tacitlint.core.change import Change
from tacitlint.core.git import Git
from tacitlint.lint import check_format
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine

CHECKS = CheckSet([check_format.compile_table("leftover.toml", {"message": "Old name.", "leftover": {}})])
SOURCE = (".py", ".go", ".js", ".ts", ".tsx", ".rs", ".java", ".cs")
DEFINES = (
    r"(?m)(?:\b(?:def|class|func|function|fn|interface|enum|struct)"
    r"|^(?:export )?(?:type|const|var)|^func \([^)]*\)) +{}\b"
)


class PutBack:
    """The tree after a change, but for one file."""

    def __init__(self, tree, path, text):
        self.tree, self.own = tree, {path: text}

    def mentioning(self, words):
        return self.tree.mentioning(words) | self.own


def renames(change: Change) -> Iterator[tuple[str, str]]:
    """Each old name, with a file that only uses it."""
    files = defaultdict(set)
    for file in change.files:
        if file.before and file.after and file.path == file.former_path and file.path.endswith(SOURCE):
            before, after = set(file.before.split("\n")), set(file.after.split("\n"))
            shapes = {re.sub(r"\w+", "", line): [] for line in after - before}
            for line in sorted(after - before):
                shapes[re.sub(r"\w+", "", line)].append(re.findall(r"\w+", line))
            for line in before - after:
                for words in shapes.get(re.sub(r"\w+", "", line), [])[:20]:
                    swaps = {
                        pair
                        for pair in zip(re.findall(r"\w+", line), words, strict=False)
                        if len(set(pair)) > 1
                    }
                    if len(swaps) == 1:
                        files[swaps.pop()].add(file)
    for (old, new), own in sorted(files.items()):
        defining = {
            f
            for f in own
            if re.search(DEFINES.format(old), f.before) and re.search(DEFINES.format(new), f.after)
        }
        texts = change.tree.mentioning([old]).values() if defining and own - defining else None
        if texts is not None and not any(re.search(DEFINES.format(old), text) for text in texts):
            yield old, min(own - defining).path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--commits", type=int, default=2000)
    options = parser.parse_args()
    git = Git(options.repository)
    commits = [commit for commit in git.history(options.commits) if len(commit.parents) == 1]
    flagged, trials = 0, []
    for commit in commits:
        change = diff.between(git, commit.parents[0], commit.id, lambda path: path.endswith(SOURCE))
        if found := Engine().judge(CHECKS, [change]).findings:
            flagged += 1
            print(f"flagged {commit.id[:9]} {found[0].path}:{found[0].line} {found[0].detail}")
        for old, path in list(renames(change))[:3]:  # so that one sweeping commit does not decide the rate
            text = next(file.before for file in change.files if file.path == path)
            partial = Change([f for f in change.files if f.path != path], PutBack(change.tree, path, text))
            findings = Engine().judge(CHECKS, [partial]).findings
            trials.append(any(f.path == path and f"`{old}`" in f.detail for f in findings))
            if not trials[-1]:
                print(f"missed {commit.id[:9]} {old} in {path}")
    print(
        f"flagged {flagged} of {len(commits)} commits; caught {sum(trials)} of {len(trials)} put-back files"
    )


if __name__ == "__main__":
    main()
