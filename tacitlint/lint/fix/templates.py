"""Fix templates: code with metavariables, such as `log($$$A)`, that replaces a match of an ast-grep rule."""

import re

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Edit
from tacitlint.core.schema import Table, suggestion
from tacitlint.lint.fix import precedence
from tacitlint.lint.syntax.patterns import METAVARIABLE
from tacitlint.lint.syntax.trees import end_of, is_comment, span, start_of, walk

# Text and metavariables in turn, with text at both ends: ["log(", "$$$A", ")"]. It is cached as plain data.
Template = list[str]

_DELETION: Template = [""]
_MULTI = "$$$"  # starts a metavariable that captures any number of nodes

# Suffixes of the node kinds whose children can be deleted one by one.
_STATEMENT_LIST_SUFFIXES = (
    "module",
    "program",
    "source_file",
    "block",
    "_body",
    "_case",
    "_element",
    "decorated_definition",
    "statement_list",
    "statements",
    "compound_statement",
    "body_statement",
    "global_statement",
)


def parse(fix: str, configs: dict[str, Table]) -> Template:
    """Split a fix into a template. Each of its metavariables must be captured by the ast-grep configs."""
    # Searching the configs as text finds their metavariables however deeply the rules are nested.
    capturing = {name for name in METAVARIABLE.findall(str(configs)) if _captures(name)}
    for name in METAVARIABLE.findall(fix):
        if name not in capturing:
            raise UserError(
                f"`fix` uses `{name}`, which the pattern does not capture. {suggestion(name, sorted(capturing))}"
            )
    return re.split(f"({METAVARIABLE.pattern})", fix)  # the group makes `split` keep the metavariables


def _captures(metavariable: str) -> bool:
    """Return False for `$$$` and `$_A`, which match without capturing."""
    name = metavariable.lstrip("$")
    return name != "" and not name.startswith("_")


def fill(template: Template, match: SgNode, text: str) -> Edit | None:
    """Return the edit that replaces a match in a file's `text`, or None if there is no safe one."""
    if template == _DELETION:
        return _deletion(match)
    if match.kind() == "comparison_operator" and len(match.named_children()) > 2:
        return None  # the pattern `a < b` matches all of `a < b < c`, so the fix would lose `< c`
    code = _substitute(template, match, text)
    if code is None or _loses_comment(match, code):
        return None
    if precedence.replacement_needs_brackets(code, match):
        code = f"({code})"
    return Edit(*span(match), code)


def captured(metavariable: str, match: SgNode, text: str) -> str | None:
    """Return the text that a metavariable captured in a match in a file's `text`.

    If it captured nothing, return "" for a `$$$A`, and None for a `$A`.
    """
    name = metavariable.lstrip("$")
    if metavariable.startswith(_MULTI):
        nodes = match.get_multiple_matches(name)
        return text[start_of(nodes[0]) : end_of(nodes[-1])] if nodes else ""
    node = match.get_match(name)
    return node.text() if node else None


def _substitute(template: Template, match: SgNode, text: str) -> str | None:
    """Return the template with the captured code in it, or None if a metavariable is unbound."""
    literals, metavariables = template[::2], template[1::2]
    # A template of several lines is indented like the line of the match.
    indent = _indentation_at(text, start_of(match))
    code, *later_literals = [literal.replace("\n", "\n" + indent) for literal in literals]
    for metavariable, next_literal in zip(metavariables, later_literals, strict=True):
        value = _value_between(code, metavariable, next_literal, match, text)
        if value is None:
            return None
        code = _join(code, value, next_literal)
    return code


def _indentation_at(text: str, offset: int) -> str:
    line_start = text.rfind("\n", 0, offset) + 1
    line = text[line_start:offset]
    return line.removesuffix(line.lstrip())


def _value_between(before: str, metavariable: str, after: str, match: SgNode, text: str) -> str | None:
    """Return the code that a metavariable captured, adjusted to fit between `before` and `after`.

    An operation may get brackets, and a whole argument list keeps its layout. Return None if it is unbound.
    """
    value = captured(metavariable, match, text)
    name = metavariable.lstrip("$")
    if metavariable.startswith(_MULTI):
        if before.endswith("(") and after.startswith(")"):
            return _whole_argument_list(match.get_multiple_matches(name)) or value
        return value
    node = match.get_match(name)
    if node and precedence.operand_needs_brackets(before, node, after):
        return f"({value})"
    return value


def _whole_argument_list(nodes: list[SgNode]) -> str:
    """Return all the text between a call's brackets if `nodes` are all of its arguments, or else "".

    Unlike the captured text, this has the line breaks and comments next to the brackets.
    """
    argument_list = nodes[0].parent() if nodes else None
    if argument_list is None or not argument_list.text().startswith("("):
        return ""
    arguments = {span(child) for child in argument_list.named_children() if not is_comment(child)}
    has_every_argument = arguments <= {span(node) for node in nodes}
    if has_every_argument:
        return argument_list.text()[1:-1]
    return ""


def _join(before: str, value: str, after: str) -> str:
    """Join three texts, with no comma left over when `value` is empty or ends in one.

    With an empty `$$$A`, both `f($$$A, x)` and `f(x, $$$A)` become `f(x)`.
    """
    if after.lstrip().startswith(","):
        value = value.removesuffix(",")
        if not value:
            after = after.lstrip().removeprefix(",").lstrip()
    elif not value:
        before = before.rstrip(" ").removesuffix(",")
    return before + value + after


def _loses_comment(match: SgNode, replacement: str) -> bool:
    return any(is_comment(node) and node.text() not in replacement for node in walk(match))


def _deletion(match: SgNode) -> Edit | None:
    """Return the edit that deletes a match, which must be a whole statement in a list of statements.

    Return None if deleting is unsafe: it would lose a comment inside the statement or, as in `if (a) f()`,
    make the next statement the body of the `if`. A match that is itself a comment may be deleted.
    """
    statement = match
    parent = match.parent()
    if parent and parent.kind() == "expression_statement":
        statement = parent  # for the match `f()`, delete all of `f();`
    holder = statement.parent()
    if holder is None or not holder.kind().endswith(_STATEMENT_LIST_SUFFIXES):
        return None
    if any(is_comment(node) and node != statement for node in walk(statement)):
        return None
    return Edit(*span(statement), "")
