"""A compiled check, and a set of checks."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

from tacitlint.core import globs, rules_files
from tacitlint.core.errors import UserError
from tacitlint.core.schema import suggestion
from tacitlint.core.severity import Severity
from tacitlint.lint import branch_globs, prefilter
from tacitlint.lint.syntax import languages

# The values of `Check.judges`: what a check needs to look at.
STATE = "a file's state"
FILE_CHANGE = "one file's change"
WHOLE_CHANGE = "the whole change"
COMMAND = "a command"
MESSAGE = "a commit's message"

_MAX_REMEMBERED_PATHS = 10_000

# A string is a file's text, a command, a commit's message or, for a check on paths, a path. A table stands
# for several files: it maps each path to a new file's text, or to `{before, after}`.
Example = str | dict[str, object]


class Check(NamedTuple):
    """A check file, validated and compiled."""

    id: str
    file: str
    kind: str  # the name of its kind's table

    # The file's top-level keys.
    message: str
    why: str
    severity: Severity
    paths: list[str]
    branches: list[str]  # globs; empty for every branch
    lessons_file: str  # the lessons file that the check came from; "" for a papercut or no file
    lesson_digest: str  # of the lesson that it was drafted from, if any
    demoted: str  # why it was lowered to a warning, or ""
    bad: list[Example]
    good: list[Example]
    must_spare: list[Example]  # past false positives, which it must pass in order to block

    scope: globs.Scope  # `paths`, compiled

    # The fields that the check's kind fills in. `kinds.base.Compiled` says more about each.
    spec: Any  # the kind's own settings, as a dict
    judges: str  # STATE, FILE_CHANGE, WHOLE_CHANGE, COMMAND or MESSAGE
    grammars: dict[str, str]  # by file suffix; empty for a check on any file
    needs: prefilter.Needs  # literals that a text must hold for the check to match
    tokens: prefilter.Tokens  # likewise, words with the characters around them
    folds_case: bool  # whether those are looked for without regard to case
    reads_text: bool  # False if it looks only at paths
    expects_files: bool  # False if it is normal for it to cover no file
    ignores_modifications: bool  # True if no edit to an existing file can give a new finding
    within: str | None  # the folder that a command must run in
    is_imported_rule: bool  # True for a rule of ast-grep, which acts as it does there

    @property
    def suffixes(self) -> list[str]:
        """The file suffixes of its languages; empty for a check on any file. See `applies_to_suffix`."""
        return list(self.grammars)

    @property
    def depends_on_path(self) -> bool:
        """True if it has `paths` or a `lessons_file`, and so may skip an ordinary file in its languages."""
        return bool(self.scope or self.lessons_file)

    @property
    def has_fix(self) -> bool:
        return self.spec.get("fix") is not None

    def to_plain(self) -> dict[str, Any]:
        """Return the check as built-in types, for the cache. `from_plain` turns it back."""
        return self._asdict() | {"severity": self.severity.value}

    @classmethod
    def from_plain(cls, fields: dict[str, Any]) -> Self:
        return cls(**fields)._replace(severity=Severity(fields["severity"]))

    def without_fix(self) -> Self:
        if not self.has_fix:
            return self
        return self._replace(spec=self.spec | {"fix": None})

    def without_scope(self) -> Self:
        """Return the check as if it had no `paths`."""
        return self._replace(scope=globs.compile_scope([]))

    def applies_on(self, branch: str) -> bool:
        return branch_globs.covers(self.branches, branch)

    def for_unknown_branch(self) -> Self:
        """Return the check to run when the current branch is unknown.

        A check that has `branches` may not apply, so it becomes a warning whose message says why. A reminder
        never blocks, and is left as it is.
        """
        if not self.branches or self.severity.reminds:
            return self
        note = f"(This applies on {', '.join(self.branches)}, and the branch cannot be told.)"
        return self._replace(severity=Severity.WARNING, message=f"{self.message} {note}")

    def applies_to_suffix(self, suffix: str) -> bool:
        """True if files with this suffix may be in one of the check's languages.

        An empty suffix always passes, because the file may be a script whose `#!` line names the language.
        """
        return not self.grammars or not suffix or suffix in self.grammars

    def covers(self, path: str) -> bool:
        """True if a file is in the check's languages and scope.

        A lessons file, such as AGENTS.md, quotes the mistakes that it warns of. So a check that reads text skips
        the lessons file that it was drafted from, and skips other lessons files unless `paths` includes them.
        """
        if not self.applies_to_suffix(languages.suffix(path)):
            return False
        is_drafted_from_file = path == self.lessons_file
        if self.reads_text and is_drafted_from_file:
            return False
        if self.scope:
            if not globs.covers(self.scope, path):
                return False
            if not globs.only_exclude(self.paths):  # a glob in `paths` explicitly includes the file
                return True
        return not (self.reads_text and rules_files.may_hold_lessons(path))

    def stems(self, path: str) -> dict[str, str]:
        """Return what each `{name}` in `paths` stands for in a covered path, escaped for use in a glob.

        With `src/{name}.py` in `paths`, the path `src/a.py` gives `{"name": "a"}`.
        """
        stems = globs.match(self.scope, path) or {}
        return {name: globs.escape(text) for name, text in stems.items()}

    def may_match(self, text: str) -> bool:
        """Return False only if the check cannot match the text. This saves most files a parse."""
        return prefilter.may_match(self.needs, self.tokens, self.folds_case, text)


class _SuffixGroup(NamedTuple):
    """The checks that apply to the files with one suffix."""

    checks: list[Check]
    depends_on_path: bool  # whether `Check.depends_on_path` is true for any of the checks


class CheckSet:
    """Checks to run, the files that are exempt from them all, and the problems met in loading them."""

    def __init__(
        self, checks: Iterable[Check], exempt: globs.Scope | None = None, problems: Sequence[str] = ()
    ) -> None:
        self.checks = list(checks)
        self.exempt = exempt or globs.compile_scope([])
        self.problems = list(problems)
        self._suffix_groups: dict[str, _SuffixGroup] = {}
        self._by_subjects: dict[tuple[str, ...], CheckSet] = {}
        self._by_path: dict[str, list[Check]] = {}

    @property
    def ids(self) -> set[str]:
        return {check.id for check in self.checks}

    @property
    def depends_on_branch(self) -> bool:
        return any(check.branches for check in self.checks)

    def on_branch(self, branch: str | None) -> "CheckSet":
        """Return the checks that apply on a branch. If `branch` is None, checks with `branches` only warn."""
        if branch is None:
            return self.with_checks(check.for_unknown_branch() for check in self.checks)
        return self.with_checks(check for check in self.checks if check.applies_on(branch))

    def with_checks(self, checks: Iterable[Check]) -> "CheckSet":
        """Return a set of other checks, with the same exemptions and problems."""
        return CheckSet(checks, self.exempt, self.problems)

    def judging(self, *subjects: str) -> "CheckSet":
        """Return the checks that judge one of the subjects, such as `STATE` or `COMMAND`."""
        if all(check.judges in subjects for check in self.checks):
            return self
        if subjects not in self._by_subjects:  # reusing the set also reuses its answers to `covering`
            checks = [check for check in self.checks if check.judges in subjects]
            self._by_subjects[subjects] = self.with_checks(checks)
        return self._by_subjects[subjects]

    def about_files(self) -> "CheckSet":
        """Return all the checks but those on commands and on commit messages."""
        return self.judging(STATE, FILE_CHANGE, WHOLE_CHANGE)

    def named(self, ids: Sequence[str]) -> "CheckSet":
        """Return the checks with these ids. Raise a UserError if one is not in the set."""
        # A check may be missing because it failed to load, so the error quotes the problems.
        require_known(ids, known=[check.id for check in self.checks], remark=" ".join(self.problems))
        return self.with_checks(check for check in self.checks if check.id in ids)

    def exempts(self, path: str) -> bool:
        return globs.covers(self.exempt, path)

    def covering(self, path: str) -> list[Check]:
        """Return the checks that look at a file. The answer is remembered, since one change asks several times."""
        if path not in self._by_path:
            if len(self._by_path) >= _MAX_REMEMBERED_PATHS:
                self._by_path.clear()
            self._by_path[path] = self._find_covering(path)
        return self._by_path[path]

    def _find_covering(self, path: str) -> list[Check]:
        group = self._suffix_group(languages.suffix(path))
        checks = group.checks
        # `covers` is called only where the suffix is not enough to decide, which saves time on most files.
        if checks and rules_files.may_hold_lessons(path):
            # Even a check with no `paths` may skip a file such as AGENTS.md.
            checks = [check for check in checks if check.covers(path)]
        elif group.depends_on_path:
            checks = [check for check in checks if not check.depends_on_path or check.covers(path)]
        if checks and self.exempts(path):
            return []
        return checks

    def may_match_edit(self, path: str, text: str) -> list[Check]:
        """Return the checks that may have a finding if a single edit leaves `text` in the file at `path`.

        This is a quick filter: it drops the checks that need a literal which `text` lacks.
        """
        covering = self.judging(STATE, FILE_CHANGE).covering(path)
        if path.endswith(".ipynb"):  # a notebook's code is JSON-escaped, so the search could miss a literal
            return covering
        text = text.replace("\r\n", "\n").replace("\r", "\n")  # checks see only "\n" line endings
        return [check for check in covering if check.may_match(text)]

    def _suffix_group(self, suffix: str) -> _SuffixGroup:
        """Return the checks that apply to a suffix. They are worked out once for each suffix."""
        if suffix not in self._suffix_groups:
            checks = [check for check in self.about_files().checks if check.applies_to_suffix(suffix)]
            depends_on_path = any(check.depends_on_path for check in checks)
            self._suffix_groups[suffix] = _SuffixGroup(checks, depends_on_path)
        return self._suffix_groups[suffix]


def require_known(ids: Sequence[str], known: list[str], remark: str = "") -> None:
    """Raise a UserError for the first id that is not in `known`.

    The message ends in `remark` if one is given, and otherwise in a suggestion.
    """
    for check_id in ids:
        if check_id not in known:
            raise UserError(f"there is no check `{check_id}` to run. {remark or suggestion(check_id, known)}")
