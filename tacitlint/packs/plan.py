"""Work out what to do to the project's copies of a pack, or of a library check. Nothing is written.

Up to three versions of a check are compared. The *offered* version is in the pack or the library now. The
*present* version is the project's file. The *pinned* version is what was last copied, and the lock has its digest.
"""

import difflib
import re
from enum import StrEnum
from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.library.catalog import LibraryCheck
from tacitlint.lint import check_paths
from tacitlint.packs import pins
from tacitlint.packs.address import Address
from tacitlint.packs.fetch import Pack, fetch
from tacitlint.rules.lock import LibraryPin, PackPin, Pin

_CONFLICT_MARKER = re.compile(r"^(<{7}|>{7}) ", re.MULTILINE)
# How alike, from 0 to 1, a removed check and an added one must be to pass for a rename.
_MIN_LIKENESS_OF_LINES = 0.6
_MIN_LIKENESS_OF_IDS = 0.75


class Action(StrEnum):
    ADD = "added"
    CHANGE = "changed"
    REMOVE = "removed"
    KEEP = "kept"  # it would be changed or removed, but a person has edited it
    NONE = "unchanged"


class Copy(NamedTuple):
    file: str  # from the project's root
    text: str

    @property
    def lines(self) -> tuple[str, ...]:
        """Its lines that are not empty."""
        return tuple(filter(None, self.text.splitlines()))


class _Pinned(NamedTuple):
    file: str  # from the project's root
    digest: str


class Step(NamedTuple):
    """What happens to one check."""

    id: str
    action: Action
    present: Copy | None  # what the project has
    offered: Copy | None  # what the pack or the library has

    @property
    def to_write(self) -> Copy | None:
        return self.offered if self.action in (Action.ADD, Action.CHANGE) else None

    @property
    def to_discard(self) -> Copy | None:
        """The copy that is overwritten or deleted."""
        return self.present if self.action in (Action.CHANGE, Action.REMOVE) else None


class Plan(NamedTuple):
    """What happens to one pack, or to one check from the library."""

    name: str
    steps: list[Step]
    old_pin: Pin | None
    new_pin: Pin | None
    to_adapt: str = ""  # what a project must change in its copy

    def likely_new_id(self, removed: Step) -> str | None:
        """Return the id that a removed check was probably renamed to, or None.

        Look among the added checks for similar text first, and then for a similar id.
        """
        added_id_by_lines = {
            step.offered.lines: step.id for step in self.steps if step.offered and step.action is Action.ADD
        }
        removed_lines = removed.present.lines if removed.present else ()
        # Given tuples of lines instead of strings, difflib compares line by line.
        similar_texts = difflib.get_close_matches(
            removed_lines, added_id_by_lines.keys(), n=1, cutoff=_MIN_LIKENESS_OF_LINES
        )
        if similar_texts:
            return added_id_by_lines[tuple(similar_texts[0])]
        similar_ids = difflib.get_close_matches(
            removed.id, added_id_by_lines.values(), n=1, cutoff=_MIN_LIKENESS_OF_IDS
        )
        return similar_ids[0] if similar_ids else None


def for_pack(project: Project, name: str, address: Address, old_pin: PackPin | None) -> Plan:
    """Fetch a pack, and plan to make the project's copies match it."""
    pack = fetch(address, pins.start_of_paths(project))
    folder = pins.folder_of(project, name)
    offered_by_id = _offered_by_id(pack, folder, address.url)
    pinned_by_id = _pinned_by_id(project, old_pin) if old_pin else {}
    steps = [
        _step(project, check_id, pinned_by_id.get(check_id), offered_by_id.get(check_id))
        for check_id in sorted({*pinned_by_id, *offered_by_id})
    ]
    new_digests = {}  # by path in the pack's folder
    for step in steps:
        if pinned := _pinned_after(step, pinned_by_id.get(step.id)):
            new_digests[pinned.file.removeprefix(f"{folder}/")] = pinned.digest
    new_pin = PackPin(name, address.url, address.revision or "", pack.commit, new_digests)
    return Plan(name, steps, old_pin, new_pin)


def for_library_check(project: Project, check: LibraryCheck, old_pin: LibraryPin | None) -> Plan:
    """Plan to make the project's copy match the library's check. An edited copy stays, and keeps its old pin."""
    if old_pin:
        file = check_paths.file_of(project, check.id)  # the copy may have been moved into a subfolder
        pinned = _Pinned(file, old_pin.digest)
    else:
        file = check_paths.default_file(project, check.id)
        pinned = None
    step = _step(project, check.id, pinned, offered=Copy(file, check.text))
    was_edited = step.action is Action.KEEP
    new_pin = old_pin if was_edited else LibraryPin(check.id, pins.digest(check.text))
    library_is_unchanged = old_pin is not None and pins.holds(old_pin, check.text)
    if was_edited and check.to_adapt and library_is_unchanged:
        # The project was meant to edit this check, and misses no update, so there is nothing to report.
        step = step._replace(action=Action.NONE)
    return Plan(check.id, [step], old_pin, new_pin, check.to_adapt)


def for_removal(project: Project, pin: Pin) -> Plan:
    """Plan to delete a pin and its copies. An edited copy stays, as a check of the project's."""
    steps = [
        _step(project, check_id, pinned, offered=None)
        for check_id, pinned in _pinned_by_id(project, pin).items()
    ]
    return Plan(pins.name_of(pin), steps, old_pin=pin, new_pin=None)


def _offered_by_id(pack: Pack, folder: str, url: str) -> dict[str, Copy]:
    """Return a pack's checks as copies in the project's `folder`. Raise a UserError if two have the same id."""
    offered = {}
    for path, text in pack.texts.items():
        check_id = check_paths.id_of(path)
        if check_id in offered:
            raise UserError(f"the pack at {url}: two of its checks have the id `{check_id}`.")
        offered[check_id] = Copy(f"{folder}/{path}", text)
    return offered


def _pinned_by_id(project: Project, pin: Pin) -> dict[str, _Pinned]:
    digests = pins.digests_by_file(project, pin)
    return {check_paths.id_of(file): _Pinned(file, digest) for file, digest in digests.items()}


def _step(project: Project, check_id: str, pinned: _Pinned | None, offered: Copy | None) -> Step:
    """Decide what happens to one check.

    `pinned` is None if the check was never copied. `offered` is None if the check is to be removed.
    """
    present = _read(project, pinned or offered)
    if present is None:
        return Step(check_id, Action.ADD if offered else Action.NONE, present, offered)
    present_digest = pins.digest(present.text)
    # A check that the pack has moved to another subfolder is not up to date, even if its text is the same.
    is_up_to_date = offered and offered.file == present.file and pins.digest(offered.text) == present_digest
    if is_up_to_date:
        return Step(check_id, Action.NONE, present, offered)
    if pinned is None:
        # A check that the project wrote is in the way. `conflicts.require_none` will refuse to add a second
        # check with its id.
        return Step(check_id, Action.ADD, present=None, offered=offered)
    was_edited = present_digest != pinned.digest
    if was_edited:
        _require_no_conflict(present, offered)
        return Step(check_id, Action.KEEP, present, offered)
    return Step(check_id, Action.CHANGE if offered else Action.REMOVE, present, offered)


def _require_no_conflict(present: Copy, offered: Copy | None) -> None:
    """Raise a UserError if a merge has left markers in a copy. Either side may hold edits, so a person must choose."""
    # A check that looks for conflict markers has them in its examples.
    has_markers_as_example = offered is not None and _CONFLICT_MARKER.search(offered.text)
    if _CONFLICT_MARKER.search(present.text) and not has_markers_as_example:
        raise UserError(
            f"{present.file} has merge conflict markers. Keep one side, as `git checkout --theirs` does "
            "during the merge, and run the command again."
        )


def _read(project: Project, wanted: _Pinned | Copy | None) -> Copy | None:
    """Return the project's present copy at `wanted.file`, or None if there is none."""
    if wanted is None:
        return None
    text = pins.read_copy(project, wanted.file)
    return None if text is None else Copy(wanted.file, text)


def _pinned_after(step: Step, pinned: _Pinned | None) -> _Pinned | None:
    """Return what the new pin records for a check, or None if the pack no longer has the check."""
    if step.offered is None:
        return None
    if step.action is Action.KEEP:
        # Keep the old digest. If the user undoes the edit, the file matches again and can be updated.
        return pinned
    return _Pinned(step.offered.file, pins.digest(step.offered.text))
