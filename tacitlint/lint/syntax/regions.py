"""Tell whether a place in a parsed file is code, a comment or a string."""

from ast_grep_py import SgNode

from tacitlint.lint.syntax.trees import path_to

CODE = "code"
COMMENTS = "comments"
STRINGS = "strings"

# Node kinds that are quoted text, though they have no "string" in their name.
_OTHER_STRING_KINDS = {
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
# Suffixes of the node kinds for code inside a string, such as the `{x}` of an f-string.
_EMBEDDED_CODE_ENDINGS = ("interpolation", "substitution", "expansion", "interpolated_expression")


def in_tree(root: SgNode, offset: int) -> str:
    """Return `CODE`, `COMMENTS` or `STRINGS` for an offset in an ast-grep tree.

    The innermost string or interpolation decides, so code inside an f-string is code.
    """
    region = CODE
    for node in path_to(root, offset):  # the nodes around the offset, from the outside in
        if not node.is_named():
            continue  # a keyword's kind is its text, so the type name `string` would pass for a string
        kind = node.kind()
        if "comment" in kind:
            return COMMENTS
        if kind.endswith(_EMBEDDED_CODE_ENDINGS):
            region = CODE
        elif _is_string(kind):
            region = STRINGS
    return region


def _is_string(node_kind: str) -> bool:
    if node_kind == "string_scalar":  # YAML's unquoted text
        return False
    return "string" in node_kind or node_kind in _OTHER_STRING_KINDS


def in_sql(node_type: str, text: bytes) -> str:
    """Return `CODE`, `COMMENTS` or `STRINGS` for a node of the SQL grammar, given its type and text."""
    if node_type in ("comment", "marginalia"):  # `-- a` and `/* a */`
        return COMMENTS
    if node_type == "literal" and text.endswith(b"'"):  # a number or a "quoted name" is a `literal` too
        return STRINGS
    return CODE
