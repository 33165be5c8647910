"""Find where names are defined, across languages."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple, TypeGuard

from ast_grep_py import SgNode

from tacitlint.lint.syntax.trees import end_of, span, walk

_JAVASCRIPT_KINDS = (
    "function_declaration",
    "generator_function_declaration",
    "class_declaration",
    "method_definition",
    "variable_declarator",
)
_TYPESCRIPT_KINDS = (
    *_JAVASCRIPT_KINDS,
    "abstract_class_declaration",
    "interface_declaration",
    "type_alias_declaration",
    "enum_declaration",
    "method_signature",
    "enum_body",
)
_JAVA_AND_CSHARP_KINDS = (
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "method_declaration",
    "variable_declarator",
)
_C_KINDS = (
    "function_declarator",
    "struct_specifier",
    "enum_specifier",
    "enumerator",
    "type_definition",
    "preproc_def",
    "preproc_function_def",
)

# For each grammar, the node kinds that define a function, class, method, type, constant or enum member.
_NODE_KINDS_BY_GRAMMAR = {
    "bash": ("function_definition",),
    "c": _C_KINDS,
    "cpp": (*_C_KINDS, "class_specifier"),
    "csharp": (
        *_JAVA_AND_CSHARP_KINDS,
        "struct_declaration",
        "delegate_declaration",
        "enum_member_declaration",
    ),
    "go": (
        "function_declaration",
        "method_declaration",
        "method_elem",
        "type_spec",
        "type_alias",
        "const_spec",
        "var_spec",
    ),
    "java": (*_JAVA_AND_CSHARP_KINDS, "enum_constant"),
    "javascript": _JAVASCRIPT_KINDS,
    "kotlin": ("function_declaration", "class_declaration", "object_declaration", "enum_entry"),
    "php": (
        "function_definition",
        "class_declaration",
        "interface_declaration",
        "method_declaration",
        "enum_case",
        "const_element",
    ),
    "python": ("function_definition", "class_definition", "assignment"),
    "ruby": ("method", "singleton_method", "class", "module", "assignment"),
    "rust": (
        "function_item",
        "function_signature_item",
        "struct_item",
        "enum_item",
        "trait_item",
        "type_item",
        "const_item",
        "static_item",
        "enum_variant",
        "macro_definition",
    ),
    "scala": ("function_definition", "class_definition", "object_definition", "trait_definition"),
    "swift": ("function_declaration", "class_declaration", "protocol_declaration", "enum_entry"),
    "tsx": _TYPESCRIPT_KINDS,
    "typescript": _TYPESCRIPT_KINDS,
}

# The grammars name their node kinds much alike, so each of these regexes serves them all.
_FUNCTION_KIND = re.compile(
    r"(?:local_|generator_|arrow_)?(?:func|method|constructor|lambda|closure|accessor)"
)
_TYPE_KIND = re.compile(
    r"""
    (?:abstract_)? (?:class|interface|enum|struct|record|trait|impl|type)
      _ (?:de|item|spec)  # `de` as in definition and declaration
    | class$  # Ruby
    """,
    re.VERBOSE,
)
_BINDING_KIND = re.compile(
    r"""
    (?: definition | declaration | declarator | signature | variant | constant | parameter | assignment
      | _item | _spec | _elem | _def
    )$
    | ^(?: pair | keyword_argument | enum\w* | method | class | module | type_alias | for_\w+ | function_expression )$
    """,
    re.VERBOSE,
)
_KINDS_THAT_BIND_EVERY_CHILD = (
    "parameters",
    "formal_parameters",
    "enum_body",
    "pattern_list",
    "as_pattern_target",
    "object_pattern",
)
# An assignment to one of these binds the name at its end: `self.x = 1` defines x.
_COMPOUND_TARGET_KINDS = ("attribute", "member_expression", "expression_list")
# In C and C++, these stand around a declared name, as in `char *name(void)` and `int (*name)(void)`.
_DECLARATOR_KINDS = (
    "pointer_declarator",
    "reference_declarator",
    "parenthesized_declarator",
    "function_declarator",
    "array_declarator",
)
# The children of a definition that hold its modifiers and annotations.
_MODIFIER_KINDS = ("modifier", "modifiers", "override_modifier", "virtual_specifier", "attribute_list")
_ANNOTATION_KINDS = ("marker_annotation", "attribute")  # in Java and PHP
# As in `@Override`, `@typing.override`, or the `\Override` of PHP's `#[\Override]`.
_OVERRIDE_ANNOTATION = re.compile(r"@?(?:\w*[.\\])*[Oo]verride")


class Definition(NamedTuple):
    name: str
    owner: str  # the class, enum or type that it is a member of, or ""


def can_find_in(grammar: str | None) -> TypeGuard[str]:
    """True for the grammar of a programming language whose definitions `find` knows."""
    return grammar in _NODE_KINDS_BY_GRAMMAR


def find(root: SgNode, grammar: str) -> Iterator[Definition]:
    """Yield the definitions that other code can refer to.

    A method that overrides another is left out, since the base class defines the same name.
    """
    for node in root.find_all(any=[{"kind": kind} for kind in _NODE_KINDS_BY_GRAMMAR[grammar]]):
        if _is_local(node):
            continue
        owner = _owner(node)
        for name_node in _name_nodes(node):
            name = name_node.text()
            if not re.fullmatch(r"\w+", name):
                continue  # an operator, or a target such as `a.b` or `[a, b]`
            if _counts_as_definition(node, name, owner) and not _is_override(node):
                yield Definition(name, owner)


def _is_local(definition: SgNode) -> bool:
    """True if a definition is inside a function."""
    ancestors = definition.ancestors()
    if definition.kind() == "function_declarator":
        # In C, this is the `f()` of `int *f() {...}`. Its nearest ancestors are declarators such as `*f()`, and
        # then the definition of `f` itself. Skip them all, or `f` would count as being inside a function.
        ancestors = list(dropwhile(lambda ancestor: ancestor.kind() in _DECLARATOR_KINDS, ancestors))[1:]
    return any(_FUNCTION_KIND.match(ancestor.kind()) for ancestor in ancestors)


def _owner(definition: SgNode) -> str:
    """Return the name of the type that a definition is a member of, or ""."""
    receiver = definition.field("receiver")
    if receiver:  # Go: `func (s *Stack[T]) Push()`
        return _first_type_name(receiver)
    for ancestor in definition.ancestors():
        if ancestor.kind() == "impl_item":  # Rust: `impl<T> Stack<T> {...}`
            return _first_type_name(ancestor.field("type") or ancestor)
        if _TYPE_KIND.match(ancestor.kind()):
            type_names = _name_nodes(ancestor)
            return type_names[0].text() if type_names else ""
    return ""


def _first_type_name(node: SgNode) -> str:
    """Return "Stack" for `(s *Stack[T])` or `Stack<T>`, or "" if the node names no type."""
    type_name = node.find(kind="type_identifier")
    return type_name.text() if type_name else ""


def _name_nodes(definition: SgNode) -> list[SgNode]:
    """Return the nodes that hold the names that a definition introduces."""
    if definition.kind() == "enum_body":  # in `{A, B = 1}`, the member `A` is a bare name, with no fields
        members = [child for child in definition.named_children() if child.kind() != "comment"]
        return [member.field("name") or member for member in members]
    for field in ("name", "left", "declarator"):  # as in `def x()`, `x = 1` and C's `int x`
        if names := definition.field_children(field):
            return [_without_declarators(name) for name in names]
    for child in definition.named_children():  # some grammars have no fields, so take the first name
        if child.kind().endswith(("identifier", "name")):
            return [child]
    return []


def _without_declarators(node: SgNode) -> SgNode:
    """Return the `name` of C's `*name` or `(*name)(void)`. Any other node is returned as it is."""
    while node.kind() in _DECLARATOR_KINDS and node.named_children():
        node = node.field("declarator") or node.named_children()[-1]
    return node


def _counts_as_definition(node: SgNode, name: str, owner: str) -> bool:
    """Return False for a node that seems to define a mere variable or field, or that only mentions a type."""
    kind = node.kind()
    if kind == "assignment":  # counts only if it is capitalised, like a constant
        return name.lstrip("_")[:1].isupper()
    if kind == "variable_declarator":  # counts if it is capitalised, or is outside any class
        return name[0].isupper() or not owner
    if kind == "function_declarator":  # `int run(void)`, but not the pointer `int (*run)(void)`
        return node.children()[0].kind() != "parenthesized_declarator"
    if kind.endswith("_specifier"):  # `struct point {...}`, but not `struct point origin;`
        return node.field("body") is not None
    return True


def _is_override(definition: SgNode) -> bool:
    """True if a definition says that it overrides a method of a base class, or implements one of a Rust trait."""
    parent = definition.parent()
    if parent is not None and parent.kind() == "decorated_definition":  # Python's decorators stand beside it
        return any(_OVERRIDE_ANNOTATION.fullmatch(child.text()) for child in parent.children())
    if any(ancestor.kind() == "impl_item" and ancestor.field("trait") for ancestor in definition.ancestors()):
        return True  # it is inside Rust's `impl Trait for Type`
    modifiers = [child for child in definition.children() if child.kind() in _MODIFIER_KINDS]
    return any(_says_override(node) for modifier in modifiers for node in walk(modifier))


def _says_override(node: SgNode) -> bool:
    """True for the keyword `override`, or an annotation of that name."""
    if node.kind() in _ANNOTATION_KINDS:
        return _OVERRIDE_ANNOTATION.fullmatch(node.text()) is not None
    return node.kind() == "override"


def binds(name: SgNode) -> bool:
    """Return whether one occurrence of a name defines it in any way, even as a field or a parameter."""
    parent = name.parent()
    if parent is None or parent.kind() in _KINDS_THAT_BIND_EVERY_CHILD:
        return True
    if name.kind().startswith("shorthand_property_identifier_pattern"):  # `const {x} = point`
        return True
    ends_compound_target = parent.kind() in _COMPOUND_TARGET_KINDS and end_of(parent) == end_of(name)
    if ends_compound_target:  # the `x` of `self.x` is bound if all of `self.x` is
        return _is_bound_by(target=parent, parent=parent.parent() or parent)
    return _is_bound_by(name, parent)


def _is_bound_by(target: SgNode, parent: SgNode) -> bool:
    """Return whether `parent` is a node that binds names, and `target` is one of the names that it binds."""
    if parent.kind() == "augmented_assignment":  # `x += 1` uses an x that is defined elsewhere
        return False
    if parent.field("alias") is not None and end_of(parent) == end_of(target):  # `import a as x`
        return True
    if not _BINDING_KIND.search(parent.kind()):
        return False
    bound_nodes = _name_nodes(parent)
    # Other fields in which grammars put a bound name, such as the `key` of `{x: 1}`.
    for field in ("key", "pattern", "alias", "property"):
        bound_nodes += parent.field_children(field)
    return any(span(node) == span(target) for node in bound_nodes)
