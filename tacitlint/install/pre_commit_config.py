"""Our entry in `.pre-commit-config.yaml`. The file is edited as text, to keep its comments and layout."""

import re
import textwrap
from typing import Any

import yaml

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install import locate
from tacitlint.install.git_hooks import BLOCK_END, BLOCK_START

FILE_NAME = ".pre-commit-config.yaml"
COMMAND = locate.git_hook_command('gate pre-commit "$@"', use_exec=True)

_HOOK_ID = "tacitlint"
_ENTRY = f"""\
{BLOCK_START}
- repo: local
  hooks:
    - id: {_HOOK_ID}
      name: tacitlint
      entry: >-
        sh -c '{COMMAND}' --
      language: system
      stages: [pre-commit, pre-merge-commit, manual]
      always_run: true
      require_serial: true
      verbose: true
{BLOCK_END}
"""
_DEFAULT_INDENT = "  "

_INDENTED_BLOCK = re.compile(rf"^[ ]*{BLOCK_START}\r?\n.*?{BLOCK_END}\r?\n", re.DOTALL | re.MULTILINE)
_REPOS_KEY = re.compile(r"^repos:", re.MULTILINE)
_EMPTY_REPOS = re.compile(r"^repos:[ ]*(?:\[\s*\]|null\b|~)", re.MULTILINE)


def validate(project: Project) -> None:
    """Raise a UserError if the file exists and is not a valid configuration."""
    _hook_ids(_read(project))  # called only for the errors that it raises


def is_installed(project: Project) -> bool:
    """Return whether the file has a tacitlint hook, whether `install` or the user added it."""
    return _HOOK_ID in _hook_ids(_read(project))


def install(project: Project) -> bool:
    """Add our entry as the last of `repos`. Return whether the file changed."""
    if is_installed(project):
        return False

    text = _read(project)
    bom, content = files.split_bom(text)
    normalized = content.replace("\r\n", "\n").rstrip("\n") + "\n"
    updated = _with_entry(normalized)
    # YAML allows many layouts, so verify that the edit added our hook and lost no other.
    if _hook_ids(updated) != [*_hook_ids(text), _HOOK_ID]:
        raise UserError(
            f"{FILE_NAME} has a layout that cannot be edited safely. Add this under `repos`:\n{_ENTRY}"
        )
    if "\r\n" in text:
        updated = updated.replace("\n", "\r\n")
    files.write_text(project.path(FILE_NAME), bom + updated)
    return True


def uninstall(project: Project) -> bool:
    """Remove the entry that `install` added. Return whether the file changed."""
    text = _read(project)
    updated = _INDENTED_BLOCK.sub("", text)
    if updated == text:
        return False
    if not _parse(updated).get("repos"):
        updated = _REPOS_KEY.sub("repos: []", updated)  # pre-commit rejects `repos:` with no value
    files.write_text(project.path(FILE_NAME), updated)
    return True


def _read(project: Project) -> str:
    return files.read_text(project.path(FILE_NAME))


def _with_entry(text: str) -> str:
    """Return the text with our entry at the end of `repos`.

    If `repos` is a non-empty list in flow style (`[…]`), return the text unchanged.
    """
    text = _EMPTY_REPOS.sub("repos:", text)  # drops a `[]` or `null`, so that entries can follow
    nodes = _find_repos(text)
    if nodes is None:  # there is no `repos`, so add it at the end
        return f"{text.lstrip()}repos:\n{textwrap.indent(_ENTRY, _DEFAULT_INDENT)}"

    key, repos = nodes
    if not isinstance(repos, yaml.SequenceNode):  # `repos:` has no value, so ours is the first entry
        return _insert_entry(text, line_index=key.end_mark.line + 1, indent=_DEFAULT_INDENT)
    if repos.flow_style:
        return text
    line_after_list = repos.end_mark.line  # a block list ends where the next key starts, or with the text
    return _insert_entry(text, line_index=line_after_list, indent=" " * repos.start_mark.column)


def _find_repos(text: str) -> tuple[yaml.Node, yaml.Node] | None:
    """Return the nodes of the top-level `repos` key and of its value, which know their positions."""
    document = yaml.compose(text)
    if isinstance(document, yaml.MappingNode):
        for key, value in document.value:
            if key.value == "repos":
                return key, value
    return None


def _insert_entry(text: str, line_index: int, indent: str) -> str:
    """Return the text with our entry inserted before the line `line_index`.

    Comments and blank lines just above that line belong to it, so the entry goes before them too.
    """
    lines = text.split("\n")
    while _is_blank_or_comment(lines[line_index - 1]):
        line_index -= 1
    lines.insert(line_index, textwrap.indent(_ENTRY, indent).rstrip("\n"))
    return "\n".join(lines)


def _is_blank_or_comment(line: str) -> bool:
    content = line.strip()
    return not content or content.startswith("#")


def _parse(text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text)
    except yaml.YAMLError as error:
        reason = " ".join(str(error).split())
        raise UserError(f"{FILE_NAME} is not valid YAML: {reason}. Correct it.") from error
    return config if isinstance(config, dict) else {}


def _hook_ids(text: str) -> list[str]:
    """Return the id of each hook in a configuration, in order."""
    repos = _parse(text).get("repos") or []
    try:
        return [hook["id"] for repo in repos for hook in repo.get("hooks", [])]
    except (AttributeError, LookupError, TypeError) as error:
        raise UserError(
            f"{FILE_NAME} is not a valid configuration. Run `pre-commit validate-config`."
        ) from error
