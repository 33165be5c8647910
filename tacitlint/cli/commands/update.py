"""`tacitlint update`.

A pack is a git repository of checks, and the library is the checks that come with tacitlint. For each pack or
library check that `add` copied, a "pin" in the lock file records where the copy came from.
"""

import click

from tacitlint.cli import copying, output
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.library import catalog
from tacitlint.lint import check_paths
from tacitlint.packs import address, pins, plan
from tacitlint.packs.plan import Plan
from tacitlint.rules.lock import LibraryPin, PackPin, Pin


@click.command()
@click.argument("words", metavar="[NAME[@REV]]...", nargs=-1)
@output.dry_run_option
@output.format_option()
def update(words: tuple[str, ...], dry_run: bool, output_format: str) -> None:
    """Bring the packs and library checks up to date. With `@REV`, move a pack to a branch, tag or commit."""
    project = Project.require()
    revision_by_name = dict(map(_name_and_revision, words))
    if revision_by_name:
        chosen_pins = [pins.require(project, name) for name in revision_by_name]
    else:
        chosen_pins = pins.current(project)
    if not chosen_pins:
        output.print_notices(["no pack or library check was added here. `tacitlint add` lists the library."])
    plans = []
    for pin in chosen_pins:
        if update_plan := _plan_update(project, pin, revision_by_name.get(pins.name_of(pin))):
            plans.append(update_plan)
    copying.show_and_apply(project, plans, dry_run, output_format)


def _name_and_revision(word: str) -> tuple[str, str | None]:
    """Split an argument such as `my-pack@v2`. The revision is None if there is no `@`."""
    name, at_sign, revision = word.partition("@")
    if not check_paths.is_valid_id(name):
        # The message leaves out the argument, which may be a URL with a password.
        raise UserError("`update` takes the name of a pack or a library check, and no address.")
    return name, address.parse_revision(revision if at_sign else None)


def _plan_update(project: Project, pin: Pin, revision: str | None) -> Plan | None:
    """Plan to update a pack or a library check. Return None if the library no longer has the check.

    A pack moves to `revision`. If `revision` is None, the pack keeps following the revision in its pin.
    """
    if isinstance(pin, LibraryPin):
        if revision is not None:
            raise UserError(f"`{pin.library}` is from the library, which has no revisions.")
        return _plan_library_check(project, pin)
    if revision is None:
        _warn_of_conflicting_pins(project, pin)
        revision = pin.rev
    return plan.for_pack(project, pin.pack, address.of_pin(pin.url, revision), old_pin=pin)


def _warn_of_conflicting_pins(project: Project, pin: PackPin) -> None:
    """Print a notice if a git merge left several pins for this pack, and they name different revisions."""
    pins_of_pack = pins.all_with_same_name(project, pin)
    revisions = {other.rev or "HEAD" for other in pins_of_pack if isinstance(other, PackPin)}
    if len(revisions) > 1:
        listed = " and ".join(f"`{revision}`" for revision in sorted(revisions))
        notice = (
            f"a merge left `{pin.pack}` pinned to {listed}. It now follows `{pin.rev or 'HEAD'}`, and "
            f"`tacitlint update {pin.pack}@REV` chooses another."
        )
        output.print_notices([notice])


def _plan_library_check(project: Project, pin: LibraryPin) -> Plan | None:
    """Plan to update the copy of a library check, or to drop the pin if the user deleted the copy.

    Return None if the library no longer has the check.
    """
    if pin.library not in check_paths.files_by_id(project):
        output.print_notices([f"`{pin.library}` was deleted here, so its pin goes too."])
        return plan.for_removal(project, pin)
    check = catalog.by_id().get(pin.library)
    if check is None:
        output.print_notices([f"this version's library has no `{pin.library}`, so its copy stays as it is."])
        return None
    return plan.for_library_check(project, check, old_pin=pin)
