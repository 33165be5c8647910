"""Checks for "never `X`": a command, a file, an import or code."""

import re

from tacitlint.core.schema import Table
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import banned_code, banned_command, vocabulary
from tacitlint.promote.drafters.lesson_context import LessonContext
from tacitlint.promote.drafters.wording import files
from tacitlint.promote.drafters.wording.clauses import Clause

_VERSION_CHARACTERS = "0123456789."


def plain_ban(clause: Clause, context: LessonContext) -> Table:
    """Return the check for a ban on files, imports, commands or code.

    The clause's verb tells which of these is banned: "import", "run", or "commit" before paths. Otherwise guess from
    how the banned code spans are spelt. Raises Decline if it is unclear what is banned, as in "No `tsconfig.json`",
    or if a span is both banned and recommended.
    """
    bad = clause.bad
    # A place (a file, a folder or a glob) cannot serve as an example of good code.
    good = [span for span in clause.good if not vocabulary.looks_like_path(span)]
    if both := set(bad) & set(good):
        raise Decline(f"it both bans and recommends `{min(both)}`")
    if clause.verb == "commit" and all(map(vocabulary.looks_like_path, bad)):
        return files.forbidden_paths(bad, context)
    if clause.verb == "import":
        return banned_code.imports_table(bad, good, context)
    if clause.verb == "run" or all(vocabulary.is_command(span) or vocabulary.is_flag(span) for span in bad):
        return banned_command.table(bad, good, clause.says_bare)
    if any(vocabulary.looks_like_path(span) or vocabulary.is_command(span) for span in bad):
        raise Decline("it names a file or a command, but not which action is banned")
    if clause.verb == "call":  # "never call `sleep`" bans `sleep()`, and not every use of the word
        bad = [f"{span}()" if span.isalpha() else span for span in bad]
    return banned_code.table(bad, good, context)


def avoid_ban(clause: Clause, context: LessonContext) -> Table:
    """Return a ban for "avoid `X`". Raises Decline unless the lesson has a hit counter.

    A hit counter records how often a lesson was disobeyed, so it shows that `X` is a recurring mistake. In a lesson
    without a counter, "avoid" often leaves room for judgement.
    """
    if not context.lesson.has_hit_counter:
        raise Decline('"avoid" may leave room for judgement')
    return plain_ban(clause, context)


def arrow_ban(clause: Clause, context: LessonContext) -> Table:
    """Return a ban on `X` for "`X` → `Y`". Raises Decline unless `Y` clearly replaces `X`."""
    if not _is_replacement(clause.bad[0], clause.good[0], context):
        raise Decline('its arrow may mean "and then"')
    return plain_ban(clause, context)


def _is_replacement(old: str, new: str, context: LessonContext) -> bool:
    """True if "`old` → `new`" means that `new` replaces `old`, and not that `new` is the step after `old`."""
    if vocabulary.is_command(old):
        return _replaces_command(old.split(), new.split(), context)
    if context.lesson.has_hit_counter:  # a counted lesson is about a mistake, not a sequence of steps
        return True
    if context.python_names(old.removesuffix("()")):  # a well-known name such as `os.system` is hardly a step
        return True
    # Otherwise only a member with a related name counts, as in `items.sort` → `items.toSorted`.
    old_name, new_name = _last_name(old), _last_name(new)
    if "." not in old or not old_name or not new_name:
        return False
    return old_name in new_name or new_name in old_name


def _replaces_command(old: list[str], new: list[str], context: LessonContext) -> bool:
    """True if the words `new` are another way to do the job of the words `old`: with other flags or another program."""
    has_flag = any(word.startswith("-") for word in old)
    if has_flag and old[:2] == new[:2]:  # `git push -f` → `git push --force-with-lease`
        return True
    if not new or old[1:] != new[1:]:
        return False
    # Only the program differs. It does so in the steps `mypy src` → `pytest src` too, so another sign is needed.
    old_program, new_program = old[0], new[0]
    # As in `python` → `python3.12`.
    differ_in_version = old_program.rstrip(_VERSION_CHARACTERS) == new_program.rstrip(_VERSION_CHARACTERS)
    are_package_managers = {old_program, new_program} <= vocabulary.PACKAGE_MANAGERS
    return differ_in_version or are_package_managers or context.lesson.has_hit_counter


def _last_name(code: str) -> str:
    """Return the last name before any arguments, in lower case: "load" for `yaml.Load(text)`; "" if none."""
    callee, _, _ = code.partition("(")
    names: list[str] = re.findall(r"\w+", callee.lower())
    return names[-1] if names else ""
