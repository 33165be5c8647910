"""Find where a project defines a name, by the look of the line, in any of the common languages."""

import re
from typing import NamedTuple

from tacitlint.core.git import Git
from tacitlint.lint.check import Check
from tacitlint.promote.repository import Repository

# Each alternative has one group, for the name that is defined.
_DEFINITION = re.compile(
    r"""
    \b(?:def|fn|fun|func|function\*?|class|struct|interface|enum|trait|type|const|let|var|val|define)
        \s+ (?:\([^()]*\)\s*|self\.)? ([\w$]+)              # `def load`, or Go's `func (s *Store) Load`
    | ^([\w$]+) \s* :?=(?![=>])                             # `load = ...`
    | ^([\w$]+): \s* (?:async\ )? (?:function\b|\(.*=>)     # `load: () => ...`
    | ^(?!(?:if|else|for|while|switch|return|match)\b)
        (?:[\w<>\[\]*&:,]+\ )* \*?([\w$]+) \( (?!.*=>) [^()]* \) [^()=]* \{$  # `public void load(int a) {`
    | ^(?!(?:return|new|await|else|throw|yield|go|defer|if|not|and|or|assert|raise|with|for|case)\b)
        (?:\w[\w<>\[\]*&:,?]*\ )+ \*?(\w+) \( [^()]* \)$      # the same, with its brace on the next line
    """,
    re.VERBOSE,
)
_DEPRECATED = re.compile(r"deprecat|\[Obsolete", re.IGNORECASE)
_LINES_AROUND = 4  # how far from a definition's first line its comment, annotation or warning may stand
_MAX_LINE_LENGTH = 300


class Definition(NamedTuple):
    path: str
    line: int
    is_deprecated: bool


def names_in(line: str) -> set[str]:
    """Return the names that a line defines. The caller must strip the line's indentation."""
    return {name for match in _DEFINITION.finditer(line) for name in match.groups() if name}


def find(repository: Repository, check: Check, name: str) -> list[Definition]:
    """Return the definitions of the last part of a dotted name, in the files of the check's languages."""
    last_name = re.split(r"\.|::", name)[-1]
    if not last_name.isidentifier():
        return []
    found = []
    for path in files_with(repository, check, last_name):
        lines = repository.read(path).split("\n")
        for index, line in enumerate(lines):
            if last_name in line and last_name in names_in(line.strip()[:_MAX_LINE_LENGTH]):
                found.append(Definition(path, index + 1, _is_marked_deprecated(lines, index)))
    return found


def files_with(repository: Repository, check: Check, text: str) -> list[str]:
    """Return the files of the check's languages that contain a text; [] outside a git repository."""
    if not repository.project.git_dir:
        return []
    pathspecs = [f"*{suffix}" for suffix in check.suffixes]
    return Git(repository.project.root).grep_working_tree([text], pathspecs)


def _is_marked_deprecated(lines: list[str], index: int) -> bool:
    """True if the definition at `lines[index]`, or a line near it, mentions deprecation.

    The search goes a few lines up and a few down, and stops at a blank line.
    """
    above = reversed(lines[max(0, index - _LINES_AROUND) : index])
    below = lines[index : index + _LINES_AROUND]
    for side in (above, below):
        for line in side:
            if not line.strip():
                break
            if _DEPRECATED.search(line):
                return True
    return False
