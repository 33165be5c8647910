"""Code actions: fix a finding, waive it, or fix the whole file.

An offer is an action whose edit has not been computed yet. If the editor allows it, an action is deferred: it is
sent with a ticket in place of the edit, and `resolve` computes the edit once the user chooses the action.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from lsprotocol import types

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding
from tacitlint.gates.editor import EditedFile
from tacitlint.lint import add_waivers
from tacitlint.lint.check import STATE
from tacitlint.lint.findings import NO_REASON
from tacitlint.lint.fix import rewrite
from tacitlint.render.terminal import safe_line
from tacitlint.servers.lsp import diagnostics
from tacitlint.servers.lsp.documents import Document

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = "source.fixAll.tacitlint"

_MAX_FINDINGS = 5  # of a selection; a longer menu would help nobody
# The reason that each waive action writes, by the end of the action's title. An empty reason waives nothing:
# the finding stays until the user types a reason.
_REASON_BY_TITLE = {"as a false positive": "false positive", "with a reason that you type": ""}


class Abilities(NamedTuple):
    """What the editor says that it understands."""

    versioned_edits: bool
    disabled_actions: bool
    deferred_edits: bool  # the editor can ask for an action's edit later, when the user chooses the action


class Ticket(NamedTuple):
    """The `data` of a deferred action, by which its offer is found again."""

    uri: str
    version: int | None
    start: tuple[int, int]  # of the selection
    end: tuple[int, int]
    number: int  # of the offer, among those for the selection


class _Offer(NamedTuple):
    """An action whose edit has not been worked out."""

    title: str
    kind: str
    make_text: Callable[[], str]  # returns the document's new text, or raises a UserError that says why not
    finding: Finding | None = None
    is_preferred: bool = False


def in_range(
    document: Document, request: types.CodeActionParams, abilities: Abilities
) -> list[types.CodeAction]:
    """Return the actions for a selection, of the kinds that the editor asks for.

    An action that cannot be applied is returned as disabled, or is left out if the editor cannot show that.
    A deferred action is always returned, since only `resolve` finds out whether it can be applied.
    """
    only = request.context.only  # the kinds that are asked for; empty or None for any kind
    actions = []
    if _is_asked_for(QUICK_FIX, only):
        for number, offer in enumerate(_quick_fixes(document, request.range)):
            if abilities.deferred_edits:  # faster, since computing each edit parses the file again
                actions.append(_deferred(offer, number, document, request.range))
            else:
                actions.append(_with_edit(offer, document, abilities))
    # FIX_ALL is offered only if the editor asks for it, as an editor does to fix a file on saving.
    is_fix_on_save = only and _is_asked_for(FIX_ALL, only)
    if is_fix_on_save and _fixable(document) and document.file:
        offer = _fix_all(FIX_ALL, document.file, document.buffer.source)
        actions.append(_with_edit(offer, document, abilities))
    return [action for action in actions if abilities.disabled_actions or not action.disabled]


def resolve(document: Document, title: str, ticket: Ticket, abilities: Abilities) -> types.CodeAction:
    """Return a deferred action with its edit. Raise a UserError if the action is out of date or cannot be applied."""
    selection = types.Range(types.Position(*ticket.start), types.Position(*ticket.end))
    # Offers are not stored, so list them again. The title tells whether the number still means the same offer.
    offer_by_number = dict(enumerate(_quick_fixes(document, selection)))
    offer = offer_by_number.get(ticket.number)
    if ticket.version != document.buffer.version or offer is None or offer.title != title:
        raise UserError("the file or its checks have changed")
    action = _with_edit(offer, document, abilities)
    if action.disabled:
        raise UserError(action.disabled.reason)
    return action


def _quick_fixes(document: Document, selection: types.Range) -> list[_Offer]:
    """Return the offers to fix or waive each selected finding.

    "Fix all" comes last, if a selected finding has a fix and so does another finding in the file.
    """
    selected = _selected(_editable(document), document, selection)
    if document.file is None:  # tested only now, since the review in `_editable` is what loads the file
        return []
    file, text = document.file, document.buffer.source
    offers = [offer for finding in selected for offer in _offers_for(finding, file, text)]
    fixable = _fixable(document)
    if len(fixable) > 1 and any(finding in fixable for finding in selected):
        offers.append(_fix_all(QUICK_FIX, file, text))
    return offers


def _editable(document: Document) -> list[Finding]:
    """Return a document's findings, without those in a notebook's cells, which are never edited."""
    return [finding for finding in document.review().findings if not finding.cell]


def _fixable(document: Document) -> list[Finding]:
    """Return the document's editable findings whose check has a fix."""
    findings = _editable(document)
    if document.file is None:  # tested only now, since the review in `_editable` is what loads the file
        return []
    fixing_ids = {check.id for check in document.file.checks.checks if check.has_fix}
    return [finding for finding in findings if finding.check in fixing_ids]


def _selected(findings: list[Finding], document: Document, selection: types.Range) -> list[Finding]:
    """Return the first few findings that a selection touches or, if it touches none, that share a line with it."""
    positions = document.positions()
    touched, on_lines = [], []
    for finding in findings:
        extent = positions.range_of(finding)
        if extent.start <= selection.end and selection.start <= extent.end:
            touched.append(finding)
        elif extent.start.line <= selection.end.line and selection.start.line <= extent.end.line:
            on_lines.append(finding)
    return (touched or on_lines)[:_MAX_FINDINGS]


def _offers_for(finding: Finding, file: EditedFile, text: str) -> Iterator[_Offer]:
    """Yield the offer to fix a finding and the offers to waive it, where each is possible."""
    check = file.check_of(finding)
    if check.has_fix:
        fix = partial(rewrite.fix_finding, check, text, finding, file.engine.runner)
        yield _Offer(f"Fix {check.id}", QUICK_FIX, fix, finding, is_preferred=True)
    if check.judges != STATE:  # a comment cannot waive a finding about a change, such as to a protected path
        return
    if finding.detail == NO_REASON:  # the finding already has a waiver, which only lacks a reason
        return

    @cache  # the waiver's place is the same whatever the reason
    def plan_waiver() -> add_waivers.PlannedWaiver:
        return add_waivers.plan_for(file.engine, text, finding)

    def text_with_waiver(reason: str) -> str:
        return add_waivers.insert(text, [plan_waiver()], reason)

    for title, reason in _REASON_BY_TITLE.items():
        yield _Offer(f"Waive {check.id} {title}", QUICK_FIX, partial(text_with_waiver, reason), finding)


def _fix_all(kind: str, file: EditedFile, text: str) -> _Offer:
    def fix() -> str:
        fixed = rewrite.fix_text(file.checks.covering(file.path), file.path, text, file.engine.runner)
        if fixed.text == text:
            raise UserError("; ".join(fixed.refusals) or "no finding has a safe fix")
        return fixed.text

    return _Offer("Fix all tacitlint findings in this file", kind, fix)


def _is_asked_for(kind: str, only: Sequence[str] | None) -> bool:
    """True if `only` is empty, or has the kind or one above it, as `source` is above `source.fixAll`."""
    return not only or any(f"{kind}.".startswith(f"{asked}.") for asked in only)


def _without_edit(offer: _Offer, document: Document) -> types.CodeAction:
    action = types.CodeAction(offer.title, kind=offer.kind, is_preferred=offer.is_preferred)
    if offer.finding:
        is_old = offer.finding in document.review().old
        action.diagnostics = [diagnostics.of_finding(offer.finding, document.positions(), is_old)]
    return action


def _deferred(offer: _Offer, number: int, document: Document, selection: types.Range) -> types.CodeAction:
    """Return an offer as an action with no edit, and with the ticket that `resolve` needs to find the offer."""
    action = _without_edit(offer, document)
    start = (selection.start.line, selection.start.character)
    end = (selection.end.line, selection.end.character)
    action.data = Ticket(document.buffer.uri, document.buffer.version, start, end, number)._asdict()
    return action


def _with_edit(offer: _Offer, document: Document, abilities: Abilities) -> types.CodeAction:
    """Return an offer as an action with its edit. If no edit can be made, the action is disabled and says why."""
    action = _without_edit(offer, document)
    try:
        edits = document.positions().edits_to(offer.make_text())
    except UserError as reason:
        action.disabled = types.CodeActionDisabled(safe_line(str(reason)))
        return action
    uri = document.buffer.uri
    if abilities.versioned_edits:  # the editor then refuses the edits if the text has changed since
        target = types.OptionalVersionedTextDocumentIdentifier(uri, document.buffer.version)
        action.edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(target, edits)])
    else:
        action.edit = types.WorkspaceEdit(changes={uri: edits})
    return action
