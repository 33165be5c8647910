"""Run checks on one file, change, command or commit message. This is the work that the engine hands to a worker."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from tacitlint.core.change import Change
from tacitlint.core.commit_message import Message
from tacitlint.core.errors import UserError
from tacitlint.core.files import MAX_FILE_BYTES
from tacitlint.core.finding import Finding
from tacitlint.core.stand_ins import NOT_FETCHED, OVERSIZE, UNREADABLE, is_stand_in
from tacitlint.lint import findings, kinds, waivers
from tacitlint.lint.check import Check
from tacitlint.lint.kinds.base import Kind
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages
from tacitlint.lint.time_limit import MEGABYTE, OutOfTime, TimeLimit
from tacitlint.lint.workers import Crash

if TYPE_CHECKING:  # only a run on many files imports it
    from tacitlint.lint.literal_index import LiteralIndex

NOT_FETCHED_CAUSE = "it is in Git LFS and has not been fetched. Run `git lfs pull`"
_HOW_TO_EXCLUDE = "To leave it out, add it to `exclude` in the settings."
# A check on a change may also read unchanged files, so its time limit allows for this many more characters.
_TREE_ALLOWANCE = 8 * MEGABYTE


class Result(NamedTuple):
    """The findings and problems from checking one subject (a file, a change or a command), or several."""

    findings: list[Finding]
    problems: list[str]
    binary_files: int = 0  # how many files had no usable text: binary, oversized, unreadable or not fetched
    failed_checks: Sequence[str] = ()  # the ids of the checks that could not finish on the subject

    @classmethod
    def from_outcome(cls, outcome: Self | Crash, subject: str, checks: Sequence[Check]) -> Self:
        """Return the outcome of running `checks` as a result. A crash becomes a problem that names the subject."""
        if isinstance(outcome, Crash):
            problems = [_not_checked(subject, str(outcome))]
            return cls(findings=[], problems=problems, failed_checks=[check.id for check in checks])
        return outcome

    @classmethod
    def total(cls, results: Sequence[Self]) -> Self:
        """Combine results into one.

        A result's `failed_checks` count only if the result has a problem. Without one, those checks merely
        skipped a binary file, such as an image.
        """
        failed = {check_id for result in results if result.problems for check_id in result.failed_checks}
        return cls(
            [finding for result in results for finding in result.findings],
            [problem for result in results for problem in result.problems],
            sum(result.binary_files for result in results),
            sorted(failed),
        )


class Checker:
    """Runs checks under a time limit. A check that ran out of time is not tried on later subjects."""

    def __init__(self, index: "LiteralIndex | None" = None) -> None:
        self._index = index
        self._timeouts: dict[str, str] = {}  # the message for each check that ran out of time, by its id

    def check_file(self, path: str, text: str, checks: Sequence[Check], text_before: str = "") -> Result:
        """Run checks on a whole file. If it has no usable text, `text` is a stand-in such as `OVERSIZE`.

        `text_before` is the file's text before a change. Passing it saves time: a finding on a line that the
        change did not add may then come without a preview of its fix.
        """
        text_check_ids = [check.id for check in checks if check.reads_text]
        if not text_check_ids:
            # All the checks are on paths, so they need the text only for its waiver comments. A text without
            # waivers is dropped, so that one that cannot be read, such as a broken notebook, causes no problem.
            text_with_waivers = text if waivers.MARK in text else ""
            return self._check_text(path, text_with_waivers, checks)
        if is_stand_in(text):  # only the checks on paths can run
            path_checks = [check for check in checks if not check.reads_text]
            result = self._check_text(path, text="", checks=path_checks)
            problems = _stand_in_problems(path, text) + result.problems
            return Result(result.findings, problems, binary_files=1, failed_checks=text_check_ids)
        return self._check_text(path, text, checks, text_before)

    def check_change(self, check: Check, change: Change) -> Result:
        """Run a check that judges one file's change, or the whole change."""

        def find(kind: Kind, check: Check) -> list[Finding]:
            return _find_in_change(kind, check, change)

        # The size only sets the time limit, and the old texts serve as an estimate of what will be parsed.
        size = sum(len(file.before or "") for file in change.files) + _TREE_ALLOWANCE
        return self._run([check], find, subject="the change", size=size)

    def check_command(self, line: str, checks: Sequence[Check], is_powershell: bool) -> Result:
        source = Source.of_command(line, is_powershell)
        parse_problems = source.shell_line.problems  # parsed here, so that no check is charged the time
        result = self._check_source(source, checks, subject="the command", size=len(line))
        return result._replace(problems=parse_problems + result.problems)

    def check_message(self, message: Message, checks: Sequence[Check]) -> Result:
        source = Source.of_message(message.text)
        result = self._check_source(source, checks, subject="a commit's message", size=len(message.text))
        return result._replace(
            findings=[finding._replace(commit=message.commit) for finding in result.findings]
        )

    def _check_text(self, path: str, text: str, checks: Sequence[Check], text_before: str = "") -> Result:
        """Run checks on a file's text, skipping those that cannot match. `text` must not be a stand-in."""
        try:
            source = Source(path, text)
        except UserError as error:  # a broken notebook; the error's text is a sentence without its subject
            problems = [_not_checked(path, f"it {error}")]
            return Result(findings=[], problems=problems, failed_checks=[check.id for check in checks])
        if self._index:
            checks = self._index.not_ruled_out(checks, source.text)
        not_ruled_out = [check for check in checks if _may_match(check, source)]
        return self._check_source(
            source, not_ruled_out, subject=path, size=len(text), text_before=text_before
        )

    def _check_source(
        self, source: Source, checks: Sequence[Check], subject: str, size: int, text_before: str = ""
    ) -> Result:
        def find(kind: Kind, check: Check) -> list[Finding]:
            return findings.from_hits(check, source, kind.find_in_source(check, source), text_before)

        return self._run(checks, find, subject, size)

    def _run(
        self, checks: Iterable[Check], find: Callable[[Kind, Check], list[Finding]], subject: str, size: int
    ) -> Result:
        """Call `find` for each check, with the time allowed for `size` characters.

        A timeout or a UserError becomes a problem that names `subject`. A check that timed out earlier is
        skipped, and its problem is repeated.
        """
        found: list[Finding] = []
        problem_by_check = {}
        for check in checks:
            if check.id in self._timeouts:
                problem_by_check[check.id] = self._timeouts[check.id]
                continue
            kind = kinds.get(check.kind)  # outside the time limit, since it may import a parser
            try:
                with TimeLimit(size):
                    found += find(kind, check)
            except OutOfTime:
                problem_by_check[check.id] = self._timeouts[check.id] = _timeout_problem(check, subject)
            except UserError as error:
                problem_by_check[check.id] = f"{subject} was not fully checked: it {error}. {_HOW_TO_EXCLUDE}"
        return Result(found, problems=list(problem_by_check.values()), failed_checks=list(problem_by_check))


def _may_match(check: Check, source: Source) -> bool:
    """Return False if the file is in another language, or lacks some text that every match would hold."""
    # The language is tested again here because `Check.covers` sees only the path. It accepts every file without
    # a suffix, since such a file's language comes from its `#!` line.
    is_in_language = not check.grammars or source.suffix in check.grammars
    return is_in_language and check.may_match(source.text)


def _find_in_change(kind: Kind, check: Check, change: Change) -> list[Finding]:
    change_findings = []
    for source, hit in kind.find_in_change(check, change):
        change_findings += findings.from_hits(check, source, [hit])
    return change_findings


def _stand_in_problems(path: str, stand_in: str) -> list[str]:
    """Return a problem for a file that has no usable text, unless it is just a binary file such as an image."""
    is_code = languages.suffix(path) in languages.GRAMMAR_OF_SUFFIX
    if stand_in == OVERSIZE:
        return [_not_checked(path, f"it is over {MAX_FILE_BYTES // MEGABYTE} MB")]
    if stand_in == UNREADABLE:
        return [_not_checked(path, "it cannot be read")]
    if stand_in == NOT_FETCHED and (is_code or _is_named_like_text(path)):
        return [_not_checked(path, NOT_FETCHED_CAUSE)]
    if is_code:  # it is binary, though its name says otherwise, as when it is in UTF-16
        return [_not_checked(path, "it has NUL bytes. Save it as UTF-8")]
    return []


def _is_named_like_text(path: str) -> bool:
    import mimetypes  # noqa: PLC0415 (slow to import, and only a missing LFS file needs it)

    media_type, compression = mimetypes.guess_type(path)
    if media_type is None or compression:
        return False
    return media_type.startswith("text/") or media_type.endswith(("json", "xml"))


def _not_checked(subject: str, cause: str) -> str:
    return f"{subject} was not checked: {cause}. {_HOW_TO_EXCLUDE}"


def _timeout_problem(check: Check, subject: str) -> str:
    return (
        f"{check.file}: the check `{check.id}` ran out of time on {subject} and was stopped. "
        "If it has a repeat inside a repeat, as in `(a+)+`, simplify it. "
        "If a generated or minified file is the cause, add that to `exclude` in the settings."
    )
