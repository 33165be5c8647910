"""Narrow the search for an ast-grep rule to the parts of a tree that can hold a match.

A match holds certain words, so it is one of the nodes around such a word. The largest of those nodes are slow
to search and seldom match. So each is only tested for the rule's shape, and the search starts further down.

Each search loads the rule anew. The costs here count the characters that could be searched in the same time.
"""

from collections import defaultdict
from collections.abc import Iterator

from ast_grep_py import SgNode

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import trees

_COST_OF_ANY_SEARCH = 500
_COST_BY_KEY = {"pattern": 500, "regex": 500}
# What each of these adds to the cost of a regex. `\w` stands for hundreds of ranges of Unicode.
_COST_BY_REGEX_SYNTAX = {r"\w": 10_000, r"\W": 10_000, r"\b": 1000, "*": 1000, "+": 1000, "|": 1000}


def cost_of_search(config: Table) -> int:
    """Estimate what it costs to start a search with an ast-grep config, or with just a rule."""
    return _COST_OF_ANY_SEARCH + _cost_of_keys(config)


def _cost_of_keys(value: object) -> int:
    if isinstance(value, list):
        return sum(map(_cost_of_keys, value))
    if not isinstance(value, dict):
        return 0
    cost = sum(_COST_BY_KEY.get(key, 0) + _cost_of_keys(part) for key, part in value.items())
    if isinstance(regex := value.get("regex"), str):
        cost += sum(regex.count(syntax) * its_cost for syntax, its_cost in _COST_BY_REGEX_SYNTAX.items())
    return cost


def shape_of(rule: Table) -> Table | None:
    """Return a rule of just patterns and kinds that holds for every match of `rule`, or None if none is known.

    It is quick to load, since it has no regex, and it needs no `utils`.
    """
    for key in ("kind", "pattern"):
        if key in rule:
            return {key: rule[key]}
    # Only the part that ast-grep tries first will do. A later one may match only with the metavariables that
    # the earlier ones have bound, since `$$$` stops at the first node that fits what follows it.
    if rule.get("all"):
        return shape_of(rule["all"][0])
    alternatives = [shape_of(alternative) for alternative in rule.get("any", [])]
    if alternatives and all(alternatives):
        return {"any": alternatives}
    return None


def looks_outside(rule: Table) -> bool:
    """True if a rule asks for something around its match, so that the literals it needs may lie there."""
    if rule.keys() & {"inside", "precedes", "follows"}:
        return True
    parts = [*rule.get("all", []), *rule.get("any", [])]
    if "has" in rule:
        parts.append(rule["has"])
    return any(looks_outside(part) for part in parts)


def subtrees(root: SgNode, shape: Table, offsets: list[int], search_cost: int) -> Iterator[SgNode]:
    """Yield subtrees, in the order of the text, that hold every node of this shape around one of the sorted offsets."""
    # Testing a node costs as much as starting a search, so in a deep tree the tests must be limited.
    tests_left = trees.end_of(root) // search_cost
    stack = [(root, offsets)]
    while stack:
        node, its_offsets = stack.pop()
        # Splitting may take one search for each offset, so it pays only if searching the whole node costs more.
        is_worth_splitting = _size(node) >= search_cost * len(its_offsets)
        if is_worth_splitting and tests_left > 0 and not node.matches(**shape):
            tests_left -= 1
            stack += reversed(_children_around(node, its_offsets))
        else:
            yield node


def worth_searching(
    root: SgNode, candidates: list[SgNode], shape: Table, shape_cost: int, search_cost: int
) -> list[SgNode]:
    """Return the nodes at which to start a search that must cover the candidates: some of them, or else the root."""
    nodes = []
    for node in candidates:
        # In a small node, to look for the shape costs less than to load the whole rule.
        is_small = shape_cost + _size(node) < search_cost
        if not is_small or node.find(**shape):
            nodes.append(node)
    if sum(search_cost + _size(node) for node in nodes) > search_cost + _size(root):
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
    return [(children[index], its_offsets) for index, its_offsets in offsets_by_index.items()]
