"""Add and remove a Python file's imports with LibCST, which keeps the rest as it is."""

from typing import Any

import libcst
from ast_grep_py import SgNode
from libcst import matchers
from libcst.codemod import CodemodContext
from libcst.codemod.visitors import AddImportsVisitor, GatherImportsVisitor, RemoveImportsVisitor

from tacitlint.core.errors import UserError
from tacitlint.core.files import split_lines

_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")


def update(text: str, root: SgNode, needed: set[str], freed: set[str]) -> str:
    """Add the `needed` statements, and remove the imports of the `freed` names that nothing uses."""
    unused = {name for name in freed if not _is_used(name, root)}
    if not needed and not unused:
        return text
    # LibCST takes a second for a large file, so it gets only the lines up to the last import.
    ends = [own.range().end.line for own in root.children() if own.kind() in _IMPORTS]
    lines = split_lines(text)
    cut = ends[-1] + 1 if ends and not any(_is_nested(name, root) for name in unused) else len(lines)
    return _codemod("".join(lines[:cut]), sorted(needed), unused) + "".join(lines[cut:])


def _mentions(name: str, root: SgNode, in_import: bool) -> list[SgNode]:
    inside = {"inside": {"any": [{"kind": kind} for kind in _IMPORTS], "stopBy": "end"}}
    rule: Any = {"kind": "identifier", "regex": f"^{name}$", **(inside if in_import else {"not": inside})}
    return root.find_all(**rule)


def _is_used(name: str, root: SgNode) -> bool:
    """A short string counts too: it may be an annotation, or an entry of `__all__`."""
    as_name = any((own.prev() or own).text() != "." for own in _mentions(name, root, in_import=False))
    return as_name or bool(
        root.find(kind="string_content", regex=rf"^([^\n]*[\[,|] ?)?{name}($|[.,\[\]]| \|)")
    )


def _is_nested(name: str, root: SgNode) -> bool:
    places = _mentions(name, root, in_import=True)
    return any(ancestor.kind() == "block" for own in places for ancestor in own.ancestors())


def _codemod(code: str, statements: list[str], unused: set[str]) -> str:
    try:
        module = libcst.parse_module(code.encode("utf-8", "surrogateescape"))
    except (libcst.ParserSyntaxError, SyntaxError, UnicodeError) as error:
        raise UserError("its imports cannot be updated, since they do not parse") from error
    context = CodemodContext()
    for statement in statements:
        origin, *names = statement.split()[1::2]
        AddImportsVisitor.add_needed_import(context, origin, names[0] if names else None)
    module = AddImportsVisitor(context).transform_module(module)
    module.visit(gathered := GatherImportsVisitor(context))
    for name in unused & gathered.symbol_mapping.keys():
        item = gathered.symbol_mapping[name]
        RemoveImportsVisitor.remove_unused_import(context, item.module, item.obj_name, item.alias)
    pruned = RemoveImportsVisitor(context).transform_module(module)
    kept, every = (len(matchers.findall(own, matchers.Comment())) for own in (pruned, module))
    result = pruned if kept == every else module  # no comment may go with an import
    return result.bytes.decode("utf-8", "surrogateescape") if result.body or result.header else ""
