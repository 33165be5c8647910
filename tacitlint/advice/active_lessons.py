"""The lessons that are still advice, as plain cached data."""

from __future__ import annotations

from tacitlint.core import cache, files, globs
from tacitlint.core.project import CLAUDE_PAPERCUTS

# Its hits, its id, its one line, and its scope (empty for any file).
Advice = tuple[int, str, str, globs.Scope]

_MAX_LINE = 400


def load(root: str, folder: str) -> list[Advice]:
    sources = files.read_folder(root, folder, ".md") | files.read_folder(root, CLAUDE_PAPERCUTS, ".md")
    advice: list[Advice] = (
        cache.derived(f"advice {root}", sources, lambda: _build(root, folder)) if sources else []
    )
    return advice


def _build(root: str, folder: str) -> list[Advice]:
    from tacitlint.papercuts import fields
    from tacitlint.papercuts.papercut import ADVICE, OPEN
    from tacitlint.papercuts.store import Store

    def line(text: str) -> str:
        why = fields.one_line(fields.text_of(text, fields.WHY))
        return (fields.summary(text) + f" Why: {why}" * bool(why))[:_MAX_LINE]

    active = [own for own in Store(root, folder).load() if own.state in (OPEN, ADVICE)]
    return [(own.hits, own.id, line(own.text), globs.compile_scope(own.paths)) for own in active]
