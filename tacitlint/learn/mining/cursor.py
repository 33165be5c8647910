"""How far earlier runs of `mine` have read the journal of the agent's calls.

The journal is a live file, which has the latest calls, and an archive for each month.
"""

from dataclasses import dataclass
from typing import Any, Self

from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing.sessions import ObservedSession

_FILE = "cursor.jsonl"
_RECORD_TYPES = {
    "archives": dict,
    "live": int | float | None,
    "model_archives": dict | None,
    "seen": dict | None,
    "model": int | float | None,
}


@dataclass
class Cursor:
    """The progress of the miners, and that of the model, which may lag behind since its calls are capped."""

    archive_offsets: dict[str, int]  # how many bytes of each archive have been mined, by its file name
    live_size: float  # the size of the live file when it was last mined
    model_offsets: dict[str, int]  # how many bytes of each archive the model is done with
    model_sessions: dict[str, float]  # by id, the end time of each session when the model saw it
    model_time: float  # saved by earlier versions: the model has seen all sessions that ended by this time

    @classmethod
    def load(cls, project: Project) -> Self:
        """Return the saved cursor. A missing or damaged position is reset, so that the journal is read again."""
        record = next(jsonl.read(project.personal_path(_FILE), types=_RECORD_TYPES), {})
        seen = record.get("seen") or {}
        return cls(
            archive_offsets=_valid_offsets(record.get("archives") or {}),
            live_size=record.get("live") or 0,
            model_offsets=_valid_offsets(record.get("model_archives") or {}),
            model_sessions={name: time for name, time in seen.items() if isinstance(time, int | float)},
            model_time=record.get("model") or 0,
        )

    def save(self, project: Project) -> None:
        optional = {
            "live": self.live_size,
            "model_archives": self.model_offsets,
            "seen": self.model_sessions,
            "model": self.model_time,
        }
        record = {"archives": self.archive_offsets} | {key: value for key, value in optional.items() if value}
        jsonl.replace(project.personal_path(_FILE), [record])

    def has_model_seen(self, session: ObservedSession) -> bool:
        """True if the model was shown the session, and the session has had no further calls since."""
        return session.end_time <= self.model_sessions.get(session.id, self.model_time)


def _valid_offsets(offsets: dict[str, Any]) -> dict[str, int]:
    return {name: offset for name, offset in offsets.items() if isinstance(offset, int) and offset >= 0}
