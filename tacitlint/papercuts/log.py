"""The log of what happened to each lesson.

A papercut is logged under its id, and a rule of a rules file under its `rule_id`. A hit is one sighting of a
lesson's mistake, and its source is where the mistake was seen, such as a pull request. To adopt hits is to log
hits that so far only the counter in the lesson's file has.

The log is only appended to. Each line has a unique id and each source has its own file, so that git can merge
the logs of two branches without a conflict.

The command `merge` joins two lessons, and has nothing to do with git. It moves no entry. Instead, the history of
the lesson that is kept includes the history of the other lesson, even entries that another branch adds later.

Every reader of the lessons, the hooks included, needs to know which were retired or merged. Those entries stand in
files that end in `.removed.jsonl`, so that the rest of a long log need not be read.
"""

import heapq
import os
import re
import uuid
from collections import defaultdict
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from types import UnionType
from typing import Any, NamedTuple

from tacitlint.core import files, jsonl, redact
from tacitlint.papercuts import ids

_MAX_SLUG_LENGTH = 40
_SUFFIX = ".jsonl"
_REMOVAL_SUFFIX = f".removed{_SUFFIX}"
_RULE_PREFIX = "rule."  # no papercut's id has a dot
# A line in which one of these keys has another type is damaged, and does not count.
_FIELD_TYPES: dict[str, type | UnionType] = {
    "lesson": str,
    "event": str,
    "time": str | None,
    "hits": int | None,
    "removed": dict | None,
}


class Event(StrEnum):
    HIT = "hit"  # the mistake was seen in one more source, such as a pull request
    ADOPTED = "adopted"  # records hits that had no log entry, such as hits counted by hand
    RETIRED = "retired"  # the lesson was removed on purpose
    MERGED = "merged"  # it was removed, and its hits and checks went to another lesson
    DROPPED = "dropped"  # checks of a retired or merged lesson were deleted
    IMPORTED = "imported"  # the lesson was copied from another file
    REWORDED = "reworded"  # it got a new text, from a source that had been counted before
    PROMOTED = "promoted"  # the lesson became a check, or a global lesson got a local form
    ADVICE = "advice"  # no check could be made of it
    MINED = "mined"  # it got the check of a candidate that repeated it


def rule_id(digest: str) -> str:
    """Return the id under which a rule is logged. Its `digest` stays the same if the rule is moved or rewrapped."""
    return _RULE_PREFIX + digest


def is_rule_id(lesson_id: str) -> bool:
    return lesson_id.startswith(_RULE_PREFIX)


class Entry(NamedTuple):
    """One line of the log. A field that its event does not use is empty."""

    id: str
    time: str  # ISO 8601 in UTC, so that it sorts as text
    lesson: str
    event: str  # an `Event`, unless a later version of tacitlint wrote the line
    source: str
    key: str  # the source in normal form, such as "pr 12" for "PR #12"; hits with the same key count once
    why: str
    former_text: str  # the lesson's text before this entry reworded it
    is_distinct: bool  # the lesson was added on purpose, however much it resembles another
    hits: int | None  # the hits adopted, or the hits that a lesson had when it was left as advice
    digest: str  # of the lesson's text when it was imported, left as advice, retired or merged
    reason: str  # why it was left as advice, or retired
    by_model: bool  # a model read it before it was left as advice
    global_id: str  # the global lesson that this one is the local form of
    local_id: str  # the local form of this global lesson
    check_id: str  # the mined check that it got
    text: str  # what was reported with a hit, or the lesson's text when it was retired or merged
    file: str  # where the lesson stood then
    paths: str  # the globs that it applied to then, joined by commas
    into: str  # the lesson that it was merged into
    removed: dict[str, str]  # the text of each check and override that was dropped, by where it stood

    @property
    def is_removal(self) -> bool:
        """True if the command `retire` or `merge` wrote this entry.

        `audit --fix` also logs RETIRED, for a lesson that has gone missing, but that entry has no text.
        """
        return self.event in (Event.RETIRED, Event.MERGED) and bool(self.text)

    @property
    def day(self) -> str:
        return self.time[: len("YYYY-MM-DD")]

    @property
    def month(self) -> str:
        return self.time[: len("YYYY-MM")]

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Entry":
        """Read a line. It may have been edited by hand, so only the types in `_FIELD_TYPES` are trusted."""

        def text(key: str) -> str:
            return str(record.get(key) or "")

        return cls(
            id=str(record.get("id")),
            time=str(record.get("time")),
            lesson=record["lesson"],
            event=record["event"],
            source=text("source"),
            key=text("key"),
            why=text("why"),
            former_text=text("former_text"),
            is_distinct=bool(record.get("distinct")),
            hits=record.get("hits"),
            digest=text("digest"),
            reason=text("reason"),
            by_model=record.get("by") == "model",
            global_id=text("global"),
            local_id=text("local"),
            check_id=text("check"),
            text=text("text"),
            file=text("file"),
            paths=text("paths"),
            into=text("into"),
            removed={place: str(content) for place, content in (record.get("removed") or {}).items()},
        )


class Log:
    """The log of one store. Its files are read once, when they are first needed."""

    def __init__(self, root: str, papercuts_folder: str) -> None:
        self._root = root
        self._papercuts_folder = papercuts_folder
        self._folder = f"{papercuts_folder}/log"

    def _read(self, suffix: str) -> list[Entry]:
        """Return the entries of the log's files that end in `suffix`."""
        unique: dict[str, Entry] = {}  # by id, since a git merge can leave a line twice
        for name in files.listing(self._root, self._folder, suffix):
            for record in jsonl.read(os.path.join(self._root, name), types=_FIELD_TYPES):
                entry = Entry.from_json(record)
                unique[entry.id] = entry
        return list(unique.values())

    @cached_property
    def _entries_by_lesson(self) -> dict[str, list[Entry]]:
        """The entries of all the log's files by lesson id, oldest first."""
        by_lesson = defaultdict(list)
        for entry in sorted(self._read(_SUFFIX), key=lambda entry: entry.time):
            by_lesson[entry.lesson].append(entry)
        return dict(by_lesson)

    @cached_property
    def removals(self) -> dict[str, Entry]:
        """The entry that retired or merged each lesson, by the lesson's id.

        Two branches may each have removed the same lesson. Then a MERGED entry wins over a RETIRED entry, since
        the lesson that was kept already counts the removed lesson's hits. Otherwise the earlier entry wins.
        """
        entries = [entry for entry in self._read(_REMOVAL_SUFFIX) if entry.is_removal]
        merges_first = sorted(entries, key=lambda entry: (not entry.into, entry.time, entry.id))
        removals: dict[str, Entry] = {}
        for entry in merges_first:
            # If one branch merged A into B and another merged B into A, only the earlier entry counts.
            closes_a_circle = _follow_merges(entry.into, removals) == entry.lesson
            if not closes_a_circle:
                removals.setdefault(entry.lesson, entry)
        return removals

    def current_id(self, lesson_id: str) -> str:
        """Return the id that has the lesson's hits now: `lesson_id` itself, unless it was merged into another."""
        return _follow_merges(lesson_id, self.removals)

    def retirement(self, lesson_id: str) -> Entry | None:
        """Return the entry that retired a lesson, or None. If A was merged into B, retiring B also retires A."""
        return self.removals.get(self.current_id(lesson_id))

    def merged_ids(self, lesson_id: str) -> list[str]:
        """Return the ids of the lessons that were merged into this one, directly or by way of another."""
        merged = []
        for removal in self.removals.values():
            if removal.into and removal.into == lesson_id:
                merged += [removal.lesson, *self.merged_ids(removal.lesson)]
        return merged

    def require_readable(self) -> None:
        """Read the log now, to raise any UserError, such as for a line of a newer format."""
        _ = self._entries_by_lesson

    def lesson_ids(self) -> set[str]:
        """Return the ids of the papercuts that have an entry."""
        return {lesson_id for lesson_id in self._entries_by_lesson if not is_rule_id(lesson_id)}

    def hits_by_rule(self) -> dict[str, int]:
        """Return the hits of the rules that have an entry, by their digest."""
        rule_ids = filter(is_rule_id, self._entries_by_lesson)
        return {lesson_id.removeprefix(_RULE_PREFIX): self.hits(lesson_id) for lesson_id in rule_ids}

    def mined_check_ids(self, lesson_id: str) -> list[str]:
        """Return the ids of the checks that a lesson took over from proposed lessons that said the same."""
        return [entry.check_id for entry in self.history(lesson_id, Event.MINED)]

    def history(self, lesson_id: str, event: Event | None = None) -> list[Entry]:
        """Return the entries of a lesson and of the lessons merged into it, oldest first.

        If `event` is given, return only the entries of that event.
        """
        logged_ids = [lesson_id, *self.merged_ids(lesson_id)]
        histories = [self._entries_by_lesson.get(logged_id, []) for logged_id in logged_ids]
        entries = heapq.merge(*histories, key=lambda entry: entry.time)
        return [entry for entry in entries if event is None or entry.event == event]

    def counted_hits(self, lesson_id: str) -> dict[str, Entry]:
        """Return a lesson's first hit from each source, by source key. A hit that names no source always counts."""
        first_hits: dict[str, Entry] = {}
        for hit in self.history(lesson_id, Event.HIT):
            # A line with no `key` goes by its source as written. With neither, it goes by its unique id.
            key = hit.key or hit.source or hit.id
            first_hits.setdefault(key, hit)
        return first_hits

    def counted_source_keys(self, lesson_id: str) -> list[str]:
        """Return the keys of the sources that have been counted for a lesson."""
        return list(self.counted_hits(lesson_id))

    def hits(self, lesson_id: str) -> int:
        """Return how many hits the log accounts for: one for each source, and those of an ADOPTED entry."""
        adopted = sum(map(self._adopted_hits, [lesson_id, *self.merged_ids(lesson_id)]))
        return adopted + len(self.counted_source_keys(lesson_id))

    def joint_hits(self, hits_by_id: dict[str, int]) -> int:
        """Return how many hits some lessons would have if they were merged into one.

        `hits_by_id` gives the counter in each lesson's file. A source that hit several of the lessons counts once.
        """
        total = sum(max(hits, self.hits(lesson_id)) for lesson_id, hits in hits_by_id.items())
        source_keys = [key for lesson_id in hits_by_id for key in self.counted_source_keys(lesson_id)]
        repeat_count = len(source_keys) - len(set(source_keys))
        return total - repeat_count

    def _adopted_hits(self, lesson_id: str) -> int:
        """Return the hits that were adopted for a lesson, without those of the lessons merged into it."""
        entries = self._entries_by_lesson.get(lesson_id, [])
        # Two branches may both adopt the same hits, so the largest adoption counts and not their sum.
        return max((entry.hits or 0 for entry in entries if entry.event == Event.ADOPTED), default=0)

    def adopt(self, lesson_id: str, hits: int) -> None:
        """Log an ADOPTED entry that raises the log's count for a lesson to `hits`, if the count is lower."""
        missing = hits - self.hits(lesson_id)
        if missing > 0:
            # Only a lesson's largest ADOPTED entry counts, so the new entry includes the hits adopted before.
            self.append(lesson_id, Event.ADOPTED, hits=self._adopted_hits(lesson_id) + missing)

    def append(self, lesson_id: str, event: Event, source: str = "", **details: object) -> None:
        """Write an entry. `details` are further keys of its JSON line.

        Credentials in `details` are masked, since the log is committed.
        """
        entry_id = uuid.uuid4().hex[:16]
        record = {
            "id": entry_id,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "lesson": lesson_id,
            "event": event,
            "source": source,
            **redact.in_strings(details, redact.mask_credentials),
        }
        entry = Entry.from_json(record)
        # Load the log before writing, or the new entry would be both read from its file and added below.
        cached_entries = self._entries_by_lesson
        self._ensure_union_merge()
        jsonl.append(files.safe_path(self._root, f"{self._folder}/{_file_name(entry)}"), record)
        cached_entries.setdefault(lesson_id, []).append(entry)
        if entry.is_removal:
            vars(self).pop("removals", None)  # empties the cached property

    def _ensure_union_merge(self) -> None:
        """Write `.gitattributes`, if it is missing.

        It tells git to keep both sides when two branches raise one counter or add to one source's file.
        """
        path = files.safe_path(self._root, f"{self._papercuts_folder}/.gitattributes")
        if not os.path.exists(path):
            files.write_text(path, "*.md merge=union\n*.jsonl merge=union\n")


def _follow_merges(lesson_id: str, removals: dict[str, Entry]) -> str:
    """Return the last id in a chain of merges: C for A, if A was merged into B and B into C."""
    while lesson_id in removals and removals[lesson_id].into:
        lesson_id = removals[lesson_id].into
    return lesson_id


def _file_name(entry: Entry) -> str:
    """Return the name of the file in the log's folder that an entry is written to."""
    suffix = _REMOVAL_SUFFIX if entry.is_removal else _SUFFIX
    if entry.source:
        return _file_stem(entry.source) + suffix
    # An entry with no source gets a file of its own, which no other branch can write to.
    return f"{entry.lesson}-{entry.id[:8]}{suffix}"


def _file_stem(source: str) -> str:
    """Return the name of a source's log file, without `.jsonl`.

    A long source is cut at the front, because URLs differ at their end. The digest tells apart sources
    that give the same slug.
    """
    slug = re.sub(r"[^a-z0-9]+", "-", source.lower())[-_MAX_SLUG_LENGTH:].strip("-")
    return f"{slug or 'source'}-{ids.digest(source)}"
