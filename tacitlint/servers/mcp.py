"""The way in over MCP. Its tools record and advise: none writes source code or runs a command."""

import functools
import os
from collections.abc import Callable
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from tacitlint import __version__, api
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn import recall as search
from tacitlint.memory import folders, maintenance, note_store
from tacitlint.memory.note_store import Shelf
from tacitlint.papercuts import nearest
from tacitlint.papercuts.capture import Ledger, Report
from tacitlint.render import as_json

Json = dict[str, Any]
NoteType = Literal["user", "feedback", "project", "reference"]
Scope = Literal["project", "global"]

server = MCPServer("tacitlint", version=__version__, log_level="WARNING")


class NewNote(BaseModel):
    text: str
    type: NoteType = "project"
    why: str = ""
    how: str = ""
    name: str = ""
    scope: Scope = "project"
    pinned: bool = False


def _tool(function: Callable[..., Json]) -> Callable[..., Json]:
    @functools.wraps(function)
    def guarded(*args: Any, **options: Any) -> Json:
        try:
            return function(*args, **options)
        except (UserError, OSError) as error:
            raise ToolError(str(error)) from error

    server.add_tool(guarded)
    return function


def _project() -> Project:
    return Project.find(os.environ.get("CLAUDE_PROJECT_DIR") or ".")


@_tool
def remember(
    text: str,
    type: NoteType = "project",
    why: str = "",
    how: str = "",
    name: str = "",
    scope: Scope = "project",
    pinned: bool = False,
) -> Json:
    """Keep knowledge that is no rule: a solved bug, a decision, who the user is. The first line describes it."""
    note = NewNote(text=text, type=type, why=why, how=how, name=name, scope=scope, pinned=pinned)
    return {"name": remember_many([note])["names"][0]}


@_tool
def remember_many(notes: list[NewNote]) -> Json:
    """Keep several notes at once."""
    drafts = [
        note_store.draft(n.text, n.type, n.why, n.how, n.name, n.scope == "global", n.pinned) for n in notes
    ]
    return {"names": [own.name for own in Shelf(_project()).remember(drafts)]}


@_tool
def recall(
    query: str, limit: Annotated[int, Field(ge=1, le=100)] = 5, mmr: bool = False, rerank: bool = False
) -> Json:
    """Find the notes, lessons and instincts nearest in meaning to a query, in any language."""
    return search.recall(_project(), query, limit, mmr=mmr, rerank=rerank).as_json()


@_tool
def get_note(name: str) -> Json:
    """Read one note whole."""
    note = Shelf(_project()).get(name)
    folders.mark_used(note.path, note.scope)
    return note._asdict()


@_tool
def list_notes(type: NoteType | None = None, limit: Annotated[int, Field(ge=1)] = 100) -> Json:
    """List the notes by priority."""
    notes = [own for own in Shelf(_project()).notes() if type in (None, own.type)]
    keys = ("name", "type", "scope", "description")
    return {"total": len(notes), "notes": [{key: getattr(own, key) for key in keys} for own in notes[:limit]]}


@_tool
def forget(name: str) -> Json:
    """Move a note to the archive."""
    notes = Shelf(_project())
    return {"archived": notes.archive([notes.get(name)])[0]}


@_tool
def classify(text: str) -> Json:
    """Shortlist the known lessons that a review comment may repeat. You decide whether one is the same."""
    return nearest.classify(_project(), text)


@_tool
def compact() -> Json:
    """Archive unused notes, shrink the index, and list near-duplicate notes."""
    return maintenance.compact(_project())


@_tool
def status() -> Json:
    """Show the embedder that is in use, and the number of notes by type."""
    return maintenance.status(_project())


@_tool
def capture(
    text: str = "",
    why: str = "",
    mistake_class: str = "",
    source: str = "",
    paths: tuple[str, ...] = (),
    bad: str = "",
    good: str = "",
    language: str = "",
    same_as: str | None = None,
    new: bool = False,
    scope: Scope = "project",
) -> Json:
    """Record a mistake as a lesson, with its root cause in `why`; or, with `same_as`, count one more hit."""
    ledger = Ledger.holding(_project(), same_as, scope == "global")
    report = Report(text, why, mistake_class, source, paths, bad, good, language)
    if same_as:
        return ledger.hit(same_as, report).as_json()
    known = [own.document.name for own in nearest.lessons(_project(), text).matches]
    return ledger.add(report, new).as_json() | {"nearest": known}


@_tool
def check_file(path: str, content: str) -> Json:
    """Tell what would be new findings if `path` held `content`. Nothing is written."""
    return as_json.report(api.check_text(_project(), path, content))
