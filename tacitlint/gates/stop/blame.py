"""Decide which findings a session is to blame for, out of those that are new since the commits it built on.

`work` is what the session changed. `recorded` is the baseline: the state of the uncommitted files before that
work. A known finding is one that the baseline has. A state check judges what a file holds, while the other
checks judge a change, such as that of a protected path.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

from tacitlint.core import working_tree
from tacitlint.core.change import Change, FileChange
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.session import Baseline, KnownFinding
from tacitlint.core.stand_ins import is_stand_in
from tacitlint.gates.stop import baseline
from tacitlint.gates.stop.work import Work
from tacitlint.lint import kinds
from tacitlint.lint.check import STATE, WHOLE_CHANGE, CheckSet
from tacitlint.lint.engine import Engine, unknown_age_problem

_CONFLICT_MARKER = r"(?m)^<<<<<<< "
# Ways to tell that a finding is a known one, the surest first. They are those of `lint.new_findings`, as far
# as they work without the earlier text.
_PAIRING_KEYS: list[Callable[[KnownFinding], Hashable]] = [
    lambda finding: finding,
    lambda finding: (finding.check, finding.path, finding.code_checksum),  # on another line
    lambda finding: (finding.check, finding.code_checksum),  # in another file
    lambda finding: (finding.check, finding.path),  # edited
]


def keep_findings_of_session(
    verdict: Verdict, checks: CheckSet, git: Git, work: Work, recorded: Baseline, change: Change
) -> Verdict:
    """Return the verdict with only the findings that the session is to blame for.

    A finding whose age cannot be told is reported as a problem instead. `change` holds the present texts of the
    files that the session changed.
    """
    # Don't blame the session for the text of a file with an open conflict: git wrote that text, and may have
    # repeated an old finding on both sides of the conflict.
    in_conflict = {file.path for file in change.files if re.search(_CONFLICT_MARKER, file.after or "")}
    work_without_conflicts = work._replace(written=work.written - in_conflict)
    verdict = _without_findings_of_others(verdict, checks, work_without_conflicts, recorded)

    excused = _findings_from_other_refs(verdict.findings, checks, change, git, work, recorded)
    excused |= _findings_about_filtered_files(verdict.findings, checks, git)
    excused |= _findings_with_changed_partner(verdict.findings, checks, git, work)
    verdict = verdict._replace(findings=[finding for finding in verdict.findings if finding not in excused])
    return _with_unknown_ages_as_problems(verdict, checks, recorded)


def _without_findings_of_others(
    verdict: Verdict, checks: CheckSet, work: Work, recorded: Baseline
) -> Verdict:
    """Return the verdict without the findings that the baseline has, or that are in text that others wrote."""
    state_check_ids = checks.judging(STATE).ids
    text_check_ids = {check.id for check in checks.judging(STATE).checks if check.reads_text}
    # Leave out a state check's known findings in files that the session did not change. That code has not moved,
    # so the same code in another file is a new copy.
    known = [old for old in recorded.findings if old.path in work.changed or old.check not in state_check_ids]

    def of_session(findings: Sequence[Finding]) -> list[Finding]:
        return [
            finding
            for finding in _without_known(findings, known)
            if finding.path in work.written or finding.check not in text_check_ids
        ]

    return verdict._replace(findings=of_session(verdict.findings), waived=of_session(verdict.waived))


def _without_known(findings: Sequence[Finding], known: Iterable[KnownFinding]) -> list[Finding]:
    """Return the findings that are not known. Each known finding accounts for at most one of `findings`."""
    new_findings, unpaired_known = list(findings), list(known)
    for key in _PAIRING_KEYS:
        if not unpaired_known:  # saves working out the keys
            break
        new_findings, unpaired_known = _drop_pairs(new_findings, unpaired_known, key)
    return new_findings


def _drop_pairs(
    findings: list[Finding], known: list[KnownFinding], key: Callable[[KnownFinding], Hashable]
) -> tuple[list[Finding], list[KnownFinding]]:
    """Pair findings one to one with known findings that have the same `key`. Return what is left of each list."""
    known_by_key: dict[Hashable, list[KnownFinding]] = {}
    for old in known:
        known_by_key.setdefault(key(old), []).append(old)
    unpaired_findings = []
    for finding in findings:
        if counterparts := known_by_key.get(key(baseline.as_known(finding))):
            counterparts.pop()
        else:
            unpaired_findings.append(finding)
    unpaired_known = [old for counterparts in known_by_key.values() for old in counterparts]
    return unpaired_findings, unpaired_known


def _with_unknown_ages_as_problems(verdict: Verdict, checks: CheckSet, recorded: Baseline) -> Verdict:
    """Return the verdict with a problem in place of each finding that may be old although the baseline lacks it.

    That can happen in a file that was uncommitted when the baseline was taken: either the file was not checked
    then, or the check has changed since.
    """
    state_check_versions = baseline.versions_of(checks.judging(STATE))

    def may_be_old(finding: Finding) -> bool:
        # A finding about a change is always new, and git has the earlier text of a file that was committed.
        if finding.check not in state_check_versions or finding.path not in recorded.stamps:
            return False
        has_check_changed = recorded.check_versions.get(finding.check) != state_check_versions[finding.check]
        return has_check_changed or finding.path in recorded.unchecked

    findings, problems = [], list(verdict.problems)
    for finding in verdict.findings:
        if may_be_old(finding):
            problems.append(unknown_age_problem(finding))
        else:
            findings.append(finding)
    return verdict._replace(findings=findings, problems=list(dict.fromkeys(problems)))


def _findings_with_changed_partner(
    findings: Sequence[Finding], checks: CheckSet, git: Git, work: Work
) -> set[Finding]:
    """Return the findings that ask for a change to a partner file which someone else has already changed.

    A partner is a file that must change along with another, as in `[cochange]`.
    """
    whole_change_checks = checks.judging(WHOLE_CHANGE).checks
    with_partners = checks.with_checks(
        check for check in whole_change_checks if kinds.get(check.kind).has_partners
    )
    partner_check_ids = with_partners.ids
    asking = {finding for finding in findings if finding.check in partner_check_ids}
    if not asking:
        return set()
    paths = work.changed.union(git.dirty_paths())
    # Judge again, with everyone's uncommitted changes. Only the session's files are read: a partner need only
    # be listed as changed.
    everything = working_tree.change_from(git, work.bases[0], paths, wanted=lambda path: path in work.changed)
    still_asking = {finding.place for finding in Engine().judge(with_partners, [everything]).findings}
    return {finding for finding in asking if finding.place not in still_asking}


def _findings_about_filtered_files(findings: Sequence[Finding], checks: CheckSet, git: Git) -> set[Finding]:
    """Return the findings about the change of a file that git filters, as git-crypt does.

    The filter is not run, so such a file seems changed even if it was only checked out.
    """
    state_check_ids = checks.judging(STATE).ids
    about_changes = [finding for finding in findings if finding.check not in state_check_ids]
    if not about_changes:
        return set()
    filtered = git.filtered_paths({finding.path for finding in about_changes})
    return {finding for finding in about_changes if finding.path in filtered}


def _findings_from_other_refs(
    findings: Sequence[Finding], checks: CheckSet, change: Change, git: Git, work: Work, recorded: Baseline
) -> set[Finding]:
    """Return the findings that already exist on another branch, in a tag or in a stash.

    `git checkout BRANCH -- FILE` and `git stash pop` bring such findings into the working tree without a commit.
    If a file's whole text exists there, every finding about that file is returned.
    """
    if not findings:
        return set()
    # Leave out the session's own commits: pushing them does not make their findings old.
    remote_tips = [tip for tip in git.tips("refs/remotes") if tip not in work.commits]
    paths = {finding.path for finding in findings}
    # A stand-in is a placeholder for an unreadable text. Skip it, since different files can have the same one.
    texts_here = {
        file.path: file.after
        for file in change.files
        if file.path in paths and file.after and not is_stand_in(file.after)
    }
    counts_here = _count_findings(checks, texts_here)
    old_keys, copied_paths = set(), set()
    for texts_there in git.versions_of_files(texts_here, recorded.other_refs + remote_tips):
        copied_paths |= {path for path, text in texts_there.items() if text == texts_here[path]}
        counts_there = _count_findings(checks, texts_there)
        # A finding is old only if the other version has it at least as often. Otherwise the session added a copy.
        old_keys |= {key for key, count in counts_here.items() if count <= counts_there[key]}
    return {
        finding
        for finding in findings
        if finding.path in copied_paths or (finding.check, finding.path, finding.identity) in old_keys
    }


def _count_findings(checks: CheckSet, text_by_path: dict[str, str]) -> Counter[tuple[str, str, str]]:
    """Return how often the texts have each finding, by its check, its path and its `identity`, the matched code."""
    as_new_files = [FileChange(path, path, before=None, after=text) for path, text in text_by_path.items()]
    findings = Engine().judge(checks.judging(STATE), [Change(as_new_files)]).findings
    return Counter((finding.check, finding.path, finding.identity) for finding in findings)
