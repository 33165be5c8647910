"""Sample what a drafted check flags in recent commits, in the working tree and in the repository's scripts.

The samples are shown to the judge: a model that says whether each match really breaks the rule.
"""

import re
import textwrap
from functools import cached_property
from typing import NamedTuple

from tacitlint.core import redact
from tacitlint.core.commit_message import short_id
from tacitlint.core.finding import Finding
from tacitlint.lint.check import COMMAND, Check, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.promote.drafters.model import sampling
from tacitlint.promote.evidence.history import History
from tacitlint.promote.proposal import Proposal, Stop
from tacitlint.promote.repository import Repository

# How many matches are shown.
_FROM_COMMITS = 4
_FROM_TREE = 6
_FROM_SCRIPTS = 6

_LINES_BEFORE, _LINES_AFTER = 4, 2
_MAX_LINE = 130
_MAX_COMMAND_OR_MESSAGE = 260
_MAX_LINE_MASKED = 2000  # how much of a line is searched for secrets, before it is cut to `_MAX_LINE`
_MAX_PATHS = 8
_MAX_COMMANDS_TRIED = 200
_SCRIPTS = [
    "/.github/{workflows,actions}/**/*.{yml,yaml}",
    "/.circleci/*.yml",
    "{.gitlab-ci,Taskfile}.{yml,yaml}",
    "*.{sh,bash}",
    "{Makefile,justfile,package.json}",
]
# What stands around a command in a workflow, a task file, a Makefile or package.json.
_WRAPPING = re.compile(
    r"""
    ^\s* (?:-[ ])? (?: (?:run|cmd|script):[ ]* | @ )?
    (?: "[\w:.-]+":[ ]* "(?P<script>.*)" ,?\s*$ )?
    """,
    re.VERBOSE,
)
_LINE_WITH_CONTINUATIONS = re.compile(r"(?:.*\\\n)*.*\n?")


class Match(NamedTuple):
    place: str  # such as "a.py:12" or "a.py:12 in commit 1a2b3c4d5"
    excerpt: str  # the flagged line starts with ">"
    is_since_rule: bool = False  # it is in a commit that was made after the rule was written

    @property
    def marked_line(self) -> str:
        """The flagged line of the excerpt, without its ">"; "" if the excerpt is withheld, as for secrets."""
        for line in self.excerpt.split("\n"):
            if line.startswith(">"):
                return line.removeprefix(">").strip()
        return ""


class _ScriptLine(NamedTuple):
    path: str
    number: int
    command: str


class MatchFinder:
    def __init__(self, repository: Repository, history: History) -> None:
        self._repository = repository
        self._history = history

    def sample(self, proposal: Proposal) -> list[Match]:
        """Return a sample of a check's matches.

        A check on commands is run on the repository's scripts. For any other check, the matches alternate
        between the commits that the check would have stopped and the working tree.
        """
        if proposal.check.judges == COMMAND:
            return self._in_scripts(proposal.check)
        replay = proposal.replay  # what the check would have done to the recent commits
        stops = replay.stopped_since_rule[:_FROM_COMMITS]
        is_since_rule = bool(stops)
        if not is_since_rule:  # commits from before the rule was written prove little, so show at most one
            stops = replay.stopped[:1]
        in_commits = [self._in_commit(stop, is_since_rule) for stop in stops]
        in_tree = self._in_tree(proposal, skipped_paths={stop.finding.path for stop in stops})
        return sampling.interleave([in_commits, in_tree])

    def _in_tree(self, proposal: Proposal, skipped_paths: set[str]) -> list[Match]:
        """Return the first match in each of a few varied files of the working tree."""
        first_findings: dict[str, Finding] = {}
        for finding in proposal.tree_verdict.findings:
            first_findings.setdefault(finding.path, finding)
        paths = sampling.most_varied_first(sorted(first_findings.keys() - skipped_paths))
        matches = []
        for path in paths[:_FROM_TREE]:
            finding = first_findings[path]
            matches.append(Match(f"{path}:{finding.line}", _excerpt(self._repository.read(path), finding)))
        return matches

    def _in_commit(self, stop: Stop, is_since_rule: bool) -> Match:
        """Return the match for a `stop`: a commit that the check would have stopped, with its first finding.

        `is_since_rule` tells whether the rule was already written when the commit was made.
        """
        commit, finding = stop
        if finding.commit:  # only a finding in a commit's message has this field set
            excerpt = f"> {finding.line_text[:_MAX_LINE_MASKED]}\n{finding.detail}"
            return Match(
                f"the message of commit {short_id(commit.id)}",
                redact.redact(excerpt)[:_MAX_COMMAND_OR_MESSAGE],
                is_since_rule,
            )
        place = f"{finding.path}:{finding.line} in commit {short_id(commit.id)}"
        if finding.is_about_whole_file:  # there is no line to show
            excerpt = self._summarize_commit(stop)
        else:
            excerpt = _excerpt(self._history.text_at(commit, finding.path), finding)
        return Match(place, excerpt, is_since_rule)

    def _summarize_commit(self, stop: Stop) -> str:
        """Return a stopped commit's subject, the first few paths that the commit changes, and its finding."""
        commit, finding = stop
        changed = self._history.changed_paths(commit)
        lines = [
            f'The commit "{commit.subject[:_MAX_LINE]}" changes {len(changed)} files:',
            ", ".join(changed[:_MAX_PATHS]),
            f"> {finding.path}: {finding.detail}",
        ]
        return redact.redact("\n".join(lines))

    def _in_scripts(self, check: Check) -> list[Match]:
        """Return a few commands in the repository's scripts that a check on commands flags."""
        folder = check.within or ""  # the check applies only to commands that run in this folder
        places: dict[str, str] = {}  # the first `path:line` of each command
        for line in self._script_lines:
            # `may_match` is a cheap filter. The engine decides below.
            if line.path.startswith(folder) and check.may_match(line.command):
                places.setdefault(line.command, f"{line.path}:{line.number}")
        matches = []
        for command in list(places)[:_MAX_COMMANDS_TRIED]:
            if Engine().judge_command(CheckSet([check]), command).findings:
                shown = redact.redact(command)[:_MAX_COMMAND_OR_MESSAGE]
                matches.append(Match(places[command], f"> {shown}"))
            if len(matches) == _FROM_SCRIPTS:
                break
        return matches

    @cached_property
    def _script_lines(self) -> list[_ScriptLine]:
        """Each non-blank line of the CI files and scripts, read as a command. Continued lines count as one."""
        script_lines = []
        for path in sampling.most_varied_first(self._repository.covered_by(_SCRIPTS)):
            number = 1
            for line in _LINE_WITH_CONTINUATIONS.findall(self._repository.read(path)):
                if command := _unwrap(line):
                    script_lines.append(_ScriptLine(path, number, command))
                number += line.count("\n")
        return script_lines


def _unwrap(line: str) -> str:
    """Return the command on a line of a script, without its key, quotes and line continuations.

    `- run: npm test`, `@npm test` and `"test": "npm test",` all give `npm test`.
    """
    # `_WRAPPING` matches a prefix such as `- run: `, which is dropped. In package.json it matches the whole
    # line, which is replaced by the command in the `script` group.
    command = _WRAPPING.sub(lambda wrapping: wrapping["script"] or "", line, count=1).strip()
    return " ".join(command.replace("\\\n", " ").split())


def _excerpt(text: str, finding: Finding) -> str:
    """Return the lines around a finding in a file's `text`, with the flagged line marked by ">".

    For a finding about the whole file, return the top of the file, and then the finding's detail after a ">".
    """
    if redact.names_secret_file(finding.path):
        return "(a file of secrets, whose text is not shown)"
    if finding.cell:  # in a notebook, the finding's line number does not refer to the JSON text
        return f"> {redact.redact(finding.line_text)[:_MAX_LINE]}"
    first = max(finding.line - _LINES_BEFORE, 1)
    if finding.is_about_whole_file:  # such a finding is on line 1
        top = _quote_lines(text, first, last=_LINES_BEFORE + _LINES_AFTER, marked=None)
        return f"{top}\n> {finding.detail}"
    return _quote_lines(text, first, last=finding.line + _LINES_AFTER, marked=finding.line)


def _quote_lines(text: str, first: int, last: int, marked: int | None) -> str:
    """Return the lines numbered `first` to `last`, dedented and with secrets masked.

    Lines are counted from 1. The line numbered `marked` starts with ">".
    """
    wanted = text.split("\n")[first - 1 : last]
    dedented = textwrap.dedent("\n".join(line[:_MAX_LINE_MASKED] for line in wanted))
    lines = []
    for number, line in enumerate(dedented.split("\n"), first):
        mark = ">" if number == marked else " "
        lines.append(f"{mark} {redact.redact(line)[:_MAX_LINE]}".rstrip())
    return "\n".join(lines)
