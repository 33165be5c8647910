"""Questions about the syntax nodes of an example, in any of ast-grep's languages."""

import re

from ast_grep_py import SgNode

from tacitlint.lint.syntax import trees
from tacitlint.promote.drafters import vocabulary

_CALL_KINDS = (
    "call",
    "call_expression",
    "invocation_expression",
    "method_invocation",
    "new_expression",
    "object_creation_expression",
)
_IDENTIFIER_KINDS = ("identifier", "simple_identifier", "variable_name")
_CONSTANT = re.compile(r"None|null|nil|undefined|NaN|[Tt]rue|[Ff]alse|[A-Z]\w*")
_MEMBER_OPERATORS = (".", "::", "->")
_DEFINING_KEYWORDS = ("def", "function", "func", "fn")


def is_call(node: SgNode) -> bool:
    return node.kind() in _CALL_KINDS


def is_identifier(node: SgNode) -> bool:
    return node.kind() in _IDENTIFIER_KINDS


def is_string(node: SgNode) -> bool:
    return "string" in node.kind()


def is_constant(node: SgNode) -> bool:
    """True for `None`, `true` and the like, and for a capitalised name."""
    return _CONSTANT.fullmatch(node.text()) is not None


def is_variable(node: SgNode) -> bool:
    """True for an identifier that the example's author chose, and that other code would name differently."""
    return is_identifier(node) and not _names_an_api(node)


def _names_an_api(identifier: SgNode) -> bool:
    """True if the name is fixed by an API: a member, constant, called function, keyword argument or module."""
    name = identifier.text()
    before, after = text_around(identifier)
    before, after = before.rstrip(), after.lstrip()
    if before.endswith(_MEMBER_OPERATORS) or is_constant(identifier) or name in vocabulary.JAVASCRIPT_GLOBALS:
        return True
    if after.startswith("("):  # a call, unless the example defines the function here
        return not before.endswith(_DEFINING_KEYWORDS)
    if after.startswith("="):  # the `shell` of `run(shell=True)`, but not the `x` of `x = 1`
        return parent_kind(identifier) == "keyword_argument"
    member = re.match(r"\.\s*(?P<name>\w+)", after)
    if member is None:
        return False
    # The code is `name.member`. Keep the name of a well-known module or object. Also keep the name before a
    # very common method: `requests.get` says what is called, but `$V1.get` would match any dict.
    return name in vocabulary.NAMESPACES or member["name"] in vocabulary.COMMON_METHODS


def parent_kind(node: SgNode) -> str:
    parent = node.parent()
    return parent.kind() if parent else ""


def contains(outer: SgNode, inner: SgNode) -> bool:
    """True if the text of `inner` lies within that of `outer`, or is the same."""
    outer_start, outer_end = trees.span(outer)
    inner_start, inner_end = trees.span(inner)
    return outer_start <= inner_start and inner_end <= outer_end


def children_without_comments(node: SgNode) -> list[SgNode]:
    """Return a node's children without comments. A string counts as one token, and so has none."""
    if is_string(node):
        return []
    return [child for child in node.children() if "comment" not in child.kind()]


def text_without_whitespace(node: SgNode) -> str:
    """Return a node's text without white space or a closing semicolon, for comparing it with another."""
    return "".join(node.text().split()).rstrip(";")


def callee(node: SgNode) -> str:
    """Return what stands before a call's arguments, such as `os.path.join`; "" for any other node."""
    arguments = node.field("arguments")
    if arguments is None or not is_call(node):
        return ""
    before_arguments, _ = _split_around(node, arguments)
    return before_arguments.strip()


def text_around(node: SgNode) -> tuple[str, str]:
    """Return all the parsed text before a node, and all after it."""
    return _split_around(node.get_root().root(), node)


def _split_around(outer: SgNode, inner: SgNode) -> tuple[str, str]:
    """Return the text of `outer` that comes before `inner`, and the text that comes after it."""
    outer_start, _ = trees.span(outer)
    inner_start, inner_end = trees.span(inner)
    return outer.text()[: inner_start - outer_start], outer.text()[inner_end - outer_start :]
