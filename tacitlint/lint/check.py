"""A compiled check, and a set of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.lint import prefilter
from tacitlint.lint.syntax import languages

# What a check judges.
STATE = "a file's state"
FILE_CHANGE = "one file's change"
WHOLE_CHANGE = "the whole change"
COMMAND = "a command"

SEVERITIES = ("off", "warning", "ask", "error")  # from the weakest

# Each inner list holds literals of which at least one must occur for the check to match.
Needs = list[list[str]]

# A file's text or a command; or a table from path to text, or to `{before, after}`.
Example = str | dict[str, object]

_LESSON_FILES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md", "lessons.md", "LESSONS.md")
_LESSON_PLACES = (
    ".claude/rules/",
    ".claude/hookify.",
    ".cursor/rules/",
    ".cursorrules",
    ".github/copilot-instructions.md",
    ".github/instructions/",
)


class Check:
    """Its fields are plain data, so that a compiled check can be cached."""

    id: str
    file: str
    kind: str
    message: str
    why: str
    severity: str
    source: str  # the lessons file that it came from, if that is not among the papercuts
    lesson: str  # the digest of the lesson that it was drafted from, if any
    demoted: str
    paths: list[str]
    bad: list[Example]
    good: list[Example]
    must_spare: list[Example]
    scope: globs.Scope
    judges: str
    spec: dict[str, Any]  # the kind's own table, compiled
    grammars: dict[str, str]  # by suffix; empty for a check on any file
    needs: Needs
    tokens: list[list[prefilter.Token]]  # needed likewise
    folds_case: bool  # whether `needs` is to be compared without case
    reads_text: bool

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields

    def replace(self, **fields: Any) -> Check:
        return Check(self.__dict__ | fields)

    def without_fix(self) -> Check:
        return self.replace(spec=self.spec | {"fix": None})

    def reads(self, suffix: str) -> bool:
        """A file with no suffix may be a script in the check's language; only its text can tell."""
        return not self.grammars or not suffix or suffix in self.grammars

    def covers(self, path: str) -> bool:
        if not self.reads(languages.suffix(path)):
            return False
        if self.reads_text and path == self.source:
            return False
        if self.scope:
            return globs.covers(self.scope, path)
        return not (self.reads_text and _holds_lessons(path))

    def stems(self, path: str) -> dict[str, str]:
        """What each `{name}` in `paths` stands for in a covered path, escaped for use in a glob."""
        return {name: globs.escape(text) for name, text in (globs.match(self.scope, path) or {}).items()}

    def may_match(self, text: str) -> bool:
        """False only if the check cannot match: the prefilter that spares most files a parse."""
        if self.folds_case:
            text = text.casefold()
        for literals in self.needs:
            for literal in literals:
                if literal in text:
                    break
            else:
                return False
        return prefilter.all_occur(self.tokens, text)


def check_id(file: str) -> str:
    return file.rpartition("/")[2].removesuffix(".toml")


def _holds_lessons(path: str) -> bool:
    return path.endswith(_LESSON_FILES) or any(part in path for part in _LESSON_PLACES)


class CheckSet:
    """The checks that are switched on, the files that none looks at, and what failed to load."""

    def __init__(
        self, checks: Iterable[Check], exempt: globs.Scope | None = None, problems: Sequence[str] = ()
    ) -> None:
        self.checks = list(checks)
        self.exempt = exempt or []
        self.problems = list(problems)
        self._by_suffix: dict[str, tuple[list[Check], bool]] = {}

    def judging(self, *subjects: str) -> CheckSet:
        return self.with_checks(check for check in self.checks if check.judges in subjects)

    def with_checks(self, checks: Iterable[Check]) -> CheckSet:
        return CheckSet(checks, self.exempt, self.problems)

    def named(self, ids: Sequence[str]) -> CheckSet:
        require_known(ids, [check.id for check in self.checks], " ".join(self.problems))
        return self.with_checks(check for check in self.checks if check.id in ids)

    def exempts(self, path: str) -> bool:
        return globs.covers(self.exempt, path)

    def covering(self, path: str) -> list[Check]:
        suffix = languages.suffix(path)
        if suffix not in self._by_suffix:
            own = [check for check in self.checks if check.judges != COMMAND and check.reads(suffix)]
            self._by_suffix[suffix] = own, any(check.scope or check.source for check in own)
        covering, depends_on_path = self._by_suffix[suffix]
        if covering and (depends_on_path or _holds_lessons(path)):
            covering = [check for check in covering if check.covers(path)]
        return [] if covering and self.exempts(path) else covering


def require_known(ids: Sequence[str], known: list[str], remark: str = "") -> None:
    from tacitlint.core.schema import suggestion

    for unknown in set(ids) - set(known):
        raise UserError(f"there is no check `{unknown}` to run. {remark or suggestion(unknown, known)}")
