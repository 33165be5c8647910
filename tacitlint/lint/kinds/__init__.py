"""The kinds of check, each of which is one table of a check file.

To add a kind, write a module with a subclass of `base.Kind` and an instance of it named `KIND`, and add a
line to `_MODULES`. For a model to draft it, describe it in `promote/drafters/model/prompts/draft.md`.
`docs/contributing.md` says which docs and tests go with it.
"""

import importlib
from collections.abc import Container

from tacitlint.lint.kinds.base import Compiled, Kind

__all__ = ["NAMES", "Compiled", "Kind", "get", "is_about_commands", "named_in"]

# By the name of the kind's table. A module is imported when first used, since a hook call seldom needs more
# than one kind, and several load a parser.
_MODULES = {
    "grep": "tacitlint.lint.kinds.grep",
    "pattern": "tacitlint.lint.kinds.pattern",
    "query": "tacitlint.lint.kinds.query",
    "python": "tacitlint.lint.kinds.python",
    "command": "tacitlint.lint.kinds.command",
    "path": "tacitlint.lint.kinds.path",
    "require": "tacitlint.lint.kinds.require",
    "cochange": "tacitlint.lint.kinds.cochange",
    "leftover": "tacitlint.lint.kinds.leftover",
    "commit": "tacitlint.lint.kinds.commit",
}

NAMES = tuple(_MODULES)


def get(name: str) -> Kind:
    """Return the kind whose table has this name, as in `kinds.get(check.kind)`."""
    kind: Kind = importlib.import_module(_MODULES[name]).KIND
    return kind


def named_in(table: Container[str]) -> list[str]:
    """Return the names of the kinds that a check file's table has. A valid file has exactly one."""
    return [name for name in NAMES if name in table]


def is_about_commands(table: Container[str]) -> bool:
    """True if a check file's table is of a kind that judges commands."""
    return any(get(name).is_about_commands for name in named_in(table))
