"""The evidence for a reminder: it fires seldom enough to be read, alone and together with the others.

A reminder is a check that shows its lesson and blocks nothing. For a reminder, `Replay.stopped` therefore
lists the commits on which it would have fired.
"""

from collections import Counter
from collections.abc import Sequence

from tacitlint.lint.check import COMMAND
from tacitlint.promote.evidence.history import ENOUGH_FOR_A_SHARE, CheckOfLesson, History
from tacitlint.promote.proposal import Proposal, Replay

_AT_MOST_ONE_IN = 3  # a reminder may fire on one in this many commits
# A commit is "crowded" if it triggers more reminders than this.
_PER_COMMIT = 2
# The share of commits that may be crowded. The aim is fewer than half, with a margin for later commits.
_CROWDED_SHARE = 0.4
_PATHS_NAMED = 3


def test(proposals: Sequence[Proposal], history: History) -> None:
    """Replay drafted reminders. Reject each that fires on too many commits, and record a pass for the others.

    With fewer than `ENOUGH_FOR_A_SHARE` commits, none is rejected. With no commits, no pass is recorded either.
    """
    # A reminder about a command cannot be replayed, since commits hold no commands.
    proposals = [proposal for proposal in proposals if proposal.check.judges != COMMAND]
    replays = history.replay([CheckOfLesson(proposal.check, proposal.lesson) for proposal in proposals])
    for proposal, replay in zip(proposals, replays, strict=True):
        proposal.replay = replay
        is_frequent = len(replay.stopped) * _AT_MOST_ONE_IN > replay.commit_count
        if is_frequent and replay.commit_count >= ENOUGH_FOR_A_SHARE:
            proposal.reject(f"{_describe(replay)}, and a reminder may fire on a third")
        elif replay.commit_count:
            proposal.passed.append(
                f"It would have fired on {len(replay.stopped)} of the last {replay.commit_count} commits."
            )


def keep_to_budget(
    proposals: Sequence[Proposal], existing: Sequence[CheckOfLesson], history: History
) -> None:
    """Reject each proposed reminder that would make too many of the recent commits crowded.

    A commit is crowded if it triggers more than `_PER_COMMIT` reminders. The reminders among the `existing`
    checks are counted first. Then the proposals are added one by one, starting with the one that fires least.
    """
    reminders = [proposal for proposal in proposals if proposal.severity.reminds and not proposal.is_broken]
    if not any(proposal.replay.stopped for proposal in reminders):  # saves replaying the existing ones
        return
    recent_ids = history.budget_commit_ids
    if len(recent_ids) < ENOUGH_FOR_A_SHARE:
        return

    def fired_on(replay: Replay) -> Counter[str]:
        return Counter(stop.commit.id for stop in replay.stopped if stop.commit.id in recent_ids)

    reminders_per_commit: Counter[str] = Counter()
    for replay in history.replay([known for known in existing if known.check.severity.reminds]):
        reminders_per_commit += fired_on(replay)
    reminders.sort(key=lambda proposal: len(proposal.replay.stopped))
    for proposal in reminders:
        with_proposal = reminders_per_commit + fired_on(proposal.replay)
        # If the existing reminders are already over the budget, a proposal that crowds no further commit is kept.
        max_crowded = max(len(recent_ids) * _CROWDED_SHARE, _count_crowded(reminders_per_commit))
        if _count_crowded(with_proposal) <= max_crowded:
            reminders_per_commit = with_proposal
        else:
            reason = f"with the others an ordinary commit would trigger more than {_PER_COMMIT}"
            proposal.reject(f"{_describe(proposal.replay)}, and {reason}")


def _count_crowded(reminders_per_commit: Counter[str]) -> int:
    return sum(count > _PER_COMMIT for count in reminders_per_commit.values())


def _describe(replay: Replay) -> str:
    """Return a phrase such as "fires on 90 of the last 200 commits (as in a.py, b.py)"."""
    phrase = f"fires on {len(replay.stopped)} of the last {replay.commit_count} commits"
    paths = Counter(stop.finding.path for stop in replay.stopped if stop.finding.path)
    if not paths:
        return phrase
    return f"{phrase} (as in {', '.join(path for path, _ in paths.most_common(_PATHS_NAMED))})"
