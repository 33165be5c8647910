"""`demote`: turn a check that blocked wrongly into a warning, and keep the wrongly blocked code as an example."""

from collections.abc import Iterator
from typing import NamedTuple

import tomlkit

from tacitlint.core import block_log, redact
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.severity import Severity
from tacitlint.lint import check_format, examples, load_checks, overrides
from tacitlint.lint.check import Check, Example, require_known
from tacitlint.promote import check_origin, override_edit, toml_values
from tacitlint.promote.toml_edit import TomlFile


class Demoted(NamedTuple):
    places: list[str]  # the file and the override that were changed
    example: Example | None = None  # what the check must allow before it may block again
    copied_from: str = ""  # such as "the library", if the check is a copy, whose file is not edited


def load(project: Project, check_id: str) -> Check:
    """Return a check with its override applied. Raise UserError if the check does not exist or does not load."""
    files_by_id = load_checks.read_by_id(project)
    require_known([check_id], known=list(files_by_id))
    file = files_by_id[check_id]
    return overrides.apply(check_format.load(file.path, file.data), project.settings)


def demote(project: Project, check_id: str, reason: str, example: Example | None) -> Demoted:
    """Make a check a warning, and record `example` as code that the check must allow before it may block again.

    `example` defaults to the code or command that the check last blocked in this project. Secrets are masked,
    since the check's file is committed. If `add` copied the check, its file is left alone: the severity is set by
    an override in the settings, and no example is recorded. Raise UserError for a reminder, which blocks nothing.
    """
    check = load(project, check_id)
    copied_from = check_origin.copied_from(project, check_id)
    override_place = project.settings.place_of_override(check_id)
    # An override that already sets the severity has to change too, since it overrules the check's file.
    needs_override = bool(copied_from) or "severity" in project.settings.overrides.get(check_id, {})
    if check.severity.reminds:
        raise UserError(
            f"`{check_id}` is a reminder, and blocks nothing. "
            f'To be rid of it, set `severity = "off"` in {override_place if needs_override else check.file}.'
        )
    example = _last_blocked(project, check) if example is None else _masked(check, example)

    places = []
    if needs_override:
        override_edit.set_value(project, check_id, "severity", Severity.WARNING.value, comment=reason)
        places.append(override_place)
    if copied_from:
        return Demoted(places, copied_from=copied_from)
    _edit_file(project, check, reason, example)
    return Demoted([check.file, *places], example)


def _edit_file(project: Project, check: Check, reason: str, example: Example | None) -> None:
    """Write the severity `warning` and the reason to the check's file, and add `example` to its `must_spare`."""
    file = TomlFile(project, check.file)
    document = file.parse()
    document["severity"] = Severity.WARNING.value
    document["demoted"] = toml_values.to_toml(redact.mask_credentials(reason))
    if example is not None and example not in check.must_spare:
        document["must_spare"] = toml_values.to_toml([*check.must_spare, example])
    file.write(tomlkit.dumps(document))


def _masked(check: Check, example: Example) -> Example:
    """Return the user's example with its secrets masked.

    Raise UserError unless the check flags the example both before and after the masking.
    """
    if not examples.catches(check, example):
        raise UserError(f"`{check.id}` does not flag that example. Give the code or command that it blocked.")
    masked: Example = redact.in_strings(example, redact.mask_credentials)
    if not examples.catches(check, masked):
        raise UserError(
            f"`{check.id}` flags a part of that example that looks like a secret, so it is not written to "
            f"{check.file}. Leave out --example, and add it to `must_spare` yourself if it is safe to commit."
        )
    return masked


def _last_blocked(project: Project, check: Check) -> Example | None:
    """Return the shortest excerpt of the last blocked file or command that the check still flags.

    Return None if the check has no block on record, or flags no excerpt of it.
    """
    block = block_log.last_block(project, check.id)
    if block is None:
        return None
    return next((example for example in _as_examples(block, check) if examples.catches(check, example)), None)


def _as_examples(block: block_log.LastBlock, check: Check) -> Iterator[Example]:
    """Yield ever larger examples from `block`: the flagged lines, those plus the imports, the whole text.

    An example is a string of code or a command, or else a dict that maps a file's path to its text.
    """
    if check.reads_text:  # false for a check that looks only at paths
        lines = block.text.split("\n")
        excerpt = "\n".join(lines[block.line - 1 : block.end_line]).strip()
        imports = [line for line in lines if line.startswith(("import ", "from "))]
        yield excerpt
        yield "\n".join([*imports, excerpt])
    if not block.path:  # a command
        yield block.text
    elif check.reads_text:
        yield {block.path: block.text}
    else:
        yield {block.path: "changed"}  # the check looks only at the path, so any text will do
