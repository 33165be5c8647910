"""The settings that a repository shares, and the user's personal ones."""

import os
import posixpath
from typing import NamedTuple, TypedDict

from tacitlint import __version__
from tacitlint.core import cache, files, home
from tacitlint.core.errors import UserError
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.core.schema import COUNT, FLAG, TABLE, TEXT, TEXTS, Key, Table, parse_toml, read_table
from tacitlint.core.severity import Severity

PYPROJECT_FILE = "pyproject.toml"
FORMAT_VERSION = 1
CAP = 30  # by default, the most lessons that may be in the states "open" and "advice" at once

# tacitlint sets this environment variable when it starts an agent itself, so that the hook does not record
# that agent's tool calls.
STARTED_BY_TACITLINT = "TACITLINT_OWN_CALL"

SHARED = {
    "version": Key(COUNT, "The version of this file's format.", FORMAT_VERSION),
    "requires": Key(TEXT, "The versions of tacitlint that may run here, such as `>=0.1`."),
    "papercuts": Key(TEXT, "The folder of lessons."),
    "checks": Key(TEXT, "The folder of checks."),
    "sources": Key(TEXTS, "Globs of the rules files that `sync` reads, in place of the usual ones."),
    "exclude": Key(TEXTS, "Globs of files that no check looks at."),
    "promote_at": Key(COUNT, "The hits at which a lesson is due for promotion.", 2),
    "cap": Key(COUNT, "The most open or advice lessons; more go to the backlog.", CAP),
    "overrides": Key(TABLE, "For each check's id, a table that changes its `severity` or `paths`."),
}

OVERRIDE = {
    "severity": Key(TEXT, "In place of the check's.", choices=tuple(severity.value for severity in Severity)),
    "paths": Key(TEXTS, "Globs in place of the check's. If all start with `!`, they are added to them."),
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


class Override(TypedDict, total=False):
    """The keys that an `[overrides.<id>]` table sets."""

    severity: str
    paths: list[str]


class SharedSettings(NamedTuple):
    """The values of the keys in `SHARED`."""

    version: int
    requires: str | None
    papercuts: str | None
    checks: str | None
    sources: list[str]
    exclude: list[str]
    promote_at: int
    cap: int
    overrides: dict[str, Override]  # the valid ones, by the id of their check
    override_problems: list[str]  # a sentence for each of the others
    file: str | None  # the name of the settings file; None if there is no such file, so all are defaults

    def place_of_override(self, check_id: str) -> str:
        """Return how messages name a check's override, such as "`[overrides.no-print]` in tacitlint.toml"."""
        return _place_of_override(self.file or SETTINGS_FILE, check_id)


class PersonalSettings(NamedTuple):
    """The values of the keys in `PERSONAL`.

    They are not shared settings because a repository must not decide what is recorded or sent to a model.
    """

    version: int
    cap: int
    observe: bool
    observe_everywhere: bool
    provider: str | None
    model: str | None
    model_calls_per_day: int
    expire_user_days: int
    expire_feedback_days: int
    expire_project_days: int
    expire_reference_days: int


def load_shared(root: str) -> SharedSettings:
    """Return the settings of the project at `root`."""
    file_contents = {}
    for name in (SETTINGS_FILE, PYPROJECT_FILE):
        path = os.path.join(root, name)
        if os.path.islink(path):
            files.safe_path(root, name)  # raises if the link leads outside
        data = files.read_bytes(path)
        # A pyproject.toml that never mentions tacitlint is not worth parsing.
        if data is not None and (name == SETTINGS_FILE or b"tacitlint" in data):
            file_contents[name] = data
    if not file_contents:
        return parse_shared({})  # the defaults
    # The files are parsed again only if their contents changed. The cache cannot hold a NamedTuple.
    values = cache.memoize("settings", file_contents, build=lambda: parse_shared(file_contents)._asdict())
    return SharedSettings(**values)


def load_personal() -> PersonalSettings:
    """Return the user's settings."""
    path = personal_file()
    data = files.read_bytes(path) or b""
    # The file is parsed again only if its content changed. The cache cannot hold a NamedTuple.
    values = cache.load_or_build(
        name="personal settings", sources=data, build=lambda: parse_personal(path, data)._asdict()
    )
    return PersonalSettings(**values)


def personal_file() -> str:
    return home.path("settings.toml")


def parse_shared(contents_by_name: dict[str, bytes]) -> SharedSettings:
    """Return the settings of the first file that has tacitlint settings, or else the defaults."""
    for name, data in contents_by_name.items():
        try:
            table = _settings_table(name, data)
            if table is not None:
                return SharedSettings(**_validate_shared(name, table), file=name)
        except UserError as error:
            raise UserError(f"{name}: {error}") from error
    return SharedSettings(**_validate_shared(SETTINGS_FILE, {}), file=None)


def parse_personal(path: str, data: bytes) -> PersonalSettings:
    """Return the personal settings in `data`. `path` names the file in errors."""
    try:
        table = parse_toml(data)
        require_known_version(table.get("version"))
        values = read_table(table, keys=PERSONAL)  # validated, and with the defaults filled in
        return PersonalSettings(**values)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def require_known_version(version: object, file: str = "") -> None:
    """Raise UserError if a file's `version` is newer than this release can read.

    The version may be a string of digits, as front matter gives it. If `file` is given, the message starts with it.
    """
    if isinstance(version, str) and version.isdecimal():
        version = int(version)
    if isinstance(version, int) and version > FORMAT_VERSION:
        message = f"`version` is {version}, which needs a newer tacitlint than {__version__}. Upgrade it."
        raise UserError(f"{file}: {message}" if file else message)


def _settings_table(name: str, data: bytes) -> Table | None:
    """Return the table of settings in a file, or None for a pyproject.toml that has no `[tool.tacitlint]`."""
    document = parse_toml(data)
    if name != PYPROJECT_FILE:
        return document
    tools = document.get("tool")
    if not isinstance(tools, dict):
        return None
    table = tools.get("tacitlint")
    return table if isinstance(table, dict) else None


def _validate_shared(file: str, table: Table) -> Table:
    """Return the shared settings in `table`, with the defaults filled in and the folders normalized.

    Raise UserError if a setting is invalid. Invalid overrides are only listed, under "override_problems".
    """
    # Check the versions first: an unknown key may only mean that this tacitlint is too old.
    require_known_version(table.get("version"))
    if isinstance(table.get("requires"), str):
        _require_release(table["requires"])
    # The overrides are read separately, because an error from `read_table` stops every check from running.
    settings = read_table(table | {"overrides": None}, keys=SHARED)
    settings["overrides"], settings["override_problems"] = _read_overrides(file, table.get("overrides", {}))
    for name in ("papercuts", "checks"):
        if settings[name]:
            settings[name] = _normalize_folder(name, settings[name])
    return settings


def _read_overrides(file: str, tables: object) -> tuple[dict[str, Override], list[str]]:
    """Return the valid overrides by check id, and an error message for each invalid one."""
    if not isinstance(tables, dict):
        return {}, [f"`overrides` in {file} is not applied. Write each as {_header(file, '<id>')}."]
    overrides = {}
    problems = []
    for check_id, table in tables.items():
        try:
            overrides[check_id] = _read_override(table)
        except UserError as error:
            problems.append(f"{_place_of_override(file, check_id)} is not applied: {error}")
    return overrides, problems


def _read_override(table: object) -> Override:
    """Return what one `[overrides.<id>]` table sets. Raise UserError if the table is invalid."""
    if not isinstance(table, dict) or not table:
        raise UserError("it must be a table with `severity`, `paths` or both.")
    for name, value in table.items():
        # TOML reads `[overrides.a.b]` as a table `b` inside the override of `a`, and not as the id `a.b`.
        if isinstance(value, dict) and name not in OVERRIDE:
            raise UserError(f'unknown key `{name}`. Put an id that has a dot in "quotes".')
    values = read_table(table, keys=OVERRIDE)
    override = Override()
    if values["severity"]:
        override["severity"] = values["severity"]
    if "paths" in table:  # an empty list counts too: it means every file
        override["paths"] = values["paths"]
    return override


def _place_of_override(file: str, check_id: str) -> str:
    key = f'"{check_id}"' if "." in check_id else check_id
    return f"{_header(file, key)} in {file}"


def _header(file: str, key: str) -> str:
    """Return the header of an override's table in a settings file, in backticks."""
    prefix = "tool.tacitlint." if file == PYPROJECT_FILE else ""
    return f"`[{prefix}overrides.{key}]`"


def _normalize_folder(setting: str, value: str) -> str:
    """Return a folder's path with forward slashes. Raise UserError unless it is below the root and outside `.git`."""
    folder = posixpath.normpath(value.replace("\\", "/"))
    first_part = folder.split("/")[0].lower()  # "" for an absolute path, and "." for the root itself
    if first_part in ("", ".", "..", ".git") or "\0" in folder:
        raise UserError(f"`{setting}` must be a folder inside the repository, not {value!r}.")
    return folder


def _require_release(versions: str) -> None:
    """Raise UserError unless the running tacitlint's version is in the range `versions`, such as `>=0.1`."""
    from packaging import specifiers  # noqa: PLC0415 (slow to import, and few repositories set `requires`)

    try:
        allowed = specifiers.SpecifierSet(versions)
    except specifiers.InvalidSpecifier as error:
        raise UserError(f'`requires` must be a version range such as ">=0.1", not {versions!r}.') from error
    if __version__ not in allowed:
        raise UserError(f"`requires` asks for tacitlint {versions}, and this is {__version__}. Upgrade it.")
