"""Find governed statements: those that a loop, an attribute or a comment applies to, without the tree showing it.

If such a statement were deleted or split in two, the loop, attribute or comment would apply to the wrong code.
"""

import re

from tacitlint.core.finding import Edit
from tacitlint.lint.fix.node_index import Node
from tacitlint.lint.fix.replacement import Span
from tacitlint.lint.syntax import comments

_GRAMMARS_WITH_PREPROCESSOR = ("c", "cpp", "csharp")
_TOKENS_BEFORE_A_BODY = (")", "else", "do")
_PRAGMA = re.compile(r"#\s*pragma")
# A comment that speaks to a tool about one line of code.
_DIRECTIVE = re.compile(
    rf"{comments.LENIENT_OPENER}.*"
    r"(tacitlint:\s*ignore|next-?line|disable[-:]next|@ts-(ignore|expect-error)|(biome|prettier)-ignore)",
    re.IGNORECASE,
)


def is_governed_by_code(statement: Node, grammar: str) -> bool:
    """Return whether the code before a statement applies to it, although the tree has the two side by side."""
    if grammar in _GRAMMARS_WITH_PREPROCESSOR:
        return _is_body_or_follows_pragma(statement)
    before = statement.before()
    if before is None:
        return False
    if grammar == "kotlin":  # the grammar misses the body of a `for` if it is on the next line
        token = before.last_token()
        return token.kind == ")" and token.parent is not None and token.parent.kind == "for_statement"
    return grammar == "rust" and before.kind == "attribute_item"  # such as `#[cfg(test)]`


def _is_body_or_follows_pragma(statement: Node) -> bool:
    """True after a `#pragma`, and for the body of an `if`, a loop or a loop macro, even across `#if` lines."""
    token = _token_before(statement)
    while token and (line := _line_up_to(token)).startswith("#"):  # go back over the preprocessor's lines
        if _PRAGMA.match(line):
            return True
        token = _token_before(token)
    if token and token.text in _TOKENS_BEFORE_A_BODY:
        return True
    # Any branch of an `#if` may be the one that is compiled, so also look at what stands before the `#if`.
    holder = statement.parent
    return holder is not None and holder.kind.startswith("preproc_") and _is_body_or_follows_pragma(holder)


def _token_before(node: Node) -> Node | None:
    before = node.before()
    return before.last_token() if before else None


def _line_up_to(token: Node) -> str:
    """Return the line on which a token starts, without its indentation and what follows the token."""
    line_start = token.file_text.rfind("\n", 0, token.span.start) + 1
    return token.file_text[line_start : token.span.end].lstrip()


def strands_directive(edit: Edit, text: str) -> bool:
    """Return whether an edit deletes all the code on a line that has a directive, above it or at its end.

    A directive is a comment such as `// eslint-disable-next-line`. After the edit, it would apply to the next line.
    """
    if edit.text.strip():
        return False  # not a deletion
    deleted = Span(edit.start, edit.end).trimmed(text)
    if deleted.is_empty:
        return False
    line_start = text.rfind("\n", 0, deleted.start) + 1
    if text[line_start : deleted.start].strip():
        return False  # code stays on the line
    line_end = text.find("\n", deleted.end)
    rest_of_line = (text[deleted.end :] if line_end == -1 else text[deleted.end : line_end]).strip()
    if rest_of_line:  # a directive at the end of the line would be left alone on it, above the next line
        return _DIRECTIVE.match(rest_of_line) is not None
    end_of_line_above = max(line_start - 1, 0)
    line_above = text[text.rfind("\n", 0, end_of_line_above) + 1 : end_of_line_above]
    return _DIRECTIVE.match(line_above.strip()) is not None
