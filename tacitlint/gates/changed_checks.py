"""Don't block code that a check allowed when the code was written, if the check has become stricter since.

The "range" is the commits that are being judged: those after `bases`, up to `tip`. Each commit that changed the
checks or the settings ends a "period". Code is judged again by the checks of the period in which it was written.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from tacitlint.core import settings
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.gates import check_age
from tacitlint.lint import check_format, check_paths, overrides
from tacitlint.lint.check import Check, CheckSet

_SETTINGS_FILES = (SETTINGS_FILE, settings.PYPROJECT_FILE)

# Runs the given checks on the range. The given commits serve as extra bases, so their findings are left out.
Judge = Callable[[CheckSet, Sequence[str]], Verdict]


class _Period(NamedTuple):
    """The time up to a commit that changed the checks or the settings."""

    last_commits: list[str]  # the newest commits of the range that were written before that commit
    # The revisions whose checks must all allow the period's code. The first is the parent of that commit.
    revisions: list[str]


def spare_earlier_code(
    verdict: Verdict, checks: CheckSet, git: Git, bases: Sequence[str], tip: str, judge: Judge
) -> Verdict:
    """Return `verdict` without the blocking findings in code that their check allowed when it was written."""
    if not verdict.blocks:  # saves reading the history
        return verdict
    remaining = {finding for finding in verdict.findings if finding.blocks}  # not yet assigned to a period
    allowed: set[Finding] = set()
    for period in _periods(checks, git, bases, tip):
        # Judge only the code that was written after the period. A finding that disappears is from the period.
        remaining_checks = checks.named(sorted({finding.check for finding in remaining}))
        later_verdict = judge(remaining_checks, period.last_commits)
        if later_verdict.failed_checks:  # a finding may have disappeared only because its check failed
            break
        later_places = {(finding.place, finding.commit) for finding in later_verdict.findings}
        from_period = {
            finding for finding in remaining if (finding.place, finding.commit) not in later_places
        }
        allowed |= _allowed_in(period, from_period, checks, git, judge)
        remaining -= from_period
        if not remaining:
            break
    return verdict._replace(findings=[finding for finding in verdict.findings if finding not in allowed])


def _periods(checks: CheckSet, git: Git, bases: Sequence[str], tip: str) -> Iterator[_Period]:
    """Yield the past periods in which commits of the range were written, oldest first."""
    commits = git.commits_since(tip, old=bases)
    if not commits:
        return
    range_ids = {commit.id for commit in commits}
    paths = [check_age.folder_of(checks), *_SETTINGS_FILES]
    # Search HEAD too: in CI and in a push, the checks may come from another branch than the one that is judged.
    changes = git.mainline_changes(paths, [*bases, tip, "HEAD"], since=min(commit.time for commit in commits))
    # A change outside the range is dated by its committer's date, since a rebase may have put it there long
    # after it was written.
    time_by_id = {
        change.id: change.time if change.id in range_ids else change.commit_time for change in changes
    }
    seen_last_commits: list[list[str]] = []
    for change in sorted(changes, key=lambda change: time_by_id[change.id]):
        creation = check_age.Creation(time_by_id[change.id], change.id)
        last_commits = check_age.last_commits_before(creation, git, commits)
        period_has_commits = bool(last_commits) and last_commits not in seen_last_commits
        if not change.parents or not period_has_commits:
            continue
        seen_last_commits.append(last_commits)
        revisions = [change.parents[0]]
        if change.id in range_ids:
            # Apply the bases' checks too. Otherwise a range could weaken a check, add code, and restore the check.
            revisions += bases
        yield _Period(last_commits, revisions)


def _allowed_in(
    period: _Period, findings: set[Finding], checks: CheckSet, git: Git, judge: Judge
) -> set[Finding]:
    """Return the `findings` whose lines the period's version of their check does not block.

    A finding is left out if that version fails to run. The result is empty if one of the checks fails to load.
    """
    allowed = findings
    for revision in period.revisions:
        if not allowed:
            break
        check_ids = {finding.check for finding in allowed}
        try:
            earlier_checks = _checks_at(git, revision, check_age.folder_of(checks), check_ids)
        except UserError:
            return set()
        if revision == period.revisions[0]:
            # A check that did not exist in the period allows nothing here. `check_age` handles new checks.
            existing_ids = {check.id for check in earlier_checks}
            allowed = {finding for finding in allowed if finding.check in existing_ids}
        blocking_checks = checks.with_checks(check for check in earlier_checks if check.severity.blocks)
        verdict = judge(blocking_checks, [])  # no extra bases, so the whole range is judged
        allowed = {
            finding
            for finding in allowed
            if finding.check not in verdict.failed_checks
            and not any(_overlap(finding, blocked) for blocked in verdict.findings)
        }
    return allowed


def _checks_at(git: Git, revision: str, folder: str, ids: Collection[str]) -> list[Check]:
    """Load the checks named by `ids` as they were at `revision`, with the overrides that were set there.

    They are looked for in `folder`, unless the revision's settings name another folder. A check that did not
    exist is left out. Raise a UserError if a check or the settings are invalid.
    """
    paths = git.files(revision)

    def content(path: str) -> bytes:
        [(_name, data)] = git.contents([f"{revision}:{path}"])
        return data

    shared = settings.parse_shared({name: content(name) for name in _SETTINGS_FILES if name in paths})
    folder = shared.checks or folder
    return [
        overrides.apply(check_format.load(path, content(path)), shared)
        for path in paths
        if check_paths.is_within(path, folder)
        and path.endswith(check_paths.SUFFIX)
        and check_paths.id_of(path) in ids
    ]


def _overlap(first: Finding, second: Finding) -> bool:
    """True if two findings have the same check id, and share a line of a file or are in the same commit message."""
    if (first.check, first.path, first.commit) != (second.check, second.path, second.commit):
        return False
    if first.commit or first.is_about_whole_file or second.is_about_whole_file:
        return True
    return first.line <= second.end_line and second.line <= first.end_line
