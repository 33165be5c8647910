"""The capture log: append-only, a unique id a line and a file a source, so that branches merge."""

import os
import re
import uuid
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from tacitlint.core import files, jsonl
from tacitlint.papercuts import ids

HIT = "hit"  # one source met the mistake
ADOPTED = "adopted"  # `hits` that the lesson had without the log's knowledge
RETIRED = "retired"  # the lesson was removed on purpose
IMPORTED = "imported"  # with the `digest` of its text, so that it is known again after rewording
PROMOTED = "promoted"
ADVICE = "advice"  # no check could be made: `reason`, and the `hits` and `digest` at the time

Entry = dict[str, Any]


def source_key(source: str) -> str:
    """`#12`, `PR 12` and the address of any comment on it are one source."""
    number = re.search(
        r"(?:/(?:pulls?|merge_requests)/|^(?:pr|mr|pull request)\W*|^[\w.-]+/[\w./-]+[#!])(\d+)\b|^\W*(\d+)$",
        source.strip(),
        re.IGNORECASE,
    )
    return f"pr {number[1] or number[2]}" if number else source.strip().lower()


class Log:
    def __init__(self, root: str, papercuts_folder: str) -> None:
        self._root, self._folder = root, f"{papercuts_folder}/log"
        self.entries: dict[str, list[Entry]] = defaultdict(list)  # by lesson, oldest first
        lines = [
            entry
            for name in files.read_folder(root, self._folder, ".jsonl")
            for entry in jsonl.read(os.path.join(root, name))
            if isinstance(entry.get("lesson"), str)
        ]
        for entry in sorted(
            {str(line.get("id")): line for line in lines}.values(), key=lambda e: str(e.get("time"))
        ):
            self.entries[entry["lesson"]].append(entry)

    def append(self, lesson: str, event: str, source: str = "", **details: Any) -> None:
        unique = uuid.uuid4().hex[:16]
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        entry = {"id": unique, "time": time, "lesson": lesson, "event": event, "source": source, **details}
        slug = re.sub(r"[^a-z0-9]+", "-", source.lower())[-40:].strip("-")
        name = f"{slug or 'source'}-{ids.digest(source)}" if source else f"{lesson}-{unique[:8]}"
        self._merge_by_union()
        jsonl.append(files.within(self._root, f"{self._folder}/{name}.jsonl"), entry)
        self.entries[lesson].append(entry)

    def _merge_by_union(self) -> None:
        """Two branches may raise one counter, or add to one source's file. Git is told to keep both lines."""
        path = files.within(self._root, f"{os.path.dirname(self._folder)}/.gitattributes")
        if not os.path.exists(path):
            files.write_text(path, "*.md merge=union\n*.jsonl merge=union\n")

    def events(self, lesson: str, event: str) -> list[Entry]:
        return [entry for entry in self.entries.get(lesson, []) if entry.get("event") == event]

    def counted_hits(self, lesson: str) -> dict[str, Entry]:
        """The first hit of each source, since each counts once. A hit that names none is its own source."""
        first: dict[str, Entry] = {}
        for hit in self.events(lesson, HIT):
            first.setdefault(str(hit.get("key") or hit.get("source") or hit.get("id")), hit)
        return first

    def sources(self, lesson: str) -> list[str]:
        return list(self.counted_hits(lesson))

    def hits(self, lesson: str) -> int:
        # Two branches may both adopt the same hits, so the largest adoption counts and not their sum.
        adopted = [entry.get("hits") for entry in self.events(lesson, ADOPTED)]
        return max((hits for hits in adopted if isinstance(hits, int)), default=0) + len(self.sources(lesson))

    def adopt(self, lesson: str, hits: int) -> None:
        """Bring the log up to a counter that is ahead of it."""
        if hits > self.hits(lesson):
            self.append(lesson, ADOPTED, hits=hits - len(self.sources(lesson)))
