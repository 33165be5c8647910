"""Load a project's checks. Each is compiled and tested on its examples ("proven") once, and then cached.

A "plain" check is a `Check` as a dict of built-in types, which the cache can store. A "problem" is a message for
the user about a check that does not load, or does not run as intended.
"""

import os
from typing import Any, NamedTuple

from tacitlint.core import cache, files, globs
from tacitlint.core.errors import UserError
from tacitlint.core.project import CLAUDE_PAPERCUTS, LOCK_FILE, Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.core.settings import Override
from tacitlint.lint import check_paths, overrides, unloaded_checks
from tacitlint.lint.check import Check, CheckSet
from tacitlint.lint.check_paths import ChecksFolder

_PROVEN = "proven check"  # the name of its cache


class CheckFile(NamedTuple):
    path: str  # from the project's root
    data: bytes


def load(project: Project, with_reminders: bool = False) -> CheckSet:
    """Return the checks that the gates run: all that are not `off`, and reminders only if asked for."""
    return for_gates(load_all(project), with_reminders)


def for_gates(checks: CheckSet, with_reminders: bool = False) -> CheckSet:
    """Return the checks that are not `off`. Reminders are left out unless `with_reminders` is set."""
    running = [check for check in checks.checks if check.severity.runs]
    return checks.with_checks(check for check in running if with_reminders or not check.severity.reminds)


def load_reminders(project: Project) -> CheckSet:
    """Return the checks whose severity is `reminder`. Problems are left out, since `load` reports them."""
    return reminders_among(load_all(project))


def reminders_among(checks: CheckSet) -> CheckSet:
    """Return the checks whose severity is `reminder`, as a set with no problems."""
    return CheckSet((check for check in checks.checks if check.severity.reminds), checks.exempt)


def load_all(project: Project) -> CheckSet:
    """Return a project's checks, whatever their severity, with the overrides applied.

    A check that is broken, or missing as in a sparse checkout, is reported in `CheckSet.problems`, and the
    others still run. Raise a UserError if the checks folder or a check file is a link that leads out of the
    project.
    """
    folder = ChecksFolder(project)
    plain_checks, problems = _load_cached(project, folder.check_files)
    problems += unloaded_checks.problems(project, folder)
    checks = [Check.from_plain(fields) for fields in plain_checks]
    return CheckSet(checks, _exempt_files(project, folder), problems)


def load_as_written(project: Project) -> list[Check]:
    """Return the checks that load, without applying overrides. This is for code that rewrites check files."""
    plain_checks, _problems = _load_proven(project, overrides_by_id={})
    return [Check.from_plain(fields) for fields in plain_checks]


def override_problems(project: Project) -> list[str]:
    """Return a sentence for each override that is invalid, or does not suit its check."""
    if not project.settings.overrides:  # saves loading the checks
        return list(project.settings.override_problems)
    _checks, problems = _with_overridden_paths(project, load_as_written(project))
    return problems


def read_by_id(project: Project) -> dict[str, CheckFile]:
    """Return each check's file, read but not compiled. A file that is listed but does not exist has no bytes."""
    return {
        check_id: CheckFile(path, files.read_bytes(os.path.join(project.root, path)) or b"")
        for check_id, path in check_paths.files_by_id(project).items()
    }


def duplicate_id_problems(project: Project) -> list[str]:
    """Return a message for each check file that has the same id as an earlier file."""
    first_files = check_paths.files_by_id(project)
    problems = []
    for path in check_paths.listing(project):
        first_file = first_files[check_paths.id_of(path)]
        if first_file != path:
            problems.append(f"{path} does not run: {first_file} has the same id. Rename one of them.")
    return problems


def missing_file_problems(project: Project) -> list[str]:
    """Return a sentence that names the check files that git tracks but the working tree lacks, if there are any."""
    return unloaded_checks.missing_files(project, ChecksFolder(project))


def exempt_files(project: Project) -> globs.Scope:
    """Return the files that no check looks at.

    These are the files in `exclude`, and tacitlint's own files, because those quote the mistakes.
    """
    return _exempt_files(project, ChecksFolder(project))


def _exempt_files(project: Project, folder: ChecksFolder) -> globs.Scope:
    papercuts_folder = globs.escape(project.papercuts_folder)
    patterns = [
        *project.settings.exclude,
        f"/{papercuts_folder}/**/*.md",
        f"/{papercuts_folder}/log/",
        f"/{globs.escape(CLAUDE_PAPERCUTS)}/*.md",  # papercuts that were kept by hand
        f"/{globs.escape(project.checks_folder)}/**/*{check_paths.SUFFIX}",
        f"/{SETTINGS_FILE}",
        f"/{LOCK_FILE}",
        "/.opencode/plugins/tacitlint.js",  # `init` writes it, so nobody could fix a finding there
    ]
    # A check that is reached through a link is exempt at its real path too.
    for target in folder.link_targets:
        is_check_file = target.endswith(check_paths.SUFFIX)
        checks_below = "" if is_check_file else f"/**/*{check_paths.SUFFIX}"
        patterns.append(f"/{globs.escape(target)}{checks_below}")
    # Compiling globs needs a slow import, so the result is cached.
    return cache.memoize("exempt", patterns, lambda: globs.compile_scope(patterns))


def _load_cached(
    project: Project, check_files: dict[str, os.DirEntry[str]]
) -> tuple[list[dict[str, Any]], list[str]]:
    """Return the plain checks with their overrides applied, and the problems.

    The result is cached, so no check file is read while the files and the overrides stay the same.
    """
    cache_name = f"check set {project.root}"
    # A stamp is a value that changes whenever its file does. The stamp is None if the file is so fresh that
    # another write might go unnoticed.
    stamps = {path: files.reliable_stamp(file.stat()) for path, file in check_files.items()}
    inputs = (stamps, project.settings.overrides, project.settings.override_problems)
    cached_inputs, cached_checks = cache.load(cache_name) or (None, [])
    if cached_inputs == inputs:
        return cached_checks, []
    proven_checks, problems = _load_proven(project, project.settings.overrides)
    checks, unapplied_overrides = _with_overridden_paths(
        project, [Check.from_plain(fields) for fields in proven_checks]
    )
    plain_checks = [check.to_plain() for check in checks]
    problems += unapplied_overrides
    # This cache holds no problems, so a result that has some is not stored: the next load must report them too.
    if not problems and all(stamps.values()):
        cache.store(cache_name, (inputs, plain_checks))
    return plain_checks, problems


def _with_overridden_paths(project: Project, checks: list[Check]) -> tuple[list[Check], list[str]]:
    """Return the checks with their overrides' paths, and a sentence for each override that is not applied."""
    problems = list(project.settings.override_problems)
    scoped = []
    for check in checks:
        try:
            scoped.append(overrides.apply_paths(check, project.settings))
        except UserError as error:
            scoped.append(check)
            problems.append(str(error))
    return scoped, problems


def _load_proven(
    project: Project, overrides_by_id: dict[str, Override]
) -> tuple[list[dict[str, Any]], list[str]]:
    """Read every check file. Return the plain checks, each at its override's severity, and the problems.

    Only the files that have no cached proof are proven now. All worktrees and clones share that cache.
    """
    jobs = [(file, overrides_by_id.get(check_id, {})) for check_id, file in read_by_id(project).items()]
    outcomes = {file: cache.load_memo(_PROVEN, _proof_inputs(file, override)) for file, override in jobs}
    if unproven := [(file, override) for file, override in jobs if outcomes[file] is None]:
        outcomes |= _prove_and_cache(unproven)
    plain_checks = []
    problems = duplicate_id_problems(project)
    for outcome in outcomes.values():  # each is an error, or a plain check with its problems
        if isinstance(outcome, UserError):
            problems.append(str(outcome))
        else:
            plain_check, check_problems = outcome
            plain_checks.append(plain_check)
            problems += check_problems
    return plain_checks, problems


def _prove_and_cache(jobs: list[tuple[CheckFile, Override]]) -> dict[CheckFile, object]:
    """Prove the files, and cache the proofs. Return for each file a `proofs.ProvenCheck` or a UserError."""
    from tacitlint.lint import proofs  # noqa: PLC0415 (it loads the parsers)

    outcomes: dict[CheckFile, object] = {}
    for index, outcome in proofs.prove_all([proofs.Job(*file, override) for file, override in jobs]):
        file, override = jobs[index]
        outcomes[file] = outcome
        # An error is not cached, because the remedy may leave the file unchanged, as installing a grammar does.
        if not isinstance(outcome, UserError):
            cache.store_memo(_PROVEN, _proof_inputs(file, override), outcome)
    return outcomes


def _proof_inputs(file: CheckFile, override: Override) -> object:
    """Return what a proof depends on, and is cached by: the file's path and bytes, and the override's severity."""
    return *file, override.get("severity")
