"""Judge a session's work in one worktree.

The session is blamed for a finding only if it is in none of these: the commits that it built on, the baseline,
and other branches and stashes.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from tacitlint.core import working_tree
from tacitlint.core.change import Change, FileChange
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.session import Baseline, Session
from tacitlint.gates import before, skips
from tacitlint.gates.stop import baseline, work
from tacitlint.gates.stop.timeline import Timeline
from tacitlint.gates.stop.work import Work
from tacitlint.gates.tamper import weakening
from tacitlint.lint import kinds, load_checks
from tacitlint.lint.check import STATE, WHOLE_CHANGE, CheckSet
from tacitlint.lint.engine import Engine, unknown_age_problem


class Review(NamedTuple):
    checks: CheckSet
    verdict: Verdict
    weakened_files: list[str]  # checks and settings that were changed without asking the user


def review_work(project: Project, session: Session, timeline: Timeline) -> Review:
    """Return what the calls in `timeline` have made wrong in a project."""
    checks = load_checks.load(project)
    git = Git(project.root).without_user_programs()
    recorded = baseline.load(project, session)
    dirty_paths = git.dirty_paths()
    is_relevant = partial(baseline.is_relevant, project, checks)
    done = work.find(git, timeline, recorded, filter(is_relevant, dirty_paths))
    if not done.changed:
        return Review(checks, Verdict(problems=checks.problems), weakened_files=[])

    @cache
    def change_from(base: str) -> Change:
        return working_tree.change_from(git, base, done.changed, wanted=is_relevant)

    # What HEAD had at the baseline is old too, even if an amend, a rebase or a reset has replaced that commit.
    bases = list(dict.fromkeys(filter(None, [*done.bases, recorded.head])))
    verdict = before.judge(checks, git, bases, change_from, _skipped_checks(git, done.bases))
    verdict = _without_findings_of_others(verdict, checks, done, recorded)
    old = _findings_from_other_refs(verdict.findings, checks, change_from(bases[0]), git, recorded)
    old |= _findings_with_changed_partner(verdict.findings, checks, git, bases[0], done, dirty_paths)
    verdict = verdict._replace(findings=[finding for finding in verdict.findings if finding not in old])

    weakened = set.intersection(
        *(weakening.weakened_paths(project, session, change_from(base)) for base in bases)
    )
    verdict = _with_unknown_ages_as_problems(verdict, checks, recorded)
    return Review(checks, verdict, weakened_files=sorted(weakened - recorded.weakened))


def take_findings_to_send_back(review: Review, session: Session) -> list[Finding]:
    """Return the findings that the agent must still fix, and mark them so that none is sent twice.

    These are the errors, and also the warnings of checks on a whole change, which no earlier gate could show.
    """
    whole_change_checks = {check.id for check in review.checks.judging(WHOLE_CHANGE).checks}
    occurrences: Counter[tuple[str, str, str]] = Counter()
    to_send_back = []
    for finding in review.verdict.findings:
        if not finding.blocks and finding.check not in whole_change_checks:
            continue
        # `identity` is the matched code, which stays the same when it moves to another line. Findings with
        # the same key are told apart by numbering them.
        key = (finding.check, finding.path, finding.identity)
        occurrences[key] += 1
        is_first_time = session.finding_was_sent_back(*key, occurrences[key]).set_if_unset()
        if is_first_time:
            to_send_back.append(finding)
    return to_send_back


def _skipped_checks(git: Git, bases: list[str]) -> set[str]:
    """Return the checks that the environment or a trailer in the session's commits skips."""
    skipped = skips.ids_from_environment()
    if head := git.resolve_commit("HEAD"):
        skipped |= skips.ids_from_trailers(git, head, bases)
    return skipped


def _without_findings_of_others(
    verdict: Verdict, checks: CheckSet, done: Work, recorded: Baseline
) -> Verdict:
    """Return the verdict without what the baseline knows, and without the text that the session did not write."""
    state_check_ids = {check.id for check in checks.judging(STATE).checks}
    text_check_ids = {check.id for check in checks.judging(STATE).checks if check.reads_text}
    # A known finding in a file that the session left alone is still there, so it cannot excuse a copy.
    known = [old for old in recorded.findings if old.path in done.changed or old.check not in state_check_ids]

    def of_session(findings: Sequence[Finding]) -> list[Finding]:
        return [
            finding
            for finding in baseline.without_known(findings, known)
            if finding.path in done.written or finding.check not in text_check_ids
        ]

    return verdict._replace(findings=of_session(verdict.findings), waived=of_session(verdict.waived))


def _with_unknown_ages_as_problems(verdict: Verdict, checks: CheckSet, recorded: Baseline) -> Verdict:
    """Return the verdict with a problem in place of each finding that the baseline could not have known.

    That is one in a file that was uncommitted then, if the file was not read or the check has changed since.
    """
    state_check_versions = baseline.versions_of(checks.judging(STATE))
    findings, problems = [], list(verdict.problems)
    for finding in verdict.findings:
        version = state_check_versions.get(finding.check)
        was_checked = (
            finding.path not in recorded.unchecked and recorded.check_versions.get(finding.check) == version
        )
        if version and finding.path in recorded.stamps and not was_checked:
            problems.append(unknown_age_problem(finding))
        else:
            findings.append(finding)
    return verdict._replace(findings=findings, problems=list(dict.fromkeys(problems)))


def _findings_with_changed_partner(
    findings: Sequence[Finding], checks: CheckSet, git: Git, base: str, done: Work, dirty_paths: Sequence[str]
) -> set[Finding]:
    """Return the findings that ask for a partner which has changed after all, though not in the session's work."""
    with_partners = checks.with_checks(check for check in checks.checks if kinds.get(check.kind).has_partners)
    ids = {check.id for check in with_partners.checks}
    asking = {finding for finding in findings if finding.check in ids}
    if not asking:
        return set()
    paths = done.changed.union(dirty_paths)
    # A partner need only be listed. The files with findings are read.
    everything = working_tree.change_from(git, base, paths, wanted=done.changed.__contains__)
    still_asking = {finding.place for finding in Engine().judge(with_partners, [everything]).findings}
    return {finding for finding in asking if finding.place not in still_asking}


def _findings_from_other_refs(
    findings: Sequence[Finding], checks: CheckSet, change: Change, git: Git, recorded: Baseline
) -> set[Finding]:
    """Return the findings that already exist on another branch or in a stash.

    `git checkout BRANCH -- FILE` and `git stash pop` bring those into the working tree without a commit.
    """
    if not findings:
        return set()
    fetched = git.fetched_tips()
    refs = recorded.other_refs + [tip for tip in git.tips("refs/remotes") if tip in fetched]
    paths = {finding.path for finding in findings}
    texts_here = {file.path: file.after for file in change.files if file.path in paths and file.after}
    counts_here = _count_findings(checks, texts_here)
    old_keys = set()
    for texts_there in git.versions_of_files(texts_here, refs):
        counts_there = _count_findings(checks, texts_there)
        # With more copies here than in the other version, the session added some.
        old_keys |= {key for key, count in counts_here.items() if count <= counts_there[key]}
    return {finding for finding in findings if (finding.check, finding.path, finding.identity) in old_keys}


def _count_findings(checks: CheckSet, text_by_path: dict[str, str]) -> Counter[tuple[str, str, str]]:
    """Return how often the texts have each finding, by its check, its path and its `identity`, the matched code."""
    as_new_files = [FileChange(path, path, before=None, after=text) for path, text in text_by_path.items()]
    findings = Engine().judge(checks.judging(STATE), [Change(as_new_files)]).findings
    return Counter((finding.check, finding.path, finding.identity) for finding in findings)
