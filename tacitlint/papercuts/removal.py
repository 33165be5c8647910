"""Retire a lesson, or merge it into another lesson. The caller holds the store's lock.

The removal is first written to the log, along with the lesson's text. From then on the lesson counts as gone, and
any copy that is still in a file is a "leftover". An interrupted run can leave a leftover, and so can a git merge
that brings the lesson back. Both are cleaned up in the same way.
"""

import os

from tacitlint.core.git import Git
from tacitlint.papercuts import ids, marker
from tacitlint.papercuts.log import Event
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store


def log_retired(store: Store, papercut: Papercut, reason: str) -> None:
    _pin_ids_of_twins(store, papercut)
    _log_removal(store, papercut, Event.RETIRED, reason=reason)


def log_merged(store: Store, other: Papercut, keep: Papercut) -> None:
    """Log that `other` was merged into `keep`."""
    _pin_ids_of_twins(store, other)
    store.log.adopt(keep.id, keep.hits)  # logs any hits that only the marker has
    _log_removal(store, other, Event.MERGED, into=keep.id)


def update_kept(store: Store, keep_id: str, last_hit_month: str, has_check: bool) -> None:
    """After a merge, update the hits, the month and the state of the lesson that was kept.

    `last_hit_month` is from the marker of the other lesson. `has_check` is true if either lesson has a check.
    """
    keep = store.get(keep_id)
    joint_hits = max(keep.hits, store.log.hits(keep_id))  # the log's count includes the merged lessons
    latest_month = marker.latest_month([last_hit_month, keep.combined_marker.last_hit_month])
    store.update_marker(keep, joint_hits, last_hit_month=latest_month)

    # `keep` still has the old marker, so the lesson is read again before it is marked.
    failed_promotions = store.log.history(keep_id, Event.ADVICE)
    if has_check and keep.state is not State.PROMOTED:
        store.mark_promoted(store.get(keep_id))
    elif keep.state is State.ADVICE and failed_promotions and joint_hits > keep.hits:
        # A lesson that `promote` left as advice is reopened when its hits rise. A merge is not a new mistake,
        # so log the lesson as advice again, with the new count.
        store.mark_advice(store.get(keep_id), failed_promotions[-1].reason, store.is_read_by_model(keep))


def remove_leftovers(store: Store, lesson_id: str) -> None:
    """Delete every leftover of one retired or merged lesson."""
    with store.batched_edits():
        for leftover in store.leftovers():
            if leftover.id == lesson_id:
                remove_leftover(store, leftover)


def remove_leftover(store: Store, leftover: Papercut) -> None:
    """Delete a leftover from its file.

    If another branch has reworded the lesson, the new wording is logged first, so that it is not lost.
    """
    removal = store.log.removals[leftover.id]
    logged_digests = {entry.digest for entry in store.log.history(leftover.id) if entry.is_removal}
    if ids.digest(leftover.text) not in logged_digests:
        _log_removal(store, leftover, Event(removal.event), into=removal.into, reason=removal.reason)

    is_in_git = os.path.exists(os.path.join(store.root, ".git"))
    if is_in_git and Git(store.root).is_tracked(leftover.file):
        # Deleting the file would conflict with any branch that counts a hit in it. So if the file ends up
        # empty, keep it with a placeholder.
        fate = f"merged into {removal.into}" if removal.into else "retired"
        placeholder = (
            f"{leftover.id} was {fate}. This file lets older branches merge, and may then be deleted."
        )
        store.remove(leftover, placeholder)
    else:
        store.remove(leftover)


def _log_removal(store: Store, papercut: Papercut, event: Event, **details: object) -> None:
    """Log a RETIRED or MERGED event with the lesson's text, file and paths. Empty details are left out."""
    store.log.adopt(papercut.id, papercut.hits)  # logs any hits that only the marker has
    details |= {
        "text": papercut.text_in_context or papercut.id,  # the log ignores a removal that has no text
        "digest": ids.digest(papercut.text),
        "file": papercut.file,
        "paths": ", ".join(papercut.paths),
    }
    store.log.append(papercut.id, event, source="", **{key: value for key, value in details.items() if value})


def _pin_ids_of_twins(store: Store, papercut: Papercut) -> None:
    """Write the id of each twin into its marker. A twin is another lesson with the same file and text.

    When a marker has no id, a leftover is recognised by its file and text. So a twin with no id would count as
    removed along with `papercut`.
    """
    with store.batched_edits():
        for other in store.load():
            is_twin = other.file == papercut.file and ids.digest(other.text) == ids.digest(papercut.text)
            if is_twin and other.id != papercut.id:
                store.update_marker(other)
