"""Is a place in a file code, a comment or a string?"""

from __future__ import annotations

from ast_grep_py import SgNode

from tacitlint.lint.syntax.trees import path_to

CODE, COMMENTS, STRINGS = "code", "comments", "strings"

_QUOTED = {
    "block_scalar",
    "char_literal",
    "character_literal",
    "double_quote_scalar",
    "heredoc_body",
    "heredoc_template",
    "jsx_text",
    "nowdoc_body",
    "quoted_attribute_value",
    "regex",
    "rune_literal",
    "single_quote_scalar",
}
_EMBEDDED = ("interpolation", "substitution", "expansion", "interpolated_expression")


def in_tree(root: SgNode, offset: int) -> str:
    """The innermost node that says so decides: code inside an f-string is code."""
    region = CODE
    for node in path_to(root, offset):
        kind = node.kind() if node.is_named() else ""
        if "comment" in kind:
            return COMMENTS
        if kind.endswith(_EMBEDDED):
            region = CODE
        elif kind in _QUOTED or ("string" in kind and kind != "string_scalar"):  # YAML's unquoted text
            region = STRINGS
    return region


def in_sql(node_type: str, text: bytes) -> str:
    if node_type in ("comment", "marginalia"):
        return COMMENTS
    return STRINGS if node_type == "literal" and text.endswith(b"'") else CODE
