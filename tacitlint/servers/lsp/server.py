"""Answer the editor's messages, and publish diagnostics in between."""

import time

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from tacitlint import __version__
from tacitlint.core.errors import UserError
from tacitlint.lint.engine import Engine
from tacitlint.lint.resident_worker import ResidentWorker
from tacitlint.servers.lsp import actions, diagnostics, hover, stdio
from tacitlint.servers.lsp.documents import Document
from tacitlint.servers.lsp.stamps import Stamps

_POLL_SECONDS = 0.5


class _Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts are asked for, since pygls misplaces a partial change that follows a form feed or U+2028.
        super().__init__("tacitlint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.engine = Engine(runner=ResidentWorker())
        self.documents: dict[str, Document] = {}  # by URI, with the one that was edited last at the end
        self._next_poll = 0.0

    def work(self) -> float:
        """Do one step of the work that is due, and return the seconds until the next.

        A step reviews one document, publishes one review, or polls the disk. Messages are handled between steps.
        So a burst of edits is reviewed once, and a review is not published if an edit arrived while it was made.
        """
        waiting = [document for document in self.documents.values() if not document.is_published]
        if not waiting:
            return self._poll()
        document = waiting[-1]  # the one that was edited last
        if document.is_reviewed:
            self._publish(document)
        else:
            document.forget_if_disk_changed(Stamps())
            document.review()  # cached, for a later step to publish
        return 0

    def current_document(self, uri: str) -> Document | None:
        """Return the open document with this URI, or None. A review that the disk has made out of date is dropped."""
        if document := self.documents.get(uri):
            document.forget_if_disk_changed(Stamps())
        return document

    def _poll(self) -> float:
        """Look for changed checks, settings and commits if it is time to. Return the seconds to wait."""
        now = time.monotonic()
        if now < self._next_poll:
            return self._next_poll - now
        stamps = Stamps()
        for document in self.documents.values():
            document.forget_if_disk_changed(stamps)
        self._next_poll = time.monotonic() + _POLL_SECONDS
        return 0

    def _publish(self, document: Document) -> None:
        buffer = document.buffer
        found = diagnostics.of_review(document.review(), document.positions())
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(buffer.uri, found, buffer.version)
        )
        document.is_published = True


_server = _Server()


def serve() -> None:
    """Serve an editor on stdio, until it leaves."""
    stdio.serve(_server, when_idle=_server.work)


@_server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _on_open(params: types.DidOpenTextDocumentParams) -> None:
    uri = params.text_document.uri

    def log(reason: str) -> None:
        message = f"{uri} is not checked: {reason}."
        _server.window_log_message(types.LogMessageParams(types.MessageType.Info, message))

    buffer = _server.workspace.get_text_document(uri)
    _server.documents[uri] = Document(_server.engine, buffer, when_left_out=log)


@_server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _on_change(params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    document = _server.documents.pop(uri)
    document.forget_review()
    _server.documents[uri] = document  # moved to the end, so that `work` reviews it first


@_server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _on_close(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    _server.documents.pop(uri, None)
    _server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics=[]))


@_server.feature(types.SHUTDOWN)
def _on_shutdown(_params: None) -> None:
    _server.documents.clear()  # nothing may be published from now on


@_server.feature(types.TEXT_DOCUMENT_HOVER)
def _on_hover(params: types.HoverParams) -> types.Hover | None:
    document = _server.current_document(params.text_document.uri)
    if document is None:
        return None
    formats = get_capability(_server.client_capabilities, "text_document.hover.content_format") or []
    return hover.at(document, params.position, in_markdown=types.MarkupKind.Markdown in formats)


@_server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=[actions.QUICK_FIX, actions.FIX_ALL], resolve_provider=True),
)
def _on_code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    document = _server.current_document(params.text_document.uri)
    if document is None:
        return []
    return actions.in_range(document, params, _abilities())


@_server.feature(types.CODE_ACTION_RESOLVE)
def _on_resolve(action: types.CodeAction) -> types.CodeAction:
    if action.data is None:  # some editors ask even if the action has its edit
        return action
    ticket = actions.Ticket(**action.data)
    if document := _server.current_document(ticket.uri):
        try:
            return actions.resolve(document, action.title, ticket, _abilities())
        except UserError as reason:
            message = f"tacitlint changed nothing: {reason}."
            _server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
    return action


def _abilities() -> actions.Abilities:
    client = _server.client_capabilities
    deferrable = get_capability(client, "text_document.code_action.resolve_support.properties") or []
    return actions.Abilities(
        versioned_edits=bool(get_capability(client, "workspace.workspace_edit.document_changes")),
        disabled_actions=bool(get_capability(client, "text_document.code_action.disabled_support")),
        deferred_edits="edit" in deferrable,
    )
