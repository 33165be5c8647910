"""Read the configuration of lefthook, a hook manager."""

import glob
import os
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.text import collapse_whitespace

Table = dict[str, Any]

_EXTENSIONS = (".yml", ".yaml", ".json", ".jsonc", ".toml")  # in the order in which lefthook looks for them
_JSON_COMMENT_LINE = re.compile(r"^\s*//.*", re.MULTILINE)


class Job(NamedTuple):
    """A command or a script that lefthook runs at a hook."""

    command: str  # "" for a script
    script_path: str  # "" for a command
    uses_stdin: bool


def main_file(project: Project) -> str | None:
    """Return the name of the team's configuration file, or None if the project does not use lefthook."""
    return _find_file(project, "lefthook")


def load(project: Project) -> Table:
    """Return the team's configuration, merged with the files that it extends and with `lefthook-local`.

    It is empty if the project does not use lefthook.
    """
    file = main_file(project)
    if file is None:
        return {}
    config = parse(file, files.read_text(project.path(file)))
    for pattern in _as_list(config.get("extends")):
        for extended_file in sorted(glob.glob(str(pattern), root_dir=project.root)):
            config = _merge(config, _read_if_inside(project, extended_file))
    if local_file := _find_file(project, "lefthook-local"):
        config = _merge(config, _read_if_inside(project, local_file))
    return config


def parse(file: str, text: str) -> Table:
    """Return the table in the text of a configuration file. Raise a UserError if it cannot be parsed."""
    try:
        if file.endswith(".toml"):
            return tomllib.loads(text)
        if file.endswith((".json", ".jsonc")):  # without its comments and tabs, JSON is valid YAML
            text = _JSON_COMMENT_LINE.sub("", text).expandtabs()
        return _as_table(yaml.safe_load(text))
    except (tomllib.TOMLDecodeError, yaml.YAMLError) as error:
        raise UserError(f"{file} cannot be read: {collapse_whitespace(str(error))}. Correct it.") from error


def scripts_folder(config: Table, hook_name: str) -> str:
    """Return the folder in which lefthook looks for the scripts of a hook, as a path from the project's root."""
    return f"{str(config.get('source_dir', '.lefthook')).rstrip('/')}/{hook_name}"


def jobs(project: Project, hook_name: str) -> list[Job]:
    """Return the jobs of a hook, except those that are always skipped."""
    config = load(project)
    folder = os.path.join(project.root, scripts_folder(config, hook_name))
    found = []
    for job in _job_tables(_as_table(config.get(hook_name))):
        script_path = os.path.join(folder, str(job["script"])) if "script" in job else ""
        found.append(Job(str(job.get("run", "")), script_path, uses_stdin=bool(job.get("use_stdin"))))
    return found


def _job_tables(group: Table) -> Iterator[Table]:
    """Yield the jobs of a hook or of a group in it, from its keys `commands`, `scripts` and `jobs`.

    Jobs and groups with `skip: true` are left out. A script's table gets the script's name under `script`.
    """
    if group.get("skip") is True:
        return
    commands = [_as_table(command) for command in _as_table(group.get("commands")).values()]
    scripts = [
        _as_table(script) | {"script": name} for name, script in _as_table(group.get("scripts")).items()
    ]
    listed_jobs = [_as_table(job) for job in _as_list(group.get("jobs"))]
    for job in [*commands, *scripts, *listed_jobs]:
        if job.get("skip") is True:
            continue
        if "group" in job:
            yield from _job_tables(_as_table(job["group"]))
        else:
            yield job


def _find_file(project: Project, stem: str) -> str | None:
    """Return the file that lefthook would read, such as `.config/<stem>.toml`, or None if there is none."""
    for extension in _EXTENSIONS:
        for prefix in ("", ".", ".config/"):
            if os.path.isfile(os.path.join(project.root, f"{prefix}{stem}{extension}")):
                return f"{prefix}{stem}{extension}"
    return None


def _read_if_inside(project: Project, file: str) -> Table:
    """Return the table in a file, or an empty one if the file is outside the project, where we do not read."""
    try:
        path = project.path(file)
    except UserError:  # a link or `..` leads out of the project
        return {}
    return parse(file, files.read_text(path))


def _merge(base: Table, override: Table) -> Table:
    """Return two tables as one. Inner tables are merged, lists are joined, and otherwise `override` wins."""
    merged = dict(base)
    for key, value in override.items():
        if isinstance(value, dict):
            merged[key] = _merge(_as_table(base.get(key)), value)
        elif isinstance(value, list):
            merged[key] = _as_list(base.get(key)) + value
        else:
            merged[key] = value
    return merged


def _as_table(value: object) -> Table:
    """Return `value` if it is a table, or else an empty one. Reporting a wrong type is left to lefthook."""
    return value if isinstance(value, dict) else {}


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
