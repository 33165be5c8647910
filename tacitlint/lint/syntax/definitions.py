"""Where names are defined, across languages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from tacitlint.lint.syntax.trees import span

_SCRIPT = "function_declaration generator_function_declaration class_declaration method_definition variable_declarator"
_TYPED_SCRIPT = (
    f"{_SCRIPT} abstract_class_declaration interface_declaration type_alias_declaration enum_declaration "
    "method_signature enum_body"
)
_MANAGED = "class_declaration interface_declaration enum_declaration record_declaration method_declaration"
_C = "function_declarator struct_specifier enum_specifier enumerator type_definition preproc_def preproc_function_def"

# The nodes that define a function, class, method, type, constant or enum member.
KINDS = {
    "bash": "function_definition",
    "c": _C,
    "cpp": f"{_C} class_specifier",
    "csharp": f"{_MANAGED} struct_declaration delegate_declaration enum_member_declaration variable_declarator",
    "go": "function_declaration method_declaration method_elem type_spec type_alias const_spec var_spec",
    "java": f"{_MANAGED} enum_constant variable_declarator",
    "javascript": _SCRIPT,
    "kotlin": "function_declaration class_declaration object_declaration enum_entry",
    "php": "function_definition class_declaration interface_declaration method_declaration enum_case const_element",
    "python": "function_definition class_definition assignment",
    "ruby": "method singleton_method class module assignment",
    "rust": "function_item function_signature_item struct_item enum_item trait_item type_item const_item static_item "
    "enum_variant macro_definition",
    "scala": "function_definition class_definition object_definition trait_definition",
    "swift": "function_declaration class_declaration protocol_declaration enum_entry",
    "tsx": _TYPED_SCRIPT,
    "typescript": _TYPED_SCRIPT,
}

_HAS_LOCALS = re.compile(r"^(?:local_|generator_|arrow_)?(?:func|method|constructor|lambda|closure|accessor)")
_HAS_MEMBERS = re.compile(
    r"^(?:abstract_)?(?:class|interface|enum|struct|record|trait|impl|type)_(?:de|item|spec)"
)
_BINDS = re.compile(
    r"(?:definition|declaration|declarator|_item|_spec|_elem|signature|variant|constant|parameter|assignment|_def"
    r"|^pair|^keyword_argument|^enum\w*|^method|^class|^module|^type_alias|^for_\w+|^function_expression)$"
)
_BINDS_ALL_CHILDREN = (
    "parameters",
    "formal_parameters",
    "enum_body",
    "pattern_list",
    "as_pattern_target",
    "object_pattern",
)


class Definition(NamedTuple):
    name: str
    owner: str  # the class, enum or type that it is a member of


def find(root: SgNode, grammar: str) -> Iterator[Definition]:
    """Those that other code can refer to. An override is left out: its name lives on in the base."""
    for node in root.find_all(any=[{"kind": kind} for kind in KINDS[grammar].split()]):
        ancestors = node.ancestors()
        outer = ancestors[1:] if node.kind() == "function_declarator" else ancestors
        if any(_HAS_LOCALS.match(ancestor.kind()) for ancestor in outer):
            continue
        holder = next((a for a in ancestors if _HAS_MEMBERS.match(a.kind()) or a.kind() == "class"), None)
        owner = "".join(name.text() for name in _names(holder)[:1]) if holder else ""
        if receiver := node.field("receiver"):
            owner = re.findall(r"\w+", receiver.text())[-1]
        for name in _names(node):
            lead = node.text()[: span(name)[0] - span(node)[0]]
            if (
                re.fullmatch(r"\w+", name.text())
                and _is_wanted(node, name.text(), owner)
                and "verride" not in lead
            ):
                yield Definition(name.text(), owner)


def _names(node: SgNode) -> list[SgNode]:
    if node.kind() == "enum_body":
        return [child.field("name") or child for child in node.named_children() if child.kind() != "comment"]
    for field in ("name", "left", "declarator"):
        if found := node.field_children(field):
            return found
    return [child for child in node.named_children() if child.kind().endswith(("identifier", "name"))][:1]


def _is_wanted(node: SgNode, name: str, owner: str) -> bool:
    """Of the variables, only constants."""
    if node.kind() == "assignment":
        return name.lstrip("_")[:1].isupper()
    if node.kind() == "variable_declarator":
        return name[0].isupper() or not owner
    return not node.kind().endswith("_specifier") or node.field("body") is not None


def binds(name: SgNode) -> bool:
    """Whether this occurrence gives the name a meaning of any sort: a field or a parameter too."""
    parent = name.parent()
    if parent is None or name.kind().startswith("shorthand_property_identifier_pattern"):
        return True
    if parent.kind() in _BINDS_ALL_CHILDREN:
        return True
    if (
        parent.kind() in ("attribute", "member_expression", "expression_list")
        and span(parent)[1] == span(name)[1]
    ):
        name, parent = parent, parent.parent() or parent  # `self.x = 1` defines x
    named = [
        node for field in ("key", "pattern", "alias", "property") for node in parent.field_children(field)
    ]
    is_alias = parent.field("alias") is not None and span(parent)[1] == span(name)[1]
    if parent.kind() == "augmented_assignment" or not (is_alias or _BINDS.search(parent.kind())):
        return False
    return is_alias or span(name) in map(span, _names(parent) + named)
