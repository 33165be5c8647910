"""When each note was last used. A note that goes unused for too long is archived.

A use is recorded as the modification time of an empty file in `.used/`, so the note is not rewritten.
"""

import os
from pathlib import Path

from tacitlint.memory.folders import AUTO
from tacitlint.memory.note import Note, NoteSummary


def last_used(note: Note) -> float:
    """Return the time at which the note was last used or edited."""
    paths = (note.path, _marker_path(note.path))
    return max((os.path.getmtime(path) for path in paths if os.path.exists(path)), default=0)


def mark_used(note: Note | NoteSummary) -> None:
    """Record a use of the note, unless it lies in an agent's own folder (the scope AUTO), which we only read."""
    if note.scope == AUTO:
        return
    marker = Path(_marker_path(note.path))
    try:
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    except OSError:
        pass  # notes can still be searched on a read-only disk


def _marker_path(note_path: str) -> str:
    folder, name = os.path.split(note_path)
    return os.path.join(folder, ".used", name)
