"""Apply the checks' fixes to one file's text, keeping every other byte."""

import importlib
import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.files import split_bom
from tacitlint.core.finding import Edit
from tacitlint.lint import workers
from tacitlint.lint.check import Check
from tacitlint.lint.run_checks import Examiner, Result
from tacitlint.lint.source import Source

_MAX_PASSES = 20  # one for each level of a match inside a match
_UNDECODED = re.compile("[\udc80-\udcff]")


class Fixed(NamedTuple):
    text: str
    fixes: int
    refusals: list[str]  # why a fix was left out


def fix_text(checks: Sequence[Check], path: str, text: str) -> Fixed:
    """`text` is as `files.read_text` gives it. Fixing the result again changes nothing."""
    if any(check.kind == "python" for check in checks):
        importlib.import_module("tacitlint.lint.fix.python_imports")  # once, and not in each file's worker
    bom, rest = split_bom(text)
    ((_, done),) = workers.run(lambda own: tuple(_settle(checks, path, own)), [rest])
    return Fixed(text, 0, [str(done)]) if isinstance(done, workers.Crash) else Fixed(bom + done[0], *done[1:])


def _settle(checks: Sequence[Check], path: str, original: str) -> Fixed:
    text, fixes, refusals = original, 0, dict[str, str]()
    for _ in range(_MAX_PASSES):
        earlier = fixes
        for check in (own for own in checks if own.id not in refusals):
            try:
                if edits := _that_parse(_edits(check, path, text), path, text):
                    text, fixes = _with_imports(_apply(text, edits), edits, path), fixes + len(edits)
            except UserError as reason:
                refusals[check.id] = f"with `{check.id}`, {reason}"
        if fixes == earlier:
            return Fixed(text, fixes, list(refusals.values()))
        if len(text) > 10 * len(original) + 10_000:
            break
    return Fixed(original, 0, ["each fix makes a new finding, without end"])


def _legible(text: str) -> str:
    """One character for each byte that is not UTF-8, so that offsets hold."""
    return _UNDECODED.sub("\ufffd", text)


def _edits(check: Check, path: str, text: str) -> list[Edit]:
    """Those that do not overlap, in order. The next pass gets the others."""
    result = Result.of(Examiner().state(path, _legible(text), [check]), path)
    edits: list[Edit] = []
    for edit in sorted({Edit(*own.edit) for own in result.findings if own.edit and not own.waiver}):
        if not edits or edit.start >= edits[-1].end:
            edits.append(edit)
    return edits


def _that_parse(edits: list[Edit], path: str, text: str) -> list[Edit]:
    from tacitlint.lint.fix import validity

    before = Source(path, _legible(text))

    def parses(own: list[Edit]) -> bool:
        return not validity.is_worse(before, Source(path, _legible(_apply(text, own))))

    if not edits or parses(edits):
        return edits
    kept: list[Edit] = []
    for edit in edits:
        kept += [edit] * parses([*kept, edit])
    if not kept:
        raise UserError("the file would no longer parse")
    return kept


def _apply(text: str, edits: list[Edit]) -> str:
    """An edit counts each line end as one character."""
    pairs = [found.start() - index for index, found in enumerate(re.finditer("\r\n", text))]
    line_end, pieces, position = re.compile(r"\r\n?|\n"), [], 0
    for edit in edits:
        start, end = (offset + bisect_left(pairs, offset) for offset in (edit.start, edit.end))
        if _UNDECODED.search(text, start, end):
            raise UserError("bytes that are not UTF-8 would be lost")
        ending = line_end.search(text, start) or line_end.search(text)
        if not edit.text and ending and end <= ending.start() and not text[end : ending.start()].strip():
            first = text.rfind(ending[0][-1], 0, start) + 1
            if first >= position and not text[first:start].strip():  # nothing else is on the line
                start, end = first, ending.end()
        pieces += [text[position:start], edit.text.replace("\n", ending[0] if ending else "\n")]
        position = end
    return "".join(pieces) + text[position:]


def _with_imports(text: str, edits: list[Edit], path: str) -> str:
    needed = {edit.needs_import for edit in edits} - {""}
    # What a package's `__init__` imports, other modules may import from it.
    freed = set() if path.endswith("__init__.py") else {edit.frees_name for edit in edits} - {""}
    if not needed and not freed:
        return text
    from tacitlint.lint.fix import python_imports

    return python_imports.update(text, Source(path, _legible(text)).tree("python"), needed, freed)
