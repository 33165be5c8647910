"""Apply the settings' `[overrides.<id>]`, which change a check's `severity` or `paths` without editing its file."""

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.schema import suggestion
from tacitlint.core.settings import Override, SharedSettings
from tacitlint.core.severity import Severity
from tacitlint.lint import check_paths, kinds
from tacitlint.lint.check import Check


def apply(check: Check, settings: SharedSettings) -> Check:
    """Return a check as its override changes it. Raise a UserError if the override's `paths` do not suit it."""
    return apply_paths(with_severity(check, settings.overrides.get(check.id, {})), settings)


def apply_paths(check: Check, settings: SharedSettings) -> Check:
    """Like `apply`, but the check keeps its severity."""
    try:
        return with_paths(check, settings.overrides.get(check.id, {}))
    except UserError as error:
        place = settings.place_of_override(check.id)
        raise UserError(f"`paths` of {place} cannot be applied: {error}") from error


def with_severity(check: Check, override: Override) -> Check:
    """Return the check with the override's severity, if the override sets one. Its paths stay as they are.

    A check's examples are tested in this form, since they were written for the paths in the check's file.
    """
    return check._replace(severity=Severity(override.get("severity", check.severity)))


def with_paths(check: Check, override: Override) -> Check:
    """Return the check with the override's paths. Raise a UserError if the check's kind rejects those paths.

    The override's paths replace the check's paths. But if they are all exclusions (`!…`), they are added
    instead, since exclusions alone would mean "everywhere else" and so widen the check.
    """
    if "paths" not in override:
        return check
    paths = override["paths"]
    if globs.only_exclude(paths):
        paths = [*check.paths, *paths]
    kinds.get(check.kind).validate_paths(check.spec, paths)
    return check._replace(paths=paths, scope=globs.compile_scope(paths))


def unknown_id_notices(project: Project) -> list[str]:
    """Return a sentence for each override that names no check.

    The id may be a typo, but a pack of checks may also have dropped the check in an update. So these are only
    notices. Reporting them as problems would block.
    """
    settings = project.settings
    if not settings.overrides:  # saves listing the checks
        return []
    check_ids = sorted(check_paths.files_by_id(project))
    notices = []
    for check_id in settings.overrides:
        if check_id not in check_ids:
            place = settings.place_of_override(check_id)
            notices.append(
                f"{place} names no check. Correct its id, or remove it. {suggestion(check_id, check_ids)}"
            )
    return notices


def describe(override: Override) -> str:
    """Return what an override sets, such as "severity warning; paths src/**"."""
    parts = []
    if "severity" in override:
        parts.append(f"severity {override['severity']}")
    if "paths" in override:
        parts.append(f"paths {', '.join(override['paths']) or 'everywhere'}")
    return "; ".join(parts)
