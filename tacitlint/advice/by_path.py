"""Choose the lessons for a file by their scopes, which are the files that they are about.

Hundreds of lessons may cover one file, and a few more at each call would flood the agent. So the lessons of one
scope are offered at most twice in the agent's context: at the first read of a file in the scope, and at the first
edit. Each time, only the best few are shown. The rest can still be shown when a prompt matches them.

A scope is "settled" for reads, or for edits, once that action should offer its lessons no more.
"""

import re
from collections import defaultdict

from tacitlint.advice.lessons import Lesson
from tacitlint.advice.shown import Shown
from tacitlint.core import globs, home, words
from tacitlint.core.session import Session

READ = "read"
EDIT = "edit"

_MAX_LESSONS = 8  # in one list
_MAX_LIST_LENGTH = 4_000  # characters
_TITLE_LENGTH = 100  # characters; advice that is no longer than this may be only a title
_WILDCARD = r"[*?[{]"


def by_scope(lessons: list[Lesson]) -> dict[str, list[Lesson]]:
    """Group the lessons that have the same paths. Lessons with no paths are left out.

    A group's key is a checksum of its lessons, so a settled scope is offered again when its lessons change.
    """
    groups = defaultdict(list)
    for lesson in lessons:
        if lesson.paths:
            groups[tuple(lesson.paths)].append(lesson)
    return {
        home.checksum(" ".join(sorted(lesson.key for lesson in group))): group for group in groups.values()
    }


def advise(lessons: list[Lesson], session: Session, root: str, path: str, action: str) -> list[str]:
    """Return a paragraph with the best unseen lessons for a READ or an EDIT of `path`, or [] if there are none.

    Only scopes that are not yet settled for `action` count. This call settles them.
    """
    settled_keys = session.settled_scopes(root, action).load()
    groups = {
        key: group
        for key, group in by_scope(lessons).items()
        if key not in settled_keys and globs.covers(group[0].scope, path)
    }
    if not groups:
        return []
    shown = Shown(session)
    ranked = _best_first(list(groups.values()), path, session.lesson_relevance().load())
    lines = shown.take_lessons(shown.unseen(ranked)[:_MAX_LESSONS], _MAX_LIST_LENGTH)

    unseen_counts = {key: len(shown.unseen(group)) for key, group in groups.items()}
    _settle_scopes(session, root, action, unseen_counts)
    if not lines:
        return []
    if unseen_total := sum(unseen_counts.values()):
        lines.append(f"{unseen_total} more cover this file. `tacitlint recall QUERY` searches them.")
    return ["\n".join([f"tacitlint: Lessons that apply to {path}:", *lines])]


def _settle_scopes(session: Session, root: str, action: str, unseen_counts: dict[str, int]) -> None:
    """Settle the scopes that were just offered. `unseen_counts` has the number of lessons left, by scope key."""
    offered_keys = list(unseen_counts)
    session.settled_scopes(root, READ).add(offered_keys)
    if action == EDIT:
        session.settled_scopes(root, EDIT).add(offered_keys)
    else:  # after a read, a scope that has lessons left is offered again at the first edit
        exhausted_keys = [key for key in offered_keys if unseen_counts[key] == 0]
        session.settled_scopes(root, EDIT).add(exhausted_keys)


def _best_first(groups: list[list[Lesson]], path: str, relevance: dict[str, float]) -> list[Lesson]:
    """Return the lessons of all the groups, with the most useful for the file `path` first.

    The narrowest scope wins. Ties go to the lesson that best fits the user's prompts and the file's name, then
    to the most hits, then to advice that is longer than a title. `relevance` has the scores for the prompts, by
    lesson key. There, 1 is a clear fit.
    """
    file_name = path.rpartition("/")[2]
    stem = file_name.rpartition(".")[0] or file_name
    name_words = words.keywords(stem)
    ranks = {}
    for group in groups:
        narrowness = _narrowness(group[0].paths, path)
        for lesson in group:
            shared_words = name_words & words.keywords(f"{lesson.advice} {lesson.tags}")
            name_fit = len(shared_words) / max(len(name_words), 1)  # 1 if it has every word of the name
            prompt_fit = relevance.get(lesson.key, 0.0)
            is_more_than_title = len(lesson.advice) > _TITLE_LENGTH
            ranks[lesson.key] = (narrowness, prompt_fit + name_fit, lesson.hits, is_more_than_title)
    lessons = [lesson for group in groups for lesson in group]
    return sorted(lessons, key=lambda lesson: ranks[lesson.key], reverse=True)


def _narrowness(patterns: list[str], path: str) -> tuple[bool, int]:
    """Return a rank of how closely a scope's narrowest glob points at `path`. A higher rank is narrower.

    The rank is whether the glob names the file itself, and then how many of its parts have no wildcard.
    For `src/db/orders.py`, the glob `src/db/*.py` gives (False, 2), and `**/orders.py` gives (True, 1).
    Exclusions do not count, and nor do globs with a literal part that `path` lacks.
    """
    path_parts = path.split("/")
    best = (False, 0)
    for pattern in patterns:
        for glob in globs.expand_braces(pattern):
            literal_parts = [
                part for part in glob.split("/") if part not in ("", ".") and not re.search(_WILDCARD, part)
            ]
            is_exclusion = glob.startswith("!")
            is_about_this_path = set(literal_parts) <= set(path_parts)
            if literal_parts and is_about_this_path and not is_exclusion:
                names_file = literal_parts[-1] == path_parts[-1]
                best = max(best, (names_file, len(literal_parts)))
    return best
