"""Run checks on one subject. This is the work done inside a worker, so its results are plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from tacitlint.core.change import Change
from tacitlint.core.errors import UserError
from tacitlint.core.files import BINARY, MAX_FILE_BYTES, OVERSIZE
from tacitlint.core.finding import Finding
from tacitlint.lint import findings, kinds
from tacitlint.lint.check import WHOLE_CHANGE, Check
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages
from tacitlint.lint.time_limit import OutOfTime, TimeLimit
from tacitlint.lint.workers import Crash

_EXCLUDE = "To leave it out, add it to `exclude` in the settings."

_TREE_ALLOWANCE = 8 * 2**20  # characters that a whole-change check may read beyond the change

Plain = tuple[list[tuple["Any", ...]], list[str], bool]


class Result(NamedTuple):
    findings: list[Finding]
    problems: list[str]
    binary: int = 0

    @classmethod
    def of(cls, plain: Plain | Crash, subject: str) -> Result:
        if isinstance(plain, Crash):
            return cls([], [f"{subject} was not checked: {plain}. {_EXCLUDE}"])
        return cls([Finding(*fields) for fields in plain[0]], plain[1], plain[2])


class Examiner:
    """Remembers the checks that ran out of time, so that each costs that time only once."""

    def __init__(self) -> None:
        self._runaways: dict[str, str] = {}

    def state(self, path: str, text: str, checks: Sequence[Check]) -> Plain:
        problems = []
        binary = text in (BINARY, OVERSIZE) and any(check.reads_text for check in checks)
        if binary:
            if text == OVERSIZE:
                problems.append(
                    f"{path} was not checked: it is over {MAX_FILE_BYTES // 2**20} MB. {_EXCLUDE}"
                )
            elif languages.suffix(path) in languages.GRAMMAR_OF_SUFFIX:
                problems.append(f"{path} was not checked: it has NUL bytes. Save it as UTF-8. {_EXCLUDE}")
            text, checks = "", [check for check in checks if not check.reads_text]
        try:
            source = Source(path, text if any(check.reads_text for check in checks) else "")
        except UserError as error:
            return [], [f"{path} was not checked: it {error}. {_EXCLUDE}"], False
        live = [
            c for c in checks if (not c.grammars or source.suffix in c.grammars) and c.may_match(source.text)
        ]

        def find(check: Check) -> list[Finding]:
            return findings.from_hits(check, source, kinds.module(check.kind).find(check, source))

        found, failures, _ = self._each(live, find, path, len(text))
        return found, problems + failures, binary

    def change(self, check: Check, change: Change) -> Plain:
        kind = kinds.module(check.kind)

        def find(check: Check) -> Iterable[Finding]:
            if check.judges == WHOLE_CHANGE:
                pairs = kind.find_in_change(check, change)
            elif check.spec.get("by_hand") and change.tree:
                pairs = []
            else:
                pairs = (pair for file in change.files for pair in kind.find_in_file(check, file))
            return [found for source, hit in pairs for found in findings.from_hits(check, source, [hit])]

        size = sum(len(file.before or "") for file in change.files)
        return self._each([check], find, "the change", size + _TREE_ALLOWANCE)

    def command(self, line: str, checks: Sequence[Check]) -> Plain:
        source = Source("", line)
        source.grammar = "bash"

        def find(check: Check) -> list[Finding]:
            return findings.from_hits(
                check, source, kinds.module(check.kind).find_in_command(check, source.text)
            )

        return self._each(checks, find, "the command", len(line))

    def _each(
        self, checks: Iterable[Check], find: Callable[[Check], Iterable[Finding]], subject: str, size: int
    ) -> Plain:
        found: list[tuple[Any, ...]] = []
        problems = []
        for check in checks:
            try:
                if check.id in self._runaways:
                    raise OutOfTime
                kinds.module(check.kind)  # its import is not the check's time
                with TimeLimit(size):
                    found += map(tuple, find(check))
            except OutOfTime:
                message = (
                    f"{check.file}: the check `{check.id}` ran out of time on {subject} and was stopped. "
                    "If it has a repeat inside a repeat, as in `(a+)+`, simplify it. "
                    "If a generated or minified file is the cause, add that to `exclude` in the settings."
                )
                problems.append(self._runaways.setdefault(check.id, message))
            except UserError as error:
                problems.append(f"{subject} was not fully checked: it {error}. {_EXCLUDE}")
        return found, problems, False
