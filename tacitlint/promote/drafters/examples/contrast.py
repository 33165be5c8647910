"""Derive checks from the difference between the syntax trees of a bad and a good example.

A `Difference` is the smallest pair of nodes that differ: `old` is in the bad example, and `new` in the good one.
The anchor is the call, statement or the like around `old`, from which the check is built. With bad
`run(cmd, shell=True)` and good `run(cmd, shell=False)`, `old` is `True` and the anchor is the whole call.
"""

import re

from ast_grep_py import SgNode

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import trees
from tacitlint.papercuts import fields
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.drafters.examples import nodes
from tacitlint.promote.drafters.examples.generalize import Difference, PatternWriter, count_metavariables
from tacitlint.promote.drafters.lesson_context import LessonContext

# Suffixes of the node kinds that, like calls, make sense without the code around them.
_SELF_CONTAINED_KINDS = (
    "_statement",
    "_clause",
    "_operator",
    "_declaration",
    "binary_expression",
    "as_expression",
    "default_parameter",
    "jsx_attribute",
)
_ARITHMETIC_KINDS = ("binary_operator", "boolean_operator", "binary_expression")
_EVERYDAY_BUILTINS = vocabulary.PYTHON_BUILTINS - {"eval", "exec", "print"}  # teams do ban these three
_MAX_METAVARIABLES = 4


def tables(bad: SgNode, good: SgNode, languages: list[str], context: LessonContext) -> list[Table]:
    """Return checks for what differs between two examples, the most general first.

    Raises Decline if the examples do not single out one mistake.
    """
    difference = _find_difference(bad, good)
    anchor = _find_anchor(bad, difference)
    if (
        anchor is None
        or _is_mere_rename(difference)
        or (_is_total_rewrite(bad, difference) and not _lesson_blames_call(anchor, good, context))
    ):
        raise Decline("its examples differ in more than one place, or only in a name of their own")
    checks: list[Table] = []
    # If the mistake is a simple default value, as in `def f(items=[])`, ban that default for every parameter.
    if anchor.kind() == "default_parameter" and not difference.old.named_children():
        checks.append({"pattern": {"language": languages, "rule": _default_value_rule(difference.old)}})
    if languages == ["python"] and anchor.kind() == "call":
        # `context` resolves Python names only if it takes the lesson to be about Python. The examples show
        # that the lesson is, whatever its headings or the repository suggest.
        context.named_languages = ["python"]
        if spec := _python_spec(anchor, difference, good, context):
            checks.append({"python": spec})
    # Patterns are the least general, so they come last.
    try:
        checks += [
            {"pattern": {"language": languages} | spec} for spec in _pattern_specs(anchor, bad, difference)
        ]
    except Decline:
        if not checks:  # it is fine to have no pattern if there is another check
            raise
    return checks


def _find_difference(bad: SgNode, good: SgNode) -> Difference:
    """Return the smallest differing nodes, by descending both trees while just one named child differs."""
    while bad.kind() == good.kind():
        bad_children = nodes.children_without_comments(bad)
        good_children = nodes.children_without_comments(good)
        if len(bad_children) != len(good_children):
            break
        differing = [
            Difference(old, new)
            for old, new in zip(bad_children, good_children, strict=True)
            if nodes.text_without_whitespace(old) != nodes.text_without_whitespace(new)
        ]
        # An unnamed node is a token such as `==`, which means nothing without its parent.
        if len(differing) != 1 or not differing[0].old.is_named():
            break
        bad, good = differing[0]
    return Difference(bad, good)


def _find_anchor(bad: SgNode, difference: Difference) -> SgNode | None:
    """Return the node to build the pattern from: the smallest self-contained node around the difference.

    Return None if the bad example has no such node. Raises Decline if the node is an everyday call, such as
    `items.append(x)`, which is correct in most places.
    """
    old, new = difference
    # `old` and its ancestors, innermost first. Leave out any code that was wrapped around `bad` to make it parse.
    enclosing = [node for node in (old, *old.ancestors()) if nodes.contains(bad, node)]
    # With bad `default=now()` and good `default=now`, the call is fine elsewhere, so start from its parent.
    if nodes.text_without_whitespace(old) == f"{nodes.text_without_whitespace(new)}()":
        enclosing = enclosing[1:]
    anchor = next(filter(_is_self_contained, enclosing), None)
    # `n + 1` is right nearly everywhere. Only the call around it can make it wrong.
    if anchor and _is_plain_arithmetic(anchor):
        anchor = next(filter(nodes.is_call, enclosing), None)
    if anchor is None:
        return None
    callee = nodes.callee(anchor)
    if _is_about_everyday_call(callee, difference):
        raise Decline(f"`{callee}` is right in most places, and its examples do not tell which")
    if anchor.kind() == "expression_statement":  # the bare expression also matches inside other code
        return anchor.named_children()[0]
    return anchor


def _is_self_contained(node: SgNode) -> bool:
    return nodes.is_call(node) or node.kind().endswith(_SELF_CONTAINED_KINDS)


def _is_plain_arithmetic(node: SgNode) -> bool:
    """True for an operation on nothing but variables and whole numbers, unless it tests for equality."""
    if node.kind() not in _ARITHMETIC_KINDS or re.search("[=!]=", node.text()):
        return False
    operands = [leaf for leaf in trees.walk(node) if leaf.is_leaf() and leaf.is_named()]
    return all(operand.text().isdigit() or nodes.is_variable(operand) for operand in operands)


def _is_about_everyday_call(callee: str, difference: Difference) -> bool:
    """True if the examples only rename a common call or change its positional arguments.

    Such a call is correct in most places. Examples are `items.append` against `items.extend`, and
    `open(path)` against `open(path, "rb")`.
    """
    old_text, new_text = difference.old.text(), difference.new.text()
    receiver, _, name = callee.rpartition(".")
    swaps_name = old_text.startswith((name, callee))  # the difference is not in the arguments
    if receiver:
        # `items.append` could be a method of any object. But in a known namespace, as in `json.load`, even a
        # common name means one particular function.
        return swaps_name and name in vocabulary.COMMON_METHODS and receiver not in vocabulary.NAMESPACES
    is_argument_list = old_text.startswith("(")
    good_has_keyword = "=" in new_text
    changes_positional_arguments = is_argument_list and not good_has_keyword
    return name in _EVERYDAY_BUILTINS and (swaps_name or changes_positional_arguments)


def _is_mere_rename(difference: Difference) -> bool:
    """True if the examples differ only in a variable's name."""
    return nodes.is_variable(difference.old) and nodes.is_identifier(difference.new)


def _is_total_rewrite(bad: SgNode, difference: Difference) -> bool:
    """True if the examples share no structure, so that any part of the bad one could be the mistake."""
    old, new = difference
    is_whole_example = nodes.text_without_whitespace(old) == nodes.text_without_whitespace(bad)
    has_several_parts = bool(old.named_children())  # a lone name or literal can only be the mistake itself
    return is_whole_example and old.kind() != new.kind() and has_several_parts


def _lesson_blames_call(anchor: SgNode, good: SgNode, context: LessonContext) -> bool:
    """True if the anchor calls a function that the lesson quotes in backticks, and that the good example lacks."""
    last_word = re.search(r"(?P<name>\w+)\W*$", nodes.callee(anchor))
    if last_word is None:
        return False
    function_name = last_word["name"]  # "join" for `os.path.join`
    named_in_prose = " ".join(fields.code_spans(context.lesson.text))
    return function_name in named_in_prose and function_name not in good.text()


def _default_value_rule(value: SgNode) -> Table:
    """Return the rule for any parameter with this default, with or without a type."""
    return {
        "any": [{"kind": "default_parameter"}, {"kind": "typed_default_parameter"}],
        "has": {"field": "value", "pattern": value.text()},
    }


def _pattern_specs(anchor: SgNode, bad: SgNode, difference: Difference) -> list[Table]:
    """Return two specs for the anchor: a plain pattern, and a fallback in case the pattern does not parse alone.

    A spec is a `[pattern]` table without its language. The fallback puts the rest of the example around the pattern,
    as ast-grep's `context`. Raises Decline if the pattern would match too much or too little.
    """
    writer = PatternWriter(difference)
    pattern = writer.write(anchor)
    # In `xs.map((x, i) => <Li key={i} />)`, the key is wrong only because of where `i` is declared. In such a
    # case, `binding` is an ast-grep rule that requires the declaration. Otherwise it is empty.
    binding = writer.binding_rule(anchor, bad)
    if not writer.is_specific and not binding:
        raise Decline("what is left of its bad example would match too much")
    if count_metavariables(pattern) > _MAX_METAVARIABLES:
        raise Decline("what is left of its bad example would match nothing but that example")
    constraints: Table = {"constraints": writer.constraints} if writer.constraints else {}

    plain = constraints | {"match": pattern}
    if binding:
        plain["rule"] = binding
    before, after = nodes.text_around(anchor)
    in_example = {"context": before + pattern + after, "selector": anchor.kind()}
    fallback = constraints | {"rule": {"pattern": in_example} | binding}
    return [plain, fallback]


def _python_spec(call: SgNode, difference: Difference, good: SgNode, context: LessonContext) -> Table | None:
    """Return a `[python]` table that bans a known function, or bans or requires one of its keyword arguments.

    Unlike a pattern, such a check matches however the function was imported. Return None if the function is not
    known, or if the mistake is neither the function nor one keyword argument.
    """
    callee = nodes.callee(call)
    names = context.python_names(callee)  # qualified, such as `numpy.array` for `np.array`
    if not names:
        return None
    # If the good example calls the same function, the mistake is in the arguments.
    for good_call in good.find_all(kind="call"):
        if nodes.callee(good_call) == callee:
            return _keyword_spec(names, call, good_call)
    differs_in_callee = nodes.contains(outer=call.field("function") or call, inner=difference.old)
    if differs_in_callee:
        return {"call": names}
    return None


def _keyword_spec(names: list[str], bad_call: SgNode, good_call: SgNode) -> Table | None:
    """Return a `[python]` table for calls of `names`, from how the two calls' keyword arguments differ.

    If the good call drops or changes one boolean argument, such as `shell=True`, the table forbids that argument. If
    the good call only adds one, such as `timeout=5`, the table requires `timeout`, with any value.
    Otherwise return None.
    """
    bad_keywords, good_keywords = _keyword_arguments(bad_call), _keyword_arguments(good_call)
    dropped, added = list(bad_keywords - good_keywords), list(good_keywords - bad_keywords)
    if len(dropped) == 1 and dropped[0].endswith(("=True", "=False")):
        return {"call": names, "forbid_keyword": dropped[0]}
    if len(added) == 1 and not dropped:
        keyword, _, _ = added[0].partition("=")
        return {"call": names, "require_keyword": keyword}
    return None


def _keyword_arguments(call: SgNode) -> set[str]:
    """Return a call's keyword arguments with their values, such as "shell=True"."""
    arguments = (call.field("arguments") or call).children()
    return {
        nodes.text_without_whitespace(argument)
        for argument in arguments
        if argument.kind() == "keyword_argument"
    }
