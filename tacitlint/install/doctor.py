"""The diagnoses of `doctor`, which looks for every way in which a mistake could pass unnoticed."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence

from tacitlint.core import error_log, progress
from tacitlint.core.diff import working_files
from tacitlint.core.errors import UserError
from tacitlint.core.files import read_source_or_stand_in
from tacitlint.core.project import Project
from tacitlint.install import git_doctor
from tacitlint.install.agent_installer import AgentInstaller
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.probe import Probe
from tacitlint.lint import check_paths, load_checks, overrides, unread_scripts, waivers
from tacitlint.lint.check import MESSAGE, STATE, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.memory import maintenance
from tacitlint.memory.note_store import NoteStore

_MAX_ERRORS_SHOWN = 5


def diagnose(
    project: Project, installers: Sequence[AgentInstaller], note_store: NoteStore
) -> list[Diagnosis]:
    """Return every diagnosis, in the order in which they are shown."""
    checks = load_checks.load(project, with_reminders=True)
    # The checks skip tacitlint's own files and the files in the setting `exclude`.
    checked_paths = [path for path in working_files(project) if not checks.exempts(path)]
    return [
        *_diagnose_gates(project, installers, checks),
        *_diagnose_checks(project, checks, checked_paths),
        *_diagnose_overrides(project, all_checks_load=not checks.problems),
        *_diagnose_waivers(project, checks, checked_paths),
        _diagnose_recall(note_store),
        *_diagnose_recent_errors(),
    ]


def _diagnose_gates(
    project: Project, installers: Sequence[AgentInstaller], checks: CheckSet
) -> list[Diagnosis]:
    """Report whether each agent's hooks and git's hooks block a deliberate mistake (the "probe").

    The mistake is made in a scratch repository, so the project is not touched.
    """
    if project.git_dir is None:
        text = "This is not a git repository, so no gate is installed."
        return [Diagnosis(Status.FAILED, text, f"git init && {RUN_INIT}")]

    diagnoses: list[Diagnosis] = []
    with tempfile.TemporaryDirectory() as scratch_folder:
        probe = Probe(scratch_folder, project.git_dir)
        for installer in installers:
            diagnoses += installer.diagnose(project, probe)
        has_message_checks = bool(checks.judging(MESSAGE).checks)  # checks on commit messages
        diagnoses += git_doctor.diagnose(project, probe, has_message_checks)
    return diagnoses


def _diagnose_checks(project: Project, checks: CheckSet, paths: list[str]) -> Iterator[Diagnosis]:
    """Report how many checks load, and which ones are broken, are missing from the disk, or cover none of `paths`.

    Also warn of files, such as Vue components, whose scripts the JavaScript checks do not read.
    """
    # `checks.problems` has these too. The user may have meant to delete a check, so they are only warnings.
    deletion_problems = load_checks.missing_file_problems(project)
    for problem in checks.problems:
        if problem not in deletion_problems:
            yield Diagnosis(Status.FAILED, problem, "edit the file, then run `tacitlint test`")
    if not checks.problems:
        yield Diagnosis(Status.OK, f"Checks that load and pass their examples: {len(checks.checks)}.")

    for check in checks.checks:
        # A check on commands, or one that forbids some paths, does not expect to cover any file.
        if check.expects_files and not any(check.covers(path) for path in paths):
            remedy = f"correct `paths` or `language` in {check.file}"
            if "paths" in project.settings.overrides.get(check.id, {}):
                remedy = f"correct `paths` of {project.settings.place_of_override(check.id)}"
            yield Diagnosis(Status.WARNING, f"`{check.id}` covers no file.", remedy)

    for notice in unread_scripts.notices(checks.checks, paths):
        remedy = "cover them with a `[grep]` check that has no `language`, or list them in `exclude`"
        yield Diagnosis(Status.WARNING, notice, remedy)

    for problem in deletion_problems:
        yield Diagnosis(Status.WARNING, problem)


def _diagnose_overrides(project: Project, all_checks_load: bool) -> Iterator[Diagnosis]:
    """Report how each override in the settings changes its check, and warn of overrides that name no check."""
    # If a check fails to load, an override may be the cause, so no override is reported as OK.
    if all_checks_load:
        check_ids = check_paths.files_by_id(project)  # includes the checks that are switched off
        for check_id, override in project.settings.overrides.items():
            if check_id in check_ids:
                yield Diagnosis(Status.OK, f"An override gives `{check_id}` {overrides.describe(override)}.")
    for notice in overrides.unknown_id_notices(project):
        yield Diagnosis(Status.WARNING, notice)


def _diagnose_waivers(project: Project, checks: CheckSet, paths: list[str]) -> Iterator[Diagnosis]:
    """Report the waiver comments in `paths` that suppress no finding, and the files that cannot be parsed."""
    engine = Engine(progress=progress.track)
    waivers_by_path = {}
    for path in paths:
        try:
            if file_waivers := _find_waivers(engine, project, path):
                waivers_by_path[path] = file_waivers
        except UserError as error:  # the file crashed its parser
            yield Diagnosis(Status.WARNING, str(error))

    # Run the checks on the files with waivers, to see which waivers suppress a finding.
    verdict = engine.scan(checks, project.root, list(waivers_by_path))
    used_waivers = {(finding.path, finding.waiver_line, finding.check) for finding in verdict.waived}
    # A scan runs only the checks on a file's content (STATE). Waivers of other checks may be in use, so they pass.
    unscanned_ids = {check.id for check in checks.checks if check.judges != STATE}

    for path, file_waivers in waivers_by_path.items():
        for waiver in file_waivers:
            for check_id in waiver.checks:
                if check_id not in unscanned_ids and (path, waiver.line, check_id) not in used_waivers:
                    yield _unused_waiver(path, waiver, check_id)


def _find_waivers(engine: Engine, project: Project, path: str) -> list[waivers.Waiver]:
    """Return the waiver comments in a file, or none if it is a markdown document."""
    if path.endswith(".md"):  # a waiver in a document is most likely an example
        return []
    # A binary or unreadable file gives a placeholder, which has no waivers. A missing one gives None.
    text = read_source_or_stand_in(os.path.join(project.root, path))
    return engine.find_waivers(path, text or "")


def _unused_waiver(path: str, waiver: waivers.Waiver, check_id: str) -> Diagnosis:
    """Return the warning for a waiver that suppresses no finding of `check_id`."""
    # A waiver needs a reason after `[check-id]`. Without one it never applies, even if there is a finding.
    remedy = "delete the comment" if waiver.reason else "give a reason after the brackets"
    return Diagnosis(Status.WARNING, f"{path}:{waiver.line}: the waiver of `{check_id}` is unused.", remedy)


def _diagnose_recall(note_store: NoteStore) -> Diagnosis:
    """Report which embedding model `recall` uses. The lack of a model is a warning only if there are notes."""
    status = maintenance.status(note_store)
    if status.notice:  # why recall cannot use a model, as a text that starts with "BM25 alone"
        return Diagnosis(Status.WARNING if status.notes else Status.OK, f"Recall is {status.notice}")
    return Diagnosis(Status.OK, f"Recall uses {status.embedder}.")


def _diagnose_recent_errors() -> Iterator[Diagnosis]:
    """Report the most frequent errors of hooks and background work, which nobody may have seen."""
    counts = Counter(error_log.last_week())
    remedy = f"once the cause is gone, `rm {error_log.path()}`"
    for error, count in counts.most_common(_MAX_ERRORS_SHOWN):
        yield Diagnosis(Status.WARNING, f"{error.where} failed lately ({count}×): {error.cause}", remedy)
