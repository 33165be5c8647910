"""Evidence 4: the project lives by the check, as its recent commits show."""

import hashlib
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tacitlint.core import cache
from tacitlint.core.finding import Finding
from tacitlint.core.git import Commit, Git
from tacitlint.lint import backtest
from tacitlint.lint.check import COMMAND, Check
from tacitlint.papercuts import marker
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.proposal import Proposal, Replay
from tacitlint.promote.repository import Repository

COMMITS = 200
NEEDS_JUDGE = 2  # stopped commits, made since the rule was written

_ENOUGH_FOR_A_SHARE = 20  # commits
_BUDGET_COMMITS = 100
_BUDGET = 5  # of those that all the errors together may stop


class _Replayed(NamedTuple):
    """One check's replay as plain data, for the cache."""

    in_scope: int
    first_findings: dict[str, tuple[Any, ...]]  # by commit


class History:
    """Replays checks over the recent commits. Results are cached, so a run that resumes replays nothing."""

    def __init__(self, repository: Repository) -> None:
        self.problems: list[str] = []
        self._repository = repository
        self._git = Git(repository.project.root)
        self._versions: dict[str, dict[str, str]] = {}

    @cached_property
    def commits(self) -> list[Commit]:
        return backtest.recent_commits(self._git, COMMITS) if self._repository.project.git_dir else []

    def test(self, proposals: Sequence[Proposal], has_judge: bool) -> None:
        """Replay the proposals in one pass, and record what history says against each."""
        proposals = [proposal for proposal in proposals if proposal.check.judges != COMMAND]
        replays = self.replay([(proposal.check, proposal.lesson) for proposal in proposals])
        for proposal, replay in zip(proposals, replays, strict=True):
            proposal.replay = replay
            if not replay.commits or proposal.draft.is_explicit:
                continue
            if doubt := _doubt(proposal, has_judge):
                proposal.doubts.append(doubt)
            else:
                proposal.passed.append(
                    f"It would have stopped {len(replay.stopped)} of the last {replay.commits} commits, "
                    f"{len(replay.stopped_since_rule)} of them made since the rule was written."
                )

    def replay(self, subjects: Sequence[tuple[Check, Lesson]]) -> list[Replay]:
        if not (subjects and self.commits):
            return [Replay() for _ in subjects]
        results = self._replay_checks([check for check, _ in subjects])
        replays = []
        for check, lesson in subjects:
            in_scope, findings = results[_fingerprint(check)]
            stopped = [(c, Finding(*findings[c.id])) for c in self.commits if c.id in findings]
            since_rule = [stop for stop in stopped if self._was_written(lesson, stop[0])]
            replays.append(Replay(len(self.commits), in_scope, stopped, since_rule))
        return replays

    def keep_to_budget(self, proposals: Sequence[Proposal], standing: Sequence[Replay]) -> None:
        """Make warnings of the noisiest proposals, until all errors together would have stopped few commits.

        Each may be right, but a team turns off a tool that stops every tenth commit.
        """
        recent = set([commit.id for commit in self.commits if len(commit.parents) < 2][:_BUDGET_COMMITS])

        def stops(replay: Replay) -> set[str]:
            return {commit.id for commit, _ in replay.stopped_since_rule} & recent

        spent = set[str]().union(*map(stops, standing))
        errors = [p for p in proposals if p.severity == "error" and not p.draft.is_explicit]
        for proposal in sorted(errors, key=lambda proposal: len(stops(proposal.replay))):
            total = spent | stops(proposal.replay)
            if len(total) <= _BUDGET or total == spent:
                spent = total
            else:
                proposal.doubts.append(
                    f"would have stopped {len(stops(proposal.replay))} of the last {len(recent)} commits, "
                    f"and all errors together may stop {_BUDGET}"
                )

    def changed_paths(self, commit: Commit) -> list[str]:
        parent = commit.parents[0] if commit.parents else self._git.empty_tree()
        return [entry.path for entry in self._git.diff(parent, commit.id)]

    def text_at(self, commit: Commit, path: str) -> str:
        return "".join(self._git.versions(path, [commit.id])).replace("\r\n", "\n")

    def _replay_checks(self, checks: list[Check]) -> dict[str, _Replayed]:
        name = f"replays {self._repository.project.root}"
        state = ([commit.id for commit in self.commits], self._repository.exempt)
        results: dict[str, Any]
        cached_state, results, problems = cache.load(name) or (None, {}, [])
        if cached_state != state:
            results, problems = {}, []
        fresh = {key: check for check in checks if (key := _fingerprint(check)) not in results}
        if fresh:
            renamed = [check.replace(id=key) for key, check in fresh.items()]
            done = backtest.run(self._repository.check_set(renamed), self._git, COMMITS)
            for key in fresh:
                findings = {commit.id: tuple(found[0]) for commit, found in done.flagged.get(key, [])}
                results[key] = (done.in_scope[key], findings)
            problems = list(dict.fromkeys(problems + done.problems))
            cache.store(name, (state, results, problems))
        self.problems = problems
        return {key: _Replayed(*result) for key, result in results.items()}

    def _was_written(self, lesson: Lesson, commit: Commit) -> bool:
        """True if the lesson stood in its file, however wrapped, before the commit was made."""
        if lesson.file not in self._versions:
            self._versions[lesson.file] = self._words_before_each_commit(lesson.file)
        lines = self._repository.read(lesson.file).split("\n")[lesson.line - 1 : lesson.end_line]
        wanted = _words("\n".join(lines) or lesson.text)
        return wanted in self._versions[lesson.file].get(commit.id, "")

    def _words_before_each_commit(self, path: str) -> dict[str, str]:
        if self._repository.project.relative(f"{self._repository.project.root}/{path}") != path:
            return {}  # a file outside the repository has no history here
        objects = {commit.id: f"{commit.parents[0]}:{path}" for commit in self.commits if commit.parents}
        blobs = self._git.blob_ids(list(objects.values()))
        words = {blob: _words(text) for blob, text in self._git.texts(blobs.values()).items()}
        return {commit: words[blobs[name]] for commit, name in objects.items() if name in blobs}


def _doubt(proposal: Proposal, has_judge: bool) -> str | None:
    replay = proposal.replay
    stopped, since_rule = len(replay.stopped), len(replay.stopped_since_rule)
    if proposal.check.kind == "cochange" and stopped > 1 and stopped * 10 > replay.in_scope:
        return f"would have stopped {stopped} of the {replay.in_scope} recent commits that touch its paths"
    if replay.commits >= _ENOUGH_FOR_A_SHARE and stopped * 10 > replay.commits:
        return f"would have stopped {stopped} of the last {replay.commits} commits"
    if since_rule >= NEEDS_JUDGE and not has_judge:
        return f"would have stopped {since_rule} commits made since the rule was written, which no model has judged"
    return None


def _fingerprint(check: Check) -> str:
    """Return a name that two checks share if they find the same."""
    found_by = repr((check.kind, check.spec, check.paths, check.source))
    return hashlib.sha256(found_by.encode("utf-8", "replace")).hexdigest()[:16]


def _words(text: str) -> str:
    """Return a text's letters and digits, without the markers and list numbers that change by themselves."""
    lines = (re.sub(r"^\s*\d+[.)] ", "", marker.remove(line)) for line in text.splitlines())
    return "".join(re.findall(r"\w+", " ".join(lines)))
