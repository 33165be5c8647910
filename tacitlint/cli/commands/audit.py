"""`tacitlint audit`."""

import sys

import click

from tacitlint.cli import output, refusals
from tacitlint.core.project import LOCK_FILE, Project
from tacitlint.lint import check_paths, load_checks, overrides, unloaded_checks
from tacitlint.packs import audit as pack_audit
from tacitlint.papercuts.audit import Audit, Flaw
from tacitlint.papercuts.store import Store
from tacitlint.promote.sync.drift import find_drift
from tacitlint.render.terminal import count
from tacitlint.rules import lock


@click.command()
@click.option("--fix", is_flag=True, help="Reconcile what needs no judgement. No lesson is deleted.")
@click.option("--local", is_flag=True, help="Leave the personal tier alone.")
@output.format_option()
def audit(fix: bool, local: bool, output_format: str) -> None:
    """Verify that the counters, the log, the lock and the checks agree."""
    project = Project.require()
    # Stop if checks are not on disk, as in a sparse checkout: `--fix` would take them for deleted.
    unloaded_checks.require_in_reach(project)
    # The "personal tier" of `--local` is the user's global lessons.
    audits = _store_audits(project, with_global_lessons=not local)
    if fix:
        for store_audit in audits:
            for flaw in store_audit.fix():
                output.remark(f"fixed: {flaw.subject} {flaw.text}.")

    flaws: list[Flaw] = []
    problems = []  # why some files of lessons could not be read
    lesson_count = 0
    for store_audit in audits:
        contents = store_audit.store.read()
        # A lesson counts as missing only if every file was read, since it may be in one that was not.
        flaws += store_audit.flaws(contents.papercuts, all_files_read=not contents.problems)
        problems += contents.problems
        lesson_count += len(contents.papercuts)
    flaws += _lock_flaws(project) + _override_flaws(project)
    flaws += pack_audit.flaws(project)  # in the checks that `add` copied
    if output_format == "json":
        output.print_json({"flaws": [_as_json(flaw) for flaw in flaws]})
    else:
        _print_flaws(flaws, lesson_count)
    refusals.exit_if_any(problems)
    sys.exit(1 if any(flaw.is_error for flaw in flaws) else 0)


def _store_audits(project: Project, with_global_lessons: bool) -> list[Audit]:
    """Return the audit of the project's lessons and, if asked for, the audit of the user's global lessons."""
    promote_at = project.settings.promote_at  # the hits at which a lesson is due for promotion
    project_audit = Audit(
        Store.of(project),
        promote_at,
        checks_folder=project.checks_folder,
        check_ids=check_paths.files_by_id(project),
    )
    if not with_global_lessons:
        return [project_audit]
    global_audit = Audit(Store.of_global_lessons(), promote_at, checks_folder=None)  # they have no checks
    return [project_audit, global_audit]


def _lock_flaws(project: Project) -> list[Flaw]:
    """Return how the rules and checks differ from the lock, as `sync --check` does. Without a lock, return []."""
    if lock.read(project) is None:
        return []
    drift = find_drift(project)
    flaws = []
    for error in drift.errors:
        flaws.append(Flaw(subject=error.check_id, text=error.complaint, remedy="tacitlint sync"))
    for problem in drift.plan.problems:
        text = f"cannot be verified: {problem.rstrip('.')}"
        flaws.append(Flaw(subject=LOCK_FILE, text=text, remedy="correct that file"))
    for rule in drift.new_rules:
        flaws.append(Flaw(subject=rule.place, text="is a new rule", remedy="tacitlint sync", is_error=False))
    return flaws


def _override_flaws(project: Project) -> list[Flaw]:
    """Return an error for each override that cannot be applied, and a warning for each that names no check."""
    remedy = "correct the settings"
    flaws = []
    for problem in load_checks.override_problems(project):
        flaws.append(Flaw("overrides", f"have a mistake: {problem.rstrip('.')}", remedy))
    for notice in overrides.unknown_id_notices(project):
        flaws.append(
            Flaw("overrides", f"include an unused one: {notice.rstrip('.')}", remedy, is_error=False)
        )
    return flaws


def _as_json(flaw: Flaw) -> dict[str, object]:
    return {"lesson": flaw.subject, "text": flaw.text, "remedy": flaw.remedy, "error": flaw.is_error}


def _print_flaws(flaws: list[Flaw], lesson_count: int) -> None:
    for flaw in flaws:
        level = "error" if flaw.is_error else "warning"
        output.say(f"{level}: {flaw.subject} {flaw.text}.\n  fix it: {flaw.remedy}")
    errors = sum(flaw.is_error for flaw in flaws)
    warnings = len(flaws) - errors
    output.say(
        f"Audited {count(lesson_count, 'lesson')}: {count(errors, 'error')}, {count(warnings, 'warning')}."
    )
