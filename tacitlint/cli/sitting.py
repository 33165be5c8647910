"""`tacitlint accept` with no id: go through the waiting candidates on a terminal.

A candidate is a lesson that `mine` proposes. A candidate is a "repeat" if it says the same as an existing lesson
or rule. Accepting a repeat adds its hits to that lesson or rule, unless the user chooses "new".

Each decision is stored at once, and no lock is held while the user thinks.
"""

from functools import cached_property

import click

from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.learn.candidates import acceptance, mined_check
from tacitlint.learn.candidates.acceptance import RuleHit
from tacitlint.learn.candidates.candidate_file import Candidate
from tacitlint.learn.candidates.repeats import Repeat
from tacitlint.learn.candidates.stance import Stance
from tacitlint.learn.candidates.store import Candidates
from tacitlint.papercuts import fields
from tacitlint.papercuts.store import Store
from tacitlint.promote.promotion import Promoter
from tacitlint.render import candidates as render
from tacitlint.render.terminal import count

_ACTIONS = ("accept", "new", "reword", "edit", "dismiss", "skip", "quit")  # the first letter is the key


class _Quit(Exception):
    """The user wants to end the sitting."""


class Sitting:
    """One pass through the waiting candidates."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._candidates = Candidates(project)
        self._accepted_count = 0
        self._dismissed_count = 0
        self._purpose_by_command: dict[str, str] = {}  # the commands that the summary suggests

    @cached_property
    def _promoter(self) -> Promoter:
        """Previews the check that a candidate would become. It is cached so that the repository is read once."""
        return Promoter(self._project)

    def run(self) -> None:
        """Ask about each candidate, the best first. Raise `click.Abort` at Ctrl-C, after the summary."""
        waiting = self._candidates.waiting()
        if not waiting:
            output.say("No candidate is waiting. `tacitlint mine` looks for more.")
            return
        try:
            for number, candidate in enumerate(waiting, start=1):
                self._review(candidate.papercut.id, title=f"{number} of {len(waiting)}")
        except _Quit:
            pass
        finally:
            self._print_summary()

    def _review(self, candidate_id: str, title: str) -> None:
        """Show a candidate and do what the user answers. If its text is edited or changes, show it again."""
        while candidate := self._find(candidate_id):
            repeat = acceptance.current_repeat(self._project, candidate)
            self._show(candidate, repeat, title)
            is_repeat = repeat.says_same_as_known
            action = _ask(is_repeat)
            if action == "quit":
                raise _Quit
            if action == "skip":
                return
            # Background mining may have changed or removed the candidate while the user was reading.
            if _content(self._find(candidate_id)) != _content(candidate):
                output.say("It has changed meanwhile, so nothing was done.")
                continue
            if action in ("reword", "edit"):
                self._reword(candidate, in_editor=action == "edit")
                continue
            if action == "dismiss":
                self._candidates.dismiss(candidate_id)
                self._dismissed_count += 1
                output.say(f"Dismissed {candidate_id}.")
            else:
                # Without `as_new`, accepting fails if a rule that the candidate once repeated has changed or gone.
                self._accept(candidate_id, as_new=action == "new" or not is_repeat)
            return

    def _find(self, candidate_id: str) -> Candidate | None:
        waiting = self._candidates.waiting()
        return next((candidate for candidate in waiting if candidate.papercut.id == candidate_id), None)

    def _show(self, candidate: Candidate, repeat: Repeat, title: str) -> None:
        """Print a candidate, the lesson or rule that it repeats, and a preview of the check it would become."""
        paint = output.paint()
        repeated_text = Store.of(self._project).get(repeat.same_as).text if repeat.same_as else ""
        click.echo(paint(f"\n── {title} ──", "frame"))
        click.echo("\n".join(render.describe_in_full(candidate, repeat, repeated_text, paint)) + "\n")
        # The preview is slow, so it is computed after the candidate is printed.
        (promotion,) = self._promoter.attempt([candidate.papercut])
        if repeat.says_same_as_known:
            # The check is needed if no existing check catches the candidate's mistake.
            if mined_check.is_needed(self._project, promotion, repeat):
                output.say("  Accepting counts the hits there, and writes this check at once.")
            else:
                output.say("  Accepting only counts the hits there. If you keep it as a new lesson:")
        click.echo("\n".join(render.describe_preview(promotion, paint)) + "\n")

    def _accept(self, candidate_id: str, as_new: bool) -> None:
        """Accept a candidate, print the result, and note which command the summary should suggest."""
        accepted = acceptance.accept(self._project, candidate_id, as_new)
        self._accepted_count += 1
        output.say("\n".join(render.accepted_as_lines(accepted)))
        if isinstance(accepted.lesson, RuleHit):  # the candidate repeated a rule in a file such as AGENTS.md
            if command := accepted.lesson.rule.command:
                self._purpose_by_command[command] = "enforce the rules that keep being broken"
        elif accepted.lesson.next_step:  # set if the lesson is due for promotion
            self._purpose_by_command["tacitlint promote"] = "turn the accepted lessons into checks"

    def _reword(self, candidate: Candidate, in_editor: bool) -> None:
        """Ask the user for a candidate's new text, and store it.

        The text's first paragraph is the wording. Code blocks below it hold examples and a mined check. If the
        wording changes, the user is asked whether to keep those blocks.
        """
        old_text = candidate.papercut.text
        text = _from_editor(old_text) if in_editor else _from_prompt(old_text)
        if not text or text == old_text:
            output.say("It is unchanged.")
            return
        new_wording = fields.first_paragraph(text)
        old_wording = candidate.papercut.wording
        has_code_blocks = fields.FENCE.search(text) is not None
        if new_wording != old_wording and has_code_blocks:
            seems_to_fit = Stance.of(new_wording).agrees_with(Stance.of(old_wording))
            if not click.confirm("Do its examples and its mined check still fit?", default=seems_to_fit):
                text = fields.without_code_blocks(text) or text  # never leave the text empty
        self._candidates.reword(candidate.papercut.id, text)

    def _print_summary(self) -> None:
        waiting = count(len(self._candidates.waiting()), "candidate")
        output.say(
            f"\nAccepted {self._accepted_count}, dismissed {self._dismissed_count}; {waiting} waiting."
        )
        if self._accepted_count or self._dismissed_count:
            # Only so many candidates wait at a time, so each decision makes room for another.
            self._purpose_by_command["tacitlint mine"] = "fill the free places"
        for command, purpose in self._purpose_by_command.items():
            output.say(f"Run `{command}` to {purpose}.")


def _ask(is_repeat: bool) -> str:
    """Prompt until the user types an action or its first letter, and return the action. Only a repeat has "new"."""
    actions = [action for action in _ACTIONS if is_repeat or action != "new"]
    question = ", ".join(f"[{action[0]}]{action[1:]}" for action in actions)
    while True:
        answer = click.prompt(question).strip().lower()
        for action in actions:
            if answer in (action, action[0]):
                return action


def _content(candidate: Candidate | None) -> tuple[str, list[str], str] | None:
    """Return the parts of a candidate that the user's decision depends on, or None if the candidate is gone.

    Those are its text, its paths and the id of what it repeats. New evidence alone does not affect a decision.
    """
    if candidate is None:
        return None
    return candidate.papercut.text, candidate.papercut.paths, candidate.facts.repeat.log_id


def _from_prompt(text: str) -> str:
    """Ask for a new first paragraph, and return `text` with that paragraph replaced. Return "" if none is typed."""
    new_wording: str = click.prompt("New wording", default="", show_default=False).strip()
    if not new_wording:
        return ""
    return new_wording + text.removeprefix(fields.first_paragraph(text))


def _from_editor(text: str) -> str:
    """Open `text` in the user's editor and return the result, or "" if nothing is saved or the editor fails."""
    try:
        return (click.edit(text, extension=".md") or "").strip()
    except (click.ClickException, UnicodeDecodeError) as error:
        output.print_problems([str(error)])
        return ""
