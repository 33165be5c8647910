"""Work out the corrected line that a finding shows, at a cost that a hook can bear.

To *fit* a replacement is to parse the file with it, to learn whether it is safe and which brackets it needs.
That is the costly step.
"""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tacitlint.core.finding import Edit
from tacitlint.lint.check import Check
from tacitlint.lint.fix.replacement import Replacement
from tacitlint.lint.source import Source
from tacitlint.lint.time_limit import OutOfTime

# Beyond these limits, fitting the fixes into a file is left to `--fix`, and their findings show no line.
_MAX_FITTED_FIXES = 100
_MAX_FITTED_CHARACTERS = 200_000
_MAX_FITTED_LAYERS = 3  # of matches inside matches

# The most characters on each side of an edit that are shown. A minified file is one huge line.
_REACH = 100
# The name of a function or a type, such as the `log.info` of `log.info(a)`.
_NAME = r"""(?x)
    (?<![\w.])
    (?! (?:not|await|typeof|void|delete|yield|sizeof|throw|return)\b )  # `not(a)` only looks like a call
    [^\W\d][\w.]*
    (?=[(<]|$)  # it is called, has type arguments or ends the code, unlike a word such as `and`
"""


class Preview(NamedTuple):
    edit: Edit | None  # None if there is no safe one
    corrected: str  # the line as it would read after the edit, or "" if that is not known


NO_FIX = Preview(edit=None, corrected="")


def for_replacements(
    check: Check, source: Source, replacements: list[Replacement], text_before: str
) -> dict[Replacement, Preview]:
    """Return the preview of each of a check's replacements in a file.

    A replacement needs fitting unless it only renames, or the file has no grammar. One that needs it gets a
    corrected line only if it touches a line that is new since `text_before`, the file before the change: old
    findings are not shown. If `text_before` is "", every line is new. Beyond the limits above, or once time
    runs out, such replacements get no corrected line either.
    """
    previews = {}
    unfitted = []
    for replacement in replacements:
        edit = replacement.edit
        if source.grammar is None or _only_renames(edit, source.text):
            previews[replacement] = _preview(source, edit)
        else:
            previews[replacement] = Preview(edit, corrected="")  # replaced below if it gets fitted
            unfitted.append(replacement)
    if unfitted and text_before:
        unfitted = _on_added_lines(unfitted, source, text_before)
    if 0 < len(unfitted) <= _MAX_FITTED_FIXES and len(source.text) <= _MAX_FITTED_CHARACTERS:
        with suppress(OutOfTime):  # the findings matter more than their corrected lines
            previews |= _fitted_previews(check, source, unfitted)
    return previews


def _fitted_previews(
    check: Check, source: Source, replacements: list[Replacement]
) -> dict[Replacement, Preview]:
    """Return previews that have the brackets which `--fix` would add.

    An unsafe replacement gets `NO_FIX`, and a deeply nested one is left out.
    """
    from tacitlint.lint.fix import fitting  # noqa: PLC0415 (most findings do not need it)

    previews = {}
    for layer in islice(fitting.layers(replacements), _MAX_FITTED_LAYERS):
        edits = fitting.fit(source, fitting.grammar_for(check, source), layer)
        for replacement in layer:
            previews[replacement] = _preview(source, edits[replacement]) if replacement in edits else NO_FIX
    return previews


def _on_added_lines(replacements: list[Replacement], source: Source, text_before: str) -> list[Replacement]:
    """Return the replacements that touch a line which occurs more often in the file now than in `text_before`."""
    added_lines = Counter(source.lines) - Counter(Source(source.path, text_before).lines)
    return [
        each for each in replacements if any(line in added_lines for line in _lines_of(each.edit, source))
    ]


def _lines_of(edit: Edit, source: Source) -> list[str]:
    """Return the whole lines that an edit touches."""
    return source.lines[source.position(edit.start).line - 1 : source.position(edit.end).line]


def _only_renames(edit: Edit, text: str) -> bool:
    """True if an edit changes only names, as from `print(a)` to `log.info(a)`, and so never needs brackets."""
    return re.sub(_NAME, "name", text[edit.start : edit.end]) == re.sub(_NAME, "name", edit.text)


def _preview(source: Source, edit: Edit) -> Preview:
    """Return an edit's preview: the edited lines joined into one, followed by any import that the edit needs."""
    left_context = source.text[max(edit.start - _REACH, 0) : edit.start]
    right_context = source.text[edit.end : edit.end + _REACH]
    start_of_line = left_context.rpartition("\n")[2]
    rest_of_line = right_context.partition("\n")[0]
    lines = (start_of_line + edit.text + rest_of_line).split("\n")
    corrected = " ".join(line.strip() for line in lines).strip() or "(delete it)"
    if edit.needs_import:
        corrected += f"  (with `{edit.needs_import}`)"
    return Preview(edit, corrected)
