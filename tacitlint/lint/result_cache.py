"""The results of whole files, kept for as long as the file, the checks and the installation stay the same."""

import os
import sysconfig

from tacitlint.core import cache, files
from tacitlint.lint.check import CheckSet
from tacitlint.lint.run_checks import Plain


class ResultCache:
    def __init__(self, root: str, checks: CheckSet, name: str) -> None:
        self._root, self._name = root, f"{name} {root}"
        packages = sysconfig.get_path("platlib")  # its time changes when a parser is upgraded
        self._basis = (
            [vars(check) for check in checks.checks],
            os.path.exists(packages) and os.path.getmtime(packages),
        )
        basis, known = cache.load(self._name) or (None, {})
        self._known: dict[str, tuple[object, Plain]] = known if basis == self._basis else {}
        self._stamps: dict[str, object] = {}
        self._is_changed = False

    def get(self, path: str) -> Plain | None:
        """Ask before the file is read: a change in between then voids the entry."""
        try:
            stamp = self._stamps[path] = files.settled_stamp(os.lstat(f"{self._root}/{path}"))
        except OSError:
            return None
        entry = self._known.get(path)
        return entry[1] if entry and entry[0] == stamp else None

    def put(self, path: str, plain: Plain) -> None:
        if self._stamps.get(path) and not plain[1]:  # a problem may pass, as a lack of time does
            self._known[path], self._is_changed = (self._stamps[path], plain), True

    def save(self) -> None:
        if self._is_changed:
            cache.store(self._name, (self._basis, self._known))
