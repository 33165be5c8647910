"""Build the team's report on HEAD.

`history.py` explains the samples and the replay. A trailer is a line of a commit's message that skips a check.
A `Count` that is not complete is a lower bound, because something could not be read or checked.
"""

import os
import tempfile
from collections import Counter

from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.git.isolated import IsolatedGit
from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.core.severity import Severity
from tacitlint.lint import check_paths, load_checks, overrides, unloaded_checks
from tacitlint.lint.check import COMMAND, Check, CheckSet
from tacitlint.report import committed, exemptions, history, origins, rules
from tacitlint.report.figures import NOT_COUNTED, CheckRow, Count, DatedCommit, Status, TeamReport, Totals

_SHALLOW = (
    "This is a shallow clone, so the commits before its first are not sampled, replayed or searched for "
    "trailers. Run `git fetch --unshallow`; in GitHub Actions, set `fetch-depth: 0`."
)


def build(project: Project, commits_to_replay: int) -> TeamReport:
    """Return the report on the project's HEAD.

    The settings, checks and rules are read from a temporary copy of HEAD, so uncommitted changes have no effect.
    """
    if project.git_dir is None:
        return TeamReport(not_counted=["This is not a git repository, so there is no history to count."])
    source = Git(project.root)
    head = source.resolve_commit("HEAD")
    if head is None:
        return TeamReport(not_counted=["There are no commits yet, so there is no history to count."])
    with tempfile.TemporaryDirectory(prefix="tacitlint-report-") as temporary:
        folder = os.path.realpath(temporary)
        git = IsolatedGit(source, head, os.path.join(folder, "history"))
        copy_root = os.path.join(folder, "commit")
        try:
            copy = committed.copy(git, copy_root, project.root)
            report = _Builder(copy, git, commits_to_replay, cache_name=f"report {project.root}").report()
        except UserError as error:  # such as settings that do not parse
            report = TeamReport(not_counted=[f"Nothing in commit {head} was counted: {error}"])
    messages = [_without_copy_root(message, copy_root) for message in report.not_counted]
    report.not_counted = list(dict.fromkeys(messages))
    return report


def _without_copy_root(message: str, copy_root: str) -> str:
    """Take the temporary copy's path, which differs from run to run, out of a message.

    "<copy_root>/AGENTS.md" becomes "AGENTS.md", and "<copy_root>" alone becomes "HEAD".
    """
    return message.replace(copy_root + os.sep, "").replace(copy_root, "HEAD")


def uncommitted_definitions(project: Project) -> list[str]:
    """Return the paths of the settings, checks, rules files and papercuts with changes that `build` will not see."""
    if project.git_dir is None:
        return []
    return sorted(filter(committed.definitions(project), Git(project.root).dirty_paths()))


class _Builder:
    """Reads the checks, the rules and the history when it is created. `report` then adds up the figures."""

    def __init__(self, copy: committed.Copy, git: Git, commits_to_replay: int, cache_name: str) -> None:
        self._copy = copy
        self._project = copy.project
        if not self._project.opted_in:
            raise UserError(
                " ".join(copy.problems) or f"it has no {SETTINGS_FILE} and no papercuts. Commit them."
            )
        self._checks = load_checks.load_all(self._project)
        self._missing_check_problems = copy.problems + _missing_check_problems(self._project)
        self._rules = rules.read(self._project, self._checks)
        # The fixes are dropped, since the report only counts findings.
        counted_checks = CheckSet(
            [check.without_fix() for check in self._checks.checks if _is_counted(check)], self._checks.exempt
        )
        self._is_shallow = git.is_shallow()
        self._history = history.read(counted_checks, git, commits_to_replay, cache_name)
        self._waivers = exemptions.find_waivers(counted_checks, git, self._history.waived)
        self._trailers = exemptions.find_trailers(git)

    def report(self) -> TeamReport:
        samples = [DatedCommit.of(commit) for commit in self._history.samples]
        rows = self._rows()
        return TeamReport(
            not_counted=self._not_counted(),
            head=samples[-1],
            samples=samples,
            replayed=self._history.backtest.commit_count,
            totals=self._totals(rows),
            rules=self._rules.rules,
            checks=sorted(rows, key=_most_active_first),
            waivers=self._waivers.found,
            trailers=self._trailers,
        )

    def _not_counted(self) -> list[str]:
        messages = [_SHALLOW] if self._is_shallow else []
        messages += self._missing_check_problems
        for part in (self._checks, self._rules, self._history, self._waivers):
            messages += part.problems
        return messages

    def _rows(self) -> list[CheckRow]:
        """Return a row for each check file, even if it does not load."""
        loaded = {check.id: check for check in self._checks.checks}
        origin_by_id = origins.by_check_id(self._project, self._checks, self._rules.rules)
        trailer_counts = Counter(trailer.check for trailer in self._trailers)
        rows = []
        for check_id, file in check_paths.files_by_id(self._project).items():
            override = overrides.describe(self._project.settings.overrides.get(check_id, {}))
            row = CheckRow(
                check_id, file, origin_by_id.get(check_id, ""), severity=None, message="", override=override
            )
            row.trailers = Count.of(trailer_counts[check_id], complete=not self._is_shallow)
            if check := loaded.get(check_id):
                row.severity, row.message = check.severity, check.message
                if _is_counted(check):
                    row.agent_only = check.judges == COMMAND
                    self._add_figures(row, check)
            else:  # the check does not load
                row.old_findings = [NOT_COUNTED for _sample in self._history.samples]
                row.flagged = row.waivers = NOT_COUNTED
            rows.append(row)
        return rows

    def _add_figures(self, row: CheckRow, check: Check) -> None:
        """Fill in a row's old findings, flagged commits and waivers. Any that do not apply to the check stay None."""
        counts_per_sample, backtest = self._history.old_findings, self._history.backtest
        row.covers_no_file = check.id in self._history.checks_without_files
        if check.id in counts_per_sample[-1]:  # only checks on a file's state run on the samples
            row.old_findings = [counts[check.id] for counts in counts_per_sample]
        if check.id in backtest.flagged:  # every replayed check is a key, even if it flagged nothing
            row.flagged_commits = [DatedCommit.of(flagged.commit) for flagged in backtest.flagged[check.id]]
            # With no commit to replay, the count is unknown rather than 0.
            is_complete = backtest.commit_count > 0 and check.id not in backtest.failed_checks
            row.flagged = Count.of(len(row.flagged_commits), is_complete)
        if exemptions.can_be_waived(check):
            # The last sample is HEAD, whose waivers are the ones counted.
            ran_on_every_file = row.old_findings is None or row.old_findings[-1].complete
            is_complete = ran_on_every_file and check.id not in self._waivers.failed_checks
            waivers = [waiver for waiver in self._waivers.found if waiver.check == check.id]
            row.waivers = Count.of(len(waivers), is_complete)

    def _totals(self, rows: list[CheckRow]) -> Totals:
        statuses = Counter(rule.status for rule in self._rules.rules)
        has_every_rule = not self._rules.problems and not self._copy.problems
        trends = [row.old_findings for row in rows if row.old_findings]  # each has one count per sample
        return Totals(
            rules={status: Count.of(statuses[status], has_every_rule) for status in Status},
            checks=Count.of(len(rows), complete=not self._missing_check_problems),
            old_findings=[
                self._sum_over_checks([trend[sample_index] for trend in trends])
                for sample_index in range(len(self._history.samples))
            ],
            stopped=self._count_stopped_commits(rows),
            waivers=self._sum_over_checks([row.waivers for row in rows if row.waivers is not None]),
            trailers=Count.of(len(self._trailers), complete=not self._is_shallow),
        )

    def _sum_over_checks(self, counts: list[Count]) -> Count:
        """Add up the checks' counts. The sum is incomplete if any count is, or if a check may be missing."""
        total = Count.total(counts)
        return Count.of(total.count or 0, complete=total.complete and not self._missing_check_problems)

    def _count_stopped_commits(self, rows: list[CheckRow]) -> Count:
        """Count the replayed commits that at least one blocking check flagged."""
        # A check that does not load has no severity. It might block, so it makes the count incomplete.
        may_block = [row for row in rows if row.severity in (Severity.ERROR, None)]
        stopped = {commit for row in may_block for commit in row.flagged_commits}
        is_replay_complete = all(row.flagged.complete for row in may_block if row.flagged)
        return Count.of(len(stopped), complete=is_replay_complete and not self._missing_check_problems)


def _missing_check_problems(project: Project) -> list[str]:
    """Return the reasons why checks may be missing from the report, such as a misnamed file or a duplicate id.

    Having no checks at all is also reported.
    """
    folder = check_paths.ChecksFolder(project)
    problems = unloaded_checks.problems(project, folder) + load_checks.duplicate_id_problems(project)
    if not folder.check_files and not problems:
        return [f"No check is committed in {project.checks_folder}/, so no code was checked."]
    return problems


def _is_counted(check: Check) -> bool:
    """False for a check that is off, and for a reminder, whose findings are not mistakes."""
    return check.severity.runs and not check.severity.reminds


def _most_active_first(row: CheckRow) -> tuple[bool, int, int, int, str]:
    """Sort key: checks that do not load first, then by most flagged commits, most old findings and highest severity."""
    old_findings = row.old_findings[-1].count if row.old_findings else None
    strength = row.severity.strength if row.severity else 0
    return row.severity is not None, -len(row.flagged_commits), -(old_findings or 0), -strength, row.check
