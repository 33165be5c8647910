"""Promote lessons: draft, prove, write the check, mark the lesson."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import files, progress
from tacitlint.core.errors import Problem
from tacitlint.core.git import Git
from tacitlint.core.model import Model
from tacitlint.core.project import Project
from tacitlint.core.schema import Table, parse_toml
from tacitlint.lint import backtest, catalog, loader
from tacitlint.lint.check import Check, CheckSet
from tacitlint.papercuts import fields, ids, log
from tacitlint.papercuts.papercut import ADVICE, PROMOTED, Papercut
from tacitlint.papercuts.store import Store
from tacitlint.promote import (
    by_model,
    check_file,
    contrast,
    drop_in,
    explicit,
    setting,
    statements,
    vocabulary,
)
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.proof import Proof, prove
from tacitlint.promote.statements import reading

FAILED = "failed"  # the lesson spells out a check, and that is wrong
UNASKED = "unasked"  # the model was wanted and did not answer

_DRAFTERS = (explicit.from_check_block, explicit.from_grep, contrast.from_examples, statements.from_statement)
_BACKTEST_COMMITS = 50
_ENOUGH_COMMITS = 20
_MAX_MESSAGE = 400


class Outcome(NamedTuple):
    papercut: Papercut
    state: str  # promoted, advice, failed or unasked
    reason: str  # how the check was made, or why there is none
    check: Check | None = None
    text: str = ""  # of the check file
    proof: Proof = Proof([])


class Promoter:
    """`is_outside`: the lessons are those of a file that is only read."""

    def __init__(self, project: Project, is_outside: bool = False, model: Model | None = None) -> None:
        self._project, self._is_outside, self._model = project, is_outside, model
        self._model_fault = ""

    def attempt(self, papercuts: Sequence[Papercut]) -> list[Outcome]:
        """What would become of each lesson. Nothing is written."""
        outcomes = [
            self._attempt(own) for own in progress.track(papercuts, len(papercuts), "Compiling lessons")
        ]
        if self._is_outside:
            present = catalog.load(self._project, even_off=True).checks
            outcomes = [_unless_present(own, present) for own in outcomes]
        return self._backtested(outcomes) if self._project.git_dir else outcomes

    def _file(self, papercut: Papercut) -> str:
        return f"{self._project.checks}/{papercut.id}.toml"

    def _attempt(self, papercut: Papercut) -> Outcome:
        existing = files.read_text(self._project.path(self._file(papercut)))
        if existing and self._is_outside and papercut.file not in existing:  # another lesson's check
            return self._attempt(papercut._replace(id=f"{papercut.id}-{ids.digest(papercut.text)[:4]}"))
        if existing and not check_file.is_untouched(existing):
            return self._proven(
                papercut, existing, Draft({}, "the file as a person left it", is_explicit=True)
            )
        reasons = []
        for drafter in _DRAFTERS:
            try:
                for draft in drafter(papercut, self._project):
                    outcome = self._proven(papercut, self._render(draft, papercut), draft)
                    if outcome.check and drafter is not explicit.from_check_block:
                        return self._with_fix(outcome, draft)
                    if outcome.check or draft.is_explicit:
                        return outcome
                    reasons.append(outcome.reason)
            except Decline as reason:
                if reason.is_final:
                    return self._by_model(papercut, str(reason))
                reasons.append(str(reason))
            except Problem as error:
                return Outcome(papercut, FAILED, str(error))
        return self._by_model(
            papercut, reasons[0] if reasons else "it states no rule that can be checked as written"
        )

    def _with_fix(self, outcome: Outcome, draft: Draft) -> Outcome:
        if not (outcome.check and (fix := drop_in.fix_for(outcome.check, outcome.papercut))):
            return outcome
        kind = outcome.check.kind
        draft = draft._replace(table=draft.table | {kind: draft.table[kind] | {"fix": fix}})
        fixing = self._proven(outcome.papercut, self._render(draft, outcome.papercut), draft)
        return fixing if fixing.check else outcome

    def _by_model(self, papercut: Papercut, reason: str) -> Outcome:
        failed: list[tuple[str, str]] = []
        while self._model and len(failed) < by_model.ROUNDS:
            try:
                if self._model_fault:
                    raise Problem(self._model_fault)
                toml = by_model.ask(self._model, papercut, self._project, failed)
            except Decline as refusal:
                return Outcome(papercut, ADVICE, str(refusal))
            except Problem as error:
                self._model_fault = str(error)
                return Outcome(papercut, UNASKED, str(error))
            try:
                draft = Draft(parse_toml(toml.encode("utf-8", "replace")), "a model")
                outcome = self._proven(papercut, self._render(draft, papercut), draft)
            except Problem as error:
                outcome = Outcome(papercut, FAILED, f"the check from a model {error}")
            if outcome.check:
                return outcome
            failed.append((toml, reason := outcome.reason))
        return Outcome(papercut, ADVICE, reason)

    def _render(self, draft: Draft, papercut: Papercut) -> str:
        text = explicit.without_greps(papercut.text_in_context)
        message = re.sub(r"\s+\(\s*\)", "", fields.summary(text)).rstrip(" :：") or "Do not write this."
        why = fields.one_line(fields.text_of(text, fields.WHY))
        table: Table = {"message": message[:_MAX_MESSAGE], "why": why[:1].upper() + why[1:], **draft.table}
        own = table.get("paths", [])
        if "command" not in table and (
            isinstance(own, str) or (isinstance(own, list) and all(isinstance(g, str) and g for g in own))
        ):
            table["paths"] = setting.narrow(papercut.paths, own)
        return check_file.render(
            table | ({"source": papercut.file} if self._is_outside else {}), draft.comment
        )

    def _proven(self, papercut: Papercut, text: str, draft: Draft) -> Outcome:
        recommended = [span for span in reading.read(papercut).recommended() if not vocabulary.is_place(span)]
        try:
            check = loader.load(self._file(papercut), text.encode("utf-8", "surrogateescape"))
            proof = prove(check, self._project, recommended if draft.table else [], draft.is_explicit)
        except Problem as error:
            return Outcome(papercut, FAILED, str(error))
        if proof.failures:
            return Outcome(papercut, FAILED, f"the check from {draft.origin} {proof.failures[0]}")
        return Outcome(papercut, PROMOTED, draft.origin, check, text, proof)

    def _backtested(self, outcomes: list[Outcome]) -> list[Outcome]:
        checks = CheckSet([own.check for own in outcomes if own.check], catalog.exempt(self._project))
        replayed = backtest.run(checks, Git(self._project.root), _BACKTEST_COMMITS)
        return [
            _weighed(own, replayed.commits, len(replayed.flagged[own.check.id]))
            if own.check and own.check.id in replayed.flagged
            else own
            for own in outcomes
        ]

    def record(self, outcome: Outcome) -> None:
        """Write the check, then mark its lesson: a kill in between leaves a lesson that is merely due."""
        project, store = self._project, Store.of(self._project)
        with store.locked():
            if outcome.check or (outcome.state == ADVICE and not self._is_outside):
                project.opt_in()
            if outcome.check and files.read_text(project.path(outcome.check.file)) != outcome.text:
                files.write_text(project.path(outcome.check.file), outcome.text)
            if outcome.state in (PROMOTED, ADVICE) and not self._is_outside:
                self._mark(outcome, store, store.get(outcome.papercut.id))

    def _mark(self, outcome: Outcome, store: Store, papercut: Papercut) -> None:
        if papercut.state == outcome.state or (
            papercut.state == PROMOTED and has_check(papercut, self._project)
        ):
            return
        store.log.adopt(papercut.id, papercut.hits)
        if outcome.check:
            store.log.append(papercut.id, log.PROMOTED)
        else:
            details: Table = {
                "reason": outcome.reason,
                "hits": papercut.hits,
                "digest": ids.digest(papercut.text),
            }
            store.log.append(papercut.id, log.ADVICE, **details)
        store.mark(papercut, state=outcome.state)


def _unless_present(outcome: Outcome, present: list[Check]) -> Outcome:
    """A second check would report each mistake twice."""
    own = outcome.check
    twins = [c for c in present if own and c.id != own.id and (c.spec, c.paths) == (own.spec, own.paths)]
    return Outcome(outcome.papercut, ADVICE, f"{twins[0].file} checks this already") if twins else outcome


def _weighed(outcome: Outcome, commits: int, stopped: int) -> Outcome:
    """A check that would have stopped over a tenth of recent commits starts as a warning."""
    outcome = outcome._replace(proof=outcome.proof._replace(commits=commits, stopped=stopped))
    is_noisy = commits >= _ENOUGH_COMMITS and stopped * 10 > commits
    if not (
        outcome.check
        and outcome.check.severity == "error"
        and is_noisy
        and check_file.is_untouched(outcome.text)
    ):
        return outcome
    comment = f"A warning to start with: it would have stopped {stopped} of the last {commits} commits."
    text = check_file.render(parse_toml(outcome.text.encode()) | {"severity": "warning"}, comment)
    return outcome._replace(check=outcome.check.replace(severity="warning"), text=text)


def has_check(papercut: Papercut, project: Project) -> bool:
    return os.path.exists(os.path.join(project.root, project.checks, f"{papercut.id}.toml"))
