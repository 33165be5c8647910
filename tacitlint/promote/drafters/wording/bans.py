"""Checks for "never `X`": a command, a file, an import or code."""

import re

from tacitlint.core.schema import Table
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import banned_code, banned_command, vocabulary
from tacitlint.promote.drafters.lesson_context import LessonContext
from tacitlint.promote.drafters.wording.clauses import Clause


def ban(clause: Clause, context: LessonContext) -> Table:
    bad, good = clause.bad, [span for span in clause.good if not vocabulary.is_place(span)]
    if both := set(bad) & set(good):
        raise Decline(f"it both bans and recommends `{min(both)}`")
    if clause.verb == "commit" and all(map(vocabulary.is_place, bad)):
        paths = list(map(context.glob, bad))
        return {
            "paths": paths,
            "bad": [scope.example_path(scope.under(context.lesson.folder, paths)[0])],
            "good": ["README"],
            "path": {"misplaced": True},
        }
    if clause.verb == "import":
        return banned_code.imports(bad, good, context)
    if clause.verb == "run" or all(vocabulary.is_command(span) or vocabulary.is_flag(span) for span in bad):
        return banned_command.table(bad, good)
    if any(vocabulary.is_place(span) or vocabulary.is_command(span) for span in bad):
        raise Decline("it does not say what may not be done with what it names")
    if clause.verb == "call":
        bad = [f"{span}()" if span.isalpha() else span for span in bad]
    return banned_code.table(bad, good, context)


def avoid(clause: Clause, context: LessonContext) -> Table:
    """Return a ban if the mistake keeps coming back. In a rules file, "avoid" often leaves room for judgement."""
    if not context.lesson.is_counted:
        raise Decline('"avoid" may leave room for judgement')
    return ban(clause, context)


def arrow(clause: Clause, context: LessonContext) -> Table:
    """An arrow may well mean "and then" or "holds". It bans only what the other side is a variant of."""
    bad, good = clause.bad[0], clause.good[0]
    if vocabulary.is_command(bad):
        old, new = bad.split(), good.split()
        is_replacement = old[1:] == new[1:] or (old[:2] == new[:2] and " -" in bad)
    else:
        old_name, new_name = (re.findall(r"\w+", span.partition("(")[0].lower())[-1:] for span in (bad, good))
        are_variants = old_name and new_name and (old_name[0] in new_name[0] or new_name[0] in old_name[0])
        is_library_call = bool(context.python_names(bad.removesuffix("()")))
        is_replacement = is_library_call or bool(are_variants and (context.lesson.is_counted or "." in bad))
    if not is_replacement and not (context.lesson.is_counted and not vocabulary.is_command(bad)):
        raise Decline('its arrow may mean "and then"')
    return ban(clause, context)
