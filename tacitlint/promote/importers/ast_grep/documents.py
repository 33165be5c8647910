"""Read ast-grep's YAML files."""

import os
import re
from typing import Any

import yaml

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table

SUFFIXES = (".yml", ".yaml")


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Reads unquoted values as YAML 1.2 does. PyYAML follows 1.1, which reads `severity: off` as a boolean."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"(?:~|null|Null|NULL|)$"), None)
_Loader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile(r"(?:true|false)$"), None)
_Loader.add_implicit_resolver("tag:yaml.org,2002:int", re.compile(r"(?:0|-?[1-9][0-9]*)$"), None)
_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile(r"<<$"), None)


def read(path: str) -> list[Table]:
    """Return a file's YAML documents, without the empty ones and without keys that have no value.

    Raise a UserError if the file cannot be read or is not YAML, or if a document is not a mapping.
    """
    try:
        text = files.decode(files.read_bytes(path) or b"", path)
        documents = [_without_nulls(document) for document in yaml.load_all(text, _Loader) if document]
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}: line {line} is not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid YAML.") from error
    if not all(isinstance(document, dict) for document in documents):
        raise UserError(f"{path} is not an ast-grep file: it has no keys such as `rule` or `ruleDirs`.")
    return documents


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _without_nulls(member) for key, member in value.items() if member is not None}
    if isinstance(value, list):
        return [_without_nulls(member) for member in value if member is not None]
    return value


def files_under(path: str) -> list[str]:
    """Return the YAML files under a folder, sorted, or just `path` if it is a file.

    Like ast-grep, skip hidden folders and symlinks.
    """
    if os.path.isfile(path):
        return [path]
    found = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        found += [os.path.join(folder, name) for name in names if name.endswith(SUFFIXES)]
    return sorted(file for file in found if not os.path.islink(file))


def value_of(document: Table, key: str, expected: type[list[Any] | Table]) -> Any:
    """Return a key's list or mapping, which is empty if the key is missing. Raise a UserError for another type."""
    value = document.get(key, expected())
    if not isinstance(value, expected):
        raise UserError(f"`{key}` must be a {'list' if expected is list else 'mapping'}.")
    return value
