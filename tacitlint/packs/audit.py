"""The part of `audit` that compares the copied checks with their pins."""

from collections.abc import Iterator

from tacitlint.core.project import LOCK_FILE, Project
from tacitlint.library import catalog
from tacitlint.lint import check_paths
from tacitlint.packs import pins
from tacitlint.papercuts.audit import Flaw
from tacitlint.rules.lock import LibraryPin, PackPin


def flaws(project: Project) -> Iterator[Flaw]:
    """Yield a flaw for each copy that was edited or deleted, and for each pack that a merge has pinned twice.

    An edit is no flaw in a library check that the project is meant to adapt.
    """
    for pin in pins.current(project):
        if isinstance(pin, PackPin) and len(pins.all_with_same_name(project, pin)) > 1:
            text = f"has several pins of `{pin.pack}`, so its checks may be a mix of versions"
            yield Flaw(LOCK_FILE, text, f"run `tacitlint update {pin.pack}`", is_error=False)
        for file in pins.differing_files(project, pin):
            is_missing = pins.read_copy(project, file) is None
            if isinstance(pin, PackPin):
                yield _flaw_of_pack(pin, file, is_missing)
            elif is_missing or not _asks_to_be_adapted(pin):
                yield _flaw_of_library_check(pin, file, is_missing)


def _flaw_of_pack(pin: PackPin, file: str, is_missing: bool) -> Flaw:
    override = f"`[overrides.{check_paths.id_of(file)}]`"
    if is_missing:
        remedy = f"`tacitlint update {pin.pack}` copies it again, and {override} can switch it off"
        return Flaw(file, f"is a check of the pack `{pin.pack}`, and is gone", remedy)
    remedy = f"restore it, and set its severity or paths in {override}"
    text = f"was edited, so it gets no updates from the pack `{pin.pack}`"
    return Flaw(file, text, remedy, is_error=False)


def _flaw_of_library_check(pin: LibraryPin, file: str, is_missing: bool) -> Flaw:
    unpin = f"`tacitlint remove {pin.library}`"
    if is_missing:
        remedy = f"`tacitlint add {pin.library}` copies it again, and {unpin} drops its pin"
        return Flaw(file, "was copied from the library, and is gone", remedy, is_error=False)
    remedy = f"restore it and use `[overrides.{pin.library}]`, or keep it without its pin: {unpin}"
    return Flaw(file, "was edited, so it gets no updates from the library", remedy, is_error=False)


def _asks_to_be_adapted(pin: LibraryPin) -> bool:
    """True if the library tells projects to edit their copy of this check."""
    check = catalog.by_id().get(pin.library)
    return check is not None and bool(check.to_adapt)
