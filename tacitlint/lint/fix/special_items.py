"""Recognize the *special items* of a list: a spread such as `*a`, or a named argument such as `a=1`.

They are not values, so moving one out of its list changes its meaning: `x = a=1` assigns twice.
"""

import re
from typing import NamedTuple

from tacitlint.lint.fix.node_index import Node

_SPECIAL_KINDS = re.compile("splat|spread|variadic|(keyword|named|block)_argument")
# In C#, Kotlin, PHP and Swift every argument has such a node. Beside the value it holds any name, `ref` or `&`.
_ARGUMENT_KINDS = ("argument", "value_argument")


class _Position(NamedTuple):
    list_kind: str
    items_before: int
    is_last: bool


def is_special(item: Node) -> bool:
    """Return whether a node is a spread or a named argument."""
    return bool(_special_kind(item))


def is_same_kind(old: Node, new: Node) -> bool:
    """Return whether a special item is still the same kind of item after a fix."""
    return _special_kind(old) == _special_kind(new)


def is_in_same_position(old: Node, new: Node) -> bool:
    """Return whether a special item has the same place in the same kind of list after a fix.

    The place decides which parameters a spread fills: in `f(a, *b)`, `*b` fills all but the first.
    """
    return _position(old) == _position(new)


def _special_kind(item: Node) -> str:
    """Return the kind of the node that makes an item special, or "" for a plain value."""
    # The search goes down the first children, since Python's grammar reads `*a.b()` as `(*a).b()`.
    node = item.outermost()
    while node.children:
        is_named_argument = node.kind in _ARGUMENT_KINDS and len(node.children) > 1
        # In Ruby, the `a: 1` of `f(a: 1)` is a pair.
        is_ruby_keyword = node.kind == "pair" and node.parent and node.parent.kind == "argument_list"
        if _SPECIAL_KINDS.search(node.kind) or is_named_argument or is_ruby_keyword:
            return node.kind
        node = node.children[0]
    return ""


def _position(item: Node) -> _Position:
    """Return where an item stands in the list that holds it. Punctuation and comments do not count."""
    item = item.outermost()
    holder = item.parent or item
    items = [child for child in holder.children if child.is_named and not child.is_comment]
    items_before = sum(1 for other in items if other.span.start < item.span.start)
    return _Position(holder.kind, items_before, is_last=items_before == len(items) - 1)
