"""Take a lesson out of its store: for good, or into another lesson. The caller holds the store's lock.

The log is written first and keeps the lesson's text. From then on the lesson counts as gone, and what still stands
in a file is a "leftover". So a run that was interrupted looks like a branch that brought the lesson back.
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
    _pin_ids_of_twins(store, other)
    store.log.adopt(keep.id, keep.hits)
    _log_removal(store, other, Event.MERGED, into=keep.id)


def update_kept(store: Store, keep_id: str, last_hit_month: str, has_check: bool) -> None:
    """Give the lesson that was kept the hits of those merged into it, and promote it if one of them has a check."""
    keep = store.get(keep_id)
    hits = max(keep.hits, store.log.hits(keep_id))
    latest_month = marker.latest_month([last_hit_month, keep.merged_marker.last_hit_month])
    store.update_marker(keep, hits, last_hit_month=latest_month)
    attempts = store.log.history(keep_id, Event.ADVICE)
    if has_check and keep.state is not State.PROMOTED:
        store.mark_promoted(store.get(keep_id))
    elif keep.state is State.ADVICE and attempts and hits > keep.hits:
        # More hits would reopen it, though the mistake has not been made again.
        store.mark_advice(store.get(keep_id), attempts[-1].reason, store.is_read_by_model(keep))


def remove_leftovers(store: Store, lesson_id: str) -> None:
    """Delete a lesson that the log has as retired or merged from its file."""
    with store.batched_edits():
        for leftover in store.leftovers():
            if leftover.id == lesson_id:
                remove_leftover(store, leftover)


def remove_leftover(store: Store, leftover: Papercut) -> None:
    """Delete one of the store's `leftovers`. If a branch has reworded it, the log first gets that text too."""
    removal = store.log.removals[leftover.id]
    logged_digests = {entry.digest for entry in store.log.history(leftover.id) if entry.is_removal}
    if ids.digest(leftover.text) not in logged_digests:
        _log_removal(store, leftover, Event(removal.event), into=removal.into, reason=removal.reason)
    # Git cannot merge the deletion of a file with another branch's hit in it, so a tracked file stays.
    is_tracked = os.path.exists(os.path.join(store.root, ".git")) and Git(store.root).is_tracked(
        leftover.file
    )
    fate = f"merged into {removal.into}" if removal.into else "retired"
    placeholder = f"{leftover.id} was {fate}. This file lets older branches merge, and may then be deleted."
    store.remove(leftover, placeholder if is_tracked else "")


def _log_removal(store: Store, papercut: Papercut, event: Event, **details: object) -> None:
    store.log.adopt(papercut.id, papercut.hits)  # logs any hits that only the marker has
    details |= {
        "text": papercut.text_in_context or papercut.id,  # a lesson may be a mere marker
        "digest": ids.digest(papercut.text),
        "file": papercut.file,
        "paths": ", ".join(papercut.paths),
    }
    store.log.append(papercut.id, event, source="", **{key: value for key, value in details.items() if value})


def _pin_ids_of_twins(store: Store, papercut: Papercut) -> None:
    """Write the id of each other lesson with the same file and text, or it would be taken for a leftover."""
    with store.batched_edits():
        for other in store.load():
            is_twin = other.file == papercut.file and ids.digest(other.text) == ids.digest(papercut.text)
            if is_twin and other.id != papercut.id:
                store.update_marker(other)
