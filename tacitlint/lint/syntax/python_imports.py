"""Add and remove a Python file's imports with LibCST, which keeps the rest as it is."""

import libcst
from libcst import matchers
from libcst.codemod import CodemodContext
from libcst.codemod.visitors import AddImportsVisitor, GatherImportsVisitor, RemoveImportsVisitor

from tacitlint.core.errors import Problem


def update(text: str, statements: list[str], freed: set[str]) -> str:
    """Add `statements`, and remove the imports of the `freed` names that nothing uses and no comment needs."""
    try:
        module = libcst.parse_module(text.encode("utf-8", "surrogateescape"))
    except (libcst.ParserSyntaxError, SyntaxError, UnicodeError) as error:
        raise Problem("its imports cannot be updated, since it does not parse") from error
    context = CodemodContext()
    for statement in statements:
        origin, *names = statement.split()[1::2]
        AddImportsVisitor.add_needed_import(context, origin, names[0] if names else None)
    if statements:  # the codemod's own entry point would analyse scopes, which adding has no use for
        module = module.visit(AddImportsVisitor(context))
    module.visit(gathered := GatherImportsVisitor(context))
    for name in freed & gathered.symbol_mapping.keys():
        item = gathered.symbol_mapping[name]
        RemoveImportsVisitor.remove_unused_import(context, item.module, item.obj_name, item.alias)
    pruned = RemoveImportsVisitor(context).transform_module(module) if freed else module
    kept, every = (len(matchers.findall(own, matchers.Comment())) for own in (pruned, module))
    return (pruned if kept == every else module).bytes.decode("utf-8", "surrogateescape")
