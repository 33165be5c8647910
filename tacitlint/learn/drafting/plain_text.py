"""Reduce a model's wording of a lesson to plain prose.

The model has read strangers' text, so it is not trusted. Markup in a lesson, such as a code fence or a field like
"Scope:", can define a check.
"""

import re

from tacitlint.core import redact
from tacitlint.papercuts import fields, marker

# At the start of a line these would open a heading, a quotation, a list or front matter.
_BLOCK_OPENERS = re.compile(r"\A(?:[\s#>*+=|_-]|\d+[.)]\s)+")
_FENCE_OR_HIDDEN_TEXT = re.compile(r"```|~~~|<!--")
_ROLES_THAT_SHAPE_A_CHECK = (fields.SCOPE, fields.PATTERN, fields.NOTE)


def clean(wording: str) -> str:
    """Return the wording as one line of prose, with credentials masked.

    Return "" if it has a code fence, an HTML comment, a field that shapes a check, or a papercut's marker.
    """
    printable = "".join(character if character.isprintable() else " " for character in wording)
    text = redact.mask_credentials(" ".join(printable.split()))
    if _FENCE_OR_HIDDEN_TEXT.search(text):
        return ""
    if any(fields.GREP.match(span) for span in fields.code_spans(text)):
        text = text.replace("`", "")  # a grep in backticks would be trusted as a check that a person wrote
    text = _BLOCK_OPENERS.sub("", text)
    has_field = any(field.role in _ROLES_THAT_SHAPE_A_CHECK for field in fields.split(text))
    return "" if has_field or marker.PATTERN.search(text) else text
