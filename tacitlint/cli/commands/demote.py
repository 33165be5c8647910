"""`tacitlint demote`.

Demoting a check makes it a warning everywhere. Narrowing a check excludes some files, and keeps the severity.
An `Offer` is a glob that tacitlint suggests excluding, because the check's findings and waivers cluster there.
"""

import shlex
import sys
from collections.abc import Sequence

import click

from tacitlint.cli import completion, output
from tacitlint.core.project import Project
from tacitlint.lint import examples, unloaded_checks
from tacitlint.lint.check import Check
from tacitlint.promote import demotion, narrowing
from tacitlint.promote.demotion import Demoted
from tacitlint.promote.narrowing import Offer
from tacitlint.render.terminal import count, safe_line


@click.command()
@click.argument("check_id", metavar="ID", shell_complete=completion.checks)
@click.option("--reason", default="It blocked correct code.", help="Why, for the check file.")
@click.option("--example", help="The wrongly blocked code or command.  [default: what it last blocked here]")
@click.option(
    "--exclude", metavar="GLOB", multiple=True, help="Only leave these files out of it. May be repeated."
)
def demote(check_id: str, reason: str, example: str | None, exclude: tuple[str, ...]) -> None:
    """Narrow a check that blocked wrongly, or make it a warning."""
    if exclude and example is not None:
        raise click.UsageError("--exclude keeps no example. Give only one of --exclude and --example.")
    project = Project.require()
    unloaded_checks.require_in_reach(project)  # stops if checks are not on disk, as in a sparse checkout
    check = demotion.load(project, check_id)
    if exclude:
        _narrow(project, check, exclude, reason)
        return

    offer = None
    if check.severity.is_enforced:  # the offer is a way to keep blocking elsewhere
        # Without `--example`, the code that the check last blocked is taken to be the wrong block.
        offer = narrowing.find_offer(project, check, with_last_block=example is None)
    can_ask = sys.stdin.isatty() and sys.stdout.isatty()
    if offer and can_ask and _ask_to_narrow(offer):
        _narrow(project, check, [offer.glob], reason)
        return
    demoted = demotion.demote(project, check_id, reason, example)
    _print_demoted(check_id, demoted)
    if offer and not can_ask:
        command = shlex.join(["tacitlint", "demote", check_id, "--exclude", offer.glob])
        output.say(f"\n{_describe(offer)}\nTo keep blocking elsewhere, undo this change and run: {command}")


def _ask_to_narrow(offer: Offer) -> bool:
    """Show the offer, and return True if the user accepts it."""
    output.say(_describe(offer))
    question = f"Leave out only {safe_line(offer.glob)}? Otherwise it becomes a warning everywhere."
    return click.confirm(question, default=True)


def _describe(offer: Offer) -> str:
    """Return a sentence on how many of the check's files, waivers and findings the offer's glob matches.

    For example: "tests/** has 12 of the check's 80 files and 5 of its 6 findings." If the offer has the file
    of the check's last block, the sentence names it too.
    """
    parts = [f"{offer.files_inside:,} of the check's {count(offer.files, 'file')}"]
    if offer.blocked_path:
        parts.append(f"its last block ({offer.blocked_path})")
    if offer.waivers:
        parts.append(f"{offer.waivers_inside:,} of its {count(offer.waivers, 'waiver')}")
    if offer.findings:
        parts.append(f"{offer.findings_inside:,} of its {count(offer.findings, 'finding')}")
    return safe_line(f"{offer.glob} has {', '.join(parts[:-1])} and {parts[-1]}.")


def _narrow(project: Project, check: Check, globs: Sequence[str], reason: str) -> None:
    narrowed = narrowing.narrow(project, check, globs, reason)
    output.say(
        f"{check.id} now leaves out {', '.join(globs)} ({count(narrowed.files_left_out, 'file')}). "
        f"Elsewhere its severity is still {check.severity.value}.\nChanged {narrowed.place}."
    )
    output.print_notices(
        f"{glob} matches no file that the check covered. Globs start at the repository's root."
        for glob in narrowed.unmatched
    )


def _print_demoted(check_id: str, demoted: Demoted) -> None:
    output.say(f"{check_id} is now a warning.\nChanged {' and '.join(demoted.places)}.")
    if demoted.copied_from:
        output.say(f"Its file is a copy from {demoted.copied_from}, so no example was added to it.")
    elif demoted.example is None:  # no blocked code was added to what the check must pass
        output.say(
            "No block of it is on record here, or only one of a secret. "
            "Run this again with --example to keep the code that it blocked."
        )
    else:
        output.say(f"Before it blocks again it must pass {examples.quote(demoted.example)}.")
