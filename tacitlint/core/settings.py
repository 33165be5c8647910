"""The keys of the settings that a repository shares and of the user's personal ones, and their parsers."""

import posixpath

from tacitlint import __version__
from tacitlint.core.errors import UserError
from tacitlint.core.schema import COUNT, FLAG, TEXT, TEXTS, Key, Table, parse_toml, read_table

FORMAT_VERSION = 1
CAP = 30  # the default number of lessons that may be open or advice at once

SHARED = {
    "version": Key(COUNT, "The version of this file's format.", FORMAT_VERSION),
    "requires": Key(TEXT, "The versions of tacitlint that may run here, such as `>=0.1`."),
    "papercuts": Key(TEXT, "The folder of lessons."),
    "checks": Key(TEXT, "The folder of checks."),
    "sources": Key(TEXTS, "Globs of the rules files that `sync` reads, in place of the usual ones."),
    "exclude": Key(TEXTS, "Globs of files that no check looks at."),
    "promote_at": Key(COUNT, "The hits at which a lesson is due for promotion.", 2),
    "cap": Key(COUNT, "The most open or advice lessons; more go to the backlog.", CAP),
}

PERSONAL = {
    "version": SHARED["version"],
    "cap": Key(COUNT, "The same cap, for global lessons.", CAP),
    "observe": Key(FLAG, "Record the agent's tool calls, to learn from.", True),
    "observe_everywhere": Key(FLAG, "Also in repositories that have not opted in.", False),
    "provider": Key(TEXT, "The agent whose command line answers `--draft`. By default, the first found."),
    "model": Key(TEXT, "A model, such as `haiku`, that is sent redacted summaries to find instincts."),
    "model_calls_per_day": Key(COUNT, "The cap on those calls.", 3),
    "expire_user_days": Key(COUNT, "Days without use after which a `user` note is archived.", 90),
    "expire_feedback_days": Key(COUNT, "The same for a `feedback` note.", 90),
    "expire_project_days": Key(COUNT, "The same for a `project` note.", 60),
    "expire_reference_days": Key(COUNT, "The same for a `reference` note.", 90),
}


def parse_shared(sources: dict[str, bytes]) -> Table:
    """Return the settings from the first of the files, given by name, that has any.

    The extra key `file` is that file's name, or None if no file has settings and all are defaults.
    """
    for name, data in sources.items():
        try:
            table = _settings_table(name, data)
            if table is not None:
                return {**_validate_shared(table), "file": name}
        except UserError as error:
            raise UserError(f"{name}: {error}") from error
    return {**read_table({}, SHARED), "file": None}


def parse_personal(path: str, data: bytes) -> Table:
    """Return the personal settings in `data`. `path` names the file in errors."""
    try:
        table = parse_toml(data)
        require_known_version(table.get("version"))
        return read_table(table, PERSONAL)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def require_known_version(version: object) -> None:
    """Raise UserError if a file's `version` is newer than this release can read."""
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UserError(
            f"`version` is {version}, which needs a newer tacitlint than {__version__}. Upgrade it."
        )


def _settings_table(name: str, data: bytes) -> Table | None:
    """Return the table of a file that holds our settings; None for a pyproject.toml that has none."""
    document = parse_toml(data)
    if name != "pyproject.toml":
        return document
    tools = document.get("tool")
    if not isinstance(tools, dict):
        return None
    table = tools.get("tacitlint")
    return table if isinstance(table, dict) else None


def _validate_shared(table: Table) -> Table:
    # The versions come first, since an old tacitlint explains any unknown key.
    require_known_version(table.get("version"))
    if isinstance(table.get("requires"), str):
        _require_release(table["requires"])
    settings = read_table(table, SHARED)
    for name in ("papercuts", "checks"):
        if settings[name]:
            settings[name] = _normalize_folder(name, settings[name])
    return settings


def _normalize_folder(setting: str, value: str) -> str:
    """Return a folder's path with forward slashes. It must lie below the root, and outside `.git`."""
    folder = posixpath.normpath(value.replace("\\", "/"))
    first_part = folder.split("/")[0].lower()
    if first_part in ("", ".", "..", ".git") or "\0" in folder:
        raise UserError(f"`{setting}` must be a folder inside the repository, not {value!r}.")
    return folder


def _require_release(versions: str) -> None:
    """Raise UserError unless this release is in a range such as `>=0.1`."""
    from packaging import specifiers  # noqa: PLC0415 (slow to import, and few repositories set `requires`)

    try:
        allowed = specifiers.SpecifierSet(versions)
    except specifiers.InvalidSpecifier as error:
        raise UserError(f'`requires` must be a version range such as ">=0.1", not {versions!r}.') from error
    if __version__ not in allowed:
        raise UserError(f"`requires` asks for tacitlint {versions}, and this is {__version__}. Upgrade it.")
