"""The edits that mend a `[python]` finding. Where one could change the meaning of other code, there is none."""

from __future__ import annotations

from ast_grep_py import SgNode

from tacitlint.core.finding import Edit
from tacitlint.lint.syntax.python_names import Names, chain
from tacitlint.lint.syntax.trees import span


def rename(node: SgNode, full: str, names: Names) -> Edit | tuple[()]:
    """Write `full` in place of a name, through an import that the file has or will get."""
    base, attributes = chain(node)
    full, bracket, wanted = full.partition("(")
    if bracket and not _is_called_with(node, wanted.count("_")):
        return ()
    if full.startswith("*."):
        attribute = node.field("attribute")
        return Edit(*span(attribute), full[2:]) if attribute else ()
    if base.kind() != "identifier" or node.text()[0] == "*":
        return ()
    if "." in full and f".{names.module}".endswith("." + full.rpartition(".")[0]):
        return ()  # the replacement is defined here, and may well be what wraps the banned name
    if written := names.spelling(full, base):
        return Edit(*span(node), written, frees_name=base.text())
    parts = full.split(".")
    # The part before the last may be a module or a class. `from` imports either.
    first = max(len(parts) - 2, 0) if attributes or len(parts) != 2 else 1
    if not names.is_free(parts[first], base):
        return ()
    statement = f"from {'.'.join(parts[:first])} " * bool(first) + f"import {parts[first]}"
    return Edit(*span(node), ".".join(parts[first:]), statement * (len(parts) > 1), base.text())


def _is_called_with(function: SgNode, count: int) -> bool:
    holder = function.next()
    if holder is None or holder.kind() != "argument_list":
        return False
    kinds = [own.kind() for own in holder.named_children() if own.kind() != "comment"]
    return len(kinds) == count and not {"keyword_argument", "list_splat", "dictionary_splat"} & set(kinds)


def set_keyword(call: SgNode, keyword: str, forbidden: list[str]) -> Edit | tuple[()]:
    """Put `keyword` in place of its namesake or a forbidden one, else last. An empty one only removes."""
    holder = call.field("arguments")
    if holder is None or holder.kind() != "argument_list":
        return ()
    arguments = [own for own in holder.named_children() if own.kind() != "comment"]
    replaced = {own.partition("=")[0].strip() for own in (keyword, *forbidden)}
    for index, argument in enumerate(arguments):
        if argument.kind() == "keyword_argument" and argument.child(0).text() in replaced:  # type: ignore[union-attr]
            return Edit(*span(argument), keyword) if keyword else _removal(holder, arguments, index)
    end = span(arguments[-1])[1] if arguments else span(holder)[0] + 1
    gap = holder.text()[: span(arguments[-1])[0] - span(holder)[0]].rpartition("\n")[2] if arguments else "?"
    separator = f",\n{gap}" if not gap.strip() and not holder.find(kind="comment") else ", " * bool(arguments)
    return Edit(end, end, separator + keyword) if keyword else ()


def _removal(holder: SgNode, arguments: list[SgNode], index: int) -> Edit | tuple[()]:
    if holder.find(kind="comment"):
        return ()
    if index:
        return Edit(span(arguments[index - 1])[1], span(arguments[index])[1], "")
    return Edit(span(holder)[0] + 1, span(arguments[1])[0] if arguments[1:] else span(holder)[1] - 1, "")


def swap_import(item: SgNode, banned: list[str], module: str) -> Edit | tuple[()]:
    """Import from `module` instead, under the names that the file already uses."""
    statement = item if item.kind() == "import_from_statement" else item.parent() or item
    node = statement.field("module_name") or item.field("name") or item
    old = next((own for own in banned if f"{node.text()}.".startswith(f"{own}.")), None)
    if old is None:
        return ()
    new = module + node.text().removeprefix(old)
    if span(node) != span(item):
        return Edit(*span(node), new)
    package, _, last = new.rpartition(".")
    if last == node.text() and len(statement.named_children()) == 1:
        return Edit(*span(statement), f"from {package} import {last}")
    return () if "." in node.text() else Edit(*span(node), f"{new} as {node.text()}")
