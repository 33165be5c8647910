"""Apply the checks' fixes to one file's text until nothing changes, keeping every other byte."""

import importlib
import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.files import split_bom
from tacitlint.core.finding import Edit, Finding
from tacitlint.lint import findings, kinds, workers
from tacitlint.lint.check import Check
from tacitlint.lint.fix import fitting, text_edits, validity
from tacitlint.lint.fix.replacement import Replacement
from tacitlint.lint.kinds.base import Hit
from tacitlint.lint.source import Source
from tacitlint.lint.time_limit import OutOfTime, TimeLimit

# Fixing is assumed to be endless after this many passes that leave as many findings as there have been at best.
# Other passes do not count, since each match inside another match takes one more.
_MAX_PASSES_WITHOUT_PROGRESS = 20
# How often a file is parsed to find the edits that only a strict parser rejects.
_MAX_STRICT_TRIALS = 100

# Fixing is assumed to be endless once a text exceeds its original length times this factor, plus this margin.
_MAX_GROWTH_FACTOR = 10
_MAX_GROWTH_CHARACTERS = 10_000


class Fixed(NamedTuple):
    text: str
    fixes: int  # how many edits were applied
    refusals: list[str]  # why a fix was left out


class _Proposals(NamedTuple):
    replacements: list[Replacement]
    check_ids: list[str]  # of the checks that they come from
    refusals: list[str]  # why a check could not search the file


def fix_text(checks: Sequence[Check], path: str, text: str, runner: workers.Runner = workers.run) -> Fixed:
    """Return a file's text with the checks' fixes applied. Fixing the result again changes nothing.

    `text` is as `files.read_text` returns it: it keeps the file's byte order mark and line ends, and has a
    lone surrogate for each byte that is not UTF-8.
    """
    _load_import_editor(checks)
    bom, body = split_bom(text)
    # The one job runs in a forked worker, so that a parser's crash costs only this file.
    [(_job_index, fixed)] = runner(partial(_fix_until_stable, checks, path), jobs=[body])
    if isinstance(fixed, workers.Crash):
        return Fixed(text, fixes=0, refusals=[str(fixed)])
    return Fixed(bom + fixed.text, fixed.fixes, fixed.refusals)


def fix_finding(check: Check, text: str, finding: Finding, runner: workers.Runner) -> str:
    """Return a file's text, which is as for `fix_text`, with one finding fixed. Raise a UserError if it cannot be."""
    bom, body = split_bom(text)
    return bom + workers.call(partial(_fix_finding, check, body, finding), finding.path, runner)


def _load_import_editor(checks: Sequence[Check]) -> None:
    """Load LibCST if a fix may need it. That is slow, so it is done once, before any worker is forked."""
    if any(kinds.get(check.kind).fix_edits_imports for check in checks):
        importlib.import_module("tacitlint.lint.fix.python_imports")


def _fix_finding(check: Check, text: str, finding: Finding) -> str:
    source = Source(finding.path, text_edits.mask_undecoded_bytes(text))
    extent = (finding.line, finding.column), (finding.end_line, finding.end_column)
    hits = [
        hit
        for hit in _find_hits(check, source)
        if (source.position(hit.start), source.position(hit.end)) == extent
    ]
    fixed, edit_count = _fix_once(check, source, text, findings.unwaived_fixes(check, source, hits))
    if not edit_count:
        raise UserError("the check has no safe fix for this code")
    return fixed


def _fix_until_stable(checks: Sequence[Check], path: str, original: str) -> Fixed:
    """Apply each check's fixes in turn, until a whole pass changes nothing.

    A check whose fix fails in that pass gets a refusal. If the text never stops changing, return
    `original` with a refusal.
    """
    max_length = _MAX_GROWTH_FACTOR * len(original) + _MAX_GROWTH_CHARACTERS
    text = original
    fixes = 0
    fewest_found = math.inf
    passes_without_progress = 0
    while passes_without_progress < _MAX_PASSES_WITHOUT_PROGRESS and len(text) <= max_length:
        fixes_before_pass = fixes
        found = 0
        refusals = []
        for group in _groups(checks):
            source = Source(path, text_edits.mask_undecoded_bytes(text))
            proposals = _propose(group, source)
            found += len(proposals.replacements)
            refusals += proposals.refusals
            try:
                text, edit_count = _fix_once(group[0], source, text, proposals.replacements)
            except UserError as reason:
                refusals += [f"with `{check_id}`, {reason}" for check_id in proposals.check_ids]
            else:
                fixes += edit_count
        if fixes == fixes_before_pass:
            return Fixed(text, fixes, refusals)
        if found >= fewest_found:
            passes_without_progress += 1
        fewest_found = min(found, fewest_found)
    return Fixed(original, fixes=0, refusals=["each fix makes a new finding, without end"])


def _groups(checks: Sequence[Check]) -> list[list[Check]]:
    """Return the checks in groups, whose fixes are made together.

    Each check stands alone, except for ast-grep's rules. Those count on its order: where two overlap, the
    outer match is fixed, and of two equal matches that of the first id.
    """
    groups = [[check] for check in checks if not check.is_verbatim]
    if verbatim := [check for check in checks if check.is_verbatim]:
        groups.append(sorted(verbatim, key=lambda check: check.id))
    return groups


def _propose(group: list[Check], source: Source) -> _Proposals:
    """Return what a group of checks proposes for a file. Of two checks that replace the same text, the first counts."""
    proposals = _Proposals(replacements=[], check_ids=[], refusals=[])
    taken_spans: set[tuple[int, int]] = set()
    for check in group:
        try:
            replacements = findings.unwaived_fixes(check, source, _find_hits(check, source))
        except UserError as reason:
            proposals.refusals.append(f"with `{check.id}`, {reason}")
            continue
        if free := [each for each in replacements if (each.edit.start, each.edit.end) not in taken_spans]:
            taken_spans.update((each.edit.start, each.edit.end) for each in free)
            proposals.replacements.extend(free)
            proposals.check_ids.append(check.id)
    return proposals


def _find_hits(check: Check, source: Source) -> list[Hit]:
    """Return a check's hits in a file, or none if it has no fix. Raise a UserError if that takes too long."""
    is_in_language = not check.grammars or source.suffix in check.grammars
    if not check.has_fix or not is_in_language or not check.may_match(source.text):
        return []
    kind = kinds.get(check.kind)  # outside the time limit, since it may import a parser
    try:
        with TimeLimit(len(source.text)):
            return list(kind.find_in_source(check, source))
    except OutOfTime:
        raise UserError("the search ran out of time") from None


def _fix_once(check: Check, source: Source, text: str, replacements: list[Replacement]) -> tuple[str, int]:
    """Return the text after one round of edits, and their number. `source` is that text, as it is parsed.

    A replacement inside another waits for the next round, unless no outer one can be made. Raise a
    UserError that says why if none can be made at all.
    """
    grammar = fitting.grammar_for(check, source)
    for layer in fitting.layers(replacements):  # the outermost replacements first, then those inside them
        # Fitting adds the brackets that an edit needs, and drops an edit that would change the code's meaning.
        fitted = list(fitting.fit(source, grammar, layer).values())
        if edits := _keep_edits_that_parse(fitted, source, text):
            return _update_imports(text_edits.apply(text, edits), edits, source.path), len(edits)
    if replacements:  # none could be made, so find out which reason to give
        first_layer = [replacement.edit for replacement in next(fitting.layers(replacements))]
        if not _still_parses(first_layer, source, text):
            raise UserError("the file would no longer parse")
        raise UserError("the code would change its meaning")
    return text, 0


def _keep_edits_that_parse(edits: list[Edit], source: Source, text: str) -> list[Edit]:
    """Return the edits that add no syntax error, by halving each run that fails. Return [] if that takes too long."""
    kept: list[Edit] = []
    undecided = [edits] if edits else []  # a stack of runs of edits, with the first in the text on top
    trials = 0
    while undecided:
        if trials == _MAX_STRICT_TRIALS:
            return []
        trials += 1
        run = undecided.pop()
        if _still_parses(kept + run, source, text):
            kept += run
        elif len(run) > 1:
            middle = len(run) // 2
            undecided += [run[middle:], run[:middle]]
    return kept


def _still_parses(edits: list[Edit], source: Source, text: str) -> bool:
    """Return whether some edits of `text` add no syntax error. `source` is that text, as it is parsed."""
    edited = text_edits.apply(text, edits)
    return not validity.is_worse(source, Source(source.path, text_edits.mask_undecoded_bytes(edited)))


def _update_imports(text: str, edits: list[Edit], path: str) -> str:
    """Return edited Python code with the imports that the edits need, and without those they made unused.

    Text in another language is returned as it is, since its edits ask for no imports. Raise a UserError if a
    new import has no safe place.
    """
    needed_imports = {edit.needs_import for edit in edits if edit.needs_import}
    maybe_unused_names = {edit.maybe_unused_name for edit in edits if edit.maybe_unused_name}
    if not needed_imports and not maybe_unused_names:
        return text
    from tacitlint.lint.fix import python_imports  # noqa: PLC0415 (LibCST is slow to load)

    root = Source(path, text_edits.mask_undecoded_bytes(text)).tree("python")
    if needed_imports:
        python_imports.require_place_for_import(root, replaced_names=maybe_unused_names)
    if path.endswith("__init__.py"):
        maybe_unused_names.clear()  # other modules may import those names from the package
    return python_imports.update(text, root, needed_imports, maybe_unused_names)
