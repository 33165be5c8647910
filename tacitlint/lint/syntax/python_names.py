"""What a name in Python code refers to, through imports, aliases and shadowing.

It works on a tree-sitter tree, so that half-written files and future syntax are no obstacle.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from tacitlint.lint.syntax.trees import span

_FUNCTIONS = ("function_definition", "lambda")
_COMPREHENSIONS = (
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
)
_IMPORTS = ("import_statement", "import_from_statement")
_TARGET_FIELD = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "function_definition": "name",
    "class_definition": "name",
}
_OTHER_BINDERS = ("parameters", "lambda_parameters", "as_pattern_target", "case_pattern", "global_statement")
_MAX_ALIAS_STEPS = 8

Span = tuple[int, int]
_MODULE = (-1, -1)


class _Binding(NamedTuple):
    position: int  # from where on it holds
    certain: bool  # not under an `if`, `try` or loop, so it hides what came before
    imported: tuple[str, ...] = ()
    alias_of: SgNode | None = None


class Names:
    def __init__(self, root: SgNode, path: str) -> None:
        self.module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        self._package = path.split("/")[:-1]
        self._bindings: dict[tuple[Span, str], list[_Binding]] = defaultdict(list)
        self._globals: set[tuple[Span, str]] = set()
        self._imported_names: set[str] = set()
        self._starred: list[str] = []
        self.imports: list[tuple[SgNode, tuple[str, ...]]] = []
        kinds = [*_IMPORTS, *_TARGET_FIELD, *_OTHER_BINDERS]
        for node in root.find_all(any=[{"kind": kind} for kind in kinds]):
            self._collect(node)

    def resolve(self, node: SgNode, steps: int = 0) -> set[str]:
        """The full names that `a` or `a.b.c` may stand for. None for a local value.

        A name that nothing binds stands for itself: it is a builtin, or its import is yet to be written.
        """
        base, attributes = chain(node)
        if base.kind() != "identifier" or steps > _MAX_ALIAS_STEPS:
            return set()
        bindings = self._visible(base.text(), base)
        names = {name for binding in bindings for name in binding.imported}
        for binding in bindings:
            if binding.alias_of is not None:
                names |= self.resolve(binding.alias_of, steps + 1)
        if not bindings:
            names = {base.text(), *(f"{module}.{base.text()}" for module in self._starred)}
        return {".".join([name, *attributes]).removeprefix("builtins.") for name in names}

    def spelling(self, full: str, at: SgNode) -> str | None:
        """The shortest way to write a full name at a place, with the imports that the file has."""
        forms = [
            name + full.removeprefix(imported)
            for name in self._imported_names
            if len(visible := self._visible(name, at)) == 1 and visible[0].certain
            for imported in visible[0].imported
            if f"{full}.".startswith(f"{imported}.")
        ]
        return min(sorted(forms), key=len, default=None)

    def is_free(self, name: str, at: SgNode) -> bool:
        """Whether a name is bound neither at a place nor anywhere in the module."""
        return not self._visible(name, at) and not self._bindings.get((_MODULE, name))

    def _visible(self, name: str, at: SgNode) -> list[_Binding]:
        position = span(at)[0]
        deferred = False  # in a function, which runs after the scopes around it are complete
        for depth, (scope, kind) in enumerate(_scopes(at)):
            if kind == "class_definition" and depth > 0:
                continue
            bindings = self._bindings.get((scope, name), []) if (scope, name) not in self._globals else []
            earlier = [binding for binding in bindings if deferred or binding.position <= position]
            certain = [index for index, binding in enumerate(earlier) if binding.certain]
            if earlier or (bindings and kind not in ("module", "class_definition")):
                return earlier[certain[-1] if certain else 0 :] or bindings
            deferred = deferred or kind in _FUNCTIONS
        return []

    def _collect(self, node: SgNode) -> None:
        kind = node.kind()
        if kind in _IMPORTS:
            self._collect_import(node)
        elif kind == "global_statement":
            self._globals |= {(next(_scopes(node))[0], name.text()) for name in node.named_children()}
        elif kind in ("parameters", "lambda_parameters"):
            owner = span(node.parent() or node)
            for name in _targets(node):
                self._bindings[owner, name].append(_Binding(0, certain=True))
        elif kind in _TARGET_FIELD:
            value = node.field("right") if kind == "assignment" else None
            is_alias = value is not None and value.kind() in ("identifier", "attribute")
            target = node.field(_TARGET_FIELD[kind])
            for name in _targets(target) if target else ():
                self._bind(node, name, alias_of=value if is_alias and name == target.text() else None)  # type: ignore[union-attr]
        else:
            for name in _targets(node):
                self._bind(node, name)

    def _collect_import(self, node: SgNode) -> None:
        origin = node.field("module_name")
        modules = self._absolute("".join(origin.text().split())) if origin else [""]
        if any(child.kind() == "wildcard_import" for child in node.children()):
            self._starred += modules
            self.imports.append((node, tuple(modules)))
        for item in node.field_children("name"):
            alias = item.field("alias")
            name = "".join((item.field("name") or item).text().split())
            full = tuple(f"{module}.{name}".lstrip(".") for module in modules)
            self.imports.append((item, full))
            if alias or origin:
                self._bind(node, alias.text() if alias else name, full)
            else:
                self._bind(node, name.split(".")[0], (name.split(".")[0],))

    def _absolute(self, module: str) -> list[str]:
        """A relative import's possible names, since any folder above may be the source root."""
        rest = module.lstrip(".")
        if rest == module:
            return [module]
        package = self._package[: max(len(self._package) - (len(module) - len(rest) - 1), 0)]
        return [".".join(filter(None, [*package[start:], rest])) for start in range(len(package) or 1)]

    def _bind(
        self, node: SgNode, name: str, imported: tuple[str, ...] = (), alias_of: SgNode | None = None
    ) -> None:
        kind = node.kind()
        scopes = (s for s in _scopes(node) if kind != "named_expression" or s[1] not in _COMPREHENSIONS)
        scope = next(scopes)[0]
        if (scope, name) in self._globals:
            scope = _MODULE
        holder = next(
            (
                a
                for a in node.ancestors()
                if a.kind() not in ("block", "expression_statement", "decorated_definition")
            ),
            node,
        )
        certain = kind != "for_statement" and (holder.kind() == "module" or span(holder) == scope)
        position = 0 if kind == "for_in_clause" else span(node)[0 if kind == "for_statement" else 1]
        self._bindings[scope, name].append(_Binding(position, certain, imported, alias_of))
        if imported:
            self._imported_names.add(name)


def chain(node: SgNode) -> tuple[SgNode, list[str]]:
    """`f().b.c` as the node `f()` and ["b", "c"]."""
    attributes: list[str] = []
    while True:
        inner, attribute = node.field("object"), node.field("attribute")
        if node.kind() == "attribute" and inner and attribute:
            attributes.insert(0, attribute.text())
            node = inner
        elif node.kind() in ("parenthesized_expression", "list_splat") and len(node.named_children()) == 1:
            node = node.named_children()[0]  # the grammar reads `*a.b()` as `(*a).b()`
        else:
            return node, attributes


def _scopes(node: SgNode) -> Iterator[tuple[Span, str]]:
    """From the innermost out. Defaults, decorators and bases belong to the scope around a definition."""
    start = span(node)[0]
    for ancestor in node.ancestors():
        kind = ancestor.kind()
        if kind in _COMPREHENSIONS:
            clause = next((c for c in ancestor.children() if c.kind() == "for_in_clause"), None)
            iterable = clause.field("right") if clause else None
            if not (iterable and span(iterable)[0] <= start < span(iterable)[1]):
                yield span(ancestor), kind
        elif kind in (*_FUNCTIONS, "class_definition"):
            body = ancestor.field("body")
            if body and span(body)[0] <= start:
                yield span(ancestor), kind
    yield _MODULE, "module"


def _targets(node: SgNode) -> Iterator[str]:
    kind = node.kind()
    if kind == "identifier":
        yield node.text()
    elif kind in ("default_parameter", "typed_default_parameter", "typed_parameter"):
        yield from _targets(node.named_children()[0])
    elif kind == "dotted_name":
        if "." not in node.text():
            yield node.text()
    elif kind not in ("attribute", "subscript", "class_pattern"):
        for child in node.named_children():
            yield from _targets(child)
