"""`tacitlint add`.

The library is the set of ready checks that comes with tacitlint. A pack is the checks of a git repository.
A pin is the lock's record of where an added check or pack was copied from.
"""

import difflib
import os

import click

from tacitlint.cli import copying, output
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.library import catalog
from tacitlint.library.search import search
from tacitlint.lint import check_paths
from tacitlint.packs import address, pins, plan
from tacitlint.packs.plan import Plan
from tacitlint.render import library
from tacitlint.rules.lock import PackPin

_MAX_SUGGESTIONS = 3


@click.command()
@click.argument("words", metavar="[NAME | URL[@REV]]...", nargs=-1)
@click.option("--search", "query", metavar="WORDS", help="List the library's checks that fit these words.")
@click.option("--name", help="The pack's name and folder. By default, that of its repository.")
@output.dry_run_option
@output.format_option()
def add(
    words: tuple[str, ...], query: str | None, name: str | None, dry_run: bool, output_format: str
) -> None:
    """Copy checks from the library, or a git repository's as a pack. With no argument, list the library."""
    project = Project.find()
    if name is not None and sum(map(address.is_address, words)) != 1:
        raise click.UsageError("--name goes with the address of one pack.")
    if query is not None:
        # In an unquoted `--search sql injection`, the second word arrives in `words`.
        _list_library(project, " ".join([query, *words]), output_format)
        return
    if not words:
        _list_library(project, query="", output_format=output_format)
        return
    copying.show_and_apply(project, _plan_all(project, words, pack_name=name), dry_run, output_format)


def _plan_all(project: Project, words: tuple[str, ...], pack_name: str | None) -> list[Plan]:
    """Return a plan for each word, a pack's address or a library check's id.

    What was already added gets no plan, unless it is a pack whose address names a revision.
    """
    plans_by_name: dict[str, Plan] = {}
    for word in dict.fromkeys(words):
        is_pack = address.is_address(word)
        planned = _plan_pack(project, word, pack_name) if is_pack else _plan_check(project, word)
        if planned is None:
            continue
        if planned.name in plans_by_name:
            raise UserError(f"two of these are named `{planned.name}`. Add the pack alone, with `--name`.")
        plans_by_name[planned.name] = planned
    return list(plans_by_name.values())


def _list_library(project: Project, query: str, output_format: str) -> None:
    checks = search(query) if query.strip() else list(catalog.all_checks())
    installed_ids = check_paths.files_by_id(project)
    lines = library.as_lines(checks, installed_ids)
    if checks:
        lines += ["", "`tacitlint add --dry-run NAME` shows what a check finds here."]
    else:
        lines.append("No check in the library fits. `tacitlint add` lists them all.")
    output.result(output_format, library.as_json(checks, installed_ids), lines)


def _plan_check(project: Project, check_id: str) -> Plan | None:
    """Plan to copy a check from the library. If the project already has the copy, say so and return None."""
    check = catalog.by_id().get(check_id)
    if check is None:
        raise UserError(f"the library has no check `{check_id}`. {_advice_on_unknown(check_id)}")
    pin = pins.find(project, check_id)
    if isinstance(pin, PackPin):
        raise UserError(f"the pack from {pin.url} is named `{check_id}` too. Add it again with `--name`.")
    if pin and check_id in check_paths.files_by_id(project):  # a pin stays if the user deletes the copy
        _say_already_added(check_id)
        return None
    return plan.for_library_check(project, check, old_pin=None)


def _advice_on_unknown(name: str) -> str:
    """Return a hint for a name that is not in the library. The user may have meant a folder, or a similar id."""
    if os.path.isdir(name):
        return f"To add that folder as a pack, write `./{name}`."
    near_ids = difflib.get_close_matches(name, catalog.by_id(), n=_MAX_SUGGESTIONS)
    if not near_ids:
        near_ids = [check.id for check in search(name, limit=_MAX_SUGGESTIONS)]
    if not near_ids:
        return "`tacitlint add` lists them."
    choices = " or ".join(f"`{check_id}`" for check_id in near_ids)
    return f"Did you mean {choices}?"


def _plan_pack(project: Project, typed_address: str, name: str | None) -> Plan | None:
    """Plan to copy the pack at an address, `URL[@REV]`. `name` is the value of `--name`.

    If the pack was already added, plan to switch it to REV. Without a REV, say that it was added and return None.
    A `name` that differs from that pack's adds the repository again, as another pack.
    """
    wanted = address.parse(typed_address, pins.start_of_paths(project))  # the URL may be a relative path
    for pin in pins.current(project):
        if isinstance(pin, PackPin) and wanted.is_same_repository(pin.url) and name in (None, pin.pack):
            if wanted.revision is None:
                _say_already_added(pin.pack)
                return None
            return plan.for_pack(project, pin.pack, wanted, old_pin=pin)
    name = wanted.repository_name if name is None else name
    if not check_paths.is_valid_id(name):
        raise UserError(
            f"`{name}` cannot be a pack's name. Give one of letters, digits, `-`, `_` and `.` with `--name`."
        )
    if pins.find(project, name):
        raise UserError(f"`{name}` was already added from elsewhere. Give this pack another with `--name`.")
    return plan.for_pack(project, name, wanted, old_pin=None)


def _say_already_added(name: str) -> None:
    output.print_notices([f"`{name}` was already added. `tacitlint update {name}` brings it up to date."])
