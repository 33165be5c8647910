"""The packs and library checks that the lock pins, and how the files on disk differ from those pins.

A pin is a line of the lock. It names a pack or a library check, and has a digest of each file that was copied
into the project. A git merge of the lock keeps the lines of both branches, so one name can have several pins.
"""

import dataclasses
import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import LOCK_FILE, Project
from tacitlint.core.schema import suggestion
from tacitlint.lint import check_paths
from tacitlint.rules import lock
from tacitlint.rules.lock import LibraryPin, PackPin, Pin

_DIGEST_LENGTH = 12
# A name that is not hidden, is not `..`, and means the same on Windows.
_PLAIN_NAME = re.compile(r'[^.\\:*?"<>|][^\\:*?"<>|]*')


def clean(text: str) -> str:
    """Return a file's text without what an editor or git may add: a byte order mark, and CR in line ends."""
    lines = text.lstrip("\ufeff").split("\n")
    return "\n".join(line.rstrip("\r") for line in lines)


def digest(text: str) -> str:
    """Return the digest that pins a check's text. It ignores final newlines and what `clean` removes."""
    data = clean(text).rstrip("\n").encode("utf-8", "surrogateescape")
    return hashlib.sha256(data).hexdigest()[:_DIGEST_LENGTH]


def read_copy(project: Project, file: str) -> str | None:
    """Return the `clean` text of a file of the project, or None if there is no such file."""
    data = files.read_bytes(project.path(file))
    return None if data is None else clean(data.decode("utf-8", "surrogateescape"))


def is_plain_path(path: str) -> bool:
    """True if a path stays inside the folder that it is joined to, on every system, and is not hidden."""
    return path.isprintable() and all(_PLAIN_NAME.fullmatch(name) for name in path.split("/"))


def folder_of(project: Project, pack_name: str) -> str:
    return f"{project.checks_folder}/{pack_name}"


def start_of_paths(project: Project) -> str:
    """Return the folder that a pack's relative path is relative to.

    This is the main worktree, so that the path means the same in every worktree. A bare repository has no
    main worktree, and there the current worktree is used.
    """
    has_main_worktree = os.path.isdir(os.path.join(project.main_root, ".git"))
    return project.main_root if has_main_worktree else project.root


def name_of(pin: Pin) -> str:
    return pin.pack if isinstance(pin, PackPin) else pin.library


def digests_by_file(project: Project, pin: Pin) -> dict[str, str]:
    """Return the digest of each file that a pin covers, by its path from the project's root."""
    if isinstance(pin, LibraryPin):
        return {check_paths.file_of(project, pin.library): pin.digest}
    return {f"{folder_of(project, pin.pack)}/{path}": pinned for path, pinned in pin.files.items()}


def holds(pin: Pin, text: str) -> bool:
    """True if the pin has the digest of this text, that is, if the text is the version that was copied."""
    digests = pin.files.values() if isinstance(pin, PackPin) else [pin.digest]
    return digest(text) in digests


def of_check(project: Project, check_id: str) -> Pin | None:
    """Return the pin that covers a check's file, or None if the check is not a copy from a pack or the library."""
    file = check_paths.file_of(project, check_id)
    return next((pin for pin in current(project) if file in digests_by_file(project, pin)), None)


def current(project: Project) -> list[Pin]:
    """Return one pin for each pack and library check. Raise a UserError if a pin has an unsafe name or path.

    If a merge has left several pins for one name, they are resolved by comparing them with the files on disk.
    """
    pins_by_key = defaultdict(list)
    for pin in lock.read_pins(project):
        _require_plain_paths(pin)
        pins_by_key[_key(pin)].append(pin)
    return [_best_fitting(project, candidates) for candidates in pins_by_key.values()]


def all_with_same_name(project: Project, pin: Pin) -> list[Pin]:
    """Return all the lock's pins for the same pack or library check. There are several only after a merge."""
    return [stored for stored in lock.read_pins(project) if _key(stored) == _key(pin)]


def find(project: Project, name: str) -> Pin | None:
    """Return the pin of the pack or library check that has this name."""
    return next((pin for pin in current(project) if name_of(pin) == name), None)


def require(project: Project, name: str) -> Pin:
    """Like `find`, but raise a UserError if there is no such pin."""
    if pin := find(project, name):
        return pin
    covering_pin = of_check(project, name)  # the user may have named a check instead of its pack
    if isinstance(covering_pin, PackPin):
        raise UserError(
            f"`{name}` is a check of the pack `{covering_pin.pack}`. Name the pack, or adapt the check with "
            f"{project.settings.place_of_override(name)}."
        )
    names = [name_of(pin) for pin in current(project)]
    raise UserError(f"no pack or library check `{name}` was added here. {suggestion(name, names)}")


def replace(project: Project, old_pins: Iterable[Pin | None], new_pins: Iterable[Pin | None]) -> None:
    """Write `new_pins` to the lock, and drop all earlier pins with the name of an old or a new pin.

    None is ignored in both lists.
    """
    added = list(filter(None, new_pins))
    replaced = {_key(pin) for pin in [*filter(None, old_pins), *added]}
    kept = [pin for pin in current(project) if _key(pin) not in replaced]
    lock.write_pins(project, [*kept, *added])


def differing_files(project: Project, pin: Pin) -> list[str]:
    """Return the files of a pin that were edited or deleted since they were copied."""
    differing = []
    for file, pinned in digests_by_file(project, pin).items():
        text = read_copy(project, file)
        if text is None or digest(text) != pinned:
            differing.append(file)
    return differing


def _key(pin: Pin) -> tuple[type, str]:
    return type(pin), name_of(pin)


def _best_fitting(project: Project, candidates: list[Pin]) -> Pin:
    """Return the pin that differs least from the files on disk, out of the pins for one pack or library check.

    A pack's pin is extended to cover the files that came from the other candidates.
    """
    if len(candidates) == 1:  # saves reading the files
        return candidates[0]
    best = min(candidates, key=lambda pin: _count_mismatches(project, pin, candidates))
    if isinstance(best, PackPin):
        return _with_merged_files(project, best, candidates)
    return best


def _with_merged_files(project: Project, pin: PackPin, candidates: list[Pin]) -> PackPin:
    """Return `pin`, with the digests of the files on disk that came from the pack's other pins.

    A merge can take some of a pack's files from one branch, and some from the other. A file that `pin` does not
    list is added even if it was edited, so that it still counts as a copy from the pack.
    """
    digests = dict(pin.files)
    for candidate in candidates:
        for file, candidate_digest in digests_by_file(project, candidate).items():
            text = read_copy(project, file)
            if text is None:
                continue
            path_in_pack = file.removeprefix(f"{folder_of(project, pin.pack)}/")
            is_candidates_version = digest(text) == candidate_digest
            if is_candidates_version or path_in_pack not in digests:
                digests[path_in_pack] = candidate_digest
    return dataclasses.replace(pin, files=digests)


def _count_mismatches(project: Project, pin: Pin, candidates: list[Pin]) -> int:
    """Count the pin's edited or deleted files, plus the files on disk that only the other candidates list."""
    files_of_any_candidate = {
        file for candidate in candidates for file in digests_by_file(project, candidate)
    }
    files_of_others = files_of_any_candidate - digests_by_file(project, pin).keys()
    extra_files = [file for file in files_of_others if read_copy(project, file) is not None]
    return len(differing_files(project, pin)) + len(extra_files)


def _require_plain_paths(pin: Pin) -> None:
    """Raise a UserError unless a pin has a valid name, and lists only check files in its folder.

    `update` writes and deletes the files that the name and the list lead to.
    """
    remedy = f"To undo the damage: `git checkout {LOCK_FILE}`."
    if not check_paths.is_valid_id(name_of(pin)):
        raise UserError(f"{LOCK_FILE}: {name_of(pin)!r} cannot be the name of a pack or a check. {remedy}")
    if isinstance(pin, LibraryPin):
        return
    for path in pin.files:
        if not is_plain_path(path) or not path.endswith(check_paths.SUFFIX):
            raise UserError(f"{LOCK_FILE}: {path!r} is no check file in the folder of `{pin.pack}`. {remedy}")
