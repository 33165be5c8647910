"""Resolve what a name in Python code refers to, through imports, aliases and shadowing.

This works on a tree-sitter tree, so half-written files and future syntax are no obstacle.

A *full name* is a dotted name that starts at its module: after `import numpy as np`, the full name of `np.array`
is `numpy.array`. A *binding* is one place that gives a name a value, such as an import, an assignment or a parameter.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from tacitlint.lint.syntax.trees import end_of, span, start_of

_FUNCTION_KINDS = ("function_definition", "lambda")
_COMPREHENSION_KINDS = (
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
)
_IMPORT_KINDS = ("import_statement", "import_from_statement", "future_import_statement")
_PARAMETER_LIST_KINDS = ("parameters", "lambda_parameters")
# For each node kind that binds names, the field that holds those names.
_TARGET_FIELD = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "function_definition": "name",
    "class_definition": "name",
}
_BINDING_KINDS = (
    *_IMPORT_KINDS,
    *_PARAMETER_LIST_KINDS,
    *_TARGET_FIELD,
    "as_pattern_target",
    "case_pattern",
    "global_statement",
)
# Nodes that wrap a statement without affecting whether it runs.
_WRAPPER_KINDS = ("block", "expression_statement", "decorated_definition")
_MAX_ALIAS_STEPS = 8  # a limit is needed because aliases may form a cycle


class Import(NamedTuple):
    node: SgNode  # one imported name, or the whole statement of a `from x import *`
    full_names: tuple[str, ...]  # several for a relative import, whose source root is unknown


class Chain(NamedTuple):
    """An expression such as `f().b.c`: the base `f()`, and the attributes ["b", "c"]."""

    base: SgNode
    attributes: list[str]


class _Scope(NamedTuple):
    kind: str
    span: tuple[int, int]


_MODULE_SCOPE = _Scope("module", (-1, -1))


class _Binding(NamedTuple):
    position: int  # the offset from which the name has this value
    is_unconditional: bool  # not under an `if`, `try`, `with` or loop, so it overwrites earlier bindings
    imported: tuple[str, ...] = ()  # the full names that an import may have bound
    alias_of: SgNode | None = None  # the `a.b` of `name = a.b`


class Names:
    """The names that one Python file binds, and what each refers to."""

    def __init__(self, root: SgNode, path: str) -> None:
        # `src/app/db.py` is the module `src.app.db`.
        self.module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        self.imports: list[Import] = []
        self.aliases: set[str] = set()  # the `b` of each `import a as b` and `b = a`, in any scope
        self._folders = path.split("/")[:-1]
        self._bindings: dict[tuple[_Scope, str], list[_Binding]] = defaultdict(list)
        self._declared_global: set[tuple[_Scope, str]] = set()
        self._imported_names: set[str] = set()
        self._star_imported_modules: list[str] = []
        for node in root.find_all(any=[{"kind": kind} for kind in _BINDING_KINDS]):
            self._collect(node)

    def resolve(self, node: SgNode, alias_steps: int = 0) -> set[str]:
        """Return the full names that `a` or `a.b.c` may stand for. The set is empty for a local value.

        A name without a binding is taken to be a builtin, or a module whose import is not written yet, so it is
        its own full name. After `from x import *`, such a name `a` may also be `x.a`.
        `alias_steps` is for the recursion: it counts the assignments like `a = b` that were followed so far.
        """
        base, attributes = chain(node)
        if base.kind() != "identifier" or alias_steps > _MAX_ALIAS_STEPS:
            return set()
        name = base.text()
        bindings = self._visible_bindings(name, base)
        base_full_names: set[str] = set()  # what the `a` of `a.b.c` may stand for
        if bindings:
            for binding in bindings:
                base_full_names.update(binding.imported)
                if binding.alias_of is not None:
                    base_full_names.update(self.resolve(binding.alias_of, alias_steps + 1))
        else:
            base_full_names.add(name)
            base_full_names.update(f"{module}.{name}" for module in self._star_imported_modules)
        full_names = {".".join([base_name, *attributes]) for base_name in base_full_names}
        return {full_name.removeprefix("builtins.") for full_name in full_names}  # `builtins.open` is `open`

    def spelling(self, full_name: str, place: SgNode) -> str | None:
        """Return the shortest way to write `full_name` at `place`, or None if no import is sure to provide it.

        After `import numpy as np`, `numpy.array` is spelt `np.array`.
        """
        spellings = []
        for name in self._imported_names:
            bindings = self._visible_bindings(name, place)
            if len(bindings) != 1 or not bindings[0].is_unconditional:
                continue  # the name may mean something else here
            if bindings[0].position > start_of(place):
                continue  # the import may not have run yet
            for imported in bindings[0].imported:
                if is_within(full_name, imported):
                    spellings.append(name + full_name.removeprefix(imported))
        return min(sorted(spellings), key=len, default=None)  # `sorted` breaks ties alphabetically

    def is_free(self, name: str, place: SgNode) -> bool:
        """Return whether a name is bound neither at a place nor anywhere at the module's top level."""
        return not self._visible_bindings(name, place) and not self._bindings.get((_MODULE_SCOPE, name))

    def _visible_bindings(self, name: str, place: SgNode) -> list[_Binding]:
        """Return the bindings that may give a name its value at a place.

        As in Python, the scopes are searched from the innermost outwards, until one provides the name.
        """
        position = start_of(place)
        is_in_inner_function = False  # whether `place` is in a function that is nested in `scope`
        is_declared_global = False
        for steps_out, scope in enumerate(_scopes_around(place)):
            if is_declared_global and scope.kind != "module":
                continue  # an inner scope has `global name`, so go straight to the module
            is_declared_global = (scope, name) in self._declared_global
            if scope.kind == "class_definition" and steps_out > 0:
                continue  # a class's names are not visible in the scopes inside it
            bindings = self._bindings_in(scope, name)
            if is_in_inner_function:
                # The inner function runs only when it is called, so bindings further down the file count too.
                already_run = bindings
            else:
                already_run = [binding for binding in bindings if binding.position <= position]
            if already_run:
                return _drop_overwritten(already_run)
            if bindings and scope.kind not in ("module", "class_definition"):
                # The bindings all come after `place`, but they still make the name local to the whole function.
                return bindings
            if scope.kind in _FUNCTION_KINDS:
                is_in_inner_function = True
        return []

    def _bindings_in(self, scope: _Scope, name: str) -> list[_Binding]:
        """Return a name's bindings in one scope, or [] if that scope declares the name `global`."""
        if (scope, name) in self._declared_global:
            return []
        return self._bindings.get((scope, name), [])

    def _collect(self, node: SgNode) -> None:
        """Record the names that a node binds."""
        kind = node.kind()
        if kind in _IMPORT_KINDS:
            self._collect_import(node)
        elif kind in _TARGET_FIELD:
            self._collect_targets(node)
        elif kind in _PARAMETER_LIST_KINDS:
            self._collect_parameters(node)
        elif kind == "global_statement":
            scope = next(_scopes_around(node))
            self._declared_global.update((scope, name.text()) for name in node.named_children())
        else:  # the `x` of `with a as x`, or a `case` pattern
            for name in _target_names(node):
                self._bind(node, name)

    def _collect_targets(self, node: SgNode) -> None:
        """Record the names that an assignment, a `for`, a `def` or a `class` binds."""
        target = node.field(_TARGET_FIELD[node.kind()])
        if target is None:
            return
        for name in _target_names(target):
            is_sole_target = name == target.text()  # `a = x` makes an alias of `x`, but `a, b = x` does not
            self._bind(node, name, alias_of=_aliased_name(node) if is_sole_target else None)

    def _collect_parameters(self, parameters: SgNode) -> None:
        """Record a function's parameters. They get position 0, so that they have a value in the whole function."""
        function = parameters.parent() or parameters
        scope = _Scope(function.kind(), span(function))
        for name in _target_names(parameters):
            self._bindings[scope, name].append(_Binding(position=0, is_unconditional=True))

    def _collect_import(self, statement: SgNode) -> None:
        """Add what a statement imports to `imports`, and record the names that it binds."""
        from_module = statement.field("module_name")  # the `a` of `from a import b`
        if statement.kind() == "future_import_statement":  # it has no `module_name` field
            from_module = next(child for child in statement.children() if child.kind() == "__future__")
        # A plain `import b` has no `from` part, so its module is "".
        modules = self._absolute_modules(_dotted_name(from_module)) if from_module else [""]
        if any(child.kind() == "wildcard_import" for child in statement.children()):
            self._star_imported_modules += modules
            self.imports.append(Import(statement, tuple(modules)))

        for clause in statement.field_children("name"):  # each is `b` or `b as c`
            name = _dotted_name(clause.field("name") or clause)
            # If the module is "", `lstrip` turns ".b" into "b".
            full_names = tuple(f"{module}.{name}".lstrip(".") for module in modules)
            self.imports.append(Import(clause, full_names))
            if alias := clause.field("alias"):
                self._bind(statement, alias.text(), imported=full_names)
                self.aliases.add(alias.text())
            elif from_module:
                self._bind(statement, name, imported=full_names)
            else:  # `import a.b` binds only `a`
                package = name.partition(".")[0]
                self._bind(statement, package, imported=(package,))

    def _absolute_modules(self, module: str) -> list[str]:
        """Return the absolute names that a module may have.

        A relative import gives several, since any folder above the file may be the source root.
        In src/app/main.py, `.db` gives `src.app.db` and `app.db`.
        """
        name = module.lstrip(".")
        dots = len(module) - len(name)
        if not dots:
            return [module]
        levels_up = dots - 1  # one dot is the file's own folder
        package_depth = len(self._folders) - levels_up
        if package_depth <= 0:  # the dots lead to the project's root, or above it
            return [name]
        parts = self._folders[:package_depth]
        if name:
            parts.append(name)
        # Try each folder above the package as the source root, by leaving out more and more leading folders.
        return [".".join(parts[skipped_folders:]) for skipped_folders in range(package_depth)]

    def _bind(
        self, node: SgNode, name: str, imported: tuple[str, ...] = (), alias_of: SgNode | None = None
    ) -> None:
        """Record that a node binds a name: in the scope around the node, or in the module if the name is `global`."""
        scope = _scope_bound_by(node)
        if (scope, name) in self._declared_global:
            scope = _MODULE_SCOPE
        binding = _Binding(
            position=_binding_position(node),
            is_unconditional=_is_unconditional(node, scope),
            imported=imported,
            alias_of=alias_of,
        )
        self._bindings[scope, name].append(binding)
        if imported:
            self._imported_names.add(name)
        if alias_of is not None:
            self.aliases.add(name)


def chain(node: SgNode) -> Chain:
    """Split an expression such as `f().b.c` into its base and its trailing attributes."""
    attributes: list[str] = []
    while True:
        receiver, attribute = node.field("object"), node.field("attribute")
        if node.kind() == "attribute" and receiver and attribute:
            attributes.insert(0, attribute.text())
            node = receiver
        elif node.kind() in ("parenthesized_expression", "list_splat") and len(node.named_children()) == 1:
            # Unwrap `(a)`. Unwrap `*a` too, because the grammar reads `*a.b()` as `(*a).b()`.
            node = node.named_children()[0]
        else:
            return Chain(node, attributes)


def is_within(dotted_name: str, prefix: str) -> bool:
    """Return whether a dotted name is `prefix` or lies under it: `os.path` is within `os`."""
    return dotted_name == prefix or dotted_name.startswith(f"{prefix}.")


def _dotted_name(node: SgNode) -> str:
    """Return a dotted name without the whitespace that may stand around its dots."""
    return "".join(node.text().split())


def _aliased_name(node: SgNode) -> SgNode | None:
    """Return the right side of an assignment, if it is just a name or an attribute."""
    if node.kind() != "assignment":
        return None
    value = node.field("right")
    return value if value and value.kind() in ("identifier", "attribute") else None


def _drop_overwritten(bindings: list[_Binding]) -> list[_Binding]:
    """Return the bindings without those that a later, unconditional binding overwrites."""
    for index in reversed(range(len(bindings))):
        if bindings[index].is_unconditional:
            return bindings[index:]
    return bindings


def _binding_position(node: SgNode) -> int:
    """Return the offset from which the names that a node binds have their value."""
    if node.kind() == "for_in_clause":
        return 0  # a comprehension uses its variable before its `for`
    if node.kind() == "for_statement":
        return start_of(node)  # the node includes the body, which uses the variable
    return end_of(node)  # in `x = f(x)`, the right side still sees the old `x`


def _is_unconditional(node: SgNode, scope: _Scope) -> bool:
    """Return whether a node binds its names directly in its scope's body, and so whenever that body runs."""
    if node.kind() == "for_statement":
        return False  # there may be nothing to loop over
    # The holder is the construct whose body the node is in: the scope, or an `if`, `try`, `with` or loop.
    holder = next((ancestor for ancestor in node.ancestors() if ancestor.kind() not in _WRAPPER_KINDS), node)
    return holder.kind() == "module" or span(holder) == scope.span


def _scope_bound_by(node: SgNode) -> _Scope:
    """Return the scope in which a node binds its names."""
    scopes = _scopes_around(node)
    if node.kind() == "named_expression":  # `:=` in a comprehension binds outside it
        return next(scope for scope in scopes if scope.kind not in _COMPREHENSION_KINDS)
    return next(scopes)


def _scopes_around(node: SgNode) -> Iterator[_Scope]:
    """Yield the scopes that a node is in, from the innermost out to the module."""
    position = start_of(node)
    for ancestor in node.ancestors():
        kind = ancestor.kind()
        if kind in _COMPREHENSION_KINDS:
            if not _is_in_first_iterable(ancestor, position):
                yield _Scope(kind, span(ancestor))
        elif kind in _FUNCTION_KINDS or kind == "class_definition":
            # Defaults, annotations and bases stand before the body, and belong to the scope outside.
            body = ancestor.field("body")
            if body and start_of(body) <= position:
                yield _Scope(kind, span(ancestor))
    yield _MODULE_SCOPE


def _is_in_first_iterable(comprehension: SgNode, position: int) -> bool:
    """Return whether a position is in a comprehension's first iterable, which is evaluated in the outer scope."""
    for child in comprehension.children():
        if child.kind() == "for_in_clause":
            iterable = child.field("right")
            return iterable is not None and start_of(iterable) <= position < end_of(iterable)
    return False


def _target_names(target: SgNode) -> Iterator[str]:
    """Yield the names bound by an assignment's target, a parameter list or a `case` pattern."""
    kind = target.kind()
    if kind == "identifier":
        yield target.text()
    elif kind in ("default_parameter", "typed_default_parameter", "typed_parameter"):
        yield from _target_names(target.named_children()[0])  # the `x` of `x: int = 1`
    elif kind == "keyword_pattern":  # `case A(b=c)` binds `c`, and `b` only names an attribute
        for value in target.named_children()[1:]:
            yield from _target_names(value)
    elif kind == "dotted_name":
        if "." not in target.text():  # `case x` captures, while `case a.b` compares
            yield target.text()
    elif kind not in ("attribute", "subscript", "class_pattern"):
        # `a.b = 1` and `a[b] = 1` bind no name. Nor does the `A` of `case A(b)`, and its `b` is a
        # `case_pattern`, which is collected on its own.
        for child in target.named_children():
            yield from _target_names(child)
