"""The MCP server. Its tools record and advise: none writes source code or runs a command.

A tool's name, parameters and docstring are sent to the client, so they are part of the public interface.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from tacitlint import __version__, api
from tacitlint.agents import all_agents
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn.recall import DEFAULT_LIMIT, find_nearest
from tacitlint.memory import maintenance, usage
from tacitlint.memory.note import Note, draft_note
from tacitlint.memory.note_store import NoteStore
from tacitlint.papercuts import nearest
from tacitlint.papercuts.capture import Ledger
from tacitlint.papercuts.report import Report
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

    def to_draft(self) -> Note:
        return draft_note(
            self.text,
            note_type=self.type,
            why=self.why,
            how=self.how,
            name=self.name,
            scope=self.scope,
            pinned=self.pinned,
        )


def _tool(function: Callable[..., Json]) -> Callable[..., Json]:
    """Register a function as an MCP tool.

    A UserError or OSError is raised again as a ToolError, so that the client is shown its message.
    """

    @functools.wraps(function)
    def with_tool_errors(*args: Any, **kwargs: Any) -> Json:
        try:
            return function(*args, **kwargs)
        except (UserError, OSError) as error:
            raise ToolError(str(error)) from error

    server.add_tool(with_tool_errors)
    return function


def _project() -> Project:
    """Return the project of the agent that started the server. Its settings are read anew for each call."""
    return Project.find(all_agents.project_dir() or ".")


def _note_store() -> NoteStore:
    project = _project()
    return NoteStore(project, all_agents.notes_folders(project))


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
    """Keep knowledge that is not a rule: a solved bug, a decision, who the user is. The first line describes it."""
    draft = draft_note(text, note_type=type, why=why, how=how, name=name, scope=scope, pinned=pinned)
    (note,) = _note_store().save([draft])
    return {"name": note.name}


@_tool
def remember_many(notes: list[NewNote]) -> Json:
    """Keep several notes at once."""
    saved = _note_store().save([note.to_draft() for note in notes])
    return {"names": [note.name for note in saved]}


@_tool
def recall(
    query: str,
    limit: Annotated[int, Field(ge=1, le=100)] = DEFAULT_LIMIT,
    mmr: bool = False,
    rerank: bool = False,
) -> Json:
    """Find the notes, lessons and instincts nearest in meaning to a query, in any language."""
    return find_nearest(_note_store(), query, limit, mmr=mmr, rerank=rerank).as_json()


@_tool
def get_note(name: str) -> Json:
    """Read one note whole."""
    note = _note_store().get(name)
    usage.mark_used(note)  # a note that goes unused for long may be archived
    return note._asdict()


@_tool
def list_notes(type: NoteType | None = None, limit: Annotated[int, Field(ge=1)] = 100) -> Json:
    """List the notes by priority."""
    notes = _note_store().notes()
    if type is not None:
        notes = [note for note in notes if note.type == type]
    summaries = [
        {"name": note.name, "type": note.type, "scope": note.scope, "description": note.description}
        for note in notes[:limit]
    ]
    return {"total": len(notes), "notes": summaries}


@_tool
def forget(name: str) -> Json:
    """Move a note to the archive."""
    return {"archived": _note_store().forget(name)}


@_tool
def classify(text: str) -> Json:
    """Shortlist the known lessons that a review comment may repeat. You decide whether one is the same."""
    return nearest.classify(_project(), text)


@_tool
def compact() -> Json:
    """Archive unused notes, shrink the index, and list near-duplicate notes."""
    return maintenance.compact(_note_store()).as_json()


@_tool
def status() -> Json:
    """Show the embedder that is in use, and the number of notes by type."""
    return maintenance.status(_note_store())._asdict()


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
    project = _project()
    # The ledger records lessons and hits, in the project's store or in the user's global one.
    ledger = Ledger.for_lesson(
        project, lesson_id=same_as, is_global=scope == "global", session_id=all_agents.session_id()
    )
    report = Report(
        text=text,
        why=why,
        kind=mistake_class,
        source=source,
        paths=paths,
        bad=bad,
        good=good,
        language=language,
    )
    if same_as:  # the id of a known lesson, whose mistake was made again
        return ledger.hit(same_as, report).as_json()
    # Search before adding the lesson, or it would be found as its own nearest match.
    nearest_ids = [match.document.name for match in nearest.lessons(project, text).matches]
    return ledger.add(report, even_if_repeat=new).as_json() | {"nearest": nearest_ids}


@_tool
def check_file(path: str, content: str) -> Json:
    """Tell what would be new findings if `path` held `content`. Nothing is written."""
    return as_json.report(api.check_text(_project(), path, content))
