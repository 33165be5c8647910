"""Promote lessons: draft, prove, write the check, mark the lesson."""

import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.errors import Problem
from tacitlint.core.project import Project
from tacitlint.core.schema import Table
from tacitlint.lint import loader
from tacitlint.lint.check import Check
from tacitlint.papercuts import fields, ids, log
from tacitlint.papercuts.papercut import ADVICE, PROMOTED, Papercut
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_file, explicit
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.proof import Proof, prove

FAILED = "failed"

_DRAFTERS: list[Callable[[Papercut, Project], Iterator[Draft]]] = [
    explicit.from_check_block,
    explicit.from_grep,
]


class Outcome(NamedTuple):
    papercut: Papercut
    state: str  # promoted, advice or failed
    reason: str  # how the check was made, or why there is none
    check: Check | None = None
    text: str = ""  # of the check file
    proof: Proof = Proof([])


def attempt(papercut: Papercut, project: Project) -> Outcome:
    """What would become of a lesson. Nothing is written."""
    file = f"{project.checks}/{papercut.id}.toml"
    try:
        existing = files.read_text(project.path(file))
        if existing and not check_file.is_untouched(existing):
            return _proven(
                papercut, project, existing, f"{file}, which a person wrote or edited and which is kept"
            )
        for drafter in _DRAFTERS:
            for draft in drafter(papercut, project):
                text = check_file.render(_complete(draft, papercut), draft.comment)
                return _proven(papercut, project, text, draft.origin)
        raise Decline("it has no grep and no check block")
    except Decline as reason:
        return Outcome(papercut, ADVICE, str(reason))
    except Problem as error:
        return Outcome(papercut, FAILED, str(error))


def _proven(papercut: Papercut, project: Project, text: str, origin: str) -> Outcome:
    check = loader.load(f"{project.checks}/{papercut.id}.toml", text.encode("utf-8", "surrogateescape"))
    proof = prove(check, project)
    if proof.failures:
        return Outcome(papercut, FAILED, f"the check from {origin} {proof.failures[0]}")
    return Outcome(papercut, PROMOTED, origin, check, text, proof)


def _complete(draft: Draft, papercut: Papercut) -> Table:
    text = explicit.without_greps(papercut.text)
    message = (
        re.sub(r"\s*\(\s*\)", "", fields.summary(text)).rstrip(" :：")
        or "The lesson's grep must find nothing."
    )
    why = fields.one_line(fields.text_of(text, fields.WHY))
    return {
        "message": message,
        "why": why[:1].upper() + why[1:],
        **draft.table,
        "paths": _narrow(papercut.paths, draft.table.get("paths", [])),
    }


def _narrow(scope: list[str], own: list[str] | str) -> list[str]:
    """The draft's paths within those of the lesson's file. Where both name places, the draft's stand."""
    own = [own] if isinstance(own, str) else own
    names, excluded = [glob for glob in own if glob[0] != "!"], [glob for glob in own if glob[0] == "!"]
    folders = [glob.removesuffix("**") for glob in scope if glob.endswith(("/**", "/")) and glob[0] != "!"]
    if not names:
        return scope + excluded
    if not scope or any("/" in name for name in names):
        return own
    others = [glob for glob in scope if glob[0] == "!" or not glob.endswith(("/**", "/"))]
    return [f"{folder}**/{name}" for folder in folders for name in names] + others + excluded


def record(outcome: Outcome, project: Project) -> None:
    """Write the check, then mark its lesson: a kill in between leaves a lesson that is merely due."""
    store = Store.of(project)
    if outcome.state == FAILED:
        return
    with store.locked():
        project.opt_in()
        if outcome.check and files.read_text(project.path(outcome.check.file)) != outcome.text:
            files.write_text(project.path(outcome.check.file), outcome.text)
        papercut = store.get(outcome.papercut.id)
        if papercut.state == outcome.state or (papercut.state == PROMOTED and has_check(papercut, project)):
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


def has_check(papercut: Papercut, project: Project) -> bool:
    return os.path.exists(os.path.join(project.root, project.checks, f"{papercut.id}.toml"))
