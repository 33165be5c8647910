"""Apply the checks' fixes to one file's text until nothing changes, keeping every other byte."""

import importlib
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.files import split_bom
from tacitlint.core.finding import Edit
from tacitlint.lint import kinds, workers
from tacitlint.lint.check import Check
from tacitlint.lint.fix import text_edits, validity
from tacitlint.lint.run_checks import Checker
from tacitlint.lint.source import Source

_MAX_PASSES = 20  # a match inside another match takes one more pass

# Fixing is assumed to be endless once a text exceeds its original length times this factor, plus this margin.
_MAX_GROWTH_FACTOR = 10
_MAX_GROWTH_CHARACTERS = 10_000


class Fixed(NamedTuple):
    text: str
    fixes: int  # how many edits were applied
    refusals: list[str]  # why a fix was left out


def fix_text(checks: Sequence[Check], path: str, text: str) -> Fixed:
    """Return a file's text with the checks' fixes applied. Fixing the result again changes nothing.

    `text` is as `files.read_text` returns it: it keeps the file's byte order mark and line ends, and has a
    lone surrogate for each byte that is not UTF-8.
    """
    if any(kinds.get(check.kind).fix_edits_imports for check in checks):
        # LibCST is slow to load. Loaded before the fork, it is shared by the workers of all files.
        importlib.import_module("tacitlint.lint.fix.python_imports")
    bom, body = split_bom(text)
    # The one job runs in a forked worker, so that a parser's crash costs only this file.
    [(_job_index, fixed)] = workers.run(lambda body: _fix_until_stable(checks, path, body), jobs=[body])
    if isinstance(fixed, workers.Crash):
        return Fixed(text, fixes=0, refusals=[str(fixed)])
    return Fixed(bom + fixed.text, fixed.fixes, fixed.refusals)


def _fix_until_stable(checks: Sequence[Check], path: str, original: str) -> Fixed:
    """Apply each check's fixes in turn, until a whole pass changes nothing.

    A check whose fix fails gets a refusal, and is not tried again. If the text never stops changing, return
    `original` with a refusal.
    """
    max_length = _MAX_GROWTH_FACTOR * len(original) + _MAX_GROWTH_CHARACTERS
    text = original
    fixes = 0
    refusals: dict[str, str] = {}  # by check id
    for _ in range(_MAX_PASSES):
        fixes_before_pass = fixes
        for check in checks:
            if check.id in refusals:
                continue
            try:
                text, edit_count = _fix_once(check, path, text)
            except UserError as reason:
                refusals[check.id] = f"with `{check.id}`, {reason}"
            else:
                fixes += edit_count
        if fixes == fixes_before_pass:
            return Fixed(text, fixes, list(refusals.values()))
        if len(text) > max_length:
            break
    return Fixed(original, fixes=0, refusals=["each fix makes a new finding, without end"])


def _fix_once(check: Check, path: str, text: str) -> tuple[str, int]:
    """Return the text after one round of a check's edits, and the number of edits applied."""
    edits = _find_edits(check, path, text)
    if not edits:
        return text, 0
    edits = _keep_edits_that_parse(edits, path, text)
    edited = text_edits.apply(text, edits)
    return _update_imports(edited, edits, path), len(edits)


def _find_edits(check: Check, path: str, text: str) -> list[Edit]:
    """Return a check's edits in order. An edit that overlaps an earlier one is left for the next pass."""
    result = Checker().check_file(path, text_edits.mask_undecoded_bytes(text), [check])
    proposed = {finding.edit for finding in result.findings if finding.edit and not finding.is_waived}
    edits: list[Edit] = []
    for edit in sorted(proposed):
        if not edits or edit.start >= edits[-1].end:
            edits.append(edit)
    return edits


def _keep_edits_that_parse(edits: list[Edit], path: str, text: str) -> list[Edit]:
    """Return the edits that add no syntax error. Raise a UserError if every edit adds one."""
    before = Source(path, text_edits.mask_undecoded_bytes(text))

    def still_parses(candidates: list[Edit]) -> bool:
        edited = text_edits.apply(text, candidates)
        after = Source(path, text_edits.mask_undecoded_bytes(edited))
        return not validity.is_worse(before, after)

    if still_parses(edits):
        return edits
    kept: list[Edit] = []
    for edit in edits:
        if still_parses([*kept, edit]):
            kept.append(edit)
    if not kept:
        raise UserError("the file would no longer parse")
    return kept


def _update_imports(text: str, edits: list[Edit], path: str) -> str:
    """Return edited Python code with the imports that the edits need, and without those they made unused."""
    needed_imports = {edit.needs_import for edit in edits if edit.needs_import}
    maybe_unused_names = {edit.maybe_unused_name for edit in edits if edit.maybe_unused_name}
    if path.endswith("__init__.py"):
        maybe_unused_names.clear()  # other modules may import those names from the package
    if not needed_imports and not maybe_unused_names:
        return text
    from tacitlint.lint.fix import python_imports  # noqa: PLC0415 (LibCST is slow to load)

    root = Source(path, text_edits.mask_undecoded_bytes(text)).tree("python")
    return python_imports.update(text, root, needed_imports, maybe_unused_names)
