"""The known places where a grammar accepts code that its language rejects, or reads in another way.

Everywhere else, a fix trusts the parser.

A *clash* is an operator and a position in which code with that operator needs brackets, though the parser does not
ask for them. JavaScript rejects `a ?? b || c`, for example. A node's *exposed* parts are those at its left and right
edges that no brackets enclose, so that an operator beside the node may bind to them.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from tacitlint.lint.fix.node_index import Node
from tacitlint.lint.syntax import trees

_NEVER = "(?!)"
# Symbols and casts, but not those that assign, label, select a member or separate the parts of a lambda.
_ANY_OPERATOR = r"(?!(=|:|\.|->|<-|=>|::|\?\.|\|)$)[-+*/\\%<>=!&|^~?:.$@]+|as[?!]?|is|`"
_POSTFIX = r"[.\[(]|\?\."
_EQUALITY = r"[=!]==?|<>|<=>|[=!]~"
_ORDER = r"[<>]=?"
_ARITHMETIC = r"[-+*/%]"
# A token that makes an operand of the code beside it.
_TAKES_AN_OPERAND = re.compile(rf"{_ANY_OPERATOR}|\||await|delete|in|instanceof|satisfies|sizeof|typeof|void")
# Some grammars read each of these as two tokens where one would make no sense. The languages never do.
_FUSED_TOKENS = ("/*", "//", "<-", "--", "++")


class _Clash(NamedTuple):
    """Code with `operator` needs brackets if `before`, `after` or `parent` matches. Each field is a regex."""

    operator: str
    before: str = _NEVER  # the token before the code
    after: str = _NEVER  # the token after it
    parent: str = _NEVER  # the kind of the node that holds it


def _beside(operator: str, neighbour: str) -> _Clash:
    """Return the clash of an operator with a neighbour on either side."""
    return _Clash(operator, before=neighbour, after=neighbour)


_NO_CHAINED_COMPARISON = [_beside(_EQUALITY, _EQUALITY), _beside(_ORDER, _ORDER)]
_NO_MIXED_COMPARISON = [*_NO_CHAINED_COMPARISON, _beside(_EQUALITY, _ORDER), _beside(_ORDER, _EQUALITY)]
# The grammars accept `a || b = c` and `a || () => b`.
_TOO_LOOSE_FOR_AN_OPERAND = _Clash(r"[-+*/%&|^]?=|=>|yield", parent="(binary|unary|await)_expression")
_JAVASCRIPT = [
    _beside(r"\?\?", r"&&|\|\|"),
    _beside(r"&&|\|\|", r"\?\?"),
    _TOO_LOOSE_FOR_AN_OPERAND,
    _Clash("=>", after=_POSTFIX),
    _Clash(rf"{_ANY_OPERATOR}|\||=>?", parent="class_heritage|extends_clause"),
]
_TYPESCRIPT = [
    *_JAVASCRIPT,
    _beside("<", "<"),
    # The grammar reads `a && b!` as `(a && b)!`, and `a && b as T` as `(a && b) as T`.
    _Clash(rf"{_ANY_OPERATOR}|\||delete|in|instanceof|satisfies|typeof|void", after="!"),
    _Clash(rf"{_EQUALITY}|&&?|\|\|?|\^|\?\?", after="as|satisfies"),
]
_POSTFIX_BINDS_TIGHTEST = _Clash(rf"{_ANY_OPERATOR}|\|", after=_POSTFIX)  # in `a + b[0]`, only `b` is indexed

_CLASHES = {
    "c": [_TOO_LOOSE_FOR_AN_OPERAND],
    "cpp": [_TOO_LOOSE_FOR_AN_OPERAND, _Clash(r"[-+?]", before="delete")],
    "csharp": [_TOO_LOOSE_FOR_AN_OPERAND, _Clash(r"\?", parent="interpolation")],  # `:` starts a format
    "dart": _NO_CHAINED_COMPARISON,
    "haskell": [_beside(rf"{_ANY_OPERATOR}|\.", rf"{_ANY_OPERATOR}|\.")],  # the grammar has no precedence
    "hcl": [_POSTFIX_BINDS_TIGHTEST],
    "java": [_TOO_LOOSE_FOR_AN_OPERAND],
    "javascript": _JAVASCRIPT,
    "nix": _NO_CHAINED_COMPARISON,
    "php": [*_NO_CHAINED_COMPARISON, _Clash(r"\?", after=r"\?"), _Clash(r"[-+!~]", after=r"\*\*")],
    "python": [
        _beside(r"\^", "&"),  # the grammar has these two the wrong way round
        _Clash(r"\*\*", before="await"),
        _Clash(":=", after="if"),
        _Clash(":=|lambda", parent="interpolation"),  # `:` starts a format
    ],
    "ruby": [_beside(_EQUALITY, _EQUALITY), _Clash("and|or", parent="argument_list|array|pair|conditional")],
    "rust": [*_NO_MIXED_COMPARISON, _Clash("as", after=f"<<?|{_POSTFIX}")],
    "scala": [_POSTFIX_BINDS_TIGHTEST],
    "solidity": [_POSTFIX_BINDS_TIGHTEST],
    "sql": [  # dialects differ on the precedence of `||`
        _beside(r"\|\|", _ARITHMETIC),
        _beside(_ARITHMETIC, r"\|\|"),
        _Clash(_ANY_OPERATOR, after="::"),
    ],
    "swift": [  # the grammar has the precedence of many operators wrong
        _beside(rf"{_ANY_OPERATOR}|\|", rf"{_ANY_OPERATOR}|\|"),
        _Clash("try|await", after=_POSTFIX),
        _POSTFIX_BINDS_TIGHTEST,
    ],
    "tsx": _TYPESCRIPT,
    "typescript": _TYPESCRIPT,
    "zig": _NO_MIXED_COMPARISON,
}
_BASH_BODY_CLOSERS = (";", "fi", "elif", "else", "done", "}", ")")
_JAVASCRIPT_GRAMMARS = ("javascript", "tsx", "typescript")
_JAVASCRIPT_LITERALS = ("object", "function_expression", "class")
_DECLARATION_KINDS = ("lexical_declaration", "local_declaration_statement", "local_variable_declaration")
_CONTROL_KINDS = re.compile("(if|for|for_in|enhanced_for|foreach|while|do)_statement|else_clause")


def may_be_misread(node: Node, grammar: str) -> bool:
    """Return whether the language may split up or reject a node that the parser reads as one piece."""
    if _needs_brackets(node, grammar):
        return True
    # If the parser grouped the node's parts wrongly, another operator may be the node's outermost one.
    # That matters only if the node is itself an operand.
    if not _is_operand(node):
        return False
    return any(_needs_brackets(part, grammar) for part in _exposed_nodes(node) if _is_operation(part))


def is_rejected(node: Node) -> bool:
    """Return whether the language rejects a node that the parser accepts.

    The cases are a declaration as a body, as in `if (a) const b = 1`, and Go's `a...` before another argument.
    """
    if node.kind in _DECLARATION_KINDS and node.parent and _CONTROL_KINDS.fullmatch(node.parent.kind):
        return node.token_before() != "("  # the declaration in `for (let a = 0; ...)` is allowed
    if node.kind == "variadic_argument" and node.parent:
        return any(_is_code(other) and other.span.start > node.span.start for other in node.parent.children)
    return False


def is_unparsed(node: Node) -> bool:
    """True for the body of a `#define`, which the grammar takes for plain text."""
    return node.kind == "preproc_arg"


def is_object_read_as_block(node: Node, grammar: str) -> bool:
    """True for the `{a: 1}` of JavaScript's `() => {a: 1}`, and for the `{}` of Ruby's `puts {}`."""
    if grammar == "ruby":
        return node.kind == "block"
    if grammar not in _JAVASCRIPT_GRAMMARS or node.kind != "statement_block":
        return False
    # The braces could be an object if they also parse as an expression.
    return node.token_before() == "=>" and not trees.count_errors(trees.parse(f"({node.text})", grammar))


def becomes_method_call(old: Node, new: Node, grammar: str) -> bool:
    """True if Rust code that was a value, `old`, has become the `a.f` of `a.f()`, which is `new`.

    `a.f()` calls the method `f`. To call the value in the field `f`, one must write `(a.f)()`.
    """
    if grammar != "rust" or new.kind != "field_expression" or new.token_after() != "(":
        return False
    # The old node was a value unless it was itself the name in a call. In `g()()`, the call `g()` is a value.
    return old.kind == "call_expression" or old.token_after() != "("


def opens_empty_body(node: Node, grammar: str) -> bool:
    """Return whether a node starts a body that has nothing in it, which Bash does not allow."""
    opens_body = grammar == "bash" and node.last_token().text in ("then", "else", "do", "{", "(")
    return opens_body and node.token_after() in _BASH_BODY_CLOSERS


def _is_code(node: Node) -> bool:
    return node.is_named and not node.is_comment


def _is_operation(node: Node) -> bool:
    """True if a node has a token other than a dot among its children, as `a + b` has, but not `a.b` or `f(a)`."""
    return any(child.is_token and child.text not in (".", "?.") for child in node.children)


def _is_operand(node: Node) -> bool:
    """Return whether a node stands beside an operator, or before a member, an index or arguments."""
    before, after = node.token_before(), node.token_after()
    if _TAKES_AN_OPERAND.fullmatch(before) or _TAKES_AN_OPERAND.fullmatch(after):
        return True
    return re.fullmatch(_POSTFIX, after) is not None


def _needs_brackets(node: Node, grammar: str) -> bool:
    """Return whether the language needs brackets around a node, given the tokens beside it and its parent."""
    if node.is_token:  # a lone keyword or operator
        return False
    start = node.span.start
    # Its first character may fuse with the one before it, as the `-b` of `a--b` does.
    if start > 0 and node.file_text.startswith(_FUSED_TOKENS, start - 1):
        return True
    if _may_be_subtraction_read_as_cast(node) or _is_star_read_as_receiver(node):
        return True
    before, after = node.token_before(), node.token_after()
    if grammar in _JAVASCRIPT_GRAMMARS and _javascript_needs_brackets(node, before, after):
        return True
    if grammar == "ruby" and _starts_arguments_with_brace(node):
        return True
    if grammar in ("c", "cpp") and before == "sizeof":
        return node.kind == "cast_expression"  # `sizeof (char) a` would be the size of the type
    return _has_clash(node, grammar, before, after)


def _has_clash(node: Node, grammar: str, before: str, after: str) -> bool:
    """Return whether a row of `_CLASHES` applies to a node, which is between the tokens `before` and `after`."""
    parent = node.outermost().parent or node  # past any wrappers of the same span; the root has no parent
    for clash in _CLASHES.get(grammar, []):
        is_in_place = (
            re.fullmatch(clash.before, before)
            or re.fullmatch(clash.after, after)
            or re.fullmatch(clash.parent, parent.kind)
        )
        if is_in_place and any(re.fullmatch(clash.operator, token) for token in _exposed_operators(node)):
            return True
    return False


def _may_be_subtraction_read_as_cast(node: Node) -> bool:
    """True for the `-b` of `(a) -b`, if the parser read that as a cast.

    It is a subtraction unless `a` is a type, which the parser cannot know. The same goes for `+`, `*` and `&`.
    """
    cast = node.parent
    if cast is None or cast.kind != "cast_expression" or cast.children[0].kind != "(":
        return False
    _bracket, target_type, *_ = cast.children
    starts_with_sign = node.file_text.startswith(("-", "+", "*", "&"), node.span.start)
    return starts_with_sign and target_type.last_token().kind.endswith("identifier")


def _starts_arguments_with_brace(node: Node) -> bool:
    """True for the `{}` of `assert_equal {}, a`, which Ruby reads as a block."""
    if not node.file_text.startswith("{", node.span.start):
        return False
    for holder in _nodes_starting_with(node):
        if holder.kind == "argument_list" and holder.parent:
            return holder.parent.kind != "return"  # `return` takes no block, so `return {}` is safe
    return False


def _nodes_starting_with(node: Node) -> Iterator[Node]:
    """Yield a node, and those of its ancestors that start where it does."""
    return takewhile(lambda holder: holder.span.start == node.span.start, node.lineage())


def _is_star_read_as_receiver(node: Node) -> bool:
    """True for the `*a` of `[*a.b()]`, which Python's grammar reads as `(*a).b()`."""
    return node.kind == "list_splat" and node.token_after() not in (",", ")", "]", "}")


def _javascript_needs_brackets(node: Node, before: str, after: str) -> bool:
    """True for the `-a` of `-a ** 2`, and for a literal where JavaScript would read a block or a declaration.

    That is an object at the start of a statement or of an arrow function's body, and a function or a class at
    the start of a statement. `before` and `after` are the tokens beside the node.
    """
    if after == "**" and node.kind in ("unary_expression", "await_expression"):
        return True
    statement_starts_here = any(
        holder.kind == "expression_statement" for holder in _nodes_starting_with(node)
    )
    if before != "=>" and not statement_starts_here:
        return False
    first = node  # go down the left edge, to a literal or else to the first token
    while first.children and first.kind not in _JAVASCRIPT_LITERALS:
        first = first.children[0]
    if first.kind == "object":
        return True
    # The bare keyword `class` has the same kind as a class, but is not a named node.
    return statement_starts_here and first.is_named and first.kind in _JAVASCRIPT_LITERALS


def _exposed_nodes(node: Node) -> Iterator[Node]:
    """Yield a node, its first and last children, theirs in turn, and so on, but nothing inside brackets."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if node.children and not _is_bracketed(node):
            pending += {node.children[0], node.children[-1]}


def _is_bracketed(node: Node) -> bool:
    """True for `(a + b)`, `[a]` or a string, but not for the cast `(T) a`."""
    return node.children[0].kind in ("(", "[", "{", "<", '"') and node.kind != "cast_expression"


def _exposed_operators(node: Node) -> list[str]:
    """Return the operators and keywords of a node's exposed parts: `+` and `*` for `a * b + f(c - d)`.

    The `?.` of an optional chain does not count.
    """
    operators = []
    for part in _exposed_nodes(node):
        if part.children and _is_bracketed(part):
            continue
        for child in part.children[:-1]:  # an operator at the end, as in `a!`, binds tightly
            if child.kind in ("(", "[", "{"):
                break  # the remaining children are inside brackets
            is_optional_chain = node.file_text.startswith("?.", child.span.start)
            if child.is_token and not is_optional_chain:
                operators.append(child.text)
    return operators
