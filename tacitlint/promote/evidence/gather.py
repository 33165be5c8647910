"""Run the tests of a proposal that need neither a model nor the history.

A proposal is a drafted check with the evidence for and against it.
A reminder is a check that shows its lesson and blocks nothing.
"""

from collections.abc import Sequence

from tacitlint.core import progress
from tacitlint.core.errors import UserError
from tacitlint.lint import examples
from tacitlint.lint.check import STATE
from tacitlint.lint.engine import Engine
from tacitlint.promote.evidence import can_fire, lesson_examples, lookalikes
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository


def reject_if_examples_fail(proposal: Proposal) -> None:
    """Reject the proposal unless it catches its bad examples and passes its good ones."""
    if failures := examples.failures(proposal.check):
        proposal.reject(failures[0])


def record_static_evidence(proposal: Proposal, repository: Repository) -> None:
    """Run the tests that need neither a scan nor the history, until one rejects the proposal.

    Each test records its result in the proposal. A rejection sets `is_broken`.
    """
    # A reminder may fire on correct work. So it skips two tests: that it passes the lesson's good example, and
    # that it passes lookalikes, such as its bad example in a comment.
    is_reminder = proposal.check.severity.reminds
    try:
        reject_if_examples_fail(proposal)
        if not proposal.is_broken and not is_reminder:
            lesson_examples.test(proposal)
        # A person's check is tested only on examples.
        if proposal.is_broken or proposal.draft.is_written_by_person:
            return
        if not proposal.check.bad:  # the remaining tests need a bad example
            return
        can_fire.test(proposal, repository)
        if not proposal.is_broken and not is_reminder:
            lookalikes.test(proposal)
    except UserError as error:
        proposal.reject(f"cannot run: {error}")


def record_tree_findings(
    proposals: Sequence[Proposal], repository: Repository, round_number: int = 0
) -> None:
    """Record in each proposal's `tree_verdict` what its check finds in the working tree, in one scan.

    A check that runs out of time is rejected, unless a person wrote it.

    A model drafts checks in several rounds. Each `round_number` has its own cache of the scan, so that an
    interrupted run can reuse the scans of all its rounds.
    """
    # A check on a command or on a change has nothing to find in files as they stand.
    scannable = [proposal for proposal in proposals if proposal.check.judges == STATE]
    if not scannable:
        return
    distinct_checks = {proposal.check.id: proposal.check for proposal in scannable}
    verdict = Engine(progress=progress.track).scan(
        repository.check_set(list(distinct_checks.values())),
        repository.project.root,
        repository.paths,
        cache_name=f"drafts {round_number}",
    )
    for proposal in scannable:
        check = proposal.check
        findings = [finding for finding in verdict.findings if finding.check == check.id]
        covered_file_count = sum(map(check.covers, repository.paths))
        proposal.tree_verdict = verdict._replace(findings=findings, file_count=covered_file_count)
        # The verdict has no field for timeouts, so look for the engine's message.
        timed_out = any(f"`{check.id}` ran out of time" in problem for problem in verdict.problems)
        if timed_out and not proposal.draft.is_written_by_person:
            proposal.reject("runs out of time on this repository's files")
