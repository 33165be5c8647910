"""What `retire` and `merge` share: their options, and the report on the checks that go."""

import click

from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.lint import check_paths, load_checks
from tacitlint.papercuts.store import is_only_global
from tacitlint.promote.retirement import RemovedChecks, Retirer
from tacitlint.render.terminal import count

_WAIVERS_SHOWN = 5

global_option = click.option("--global", "is_global", is_flag=True, help="Among the global lessons.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")


def retirer_for(project: Project, lesson_id: str, is_global: bool, dry_run: bool) -> Retirer:
    """Return a `Retirer` that works on the project's lessons, or on the user's global lessons.

    The global lessons are used with `--global`, or if the id names a global lesson and nothing in the project.
    """
    if not is_global and lesson_id not in check_paths.files_by_id(project):
        is_global = is_only_global(project, lesson_id)
    return Retirer(project, is_global, dry_run)


def as_json(removed: RemovedChecks) -> dict[str, object]:
    return {"removed": list(removed.files), "overrides": removed.overrides, "waivers": removed.waivers}


def as_lines(project: Project, removed: RemovedChecks, dry_run: bool) -> list[str]:
    """Return a line for each removed check file and override, and one for the waiver comments left unused."""
    verb = "Would remove" if dry_run else "Removed"
    places = [*removed.files.values(), *map(project.settings.place_of_override, removed.overrides)]
    lines = [f"{verb} {place}." for place in places]
    if removed.waivers:
        shown = ", ".join(removed.waivers[:_WAIVERS_SHOWN])
        if len(removed.waivers) > _WAIVERS_SHOWN:
            shown += ", and more that `tacitlint doctor` lists"
        lines.append(f"That leaves {count(len(removed.waivers), 'waiver')} unused: {shown}.")
    return lines


def warn_if_no_check_is_left(project: Project, removed: RemovedChecks) -> None:
    """If the project's last check was removed, tell the user to stage the deletion.

    Until then, the gates see that git tracks checks and that none is on disk, and report that as an accident.
    """
    removed_last_check = bool(removed.files) and not check_paths.files_by_id(project)
    if removed_last_check and load_checks.missing_file_problems(project):  # git still tracks the files
        output.print_notices(["That was the last check. The gates complain until its deletion is staged."])
