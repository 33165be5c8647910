"""Group the confident instincts, and write the short digest that Claude Code loads."""

import glob
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Sequence

from tacitlint.core import files, words
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.learn.instincts.instinct import Instinct
from tacitlint.papercuts import fields

DIGEST = ".claude/rules/auto-evolved.md"
_HEADER = (
    "<!-- Rewritten by `tacitlint mine`. To change it, edit the instincts: `tacitlint instincts list`. -->\n"
)
_CONFIDENT = 0.7
_ALIKE = 0.5
_DIGEST_LINES = 15
_REJECTS = re.compile(r"(?i)\b(?:no|not|never|don.?t|avoid|without|over|instead of|rather than)\b([^,.;]*)")


def standing(instincts: Sequence[Instinct]) -> list[Instinct]:
    """The most confident of each group."""
    strong = [own for own in instincts if own.confidence >= _CONFIDENT and not own.deprecated]
    keywords = {
        own: {w for w in words.keywords(f"{own.trigger} {own.action}") if w.isascii()} for own in strong
    }
    groups = {own: frozenset([own]) for own in strong}
    for one, other in itertools.combinations(strong, 2):
        is_alike = words.jaccard(keywords[one], keywords[other]) >= _ALIKE and groups[one] != groups[other]
        if is_alike and not any(_conflict(a.action, b.action) for a in groups[one] for b in groups[other]):
            groups |= dict.fromkeys(joined := groups[one] | groups[other], joined)

    def rank(own: Instinct) -> tuple[float, str]:
        return -own.confidence, own.id

    return sorted({min(group, key=rank) for group in groups.values()}, key=rank)


def _conflict(one: str, other: str) -> bool:
    """One rejects what the other asks for, or they name different code or another order."""
    rejected = [words.keywords(" ".join(_REJECTS.findall(text))) for text in (one, other)]
    asked = [words.keywords(_REJECTS.sub("", text)) for text in (one, other)]
    spans = [fields.code_spans(text) for text in (one, other)]
    orders = [{"before", "after"} & set(words.tokens(text)) for text in (one, other)]
    is_opposite = (rejected[0] - asked[0]) & asked[1] or (rejected[1] - asked[1]) & asked[0]
    return (
        bool(is_opposite) or (all(spans) and spans[0] != spans[1]) or (all(orders) and orders[0] != orders[1])
    )


def write(project: Project, instincts: Sequence[Instinct]) -> None:
    chosen, by_domain = standing(instincts), defaultdict(list)
    for own in chosen:
        by_domain[own.domain].append(own)
    wanted = {
        project.personal("evolved", f"evolved-{name}.md"): own
        for name, own in by_domain.items()
        if len(own) > 1
    }
    for path in {*glob.glob(f"{glob.escape(project.personal('evolved'))}/evolved-*.md"), *wanted}:
        _rewrite(path, wanted.get(path, []))
    if project.opted_in and project.git_dir and not (git := Git(project.root)).has("", DIGEST):
        if chosen:
            git.exclude(DIGEST)
        _rewrite(project.path(DIGEST), chosen[:_DIGEST_LINES])


def _rewrite(path: str, instincts: Sequence[Instinct]) -> None:
    """A file that a person put there is left alone."""
    lines = [
        f"- {own.trigger[:1].upper()}{own.trigger[1:]}{': ' * bool(own.trigger)}{own.action}"[:300]
        for own in instincts
    ]
    text, present = (
        f"{_HEADER}# Learned from earlier sessions\n\n" + "\n".join(lines) + "\n",
        files.read_text(path),
    )
    if present == text or (os.path.lexists(path) and not present.startswith(_HEADER)):
        return
    if lines:
        files.write_text(path, text)
    else:
        files.remove(path)
