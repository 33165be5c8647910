"""Narrow the search for an ast-grep rule to the parts of a tree that can hold a match.

The caller knows the offsets of a word that every match contains, such as `print`. So only the nodes around those
offsets can match. The largest of them, such as a whole class, are slow to search and seldom match themselves.

A rule's *shape* is a simpler rule, of just kinds and patterns, that every match of the full rule also matches.
If a large node does not have the shape, it is no match, and the search can start at its children instead.

ast-grep loads the rule again for each search, so many small searches may be slower than one large one.
A *cost* is an estimate of time. Its unit is the time that it takes to search one character.
"""

from collections import defaultdict
from collections.abc import Iterator

from ast_grep_py import SgNode

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import trees

_COST_OF_ANY_SEARCH = 500
_COST_BY_KEY = {"pattern": 500, "regex": 500}
# What each use of this syntax adds to the cost of loading a regex. `\w` expands to hundreds of Unicode ranges.
_COST_BY_REGEX_SYNTAX = {r"\w": 10_000, r"\W": 10_000, r"\b": 1000, "*": 1000, "+": 1000, "|": 1000}


def cost_of_search(config: Table) -> int:
    """Estimate what it costs to start a search with an ast-grep config, or with just a rule."""
    return _COST_OF_ANY_SEARCH + _cost_of_keys(config)


def _cost_of_keys(value: object) -> int:
    """Add up the cost of loading each `pattern` and `regex` in a part of a config, at any depth."""
    if isinstance(value, list):
        return sum(map(_cost_of_keys, value))
    if not isinstance(value, dict):
        return 0
    cost = sum(_COST_BY_KEY.get(key, 0) + _cost_of_keys(part) for key, part in value.items())
    if isinstance(regex := value.get("regex"), str):
        for syntax, cost_per_use in _COST_BY_REGEX_SYNTAX.items():
            cost += regex.count(syntax) * cost_per_use
    return cost


def shape_of(rule: Table) -> Table | None:
    """Return a rule's shape: kinds and patterns that every match of `rule` also matches. None if none is known.

    The shape of `{"kind": "call", "regex": "^old_"}` is `{"kind": "call"}`. Without the regex, it loads quickly.
    """
    for key in ("kind", "pattern"):
        if key in rule:
            return {key: rule[key]}
    if rule.get("all"):
        # Use only the first part. A later part may depend on metavariables that the earlier parts bind,
        # and so fail to match the same node when it is used alone.
        return shape_of(rule["all"][0])
    alternatives = [shape_of(alternative) for alternative in rule.get("any", [])]
    if alternatives and all(alternatives):  # an alternative without a shape could match any node
        return {"any": alternatives}
    return None


def looks_outside(rule: Table) -> bool:
    """True if a rule also tests code outside the matched node. A word that the rule needs may then be outside too.

    A test under `not` does not count, since the rule needs none of its words.
    """
    if rule.keys() & {"inside", "precedes", "follows"}:
        return True
    parts = [*rule.get("all", []), *rule.get("any", [])]
    if "has" in rule:
        parts.append(rule["has"])
    return any(looks_outside(part) for part in parts)


def subtrees(root: SgNode, shape: Table, offsets: list[int], shape_cost: int) -> Iterator[SgNode]:
    """Yield the subtrees to search, in the order of the text. `offsets` must be sorted.

    Together the subtrees contain every node that has the shape and covers one of the offsets. Starting at the root,
    a large node that lacks the shape is split: it is replaced by its children that cover an offset.
    `shape_cost` is the cost of testing one node for the shape, or of starting one search for it.
    """
    # Each split takes a test. In a deep tree, stop before the tests cost more than searching the whole file.
    splits_left = trees.end_of(root) // shape_cost
    stack = [(root, offsets)]
    while stack:
        node, offsets_in_node = stack.pop()
        # Splitting may take one search for each offset, so it pays only if searching the whole node costs more.
        is_worth_splitting = _size(node) >= shape_cost * len(offsets_in_node)
        if is_worth_splitting and splits_left > 0 and not node.matches(**shape):
            splits_left -= 1
            stack += reversed(_children_around(node, offsets_in_node))  # the first child is popped first
        else:
            yield node


def worth_searching(
    root: SgNode, candidates: list[SgNode], shape: Table, shape_cost: int, search_cost: int
) -> list[SgNode]:
    """Return the candidate subtrees that may contain a match, or `[root]` if one search of the whole tree is cheaper.

    `shape_cost` is the cost of starting a search for the shape, and `search_cost` of one for the full rule.
    """
    nodes = []
    for node in candidates:
        # Searching a small node for the shape is cheaper than loading the full rule, so try to rule it out first.
        is_small = shape_cost + _size(node) < search_cost
        if is_small and not node.find(**shape):
            continue
        nodes.append(node)
    cost_of_separate_searches = sum(search_cost + _size(node) for node in nodes)
    cost_of_one_search = search_cost + _size(root)
    if cost_of_separate_searches > cost_of_one_search:
        return [root]
    return nodes


def _size(node: SgNode) -> int:
    start, end = trees.span(node)
    return end - start


def _children_around(node: SgNode, offsets: list[int]) -> list[tuple[SgNode, list[int]]]:
    """Return each child that holds some of the sorted offsets, with those offsets."""
    children = node.children()
    offsets_by_index = defaultdict(list)
    for offset in offsets:
        index = trees.index_at(children, offset)
        if index is not None:
            offsets_by_index[index].append(offset)
    return [(children[index], child_offsets) for index, child_offsets in offsets_by_index.items()]
