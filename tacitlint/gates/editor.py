"""Judge a file while a person edits it: tell the findings that a commit would add from the old ones.

A finding is old if a "base" has it: HEAD, or a commit that is being merged or replayed. The edited text changes
on every keystroke, so the bases are read from git and checked only once.
"""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from tacitlint.core import files, renames
from tacitlint.core.change import Change, FileChange
from tacitlint.core.finding import Finding
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import before, branches
from tacitlint.lint import load_checks, new_findings
from tacitlint.lint.check import FILE_CHANGE, STATE, Check, CheckSet
from tacitlint.lint.engine import Engine, unknown_age_problem
from tacitlint.lint.run_checks import Result


class Review(NamedTuple):
    """What there is to say about one text. Waived findings are left out."""

    new: Sequence[Finding] = ()
    old: Sequence[Finding] = ()  # includes findings of unknown age, each of which also adds a problem
    problems: Sequence[str] = ()

    @property
    def findings(self) -> list[Finding]:
        return sorted([*self.new, *self.old], key=Finding.sort_key)


class _Base:
    """The file as one base has it. `text` is None if the base lacks the file."""

    def __init__(self, engine: Engine, checks: CheckSet, path: str, text: str | None) -> None:
        self.path = path
        self.text = text
        self._engine = engine
        self._checks = checks

    @cached_property
    def result(self) -> Result:
        if self.text is None:
            return Result(findings=[], problems=[])
        return self._engine.check_text(_state_checks(self._checks, self.path), self.path, self.text)

    def change_to(self, path: str, text: str) -> FileChange:
        return FileChange(path, former_path=self.path, before=self.text, after=text)

    def is_same(self, path: str, text: str) -> bool:
        """True if the file is unchanged, apart from its line ends, which git may convert on checkout."""
        if self.text is None or self.path != path:
            return False
        return self.text.replace("\r\n", "\n") == text.replace("\r\n", "\n")


class EditedFile:
    """A file of a project, with the checks and the commits that were current when this object was made."""

    def __init__(self, engine: Engine, project: Project, path: str, text: str) -> None:
        """`path` is relative to the project's root. `text` is used only to recognise a file that was moved."""
        self.project = project
        self.path = path
        self.checks = branches.for_worktree(load_checks.load(project), project.root)
        self.engine = engine
        self._bases: list[_Base] = []
        if project.git_dir and self.checks.covering(path):
            git = Git(project.root).without_user_programs()
            for commit in before.bases_of_next_commit(git):
                change = _change_since(git, commit, path, _as_saved(text), self.checks)
                self._bases.append(_Base(engine, self.checks, change.former_path, change.before))

    def check_of(self, finding: Finding) -> Check:
        [check] = self.checks.named([finding.check]).checks
        return check

    def review(self, unsaved_text: str) -> Review:
        """Return the findings in the editor's text, split into new and old. Outside git, all are new."""
        text = _as_saved(unsaved_text)
        result = self.engine.check_text(_state_checks(self.checks, self.path), self.path, text)
        unwaived = [finding for finding in result.findings if not finding.is_waived]
        problems = self.checks.problems + result.problems
        new = set(unwaived)
        for base in self._bases:
            if new:  # otherwise the base need not be checked
                new &= self._new_since(base, text, result.findings)
        # If a check failed on a base, we cannot tell whether its findings are new. Count them as old.
        for finding in unwaived:
            if finding in new and any(finding.check in base.result.failed_checks for base in self._bases):
                new.remove(finding)
                problems.append(unknown_age_problem(finding))
        about_change = self._about_change(text)
        return Review(
            new=[*about_change.new, *(finding for finding in unwaived if finding in new)],
            old=[finding for finding in unwaived if finding not in new],
            problems=list(dict.fromkeys([*problems, *about_change.problems])),
        )

    def _new_since(self, base: _Base, text: str, findings: list[Finding]) -> set[Finding]:
        if base.is_same(self.path, text):
            return set()
        sides = new_findings.Sides(before=base.result.findings, after=findings)
        return set(new_findings.new_findings({base.change_to(self.path, text): sides}))

    def _about_change(self, text: str) -> Review:
        """Return what is wrong with changing the file at all, as when its path is protected."""
        checks = CheckSet(self.checks.judging(FILE_CHANGE).covering(self.path))
        # Several bases mean a merge or a replay, which may be unable to avoid changing the file.
        if not checks.checks or len(self._bases) != 1:
            return Review()
        [base] = self._bases
        if base.is_same(self.path, text):
            return Review()
        verdict = Engine().judge(checks, [Change([base.change_to(self.path, text)])])
        findings = [finding for finding in verdict.findings if finding.path == self.path]
        return Review(new=findings, problems=verdict.problems)


def _as_saved(text: str) -> str:
    """Return a text as it would be read back from its file."""
    return files.source_or_stand_in(text.encode("utf-8", "replace"))


def _state_checks(checks: CheckSet, path: str) -> list[Check]:
    """Return the checks on what a file holds, without their fixes, which are slow to work out."""
    return [check.without_fix() for check in checks.judging(STATE).covering(path)]


def _change_since(git: Git, commit: str, path: str, text: str, checks: CheckSet) -> FileChange:
    """Return the change of the file at `path` from `commit` to `text`.

    If the commit has no such path, the change is a move from a similar file that was deleted, or else an addition.
    """
    if committed := _texts_in(git, commit, [path]):
        return FileChange(path, former_path=path, before=committed[path], after=text)
    deleted_paths = [
        name
        for name in git.dirty_paths(untracked=False)
        if checks.covering(name) and not os.path.lexists(f"{git.root}/{name}")
    ]
    deletions = [
        FileChange(name, former_path=name, before=old_text, after=None)
        for name, old_text in _texts_in(git, commit, deleted_paths).items()
    ]
    addition = FileChange(path, former_path=path, before=None, after=text)
    return next(change for change in renames.join([*deletions, addition]) if change.path == path)


def _texts_in(git: Git, commit: str, paths: list[str]) -> dict[str, str]:
    """Return the text of each of the files that a commit has, by its path."""
    blob_ids = git.blob_ids([f"{commit}:{path}" for path in paths])
    texts = git.texts(blob_ids.values())
    return {name.removeprefix(f"{commit}:"): texts[blob_id] for name, blob_id in blob_ids.items()}
