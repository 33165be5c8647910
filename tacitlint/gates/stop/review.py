"""Judge a session's work in one worktree.

The baseline records what was wrong in the uncommitted files before that work. The bases are the commits that
the work is compared with.
"""

from collections import Counter
from functools import cache, partial
from typing import NamedTuple

from tacitlint.core import working_tree
from tacitlint.core.change import Change
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.gates import before, branches, skips
from tacitlint.gates.stop import baseline, blame, work
from tacitlint.gates.stop.timeline import Timeline
from tacitlint.gates.tamper import weakening
from tacitlint.lint import load_checks
from tacitlint.lint.check import WHOLE_CHANGE, CheckSet

_BUDGET = working_tree.Budget(files=2000, megabytes=16)


class Review(NamedTuple):
    checks: CheckSet
    verdict: Verdict
    weakened_files: list[str]  # checks and settings that were changed without asking the user


def review_work(project: Project, session: Session, timeline: Timeline) -> Review:
    """Judge what the session's tool calls in `timeline` have changed in a project since the baseline.

    The review has the findings that the session is to blame for, and the checks and settings that it weakened.
    """
    checks = branches.for_worktree(load_checks.load(project), project.root)
    git = Git(project.root).without_user_programs()
    recorded_baseline = baseline.load(project, session)
    all_work = work.find(git, timeline, recorded_baseline, baseline.watched_paths(project, checks, git))
    unread = _paths_over_budget(project, checks, all_work.changed)
    to_review = all_work._replace(changed=all_work.changed - unread)
    problems = [_over_budget_problem(unread)] if unread else []
    if not to_review.changed:
        return Review(checks, Verdict(problems=checks.problems + problems), weakened_files=[])

    @cache
    def change_from(base: str) -> Change:
        wanted = partial(baseline.is_relevant, project, checks)
        return working_tree.change_from(git, base, to_review.changed, wanted)

    # What HEAD had at the baseline is old too, even if an amend, a rebase or a reset has replaced that commit.
    former_head = [recorded_baseline.head] if recorded_baseline.head else []
    bases = list(dict.fromkeys(to_review.bases + former_head))
    verdict = before.judge(checks, git, bases, change_from, _skipped_checks(git, to_review))
    # `blame` needs the present texts of the changed files, which the change from any base has.
    present_files = change_from(bases[0])
    verdict = blame.keep_findings_of_session(
        verdict, checks, git, to_review, recorded_baseline, present_files
    )
    # Like a finding, a weakening is the session's only if it is new against every base, and not in the baseline.
    weakened_by_base = [weakening.weakened_paths(project, session, change_from(base)) for base in bases]
    weakened_files = sorted(set.intersection(*weakened_by_base) - recorded_baseline.weakened)
    return Review(checks, verdict._replace(problems=[*verdict.problems, *problems]), weakened_files)


def take_findings_to_send_back(review: Review, session: Session) -> list[Finding]:
    """Return the findings that the agent must still fix, and mark them so that none is sent twice.

    These are the errors, and also the warnings of checks on a whole change, which no earlier gate could show.
    """
    whole_change_ids = review.checks.judging(WHOLE_CHANGE).ids
    occurrences: Counter[tuple[str, str, str]] = Counter()
    to_send_back = []
    for finding in review.verdict.findings:
        if not finding.blocks and finding.check not in whole_change_ids:
            continue
        # `identity` is the matched code, which stays the same when it moves to another line. Findings with
        # the same key are told apart by numbering them.
        key = (finding.check, finding.path, finding.identity)
        occurrences[key] += 1
        is_first_time = session.finding_was_sent_back(*key, occurrences[key]).set_if_unset()
        if is_first_time:
            to_send_back.append(finding)
    return to_send_back


def _paths_over_budget(project: Project, checks: CheckSet, changed: set[str]) -> set[str]:
    """Return the changed files that a check covers but that there is no time to read, as after a large download.

    If one of the unread files was deleted, return every covered file, so that none is judged. Otherwise code
    that was moved out of the deleted file would seem new.
    """
    covered = set(filter(checks.covering, changed))
    unread = covered.difference(working_tree.within_budget(project.root, covered, _BUDGET))
    if any(work.is_deleted(project.root, path) for path in unread):
        return covered
    return unread


def _over_budget_problem(unread: set[str]) -> str:
    return (
        f"this session changed more than can be checked at the end of a turn. {len(unread)} of the files are "
        f"left to the commit, such as {min(unread)}."
    )


def _skipped_checks(git: Git, session_work: work.Work) -> set[str]:
    """Return the checks that the environment or a trailer in the session's commits skips."""
    skipped = skips.ids_from_environment()
    if session_work.commits:
        skipped |= skips.ids_from_trailers(git, "HEAD", session_work.bases)
    return skipped
