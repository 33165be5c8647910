"""Evidence 4: the project's recent commits comply with the check.

To "replay" a check is to run it on each recent commit. The check "stops" a commit if the commit introduces a
finding. A "doubt" is a reason to make the check a warning. "The rule" is the lesson that the check was made from.
"""

import hashlib
import os
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tacitlint.core import cache
from tacitlint.core.finding import Finding
from tacitlint.core.git import Commit, Git
from tacitlint.lint import backtest, kinds
from tacitlint.lint.check import COMMAND, Check
from tacitlint.papercuts import marker
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.proposal import Proposal, Replay, Stop
from tacitlint.promote.repository import Repository

COMMITS = 200
# If a check stops this many commits made since the rule was written, a model must confirm that they break it.
MIN_STOPS_TO_NEED_JUDGE = 2
ENOUGH_FOR_A_SHARE = 20  # with fewer commits than this, the share that is stopped means little

_NOISY_ONE_IN = 10  # a check is noisy if it would have stopped more than one in this many commits
# All blocking checks together may stop `_BUDGET` of the last `_BUDGET_COMMITS` commits.
_BUDGET_COMMITS = 100
_BUDGET = 5


class CheckOfLesson(NamedTuple):
    check: Check
    lesson: Lesson


class _CachedReplay(NamedTuple):
    """One check's replay, in the built-in types that the cache can store."""

    in_scope: int  # how many commits changed a file that the check covers
    first_findings: dict[str, dict[str, Any]]  # from `Finding.to_plain`, by the commit's id


class History:
    """Replays checks over the recent commits. Results are cached, so a run that resumes replays nothing."""

    def __init__(self, repository: Repository) -> None:
        self.problems: list[str] = []
        self._repository = repository
        self._git = Git(repository.project.root)
        # Caches `_letters_before_each_commit`, by file.
        self._earlier_versions: dict[str, dict[str, str]] = {}

    @cached_property
    def commits(self) -> list[Commit]:
        """The commits to replay, newest first. There are none outside a git repository."""
        return backtest.recent_commits(self._git, COMMITS) if self._repository.project.git_dir else []

    @property
    def budget_commit_ids(self) -> set[str]:
        """The ids of the latest commits that are not merges. A budget limits how many of these the checks flag."""
        without_merges = [commit.id for commit in self.commits if len(commit.parents) < 2]
        return set(without_merges[:_BUDGET_COMMITS])

    def record_replays(self, proposals: Sequence[Proposal], model_will_review: bool) -> None:
        """Replay the proposals together. Set each one's `replay`, and add to its `doubts` or to its `passed`.

        Checks on commands are skipped, since commits hold no commands. A check that a person wrote gets
        only its `replay`. `model_will_review` is true if a model will later review the stopped commits.
        """
        proposals = [proposal for proposal in proposals if proposal.check.judges != COMMAND]
        replays = self.replay([CheckOfLesson(proposal.check, proposal.lesson) for proposal in proposals])
        for proposal, replay in zip(proposals, replays, strict=True):
            proposal.replay = replay
            has_history = replay.commit_count > 0  # false outside git, or before the first commit
            if not has_history or proposal.draft.is_written_by_person:
                continue
            if doubt := _doubt(proposal, model_will_review):
                proposal.doubts.append(doubt)
            else:
                proposal.passed.append(
                    f"It would have stopped {len(replay.stopped)} of the last {replay.commit_count} commits, "
                    f"{len(replay.stopped_since_rule)} of them made since the rule was written."
                )

    def replay(self, checks: Sequence[CheckOfLesson]) -> list[Replay]:
        """Return what each check would have done to the recent commits."""
        if not checks or not self.commits:  # with no checks, git is not even asked for the commits
            return [Replay() for _ in checks]
        by_fingerprint = self._replay_through_cache([check for check, _lesson in checks])
        return [
            self._read_replay_for_lesson(by_fingerprint[_fingerprint(check)], lesson)
            for check, lesson in checks
        ]

    def _read_replay_for_lesson(self, cached: _CachedReplay, lesson: Lesson) -> Replay:
        """Return a cached replay as a `Replay`, adding which stopped commits were made after the lesson was written.

        Finding those commits reads the lesson's file, and the file's earlier versions from git.
        """
        findings = cached.first_findings
        stopped = [
            Stop(commit, Finding.from_plain(findings[commit.id]))
            for commit in self.commits
            if commit.id in findings
        ]
        since_rule = [stop for stop in stopped if self._was_written_before(lesson, stop.commit)]
        return Replay(
            commit_count=len(self.commits),
            in_scope=cached.in_scope,
            stopped=stopped,
            stopped_since_rule=since_rule,
        )

    def keep_to_budget(self, proposals: Sequence[Proposal], existing: Sequence[CheckOfLesson]) -> None:
        """Add a doubt to each proposal that exceeds the budget of stopped commits, making it a warning.

        Each check may be right, but a team turns off a tool that stops every tenth commit. The `existing` checks
        that block use the budget first. Then the proposals are added one by one, starting with the one that stops
        the fewest commits. Only commits made since a check's rule was written count. A check that a person wrote
        is left alone.
        """
        recent = self.budget_commit_ids

        def stopped_by(replay: Replay) -> set[str]:
            return {stop.commit.id for stop in replay.stopped_since_rule} & recent

        already_stopped: set[str] = set()
        for replay in self.replay([known for known in existing if known.check.severity.blocks]):
            already_stopped |= stopped_by(replay)
        blocking = [
            proposal
            for proposal in proposals
            if proposal.severity.blocks and not proposal.draft.is_written_by_person
        ]
        for proposal in sorted(blocking, key=lambda proposal: len(stopped_by(proposal.replay))):
            stopped = stopped_by(proposal.replay)
            stops_nothing_new = stopped <= already_stopped
            if stops_nothing_new or len(already_stopped | stopped) <= _BUDGET:
                already_stopped |= stopped
            else:
                proposal.doubts.append(
                    f"would have stopped {len(stopped)} of the last {len(recent)} commits, "
                    f"and all errors together may stop {_BUDGET}"
                )

    def changed_paths(self, commit: Commit) -> list[str]:
        """Return the paths in which a commit differs from its first parent; all its paths if it has none."""
        parent = commit.parents[0] if commit.parents else self._git.empty_tree()
        return [entry.path for entry in self._git.diff(parent, commit.id)]

    def text_at(self, commit: Commit, path: str) -> str:
        """Return a file's text in a commit, or "" if the commit has no such file."""
        texts = self._git.versions(path, commits=[commit.id])  # one text, or none
        return "".join(texts).replace("\r\n", "\n")

    def _replay_through_cache(self, checks: list[Check]) -> dict[str, _CachedReplay]:
        """Return the replays by the checks' fingerprints. Only the checks that are not in the cache are run.

        Also set `self.problems` to what went wrong in the cached replays and in the new ones.
        """
        cache_name = f"replays {self._repository.project.root}"
        # The cache is valid only for the same commits and the same exempt files, which no check looks at.
        inputs = ([commit.id for commit in self.commits], repr(self._repository.exempt))
        replays, self.problems = _load_cached_replays(cache_name, inputs)

        checks_by_fingerprint = {_fingerprint(check): check for check in checks}
        # The backtest returns its results by check id, so each check gets its fingerprint as its id.
        missing = [
            check._replace(id=fingerprint)
            for fingerprint, check in checks_by_fingerprint.items()
            if fingerprint not in replays
        ]
        if missing:
            replays |= self._run_backtest(missing)
            as_tuples = {fingerprint: tuple(replay) for fingerprint, replay in replays.items()}
            cache.store(cache_name, (inputs, as_tuples, self.problems))
        return replays

    def _run_backtest(self, checks: list[Check]) -> dict[str, _CachedReplay]:
        """Replay the checks, and return the results by check id. What goes wrong is added to `problems`."""
        result = backtest.run(self._repository.check_set(checks), self._git, COMMITS)
        self.problems = list(dict.fromkeys(self.problems + result.problems))
        replays = {}
        for check in checks:
            flagged = result.flagged.get(check.id, [])
            first_findings = {commit.id: findings[0].to_plain() for commit, findings in flagged}
            replays[check.id] = _CachedReplay(result.in_scope[check.id], first_findings)
        return replays

    def _was_written_before(self, lesson: Lesson, commit: Commit) -> bool:
        """True if the lesson was already in its file before `commit`, ignoring layout and punctuation."""
        project = self._repository.project
        # `relative` resolves a symlink, since git keeps the text under the path of the link's target.
        path = project.relative(os.path.join(project.root, lesson.file))
        if path is None:  # a file outside the repository, as in `promote --from ../notes.md`, has no history
            return False
        if path not in self._earlier_versions:
            self._earlier_versions[path] = self._letters_before_each_commit(path)
        lines = self._repository.read(path).split("\n")[lesson.line - 1 : lesson.end_line]
        # Prefer the file's own lines, since `lesson.text` may differ from them, as for a row of a table.
        as_written = "\n".join(lines) or lesson.text
        letters_before_commit = self._earlier_versions[path].get(commit.id, "")
        return _letters(as_written) in letters_before_commit

    def _letters_before_each_commit(self, path: str) -> dict[str, str]:
        """Map each commit's id to the `_letters` of the file at `path` in that commit's first parent.

        A commit is left out if it has no parent, or if the parent lacks the file.
        """
        # git names one version of a file "<commit>:<path>". Versions with the same text share one blob.
        version_before = {
            commit.id: f"{commit.parents[0]}:{path}" for commit in self.commits if commit.parents
        }
        blob_of_version = self._git.blob_ids(list(version_before.values()))
        text_of_blob = self._git.texts(blob_of_version.values())
        letters_of_blob = {blob: _letters(text) for blob, text in text_of_blob.items()}
        return {
            commit_id: letters_of_blob[blob_of_version[version]]
            for commit_id, version in version_before.items()
            if version in blob_of_version
        }


def _load_cached_replays(cache_name: str, inputs: object) -> tuple[dict[str, _CachedReplay], list[str]]:
    """Return the cached replays by fingerprint, and their problems. Both are empty if `inputs` has changed."""
    entry = cache.load(cache_name)
    if not entry:
        return {}, []
    cached_inputs, as_tuples, problems = entry
    if cached_inputs != inputs:
        return {}, []
    return {fingerprint: _CachedReplay(*fields) for fingerprint, fields in as_tuples.items()}, problems


def _doubt(proposal: Proposal, model_will_review: bool) -> str | None:
    """Return a reason why the proposal should only warn, judging by its replay, or None if there is none.

    With `model_will_review`, a few stopped commits raise no doubt here, since a model will judge each of them.
    """
    replay = proposal.replay
    stopped, since_rule = len(replay.stopped), len(replay.stopped_since_rule)

    def is_noisy_among(commit_count: int) -> bool:
        """True if the stopped commits are too large a share of `commit_count` commits."""
        return stopped * _NOISY_ONE_IN > commit_count

    # A check such as `[cochange]` requires files to change together. It is also noisy if it stops too large a
    # share of the commits that touch its paths. There may be few such commits, so a single stop proves nothing.
    needs_files_to_change_together = kinds.get(proposal.check.kind).has_partners
    if needs_files_to_change_together and stopped > 1 and is_noisy_among(replay.in_scope):
        return f"would have stopped {stopped} of the {replay.in_scope} recent commits that touch its paths"
    if replay.commit_count >= ENOUGH_FOR_A_SHARE and is_noisy_among(replay.commit_count):
        return f"would have stopped {stopped} of the last {replay.commit_count} commits"
    if since_rule >= MIN_STOPS_TO_NEED_JUDGE and not model_will_review:
        return f"would have stopped {since_rule} commits made since the rule was written, which no model has judged"
    return None


def _fingerprint(check: Check) -> str:
    """Return a hash that is the same for checks that would have the same findings."""
    # `spec` is what the kind looks for. `lessons_file` matters because a check skips the file that it came from.
    identity = repr((check.kind, check.spec, check.paths, check.lessons_file))
    return hashlib.sha256(identity.encode("utf-8", "replace")).hexdigest()[:16]


def _letters(text: str) -> str:
    """Return only a text's word characters, for comparing versions.

    Markers such as `[hits: 3]` and list numbers such as `2.` are dropped, because they change while the
    lesson stays the same.
    """
    lines = (re.sub(r"^\s*\d+[.)] ", "", marker.remove(line)) for line in text.splitlines())
    return "".join(re.findall(r"\w+", " ".join(lines)))
