"""Work out the corrected line that a finding shows, at a cost that a hook can bear."""

import re
from itertools import islice
from typing import NamedTuple

from tacitlint.core.finding import Edit
from tacitlint.lint.check import Check
from tacitlint.lint.fix.replacement import Replacement
from tacitlint.lint.source import Source

# Beyond these limits, fitting the fixes into a file is left to `--fix`, and their findings show no line.
_MAX_FITTED_FIXES = 200
_MAX_FITTED_CHARACTERS = 250_000
_MAX_FITTED_LAYERS = 3  # of matches inside matches

# The most characters on each side of an edit that are shown. A minified file is one huge line.
_REACH = 100
# A name that is called, has type arguments, or ends the code. A keyword such as `and` is none of these.
_NAME = re.compile(r"(?<![\w.])[^\W\d][\w.]*(?=[(<]|$)")


class Preview(NamedTuple):
    edit: Edit | None  # None if there is no safe one
    corrected: str  # the line as it would read after the edit, or "" if that is not known


NO_FIX = Preview(edit=None, corrected="")


def for_replacements(
    check: Check, source: Source, replacements: list[Replacement]
) -> dict[Replacement | None, Preview]:
    """Return the preview of each of a check's replacements in a file."""
    previews: dict[Replacement | None, Preview] = {}
    unfitted = []
    for replacement in replacements:
        edit = replacement.edit
        if source.grammar is None or _only_renames(edit, source.text):
            previews[replacement] = _preview(source, edit)
        else:
            previews[replacement] = Preview(edit, corrected="")
            unfitted.append(replacement)
    if not unfitted or len(unfitted) > _MAX_FITTED_FIXES or len(source.text) > _MAX_FITTED_CHARACTERS:
        return previews
    from tacitlint.lint.fix import fitting  # noqa: PLC0415 (most refusals do not need it)

    for layer in islice(fitting.layers(unfitted), _MAX_FITTED_LAYERS):
        edits = fitting.fit(source, fitting.grammar_for(check, source), layer)
        for replacement in layer:
            previews[replacement] = _preview(source, edits[replacement]) if replacement in edits else NO_FIX
    return previews


def _only_renames(edit: Edit, text: str) -> bool:
    """True if an edit changes only names, as from `print(a)` to `log.info(a)`, and so never needs brackets."""
    return _NAME.sub("name", text[edit.start : edit.end]) == _NAME.sub("name", edit.text)


def _preview(source: Source, edit: Edit) -> Preview:
    """Return an edit with the code around it as it would be afterwards, on one line, with any import it needs."""
    text_before = source.text[max(edit.start - _REACH, 0) : edit.start]
    text_after = source.text[edit.end : edit.end + _REACH]
    start_of_line = text_before.rpartition("\n")[2]
    rest_of_line = text_after.partition("\n")[0]
    lines = (start_of_line + edit.text + rest_of_line).split("\n")
    corrected = " ".join(line.strip() for line in lines).strip() or "(delete it)"
    if edit.needs_import:
        corrected += f"  (with `{edit.needs_import}`)"
    return Preview(edit, corrected)
