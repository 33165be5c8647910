"""Turn each papercut, which is a lesson as its markdown file has it, into the `Lesson` that advice needs.

Results are cached, so that only the files and lessons that have changed are parsed again.
"""

import pickle
from collections.abc import Callable
from typing import TypeVar

from tacitlint.advice.lessons import Contents, Lesson
from tacitlint.core import cache, globs, home
from tacitlint.core.errors import UserError
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut, parse_file
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store

Value = TypeVar("Value")


class _Memo:
    """Many small results in one entry of the cache. `save` keeps only those that were asked for."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._earlier: dict[tuple[str, ...], bytes] = cache.load(name) or {}
        self._current: dict[tuple[str, ...], bytes] = {}

    def get(self, key: tuple[str, ...], build: Callable[[], Value]) -> Value:
        """Return the value that an earlier run saved under `key`, or else `build()`. Keep it for `save`."""
        self._current[key] = self._earlier.get(key) or pickle.dumps(build())
        value: Value = pickle.loads(self._current[key])
        return value

    def save(self) -> None:
        cache.store(self._name, self._current)


def parse(root: str, folder: str) -> Contents:
    """Return the lessons in `folder`, and the problems of all its files.

    Candidates, which are lessons that nobody has accepted yet, are left out. A lesson with an invalid glob
    gives a problem instead.
    """
    memo = _Memo(f"parsed lessons {root}")
    papercuts, problems = Store(root, folder).read(
        parse=lambda file: memo.get(("file", file.name, file.text), lambda: parse_file(file)),
        # To tell `State.OPEN` from `State.ADVICE` takes the whole log of hits. The agent is told both kinds.
        reopens_advice=False,
    )
    lessons = []
    for papercut in papercuts:
        if papercut.state is not State.CANDIDATE:
            try:
                lessons.append(_as_lesson(papercut, memo))
            except UserError as error:  # a glob is not valid
                problems.append(f"{papercut.file}: {error}")
    memo.save()
    return Contents(lessons, list(dict.fromkeys(problems)))


def _as_lesson(papercut: Papercut, memo: _Memo) -> Lesson:
    text, paths = papercut.text_in_context, papercut.paths
    advice, tags = memo.get(("text", text), lambda: (fields.advice(text), fields.value_of(text, "tags")))
    return Lesson(
        id=papercut.id,
        key=home.checksum(ascii((advice, paths))),
        hits=papercut.hits,
        is_active=papercut.state.is_active,
        is_promoted=papercut.state is State.PROMOTED,
        advice=advice,
        tags=tags,
        paths=paths,
        scope=memo.get(("scope", *paths), lambda: globs.compile_scope(paths)),
    )
