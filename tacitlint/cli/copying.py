"""What `add`, `update` and `remove` share: show the plans, and carry them out.

A plan is for one pack or library check. It has a step for each check, and says how the pin changes. The pin is
the entry in the lock file that records where the copied checks came from.
"""

from collections.abc import Sequence

from tacitlint.cli import output
from tacitlint.core.project import LOCK_FILE, Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.lint import unloaded_checks
from tacitlint.packs import conflicts
from tacitlint.packs.apply import apply
from tacitlint.packs.plan import Action, Plan
from tacitlint.packs.preview import Preview, preview_plans
from tacitlint.render import copies


def show_and_apply(project: Project, plans: Sequence[Plan], dry_run: bool, output_format: str) -> None:
    """Apply the plans unless this is a dry run, and print what they change and what the new checks find."""
    # Stop if checks are not on disk, as in a sparse checkout: they would be taken for deleted.
    unloaded_checks.require_in_reach(project)
    conflicts.require_none(project, plans)
    preview = preview_plans(project, plans)  # tries the added and changed checks on the project
    lines = [*copies.as_lines(plans, preview), copies.totals(plans)]
    if dry_run:
        lines = ["This is a dry run: nothing was written.", "", *lines]
    elif plans:
        lines += _next_steps(project, plans, preview)
        apply(project, plans)
    output.result(output_format, copies.as_json(plans, preview), lines)
    output.print_notices([*preview.problems, *_orphaned_overrides(project, plans)])


def _next_steps(project: Project, plans: Sequence[Plan], preview: Preview) -> list[str]:
    """Return advice on what to do once the plans are applied. `project` must be as it is before that."""
    lines = []
    blocking_effects = [effect for effect in preview.new_effects.values() if effect.check.severity.blocks]
    if any(effect.matches for effect in blocking_effects):  # a blocking check matches existing code
        lines.append("Only new findings block. `tacitlint check` lists the old ones too.")
    writes_checks = any(step.to_write for plan in plans for step in plan.steps)
    changes_pins = any(plan.old_pin != plan.new_pin for plan in plans)
    if writes_checks or changes_pins:
        # If the project has no settings file, applying the plans creates one.
        new_settings = "" if project.settings.file else f", {SETTINGS_FILE}"
        lines.append(f"Review and commit {project.checks_folder}/{new_settings} and {LOCK_FILE}.")
    if not project.opted_in:
        lines.append("`tacitlint init` installs the hooks that run the checks.")
    return lines


def _orphaned_overrides(project: Project, plans: Sequence[Plan]) -> list[str]:
    """Return a notice for each override in the settings whose check the plans remove."""
    # A check that moves between packs is removed by one plan and written by another, so it still exists.
    written_ids = {step.id for plan in plans for step in plan.steps if step.to_write}
    sentences = []
    for plan in plans:
        for step in plan.steps:
            is_gone = step.action is Action.REMOVE and step.id not in written_ids
            if is_gone and step.id in project.settings.overrides:
                orphaned = f"{project.settings.place_of_override(step.id)} is left without its check"
                if new_id := plan.likely_new_id(step):
                    sentences.append(f"{orphaned}, which seems to be `{new_id}` now. Rename the override.")
                else:
                    sentences.append(f"{orphaned}. Remove it.")
    return sentences
