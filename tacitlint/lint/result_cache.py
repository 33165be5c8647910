"""A cache of each file's findings, valid while the file, the checks and the installed packages stay the same."""

import os
from typing import Any

from tacitlint.core import cache, files
from tacitlint.core.finding import Finding
from tacitlint.lint.check import CheckSet
from tacitlint.lint.run_checks import Result

# A file's stamp (a value that changes whenever the file does), its findings as plain data, and
# `Result.binary_files`.
_Entry = tuple[object, list[dict[str, Any]], int]


class ResultCache:
    def __init__(self, root: str, checks: CheckSet, name: str) -> None:
        """Load the cache of this name. It starts empty if the checks or the packages have changed since."""
        self._root = root
        self._name = f"{name} {root}"
        self._inputs = inputs(checks)
        stored_inputs, entries = cache.load(self._name) or (None, {})
        self._entries: dict[str, _Entry] = entries if stored_inputs == self._inputs else {}
        self._stamps: dict[str, object] = {}  # by path, as `get` saw them
        self._is_changed = False

    def get(self, path: str) -> Result | None:
        """Return a file's result, if it is still valid.

        Call this before reading the file, because `put` stores the stamp that is taken here. If the file is
        written between `get` and `put`, the stored stamp no longer matches, and the result is never reused.
        """
        try:
            stamp = files.reliable_stamp(os.lstat(f"{self._root}/{path}"))
        except OSError:
            return None
        self._stamps[path] = stamp
        if path not in self._entries:
            return None
        stored_stamp, plain_findings, binary_files = self._entries[path]
        if stored_stamp != stamp:
            return None
        findings = [Finding.from_plain(fields) for fields in plain_findings]
        return Result(findings, problems=[], binary_files=binary_files)

    def put(self, path: str, result: Result) -> None:
        """Cache a result, unless it has a problem, because a problem such as a timeout may not happen again."""
        stamp = self._stamps.get(path)  # None if `get` found no file, or one too fresh for a reliable stamp
        if stamp and not result.problems:
            findings = [finding.to_plain() for finding in result.findings]
            self._entries[path] = (stamp, findings, result.binary_files)
            self._is_changed = True

    def save(self) -> None:
        if self._is_changed:
            cache.store(self._name, (self._inputs, self._entries))


def inputs(checks: CheckSet) -> object:
    """Return what the findings of some checks depend on besides the file, in types that can be cached."""
    return [check.to_plain() for check in checks.checks], _packages_changed_at()


def _packages_changed_at() -> float | None:
    """Return when a package was last installed or removed, since an upgraded parser may give other findings."""
    import sysconfig  # noqa: PLC0415 (slow to import, and no hook needs it)

    site_packages = sysconfig.get_path("platlib")
    return os.path.getmtime(site_packages) if os.path.exists(site_packages) else None
