"""Generalise a piece of a bad example into an ast-grep pattern.

What differs from the good example stays, and so do the names of APIs. The rest becomes metavariables. Against
`parseInt(raw, 10)`, the example `parseInt(raw)` gives `parseInt($V1)`.

The "mistake" is the code of the bad example that the good example replaces. A pattern is "specific" if it keeps
a literal, the name of an API, or a keyword or operator of the mistake. Without any, it would match too much.
"""

import re
from typing import NamedTuple

from ast_grep_py import SgNode

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import trees
from tacitlint.promote.drafters.examples import nodes

_PUNCTUATION = frozenset("(){}[],;.=:")
_DOTTED_NAME = re.compile(r"[\w.:]+")
_TWO_LETTERS = re.compile(r"[^\W\d]{2}")
_WORD_OR_FORMAT_CODE = re.compile(r"%\w|\w+")
_METAVARIABLE_PREFIX = "V"  # they are named V1, V2 and so on
_FUNCTION_KIND = re.compile("arrow_function|lambda")
_OPERATION_KIND = re.compile("binary|comparison")
_LITERAL_KIND = re.compile("literal|string|number|integer|float")


class Difference(NamedTuple):
    """The smallest pair of nodes that contains every difference between two examples."""

    old: SgNode  # in the bad example
    new: SgNode  # in the good one


def count_metavariables(pattern: str) -> int:
    """Return how many single-node metavariables, such as `$V1`, occur in a pattern from `PatternWriter`."""
    return pattern.count(f"${_METAVARIABLE_PREFIX}")


class PatternWriter:
    """Writes the pattern for a node around a difference, and collects its metavariables' constraints.

    `_old` is the node of the bad example that holds the mistake, and `_new` replaces it in the good one. A
    named node is a piece of syntax, such as a call. An unnamed one is a keyword, an operator or punctuation.
    """

    def __init__(self, difference: Difference) -> None:
        self.constraints: Table = {}
        self.is_specific = False  # whether the pattern written so far is specific
        self._old, self._new = difference
        # The texts of `_new` and of every node in it. A part of `_old` whose text is among them was not changed.
        # If `_old` and `_new` are of different kinds, all of `_old` counts as changed.
        self._unchanged: set[str] = set()
        if self._old.kind() == self._new.kind():
            self._unchanged = {nodes.text_without_whitespace(node) for node in trees.walk(self._new)}
        # A variable is keyed by its name, so that all its uses share one metavariable. Other nodes are keyed
        # by their span.
        self._metavariables: dict[str | tuple[int, int], str] = {}

    def write(self, node: SgNode, in_callee: bool = False) -> str:
        """Return the pattern for a node, and update `constraints` and `is_specific`.

        `in_callee` is true within a called expression, such as the `a.b` of `a.b(c)`.
        """
        if self._is_old(node) and not nodes.is_identifier(node) and not node.named_children():
            self.is_specific = True  # the whole mistake is one token, or empty brackets
        if not node.is_named():
            return self._write_token(node)
        if node.text() in ("[]", "{}") and nodes.contains(self._old, node):
            return node.text()  # the empty list or dict is the mistake, so it is not generalised
        if nodes.is_variable(node):
            return self._write_variable(node, in_callee)
        if self._differs(node):
            wildcard = self._wildcard_for_function(node)
        else:
            wildcard = self._wildcard_for_shared_code(node, in_callee)
        if wildcard:
            return wildcard
        if nodes.children_without_comments(node):
            return self._write_parts(node, in_callee)
        return self._write_leaf(node)

    def binding_rule(self, anchor: SgNode, example: SgNode) -> Table:
        """Return an `inside` rule if the mistake uses a variable that the example declares around `anchor`.

        Otherwise return {}. `anchor` is the node of the bad `example` that the pattern matches. Call
        `write(anchor)` first, since that names the metavariables.

        In `xs.map((x, i) => <Li key={i} />)`, the key is wrong only because `i` is the callback's parameter.
        So the rule requires the match to be inside a function with that parameter.
        """
        anchor_start, _ = trees.span(anchor)
        for identifier in filter(nodes.is_identifier, trees.walk(example)):
            name = self._metavariables.get(identifier.text())
            is_part_of_mistake = name in self.constraints  # `_write_variable` constrains no other variable
            _, end = trees.span(identifier)
            if is_part_of_mistake and end <= anchor_start:  # an earlier mention is taken for the declaration
                return _inside_scope_of(identifier, f"${name}", anchor)
        return {}

    def _is_old(self, node: SgNode) -> bool:
        return trees.span(node) == trees.span(self._old)

    def _differs(self, node: SgNode) -> bool:
        """True if the node holds the difference, or is a part of it that the good example lacks."""
        if nodes.contains(node, self._old):
            return True
        return nodes.contains(self._old, node) and nodes.text_without_whitespace(node) not in self._unchanged

    def _metavariable(self, node: SgNode, constraint: Table | None = None) -> str:
        """Return the node's metavariable, such as `$V1`, and record any `constraint` on it."""
        key = node.text() if nodes.is_identifier(node) else trees.span(node)
        name = self._metavariables.setdefault(key, f"{_METAVARIABLE_PREFIX}{len(self._metavariables) + 1}")
        if constraint:
            self.constraints[name] = constraint
        return f"${name}"

    def _write_token(self, token: SgNode) -> str:
        """Return a keyword, an operator or punctuation as it stands.

        A keyword or operator that is part of the mistake makes the pattern specific.
        """
        if self._differs(token) and token.text() not in _PUNCTUATION:
            self.is_specific = True
        return token.text()

    def _write_variable(self, variable: SgNode, in_callee: bool) -> str:
        """Return the metavariable that stands for a variable.

        A metavariable usually matches any expression. Where using a variable is itself the mistake, as in
        `key={i}`, the metavariable is constrained to match only variables.
        """
        is_operand = _OPERATION_KIND.search(nodes.parent_kind(variable))
        # The `x` of `x.reverse()` or of `x == None` stands for any expression, even within the mistake.
        if self._differs(variable) and not in_callee and not is_operand:
            return self._metavariable(variable, {"kind": variable.kind()})
        return self._metavariable(variable)

    def _wildcard_for_shared_code(self, node: SgNode, in_callee: bool) -> str | None:
        """Return the wildcard for a node that both examples have, or None if the node must be spelt out."""
        kind, text = node.kind(), node.text()
        if kind.startswith("jsx_") and kind.endswith("element"):
            return self._metavariable(node, {"regex": r"^\(?\s*<"})  # any element, perhaps in brackets
        is_argument_list = "argument" in kind and kind != "keyword_argument" and text.startswith("(")
        if is_argument_list:
            return "($$$ARGS)"
        # A constant such as `None`, or a function's name such as `os.path.join`, says what the code is about.
        if nodes.is_constant(node) or (in_callee and _DOTTED_NAME.fullmatch(text)):
            return None
        if "block" in kind and text.startswith("{"):
            return "{ $$$ }"
        return self._metavariable(node)

    def _wildcard_for_function(self, node: SgNode) -> str | None:
        """Return the wildcard for an inline function, or None if the node is no function or must be spelt out.

        A function is spelt out if it contains the whole mistake, unless the mistake is that it is async.
        """
        if not _FUNCTION_KIND.search(node.kind()):
            return None
        is_async = node.text().startswith("async")
        # As in `forEach(async (x) => …)`, where the good example's function is not async.
        is_wrongly_async = is_async and self._is_old(node) and not self._new.text().startswith("async")
        if nodes.contains(node, self._old) and not is_wrongly_async:
            return None
        if is_async:
            return self._metavariable(node, {"regex": r"^async\b"})  # any async function
        return self._metavariable(node, {"kind": node.kind()})  # any function of this kind

    def _write_parts(self, node: SgNode, in_callee: bool) -> str:
        """Return a node's text with each child, except a comment, replaced by that child's pattern."""
        text = node.text()
        node_start, _ = trees.span(node)
        pieces = []
        written_up_to = 0  # an index into `text`
        for part in nodes.children_without_comments(node):
            part_start, part_end = trees.span(part)
            is_callee = nodes.is_call(node) and not part.text().startswith("(")  # any part but the arguments
            pieces.append(text[written_up_to : part_start - node_start])  # the gap before this part
            pieces.append(self.write(part, in_callee or is_callee))
            written_up_to = part_end - node_start
        return "".join(pieces) + text[written_up_to:]

    def _write_leaf(self, leaf: SgNode) -> str:
        """Return the pattern for a literal or the name of an API. Either makes the pattern specific."""
        self.is_specific = True
        # A string counts as a leaf, though it has children. If the string embeds code, as `f"id = {x}"`
        # does, the pattern matches any string that embeds code.
        for child in leaf.children():
            if child.kind().endswith(("interpolation", "substitution")):
                return self._metavariable(leaf, {"kind": leaf.kind(), "has": {"kind": child.kind()}})
        if self._is_old(leaf):
            return self._write_wrong_literal(leaf)
        # The words in an example's string are incidental, so any string matches. A string with no words, such
        # as a format, may be the mistake, so it is kept.
        if nodes.is_string(leaf) and _TWO_LETTERS.search(leaf.text()):
            return self._metavariable(leaf, {"kind": leaf.kind()})
        return leaf.text()

    def _write_wrong_literal(self, literal: SgNode) -> str:
        """Return the pattern for the literal that is the mistake, widened to literals with the same mistake."""
        old_text, new_text = literal.text(), self._new.text()

        # `Decimal(0.1)` against `Decimal("0.1")`: any literal of that type is wrong.
        is_value = _LITERAL_KIND.search(literal.kind()) and not nodes.is_constant(literal)
        is_same_but_for_quotes = old_text.strip("\"'") == new_text.strip("\"'")
        if is_value and literal.kind() != self._new.kind() and is_same_but_for_quotes:
            return self._metavariable(literal, {"kind": literal.kind()})

        # `"read: %v"` against `"read: %w"`: any string with `%v` and without `%w` is wrong.
        old_words = set(_WORD_OR_FORMAT_CODE.findall(old_text))
        new_words = set(_WORD_OR_FORMAT_CODE.findall(new_text))
        dropped, added = old_words - new_words, new_words - old_words
        swaps_one_of_several_words = len(dropped) == len(added) == 1 and len(old_words) > 1
        if nodes.is_string(literal) and swaps_one_of_several_words:
            constraint = {"regex": re.escape(dropped.pop()), "not": {"regex": re.escape(added.pop())}}
            return self._metavariable(literal, constraint)
        return old_text


def _inside_scope_of(declaration: SgNode, metavariable: str, anchor: SgNode) -> Table:
    """Return a rule that matches only inside code that declares `metavariable` the way the example does.

    The scope is the smallest node that contains both `declaration` and `anchor`. The rule has one nested `has`
    for each level from the scope down to the declaration. Return {} if no node contains both.
    """
    rule: Table = {"pattern": metavariable}
    for ancestor in declaration.ancestors():
        rule = {"kind": ancestor.kind(), "has": rule}
        if nodes.contains(ancestor, anchor):
            return {"inside": rule | {"stopBy": "end"}}  # at any depth inside the scope
    return {}
