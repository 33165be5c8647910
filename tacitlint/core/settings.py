"""The settings that a repository shares, and the user's own."""

import posixpath

from tacitlint import __version__
from tacitlint.core.errors import UserError
from tacitlint.core.schema import COUNT, FLAG, TEXT, TEXTS, Key, Table, parse_toml, read_table

FORMAT_VERSION = 1
CAP = 30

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
    """The settings, with `file` naming where they stand, or None if nowhere."""
    for name, data in sources.items():
        try:
            table = parse_toml(data)
            if name == "pyproject.toml":
                tools = table.get("tool")
                if not isinstance(tools, dict) or not isinstance(tools.get("tacitlint"), dict):
                    continue
                table = tools["tacitlint"]
            return {**_validate_shared(table), "file": name}
        except UserError as error:
            raise UserError(f"{name}: {error}") from error
    return {**read_table({}, SHARED), "file": None}


def parse_personal(path: str, data: bytes) -> Table:
    try:
        table = parse_toml(data)
        require_known_version(table.get("version"))
        return read_table(table, PERSONAL)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def require_known_version(version: object) -> None:
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UserError(
            f"`version` is {version}, which needs a newer tacitlint than {__version__}. Upgrade it."
        )


def _validate_shared(table: Table) -> Table:
    require_known_version(table.get("version"))
    if isinstance(table.get("requires"), str):  # first, since it explains any unknown key
        _require(table["requires"])
    settings = read_table(table, SHARED)
    for name in ("papercuts", "checks"):
        if settings[name]:
            folder = settings[name] = posixpath.normpath(settings[name].replace("\\", "/"))
            if folder.split("/")[0].lower() in ("", ".", "..", ".git") or "\0" in folder:
                raise UserError(f"`{name}` must be a folder inside the repository, not {table[name]!r}.")
    return settings


def _require(versions: str) -> None:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        if __version__ not in SpecifierSet(versions):
            raise UserError(
                f"`requires` asks for tacitlint {versions}, and this is {__version__}. Upgrade it."
            )
    except InvalidSpecifier as error:
        raise UserError(f'`requires` must be a version range such as ">=0.1", not {versions!r}.') from error
