"""Add and remove a Python file's imports with LibCST, which keeps the rest of the file as it is."""

import libcst
from ast_grep_py import Rule, SgNode
from libcst import matchers
from libcst.codemod import CodemodContext
from libcst.codemod.visitors import AddImportsVisitor, GatherImportsVisitor, RemoveImportsVisitor

from tacitlint.core.errors import UserError
from tacitlint.core.files import split_lines

_IMPORT_KINDS = ("import_statement", "import_from_statement", "future_import_statement")
_INSIDE_IMPORT: Rule = {"inside": {"any": [{"kind": kind} for kind in _IMPORT_KINDS], "stopBy": "end"}}


def update(text: str, root: SgNode, needed: set[str], replaced_names: set[str]) -> str:
    """Return the text with the `needed` import statements added, and the imports that a fix left unused removed.

    `replaced_names` are the names that the fix took out somewhere. The import of such a name is removed if nothing
    uses the name now, unless the import is under an `if` or a `try`. No import is removed if that would lose a
    comment. `root` is the syntax tree of `text`.
    """
    unused = {
        name
        for name in replaced_names
        if not _is_used(name, root) and not _is_imported_conditionally(name, root)
    }
    if not needed and not unused:
        return text
    lines = split_lines(text)
    # LibCST takes a second for a large file, so give it only the lines up to the last import, if possible.
    head_length = _count_lines_through_imports(root, unused) or len(lines)
    head, tail = "".join(lines[:head_length]), "".join(lines[head_length:])
    return _rewrite_imports(head, needed, unused) + tail


def require_place_for_import(root: SgNode, replaced_names: set[str]) -> None:
    """Raise a UserError if it is not safe to add an import at the top of a file.

    `replaced_names` are the names that the fix took out. If one is imported under an `if` or a `try`, its module
    may not always be installed, and the same may be true of the new module.
    """
    if _runs_code_among_imports(root):
        raise UserError("code runs before an import, so a new import has no safe place")
    for name in sorted(replaced_names):
        if _is_imported_conditionally(name, root):
            raise UserError(
                f"`{name}` is imported under an `if` or a `try`, so a new import has no safe place"
            )


def _runs_code_among_imports(root: SgNode) -> bool:
    """Return whether a call such as `sys.path.insert(...)` precedes a top-level import, which may depend on it.

    Calls in the definition of a function or a class do not count.
    """
    has_called = False
    for statement in root.children():
        if statement.kind() in _IMPORT_KINDS and has_called:
            return True
        if not statement.kind().endswith("_definition") and statement.find(kind="call"):
            has_called = True
    return False


def _is_imported_conditionally(name: str, root: SgNode) -> bool:
    """Return whether a name is imported under an `if` or a `try`, where the import may be a test or a fallback."""
    inside_branch: Rule = {
        "inside": {"any": [{"kind": "if_statement"}, {"kind": "try_statement"}], "stopBy": "end"}
    }
    return root.find(all=[_identifier(name), _INSIDE_IMPORT, inside_branch]) is not None


def _is_used(name: str, root: SgNode) -> bool:
    """Return whether code outside imports, or a string, may refer to a name. `a.name` does not count."""
    for identifier in root.find_all(all=[_identifier(name), {"not": _INSIDE_IMPORT}]):
        previous = identifier.prev()
        if previous is None or previous.text() != ".":
            return True
    return _may_be_named_in_string(name, root)


def _identifier(name: str) -> Rule:
    """Return the ast-grep rule that matches this name."""
    return {"kind": "identifier", "regex": f"^{name}$"}


def _may_be_named_in_string(name: str, root: SgNode) -> bool:
    """Return whether a string may refer to a name: as an annotation, or as an entry of `__all__`."""
    before = r"^([^\n]*[\[,|] ?)?"  # the string's start, or text such as `dict[str, ` or `None | `
    after = r"($|[.,\[\]]| \|)"  # the string's end, or one of `.`, `,`, `[`, `]` and ` |`
    return root.find(kind="string_content", regex=before + name + after) is not None


def _count_lines_through_imports(root: SgNode, unused: set[str]) -> int | None:
    """Return the number of lines from the file's start to the end of its last top-level import.

    Return None if the whole file is needed: it has no top-level import, or an `unused` name is imported
    inside a block.
    """
    top_level_imports = [child for child in root.children() if child.kind() in _IMPORT_KINDS]
    if not top_level_imports or any(_is_imported_in_block(name, root) for name in unused):
        return None
    return top_level_imports[-1].range().end.line + 1  # ast-grep counts lines from 0


def _is_imported_in_block(name: str, root: SgNode) -> bool:
    inside_block: Rule = {"inside": {"kind": "block", "stopBy": "end"}}
    return root.find(all=[_identifier(name), _INSIDE_IMPORT, inside_block]) is not None


def _rewrite_imports(code: str, needed: set[str], unused: set[str]) -> str:
    """Return the code with the `needed` statements added, and the imports of `unused` names removed."""
    try:
        module = libcst.parse_module(code.encode("utf-8", "surrogateescape"))
    except (libcst.ParserSyntaxError, SyntaxError, UnicodeError) as error:
        raise UserError("its imports cannot be updated, since they do not parse") from error
    module = _remove_imports(_add_imports(module, needed), unused)
    if not module.body and not module.header:  # no statement is left, and no comment at the top
        return ""  # LibCST would leave a blank line
    return module.bytes.decode("utf-8", "surrogateescape")


def _add_imports(module: libcst.Module, statements: set[str]) -> libcst.Module:
    """Return the module with the statements added, each of the form `import a` or `from a import b`."""
    context = CodemodContext()
    for statement in sorted(statements):
        match statement.split():
            case ["import", imported_module]:
                AddImportsVisitor.add_needed_import(context, imported_module)
            case ["from", imported_module, "import", name]:
                AddImportsVisitor.add_needed_import(context, imported_module, name)
    return AddImportsVisitor(context).transform_module(module)


def _remove_imports(module: libcst.Module, names: set[str]) -> libcst.Module:
    """Return the module without the imports of `names`, or unchanged if removing them would lose a comment."""
    context = CodemodContext()
    gatherer = GatherImportsVisitor(context)
    module.visit(gatherer)
    import_of_name = gatherer.symbol_mapping
    for name in names & import_of_name.keys():
        imported = import_of_name[name]
        # This only notes the import in `context`. `transform_module` then removes it.
        RemoveImportsVisitor.remove_unused_import(context, imported.module, imported.obj_name, imported.alias)
    pruned = RemoveImportsVisitor(context).transform_module(module)
    return pruned if _count_comments(pruned) == _count_comments(module) else module


def _count_comments(module: libcst.Module) -> int:
    return len(matchers.findall(module, matchers.Comment()))
