"""One run of `mine --draft`: the model extracts rules from the new remarks, merges them, and confirms them.

The rules are saved only when all three steps are answered. Until then each run makes the same requests again,
and the cache answers those that it can.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol

from tacitlint.core import locks
from tacitlint.core.project import Project
from tacitlint.learn.drafting import confirm, prompting, store
from tacitlint.learn.drafting.confirm import Confirmation, Group
from tacitlint.learn.drafting.extract import Extraction
from tacitlint.learn.drafting.merge import Merge
from tacitlint.learn.drafting.project_context import ProjectContext
from tacitlint.learn.drafting.remark import Remark
from tacitlint.learn.drafting.rule import Rule
from tacitlint.llm.askers import Asker
from tacitlint.llm.request import Answer, Request

DEFAULT_MAX_CALLS = 20
_SHARE_OF_CALLS_TO_EXTRACT = 0.6  # the rest are left for merging, confirming and second tries
_MAX_UNCONFIRMED_RULES = 600  # kept for later runs, each of which sends them all to be merged


class _Step(Protocol):
    request: Request

    def rules(self, answer: Answer) -> list[Rule]: ...


class _Unanswered(Exception):
    """A request has no answer. The asker knows whether it waits or has failed."""


def draft(
    project: Project,
    remarks: Iterable[Remark],
    asker: Asker,
    max_calls: int,
    announce: Callable[[list[list[Remark]]], None],
) -> int:
    """Have the model read the remarks that it has not read, save its rules, and return how many are still unread.

    If `max_calls` is too few for all the unread remarks, the newest are read. `announce` is called with the batches
    of remarks before any is sent. If a request goes unanswered, nothing is saved and all count as unread.
    """
    remark_by_id = {remark.id: remark for remark in remarks}
    with locks.named(f"drafting lessons {project.main_root}", timeout=None):
        earlier = store.load(project)
        unread = [remark for remark in remark_by_id.values() if remark.id not in earlier.source_by_remark_id]
        if not unread:
            return 0
        batches = _newest_batches(unread, limit=max(1, int(max_calls * _SHARE_OF_CALLS_TO_EXTRACT)))
        announce(batches)
        try:
            rules = _extract_and_merge(asker, batches, earlier.rules)
            rules = _confirm(asker, project, rules, remark_by_id)
        except _Unanswered:
            return len(unread)
        newly_read = {remark.id: remark.source for batch in batches for remark in batch}
        store.save(project, store.ModelRules(_worth_keeping(rules), earlier.source_by_remark_id | newly_read))
    return len(unread) - len(newly_read)


def _newest_batches(remarks: Sequence[Remark], limit: int) -> list[list[Remark]]:
    """Split the remarks into batches, and return the newest `limit` batches.

    The batches are filled oldest first. A new remark then changes only the last batch, and the cached answers for
    the other batches still apply.
    """
    oldest_first = sorted(remarks, key=lambda remark: (remark.time, remark.id))
    return prompting.in_batches(oldest_first, lambda remark: len(prompting.as_line(remark.shown)))[-limit:]


def _extract_and_merge(asker: Asker, batches: list[list[Remark]], earlier_rules: list[Rule]) -> list[Rule]:
    """Return the earlier rules together with those that the batches ask for."""
    new_rules = _ask(asker, [Extraction(batch) for batch in batches])
    # The model states each rule once in a batch, so duplicates can only come from other batches or earlier runs.
    if new_rules and (earlier_rules or len(batches) > 1):
        return _ask(asker, [Merge(earlier_rules, new_rules)])
    return earlier_rules + new_rules


def _confirm(
    asker: Asker, project: Project, rules: list[Rule], remark_by_id: Mapping[str, Remark]
) -> list[Rule]:
    """Return the rules, after the model has confirmed or rejected the claims of those that recur."""
    groups = [Group.of(rule, remark_by_id) for rule in rules if confirm.is_due(rule)]
    if not groups:
        return rules
    context = ProjectContext(project)
    confirmations = [Confirmation(batch, context) for batch in prompting.in_batches(groups, Group.length)]
    return [rule for rule in rules if not confirm.is_due(rule)] + _ask(asker, confirmations)


def _ask(asker: Asker, steps: Sequence[_Step]) -> list[Rule]:
    """Return the rules in the answers to all the steps. Raise _Unanswered if an answer is missing."""
    answers = asker.ask([step.request for step in steps])
    if any(step.request.key not in answers for step in steps):
        raise _Unanswered
    return [rule for step in steps for rule in step.rules(answers[step.request.key])]


def _worth_keeping(rules: list[Rule]) -> list[Rule]:
    """Return every settled rule, meaning one with a key, and the latest of the unconfirmed rules."""
    unconfirmed = [rule for rule in rules if not rule.key]
    return [rule for rule in rules if rule.key] + unconfirmed[-_MAX_UNCONFIRMED_RULES:]
