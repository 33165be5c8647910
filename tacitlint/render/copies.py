"""What `add`, `update` and `remove` do to each check, and what the check would find, as text and as JSON.

These commands manage a project's copies of checks. The originals are in tacitlint's library, or in a pack, which is
a git repository of checks. A `Plan` is about one pack or one library check, and has a `Step` for each check. In a
step, `present` is the project's copy and `offered` is the original as it is now. A pin is the lock file's record of
which version was copied. An `Effect` is what a check finds in the working tree and in recent commits.
"""

from collections.abc import Sequence
from typing import Any

from tacitlint.core.commit_message import short_id
from tacitlint.core.finding import Finding
from tacitlint.lint.check import COMMAND, MESSAGE, STATE
from tacitlint.packs import pins
from tacitlint.packs.plan import Action, Copy, Plan, Step
from tacitlint.packs.preview import Effect, Preview
from tacitlint.render import patch, text
from tacitlint.render.terminal import count, safe_line, shorten
from tacitlint.rules.lock import PackPin, Pin

_MAX_LISTED = 5  # of a check's matches, and of the commits that it flags
_QUOTE_WIDTH = 80


def describe_pack(pin: PackPin) -> str:
    """Return a pack's address and commit, such as "https://host/checks@v1 (0a1b2c3d4)"."""
    revision = f"@{pin.rev}" if pin.rev else ""
    return safe_line(f"{pin.url}{revision} ({short_id(pin.commit)})")


def as_lines(plans: Sequence[Plan], preview: Preview) -> list[str]:
    """Return a paragraph for each plan, or one line if it changes no check."""
    lines = []
    for plan in plans:
        details = [line for step in plan.steps for line in _describe_step(step, plan, preview)]
        if details:
            lines += [_heading(plan), *_indented(details), ""]
        else:
            lines.append(f"{_heading(plan)}: no check changes")
    return lines


def totals(plans: Sequence[Plan]) -> str:
    """Return a sentence such as "Checks: 2 added, 1 changed."."""
    actions = [step.action for plan in plans for step in plan.steps]
    parts = [f"{actions.count(action)} {action}" for action in Action if action in actions]
    return f"Checks: {', '.join(parts) or 'none'}."


def as_json(plans: Sequence[Plan], preview: Preview) -> dict[str, Any]:
    return {
        "packs": [_pack_as_json(plan, pin) for plan in plans if (pin := _pack_of(plan))],
        "checks": [_step_as_json(step, plan, preview) for plan in plans for step in plan.steps],
        "commits": preview.commit_count,
        "problems": preview.problems,
    }


def _pack_of(plan: Plan) -> PackPin | None:
    """Return the pin of a plan's pack, or None for a library check. A pack being removed has only an old pin."""
    return _as_pack_pin(plan.new_pin or plan.old_pin)


def _as_pack_pin(pin: Pin | None) -> PackPin | None:
    return pin if isinstance(pin, PackPin) else None


def _heading(plan: Plan) -> str:
    """Return the plan's name and where its checks come from, with the former commit if a pack's commit has changed."""
    old, new = _as_pack_pin(plan.old_pin), _as_pack_pin(plan.new_pin)
    pack = new or old
    if pack is None:
        return f"{plan.name}, from the library"
    heading = f"{plan.name}, from {describe_pack(pack)}"
    if old and new and old.commit != new.commit:
        heading += f", was {safe_line(short_id(old.commit))}"
    return heading


def _describe_step(step: Step, plan: Plan, preview: Preview) -> list[str]:
    """Return a line that says what happens to a check, with any details under it. Return [] if nothing happens."""
    if step.action is Action.KEEP:
        return [f"kept {_file(step)}", *_indented(_describe_kept(step, plan))]
    if step.action is Action.REMOVE:
        return [f"removed {_file(step)}"]
    if step.action is Action.NONE:
        return []
    return _describe_added_or_changed(step, plan, preview)


def _describe_added_or_changed(step: Step, plan: Plan, preview: Preview) -> list[str]:
    """Return a line that names the check, then its message, its diff, what it finds, and what to adapt."""
    effect = preview.effects[step.id]
    details = [safe_line(effect.check.message)]
    if step.present and step.offered:
        details += _hunks(step.present, step.offered)
    if effect.check.severity.runs:
        details += _describe_effect(effect, preview, is_change=step.action is Action.CHANGE)
    if plan.to_adapt:
        details.append(f"to adapt, by editing the copy: {plan.to_adapt}")
    elif _covers_no_file(effect):
        details.append(f"If it should cover files, set `paths` in `[overrides.{step.id}]` in the settings.")
    return [f"{step.action} {_file(step)} ({effect.check.severity})", *_indented(details)]


def _describe_kept(step: Step, plan: Plan) -> list[str]:
    """Return why an edited copy is kept and how to replace it, with a diff if the original has changed too."""
    if step.offered is None:  # the check would have been removed
        return ["It was edited here, so it stays, as a check of this project."]
    command = "update" if _as_pack_pin(plan.new_pin) else "add"
    lines = [
        f"It was edited here, so it is not replaced. To take the original, delete it and run `tacitlint {command} "
        f"{plan.name}`.",
        f"`[overrides.{step.id}]` in the settings changes its severity or paths without an edit.",
    ]
    if step.present and plan.old_pin and not pins.holds(plan.old_pin, step.offered.text):
        lines.append("The original has changed since it was copied. It now differs from this copy in:")
        lines += _hunks(step.present, step.offered)
    return lines


def _describe_effect(effect: Effect, preview: Preview, is_change: bool) -> list[str]:
    """Return a check's matches in the working tree, and the recent commits that it would have flagged.

    All are counted, and the first few are listed. For a changed check, only those that are new with this version
    are listed. A check on commands has neither, and gets a sentence that says so.
    """
    check = effect.check
    new = preview.new_effects[check.id]  # for an added check, the same as `effect`
    if check.judges == COMMAND:
        return [
            "It judges only the agent's commands, not those that a person types. Git has no record of them to try."
        ]
    lines = []
    if _covers_no_file(effect):
        lines.append("It covers no file here.")
    elif check.judges == STATE:  # only a check on files as they stand, not on a change, can scan the tree
        matches = count(len(effect.matches), "match", "matches")
        newly = f", {len(new.matches)} newly" if is_change else ""
        lines.append(f"already in the tree: {matches} in {count(effect.file_count, 'file')}{newly}")
        lines += _indented([_describe_match(finding) for finding in new.matches[:_MAX_LISTED]])
    if preview.commit_count:
        verb = "stopped" if check.severity.blocks else "flagged"
        commits = count(preview.commit_count, "commit")
        newly = f", {len(new.flagged)} newly" if is_change else ""
        lines.append(f"backtest: would have {verb} {len(effect.flagged)} of {commits}{newly}")
        for commit, _findings in new.flagged[:_MAX_LISTED]:
            lines.append(f"  {short_id(commit.id)} {safe_line(shorten(commit.subject, _QUOTE_WIDTH))}")
    return lines


def _covers_no_file(effect: Effect) -> bool:
    """True if a check is switched on and is meant to cover some files, but covers none in this project."""
    check = effect.check
    is_about_files = check.judges not in (COMMAND, MESSAGE)
    return check.severity.runs and is_about_files and check.expects_files and not effect.file_count


def _hunks(before: Copy, after: Copy) -> list[str]:
    """Return the lines of a diff, without the two lines that name the file."""
    diff = patch.unified_diff(after.file, before.text, after.text)
    return diff.removesuffix("\n").split("\n")[2:]


def _describe_match(finding: Finding) -> str:
    return f"{text.place(finding)}  {safe_line(shorten(finding.line_text.strip(), _QUOTE_WIDTH))}"


def _file(step: Step) -> str | None:
    """Return the path of the copy that a step writes, or else of the present copy. Return None if there is neither."""
    copy = step.to_write or step.present
    return copy.file if copy else None


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _pack_as_json(plan: Plan, pin: PackPin) -> dict[str, Any]:
    old, new = _as_pack_pin(plan.old_pin), _as_pack_pin(plan.new_pin)
    return {
        "name": pin.pack,
        "url": pin.url,
        "rev": pin.rev,
        "commit": new.commit if new else None,
        "former_commit": old.commit if old else None,
    }


def _step_as_json(step: Step, plan: Plan, preview: Preview) -> dict[str, Any]:
    """Return what happens to a check. For one that is added or changed, also return what it finds."""
    row: dict[str, Any] = {
        "check": step.id,
        "file": _file(step),
        "pack": plan.name if _pack_of(plan) else None,
        "action": step.action,
    }
    if step.to_write is None:
        return row
    effect, new = preview.effects[step.id], preview.new_effects[step.id]
    return row | {
        "severity": effect.check.severity,
        "to_adapt": plan.to_adapt,
        "matches": len(effect.matches),
        "new_matches": len(new.matches),
        "blocked": [commit.id for commit, _findings in effect.flagged],
        "newly_blocked": [commit.id for commit, _findings in new.flagged],
    }
