"""Our entry in `.pre-commit-config.yaml`, added as text so that comments and layout stay."""

import re
import textwrap
from typing import Any

import yaml

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install import locate
from tacitlint.install.git_hooks import BEGIN, END

NAME = ".pre-commit-config.yaml"

_BLOCK = re.compile(rf"^[ ]*{BEGIN}\r?\n.*?{END}\r?\n", re.DOTALL | re.MULTILINE)
COMMAND = locate.git_hook_command('gate pre-commit "$@"').replace('then "$t"', 'then exec "$t"')
_ENTRY = f"""\
{BEGIN}
- repo: local
  hooks:
    - id: tacitlint
      name: tacitlint
      entry: >-
        sh -c '{COMMAND}' --
      language: system
      stages: [pre-commit, pre-merge-commit, manual]
      always_run: true
      require_serial: true
      verbose: true
{END}
"""


def is_wired(project: Project) -> bool:
    return "tacitlint" in _hook_ids(files.read_text(project.path(NAME)))


def wire(project: Project) -> bool:
    """Tell whether the file changed."""
    if is_wired(project):
        return False
    text = files.read_text(project.path(NAME))
    newline = "\r\n" if "\r\n" in text else "\n"
    bom, rest = files.split_bom(text)
    updated = _with_entry(rest.replace("\r\n", "\n").rstrip("\n") + "\n")
    if _hook_ids(updated) != [*_hook_ids(text), "tacitlint"]:
        raise UserError(
            f"{NAME} has a layout that cannot be edited safely. Add this under `repos`:\n{_ENTRY}"
        )
    files.write_text(project.path(NAME), bom + updated.replace("\n", newline))
    return True


def unwire(project: Project) -> bool:
    text = files.read_text(project.path(NAME))
    rest = _BLOCK.sub("", text)
    if rest == text:
        return False
    if not _parse(rest).get("repos"):
        rest = re.sub(r"(?m)^repos:", "repos: []", rest)
    files.write_text(project.path(NAME), rest)
    return True


def _with_entry(text: str) -> str:
    text = re.sub(r"(?m)^repos:[ ]*\[\s*\]", "repos:", text)
    document = yaml.compose(text)
    pairs = document.value if isinstance(document, yaml.MappingNode) else []
    key, repos = next(((key, value) for key, value in pairs if key.value == "repos"), (None, None))
    if key is None or repos is None:
        return f"{text.lstrip()}repos:\n{textwrap.indent(_ENTRY, '  ')}"
    if isinstance(repos, yaml.SequenceNode) and repos.flow_style:
        return text
    lines = text.split("\n")
    has_entries = isinstance(repos, yaml.SequenceNode)
    end = repos.end_mark.line if has_entries else key.end_mark.line + 1
    while not lines[end - 1].strip() or lines[end - 1].lstrip().startswith("#"):
        end -= 1
    entry = textwrap.indent(_ENTRY, " " * (repos.start_mark.column if has_entries else 2))
    return "\n".join([*lines[:end], entry.rstrip("\n"), *lines[end:]])


def _parse(text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise UserError(f"{NAME} is not valid YAML: {' '.join(str(error).split())}. Correct it.") from error
    return config if isinstance(config, dict) else {}


def _hook_ids(text: str) -> list[str]:
    try:
        return [hook["id"] for repo in _parse(text).get("repos") or [] for hook in repo.get("hooks", [])]
    except (AttributeError, LookupError, TypeError) as error:
        raise UserError(f"{NAME} is not a valid configuration. Run `pre-commit validate-config`.") from error
