"""`tacitlint explain`."""

import textwrap

import click

from tacitlint.cli import completion, output
from tacitlint.core import block_log
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn import reminder_scores
from tacitlint.lint import load_checks, overrides, unloaded_checks
from tacitlint.packs import pins
from tacitlint.papercuts.log import Entry, Event
from tacitlint.papercuts.store import Store, describe_removal, is_only_global
from tacitlint.render import copies, scores
from tacitlint.render.terminal import count
from tacitlint.rules.lock import PackPin


@click.command()
@click.argument("name", metavar="ID", shell_complete=completion.lessons)
def explain(name: str) -> None:
    """Show a lesson, its hits and their sources, the file of its check, and how often a reminder fired."""
    project = Project.require()
    store = Store.of_global_lessons() if is_only_global(project, name) else Store.of(project)
    # Stop if checks are not on disk, as in a sparse checkout: a lesson would seem to have no check.
    unloaded_checks.require_in_reach(project)
    checks = load_checks.read_by_id(project)
    if name not in checks:
        _print_lesson(store, name)
        return
    if store.knows(name):  # a check that a person wrote may have no lesson
        _print_lesson(store, name)
    file, content = checks[name]
    _print_check(file, content)
    _print_origin(project, name)
    if override := project.settings.overrides.get(name):
        output.say(f"{project.settings.place_of_override(name)} sets {overrides.describe(override)}.")
    output.print_problems(load_checks.override_problems(project))
    output.print_notices(overrides.unknown_id_notices(project))
    _print_reminder_score(project, store, name)


def _print_reminder_score(project: Project, store: Store, check_id: str) -> None:
    """If the check is a reminder, print how often it fired."""
    reminders = load_checks.load_reminders(project)
    if check_id not in reminders.ids:  # saves reading the log
        return
    for score in reminder_scores.score_all(reminders.checks, block_log.entries(project), store.log):
        if score.check == check_id:
            output.say("\n".join(scores.reminder_as_lines(score)))


def _print_origin(project: Project, check_id: str) -> None:
    """If `tacitlint add` copied the check, say from which pack, or that it is from the library."""
    try:
        pin = pins.of_check(project, check_id)
    except UserError as error:  # a damaged lock must not hide why a check blocks
        output.print_notices([str(error)])
        return
    if isinstance(pin, PackPin):
        output.say(f"It is from the pack `{pin.pack}`: {copies.describe_pack(pin)}.")
    elif pin:
        output.say("It is from the library.")


def _print_lesson(store: Store, lesson_id: str) -> None:
    """Print a lesson and its history. Raise UserError for an unknown id.

    A lesson that was retired or merged is no longer in the store, so its text is printed as part of the history.
    """
    if removal := store.log.removals.get(lesson_id):
        output.say(f"{lesson_id} {describe_removal(removal)}.\n")
    else:
        papercut = store.get(lesson_id)
        output.say(f"{papercut.id}: {papercut.state}, {count(papercut.hits, 'hit')} ({papercut.place})\n")
        output.say(textwrap.indent(papercut.text, "  ") + "\n")
    for entry in store.log.history(lesson_id):
        output.say(_describe(entry))
        for place, text in _deleted_texts(entry).items():
            output.say(f"\n    {place}:\n{textwrap.indent(text.rstrip(), '      ')}\n")


def _deleted_texts(entry: Entry) -> dict[str, str]:
    """Return the deleted texts that a log entry preserves, keyed by a description of where each text stood."""
    if entry.is_removal:  # the lesson itself was retired or merged
        scope = f", for {entry.paths}" if entry.paths else ""
        return {f"{entry.lesson} in {entry.file}{scope}": entry.text}
    return entry.removed  # checks and overrides that were dropped; empty for most entries


def _describe(entry: Entry) -> str:
    """Return one event in a lesson's history as a line: its day, its kind, and the details that it has."""
    # `global_id` and `local_id` link a global lesson with the project's version of that lesson.
    details = [entry.source, entry.why, entry.reason, entry.global_id, entry.local_id, entry.check_id]
    if entry.event == Event.ADOPTED:  # this event carries over hits that were not logged one by one
        details.insert(0, f"{entry.hits} earlier")
    return f"  {entry.day}  {entry.event:<8}  {' '.join(filter(None, details))}".rstrip()


def _print_check(file: str, content: bytes) -> None:
    text = content.decode("utf-8", "replace").replace("\r\n", "\n")
    output.say(f"\n{file}:\n\n{textwrap.indent(text, '  ')}")
