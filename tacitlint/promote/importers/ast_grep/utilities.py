"""Turn the global utilities that a rule uses into local ones, since ast-grep's Python binding has no global ones.

A utility is a named rule that other rules refer to with `matches: <name>`. A local utility is defined under the
rule's own `utils`, and a global one in a file of its own. A metavariable is a wildcard in a pattern, such as `$A`.
"""

import re
from collections.abc import Callable
from typing import Any

from tacitlint.core.schema import Table
from tacitlint.promote.draft import Decline
from tacitlint.promote.importers.ast_grep.documents import value_of
from tacitlint.promote.importers.ast_grep.names import UniqueNames

# The name in `$A`, `$$A` or `$$$A`. One that starts with `_` captures nothing.
_CAPTURING_NAME = re.compile(r"(?<=\$)[A-Z][A-Z0-9_]*(?![a-z])")


def localize(rule: Table, global_utilities: dict[str, Table]) -> Table:
    """Return a rule's document with the global utilities that it uses added to `utils`, or raise Decline."""
    copier = _Copier(global_utilities)
    names = copier.add_local(value_of(rule, "utils", dict))
    resolved = {
        key: copier.resolve(rule[key], names) for key in ("rule", "constraints", "fix") if key in rule
    }
    return rule | resolved | {"utils": copier.copies}


class _Copier:
    """Copies a global utility at each use. Its metavariables are private to that use, so they are renamed."""

    def __init__(self, global_utilities: dict[str, Table]) -> None:
        self.copies: Table = {}  # rules, by their local names
        self._global_utilities = global_utilities
        self._names = UniqueNames()
        self._copy_count = 0
        self._in_progress: dict[str, str] = {}  # for each global utility being copied: its copy's name, by id

    def add_local(self, utils: Table) -> dict[str, str]:
        """Copy the `utils` of a rule or of a global utility. Map each one's name to the name of its copy."""
        names = {name: self._take_name(name) for name in utils}
        for name, rule in utils.items():
            self.copies[names[name]] = self.resolve(rule, names)
        return names

    def resolve(self, value: Any, local_names: dict[str, str]) -> Any:
        """Return a rule, or a part of one, with each `matches` changed to name a utility in `self.copies`.

        `local_names` maps the local utilities in scope to their copies. Any other name refers to a global
        utility, which is copied now.
        """

        def local_name(reference: Any) -> str:
            if not isinstance(reference, str):
                raise Decline("it passes arguments to a utility, which only ast-grep's command can do")
            return local_names.get(reference) or self._copy(reference)

        return _map_key(value, "matches", local_name)

    def _copy(self, utility_id: str) -> str:
        """Copy a global utility and its own `utils`, and return the copy's name. Raise Decline if that fails."""
        utility = self._global_utilities.get(utility_id)
        if utility is None or "rule" not in utility:
            raise Decline(f"it uses the utility `{utility_id}`, which is not defined")
        if utility.get("constraints"):
            raise Decline(f"the global utility `{utility_id}` has `constraints`. Write them into its `rule`")
        parts = {"rule": utility["rule"], "utils": value_of(utility, "utils", dict)}
        self._copy_count += 1
        renamed = _with_private_metavariables(parts, suffix=f"_UTIL{self._copy_count}")
        if utility_id in self._in_progress:  # the utility uses itself, so refer to the unfinished copy
            has_metavariables = renamed != parts
            if has_metavariables:  # each level of the recursion would need new names for them
                raise Decline(f"the global utility `{utility_id}` uses itself, and has metavariables")
            return self._in_progress[utility_id]

        name = self._take_name(utility_id)
        self._in_progress[utility_id] = name
        local_names = self.add_local(renamed["utils"])
        self.copies[name] = self.resolve(renamed["rule"], local_names)
        del self._in_progress[utility_id]
        return name

    def _take_name(self, wanted: str) -> str:
        # Only older versions of ast-grep allow these characters in a utility's name.
        return self._names.take(re.sub("[(),=]", "_", wanted))


def _with_private_metavariables(rules: Table, suffix: str) -> Any:
    """Return the rules with `suffix` added to each metavariable that captures: `$A` becomes `$A_UTIL1`."""

    def renamed(pattern: Any) -> Any:
        if isinstance(pattern, dict):  # the long form of a pattern, whose code is under `context`
            return _map_key(pattern, "context", renamed)
        return _CAPTURING_NAME.sub(rf"\g<0>{suffix}", str(pattern))

    return _map_key(rules, "pattern", renamed)


def _map_key(value: Any, key: str, change: Callable[[Any], Any]) -> Any:
    """Return nested lists and mappings with `change` applied to the value of `key`, wherever that stands."""
    if isinstance(value, list):
        return [_map_key(member, key, change) for member in value]
    if isinstance(value, dict):
        return {
            name: change(member) if name == key else _map_key(member, key, change)
            for name, member in value.items()
        }
    return value
