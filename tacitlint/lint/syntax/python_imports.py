"""Add and remove a Python file's imports with LibCST, which keeps the rest as it is."""

from collections.abc import Iterable

import libcst
from libcst.codemod import CodemodContext
from libcst.codemod.visitors import AddImportsVisitor, GatherImportsVisitor, RemoveImportsVisitor

from tacitlint.core.errors import Problem


def update(text: str, statements: Iterable[str], freed: set[str]) -> str:
    """Add `statements`, and remove the imports of the `freed` names that nothing uses any more."""
    try:
        module = libcst.parse_module(text.encode("utf-8", "surrogateescape"))
    except (libcst.ParserSyntaxError, SyntaxError, UnicodeError) as error:
        raise Problem("its imports cannot be updated, since it does not parse") from error
    context = CodemodContext()
    for statement in statements:
        origin, *names = statement.split()[1::2]
        AddImportsVisitor.add_needed_import(context, origin, names[0] if names else None)
    module = AddImportsVisitor(context).transform_module(module)
    module.visit(gathered := GatherImportsVisitor(context))
    for name in freed & gathered.symbol_mapping.keys():
        item = gathered.symbol_mapping[name]
        RemoveImportsVisitor.remove_unused_import(context, item.module, item.obj_name, item.alias)
    return RemoveImportsVisitor(context).transform_module(module).bytes.decode("utf-8", "surrogateescape")
