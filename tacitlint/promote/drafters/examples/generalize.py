"""Generalise a piece of a bad example into an ast-grep pattern."""

import re

from ast_grep_py import SgNode

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import trees
from tacitlint.promote.drafters import vocabulary

CALL = re.compile(
    r"call|call_expression|method_invocation|invocation_expression|(?:new|object_creation)_expression"
)
VARIABLES = ("identifier", "simple_identifier", "variable_name")
_CONSTANTS = re.compile(r"None|null|nil|undefined|NaN|[Tt]rue|[Ff]alse|[A-Z]\w*")


def compact(node: SgNode) -> str:
    return "".join(node.text().split()).rstrip(";")


def holds(outer: SgNode, inner: SgNode) -> bool:
    return trees.span(outer)[0] <= trees.span(inner)[0] and trees.span(inner)[1] <= trees.span(outer)[1]


def parts(node: SgNode) -> list[SgNode]:
    return (
        []
        if "string" in node.kind()
        else [child for child in node.children() if "comment" not in child.kind()]
    )


def is_name(node: SgNode) -> bool:
    """Whether an identifier names an API, and is not a variable of the example's own."""
    root = node.get_root().root()
    start, end = (offset - trees.span(root)[0] for offset in trees.span(node))
    before, after = root.text()[:start].rstrip(), root.text()[end:].lstrip()
    if before.endswith((".", "::", "->")) or _CONSTANTS.fullmatch(node.text()):
        return True
    if node.text() in vocabulary.SCRIPT_GLOBALS:
        return True
    if after.startswith("("):
        return not before.endswith(("def", "function", "func", "fn"))
    member = re.match(r"\.\s*(\w+)", after)
    is_keyword = (node.parent() or node).kind() == "keyword_argument" and after.startswith("=")
    return is_keyword or bool(
        member and (node.text() in vocabulary.NAMESPACES or member[1] in vocabulary.COMMON_METHODS)
    )


class Shape:
    """Writes a pattern for a node that holds the difference `old`."""

    def __init__(self, old: SgNode, new: SgNode) -> None:
        self._old, self._new = old, new
        self._shared = {compact(node) for node in trees.walk(new)} if old.kind() == new.kind() else set()
        self._variables: dict[str, str] = {}
        self.constraints: Table = {}
        self.is_specific = False

    def _variable(self, node: SgNode, constraint: Table | None = None) -> str:
        key = node.text() if node.kind() in VARIABLES else str(trees.span(node))
        name = self._variables.setdefault(key, f"V{len(self._variables) + 1}")
        if constraint:
            self.constraints[name] = constraint
        return f"${name}"

    def render(self, node: SgNode, is_callee: bool = False) -> str:
        kind, is_old = node.kind(), trees.span(node) == trees.span(self._old)
        differs = holds(node, self._old) or (holds(self._old, node) and compact(node) not in self._shared)
        self.is_specific |= is_old and kind not in VARIABLES and not node.named_children()  # `[]`, `{}`
        if not node.is_named():
            self.is_specific |= differs and node.text() not in "(){}[],;.=:"
            return node.text()
        if node.text() in ("[]", "{}") and holds(self._old, node):  # a fresh object is no arbitrary value
            return node.text()
        if kind.startswith("jsx_") and kind.endswith("element") and not differs:
            return self._variable(node, {"regex": r"^\(?\s*<"})
        if kind in VARIABLES and not is_name(node):
            is_operand = re.search("binary|comparison", (node.parent() or node).kind())
            return self._variable(node, {"kind": kind} if differs and not (is_callee or is_operand) else None)
        if (
            re.search("argument", kind)
            and kind != "keyword_argument"
            and not differs
            and node.text()[0] == "("
        ):
            return "($$$ARGS)"
        if (
            not differs
            and not (is_callee and re.fullmatch(r"[\w.:]+", node.text()))
            and not _CONSTANTS.fullmatch(node.text())
        ):
            return "{ $$$ }" if node.text()[0] == "{" and "block" in kind else self._variable(node)
        is_async = is_old and node.text().startswith("async") and not self._new.text().startswith("async")
        if differs and (is_async or not holds(node, self._old)) and re.search("arrow_function|lambda", kind):
            return self._variable(
                node, {"regex": r"^async\b"} if node.text().startswith("async") else {"kind": kind}
            )
        if not parts(node):
            self.is_specific |= kind not in VARIABLES or is_name(node)
            if holes := [
                child for child in node.children() if child.kind().endswith(("interpolation", "substitution"))
            ]:
                return self._variable(node, {"kind": kind, "has": {"kind": holes[0].kind()}})
            # The example's own words are not the mistake. A string with none, such as a format, may well be.
            if "string" in kind and not is_old and re.search(r"[^\W\d]{2}", node.text()):
                return self._variable(node, {"kind": kind})
            return self._literal(node) if is_old else node.text()
        text, offset = node.text(), trees.span(node)[0]
        rendered = [
            (
                trees.span(part),
                self.render(part, is_callee or (bool(CALL.fullmatch(kind)) and part.text()[0] != "(")),
            )
            for part in parts(node)
        ]
        for (start, end), replacement in reversed(rendered):
            text = text[: start - offset] + replacement + text[end - offset :]
        return text

    def _literal(self, node: SgNode) -> str:
        """A literal of the wrong kind stands for all of that kind; a string, for all with the same slip."""
        is_value = re.search("literal|string|number|integer|float", node.kind()) and not _CONSTANTS.fullmatch(
            node.text()
        )
        if (
            is_value
            and node.kind() != self._new.kind()
            and node.text().strip("\"'") == self._new.text().strip("\"'")
        ):
            return self._variable(node, {"kind": node.kind()})
        old, new = (set(re.findall(r"%\w|\w+", side.text())) for side in (node, self._new))
        if "string" in node.kind() and len(old - new) == len(new - old) == 1 and len(old) > 1:
            return self._variable(
                node, {"regex": re.escape(min(old - new)), "not": {"regex": re.escape(min(new - old))}}
            )
        return node.text()

    def binding(self, anchor: SgNode, example: SgNode) -> Table:
        """If the mistake uses a variable that the example declares around it, so must a match."""
        for node in trees.walk(example):
            name = self._variables.get(node.text()) if node.kind() in VARIABLES else None
            if name in self.constraints and trees.span(node)[1] <= trees.span(anchor)[0]:
                rule: Table = {"pattern": f"${name}"}
                for ancestor in node.ancestors():
                    rule = {"kind": ancestor.kind(), "has": rule}
                    if holds(ancestor, anchor):
                        return {"inside": rule | {"stopBy": "end"}}
        return {}
