"""A check's real matches, as the judge is shown them: in commits, in the tree, and in scripts' commands."""

import re
import textwrap
from functools import cached_property
from typing import NamedTuple

from tacitlint.core import redact
from tacitlint.core.finding import Finding
from tacitlint.core.git import Commit
from tacitlint.lint.check import COMMAND, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.promote.drafters.model import context
from tacitlint.promote.evidence.history import History
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository

_FROM_COMMITS = 4
_FROM_TREE = 6
_LINES_BEFORE, _LINES_AFTER = 4, 2
_MAX_LINE = 130
_MAX_PATHS = 8
_MAX_COMMANDS_TRIED = 200
_SCRIPTS = [
    "/.github/{workflows,actions}/**/*.{yml,yaml}",
    "/.circleci/*.yml",
    "{.gitlab-ci,Taskfile}.{yml,yaml}",
    "*.{sh,bash}",
    "{Makefile,justfile,package.json}",
]
# What stands around a command in a workflow, a task file or package.json.
_WRAPPING = re.compile(r"""^\s*(?:- )?(?:(?:run|cmd|script): *|@)?(?:"[\w:.-]+": *"(.*)",?\s*$)?""")


class Match(NamedTuple):
    place: str
    excerpt: str
    is_since_rule: bool = False  # it is in a commit that was made after the rule was written


class Matches:
    def __init__(self, repository: Repository, history: History) -> None:
        self._repository = repository
        self._history = history

    def of(self, proposal: Proposal) -> list[Match]:
        """Return a sample of the matches, the most telling first."""
        if proposal.check.judges == COMMAND:
            return self._in_scripts(proposal)
        replay = proposal.replay
        stops = replay.stopped_since_rule or replay.stopped[:1]
        in_commits = [
            self._in_commit(commit, finding, bool(replay.stopped_since_rule))
            for commit, finding in stops[:_FROM_COMMITS]
        ]
        first_in_file = {finding.path: finding for finding in reversed(proposal.tree.findings)}
        shown = {finding.path for _, finding in stops[:_FROM_COMMITS]}
        in_tree = [
            Match(
                f"{path}:{first_in_file[path].line}",
                _excerpt(self._repository.read(path), first_in_file[path]),
            )
            for path in context.varied(sorted(first_in_file.keys() - shown))[:_FROM_TREE]
        ]
        return context.in_turn([in_commits, in_tree])

    def _in_commit(self, commit: Commit, finding: Finding, is_since_rule: bool) -> Match:
        place = f"{finding.path}:{finding.line} in commit {commit.id[:9]}"
        if finding.source:
            return Match(place, _excerpt(self._history.text_at(commit, finding.path), finding), is_since_rule)
        changed = self._history.changed_paths(commit)
        lines = [
            f'The commit "{commit.subject[:_MAX_LINE]}" changes {len(changed)} files:',
            ", ".join(changed[:_MAX_PATHS]),
            f"> {finding.path}: {finding.detail}",
        ]
        return Match(place, redact.redact("\n".join(lines)), is_since_rule)

    @cached_property
    def _script_lines(self) -> list[tuple[str, int, str]]:
        """Each line of the CI files and scripts that may be a command, with its path and number."""
        found = []
        for path in context.varied(self._repository.covered_by(_SCRIPTS)):
            lines = re.findall(r"(?:.*\\\n)*.*\n?", self._repository.read(path))  # continued lines are one
            number = 1
            for line in lines:
                command = _WRAPPING.sub(lambda wrapping: wrapping[1] or "", line, count=1).strip()
                found.append((path, number, " ".join(command.replace("\\\n", " ").split())))
                number += line.count("\n")
        return found

    def _in_scripts(self, proposal: Proposal) -> list[Match]:
        check, folder = proposal.check, proposal.check.spec["within"] or ""
        places: dict[str, str] = {}
        for path, number, command in self._script_lines:
            if command and path.startswith(folder) and check.may_match(command):
                places.setdefault(command, f"{path}:{number}")
        matches: list[Match] = []
        for command in list(places)[:_MAX_COMMANDS_TRIED]:
            if len(matches) < _FROM_TREE and Engine().judge_command(CheckSet([check]), command).findings:
                matches.append(Match(places[command], f"> {redact.redact(command)[: 2 * _MAX_LINE]}"))
        return matches


def _excerpt(text: str, finding: Finding) -> str:
    if redact.names_secret_file(finding.path):
        return "(a file of secrets, whose text is not shown)"
    if finding.cell:  # its lines are not those of the notebook's JSON
        return f"> {redact.redact(finding.source)[:_MAX_LINE]}"
    first = max(finding.line - 1 - _LINES_BEFORE, 0)
    last = finding.line + _LINES_AFTER if finding.source else _LINES_BEFORE + _LINES_AFTER
    window = textwrap.dedent("\n".join(line[:2000] for line in text.split("\n")[first:last]))
    lines = []
    for number, line in enumerate(window.split("\n"), first + 1):
        mark = ">" if finding.source and number == finding.line else " "
        lines.append(f"{mark} {redact.redact(line)[:_MAX_LINE]}".rstrip())
    if not finding.source:
        lines.append(f"> {finding.detail}")
    return "\n".join(lines)
