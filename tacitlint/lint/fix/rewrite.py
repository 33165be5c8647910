"""Apply the checks' fixes to one file's text until nothing changes, keeping every other byte.

A *pass* applies each check's fixes once. A *refusal* is a message that says why a fix was left out. Several
functions take the file in two forms. `text` is the exact text, which is edited. `source` is the copy for the
parsers: it has U+FFFD in place of each byte that is not UTF-8, and the same offsets.
"""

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

# Fixing is assumed to be endless after this many passes that find no fewer matches than the best pass before them.
# Passes that make progress are not limited, since nested matches need one pass for each level.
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
    """Return a file's text with one finding fixed. Raise a UserError if the finding has no safe fix.

    `text` has the same form as in `fix_text`.
    """
    bom, body = split_bom(text)
    return bom + workers.call(partial(_fix_finding, check, body, finding), finding.path, runner)


def _load_import_editor(checks: Sequence[Check]) -> None:
    """Load LibCST if a fix may need it. That is slow, so it is done once, before any worker is forked."""
    if any(kinds.get(check.kind).fix_edits_imports for check in checks):
        importlib.import_module("tacitlint.lint.fix.python_imports")


def _fix_finding(check: Check, text: str, finding: Finding) -> str:
    """Run the check again, and return the text with only the hit at the finding's position fixed."""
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

    Only the refusals of that last pass are returned. If the text never stops changing, return `original`
    with a refusal.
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
                # The check only decides how edits are fitted, which is the same for a whole group.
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

    Each check is a group of its own, except that the rules imported from ast-grep share one.
    They rely on how ast-grep settles overlaps: the outer match wins, and if two rules match the same text,
    the rule whose id sorts first wins.
    """
    groups = [[check] for check in checks if not check.is_imported_rule]
    if imported := [check for check in checks if check.is_imported_rule]:
        groups.append(sorted(imported, key=lambda check: check.id))
    return groups


def _propose(group: list[Check], source: Source) -> _Proposals:
    """Return what a group of checks proposes for a file. If two checks replace the same span, the first wins."""
    proposals = _Proposals(replacements=[], check_ids=[], refusals=[])
    taken_spans: set[tuple[int, int]] = set()
    for check in group:
        try:
            replacements = findings.unwaived_fixes(check, source, _find_hits(check, source))
        except UserError as reason:
            proposals.refusals.append(f"with `{check.id}`, {reason}")
            continue
        accepted = [each for each in replacements if (each.edit.start, each.edit.end) not in taken_spans]
        if accepted:
            taken_spans.update((each.edit.start, each.edit.end) for each in accepted)
            proposals.replacements.extend(accepted)
            proposals.check_ids.append(check.id)
    return proposals


def _find_hits(check: Check, source: Source) -> list[Hit]:
    """Return a check's hits in a file, or [] if the check has no fix or is for another language.

    Raise a UserError if the search times out.
    """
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
    """Apply the safe replacements to `text`. Return the new text and the number of edits made.

    Of nested replacements, only the outer ones are applied. The inner ones are tried if no outer one is safe.
    If there are replacements but none is safe, raise a UserError that says why.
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
    """Return the edits that add no syntax error, or [] if finding them takes more than `_MAX_STRICT_TRIALS`.

    The edits are first tried as one batch. A batch that fails is split in half, and a single edit that fails
    is dropped.
    """
    kept: list[Edit] = []
    batches = [edits] if edits else []  # a stack, with the batch that comes first in the text on top
    trials = 0
    while batches:
        if trials == _MAX_STRICT_TRIALS:
            return []
        trials += 1
        batch = batches.pop()
        if _still_parses(kept + batch, source, text):
            kept += batch
        elif len(batch) > 1:
            middle = len(batch) // 2
            batches += [batch[middle:], batch[:middle]]
    return kept


def _still_parses(edits: list[Edit], source: Source, text: str) -> bool:
    """Return whether the edits can be applied to `text` without adding a syntax error."""
    edited = text_edits.apply(text, edits)
    return not validity.is_worse(source, Source(source.path, text_edits.mask_undecoded_bytes(edited)))


def _update_imports(text: str, edits: list[Edit], path: str) -> str:
    """Return edited Python code with the imports that the edits need, and without those they made unused.

    Text in another language is returned as it is, since its edits ask for no imports. Raise a UserError if a
    new import has no safe place. An `__init__.py` keeps its unused imports.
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
