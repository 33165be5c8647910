"""Edits that replace a name, a keyword argument or an import in Python code.

Each function returns None instead of an edit that could change the meaning of other code.
"""

import re

from ast_grep_py import SgNode

from tacitlint.core.finding import Edit
from tacitlint.lint.syntax.python_names import Names, chain, is_within
from tacitlint.lint.syntax.trees import end_of, span, start_of

_NOT_POSITIONAL_KINDS = ("keyword_argument", "list_splat", "dictionary_splat")
TEXT_MODE_KEYWORDS = ("encoding", "errors", "newline")  # in binary mode, each is an error
_TEXT_MODE = re.compile(r"""(mode *= *)?["'][rwaxt+]+["']""")
# These methods take a mode or an encoding first, where `open` and `io.open` take the path.
_METHODS_WITHOUT_PATH = re.compile(r"(?<!\bio)\.(open|read_text|decode|encode)$")


def rename(node: SgNode, replacement: str, names: Names) -> Edit | None:
    """Return the edit that writes another name in place of a node, adding an import if it needs one.

    The replacement is a full name (`yaml.safe_load`), or an attribute of any receiver (`*.items`).
    It may end in placeholders (`yaml.safe_load(_)`). Then only a call with one positional argument for each `_`
    is renamed. `names` knows what the file imports and defines.
    """
    full_name, bracket, placeholders = replacement.partition("(")
    if bracket and not _is_called_with(node, count=placeholders.count("_")):
        return None
    if full_name.startswith("*."):
        attribute = node.field("attribute")
        return Edit(*span(attribute), full_name.removeprefix("*.")) if attribute else None

    base = chain(node).base  # the `a` of `a.b.c`
    if base.kind() != "identifier":
        return None
    if node.text().startswith("*"):
        return None  # in `f(*a.b())` the node of `a.b` includes the star, which the edit would drop
    if node.find(kind="comment"):
        return None  # a comment between the parts of the name would be lost
    if _is_defined_in(full_name, names.module):
        return None  # this file defines the replacement, which may wrap the banned name and would call itself
    # The file may already import it: after `import numpy as np`, `numpy.array` is spelt `np.array`.
    if spelling := names.spelling(full_name, place=base):
        return Edit(*span(node), spelling, maybe_unused_name=base.text())
    return _rename_with_import(node, full_name, names)


def _is_called_with(function: SgNode, count: int) -> bool:
    """Return whether a node is called with exactly `count` arguments, all of them positional."""
    argument_list = function.next()
    if argument_list is None or argument_list.kind() != "argument_list":
        return False
    arguments = _arguments(argument_list)
    return len(arguments) == count and all(
        argument.kind() not in _NOT_POSITIONAL_KINDS for argument in arguments
    )


def _arguments(argument_list: SgNode) -> list[SgNode]:
    return [child for child in argument_list.named_children() if child.kind() != "comment"]


def _is_defined_in(full_name: str, module: str) -> bool:
    """Return whether `full_name` is defined in `module`, ignoring a source root: `a.f` is in `src.a`."""
    defining_module, dot, _ = full_name.rpartition(".")
    return bool(dot) and f".{module}".endswith(f".{defining_module}")


def _rename_with_import(node: SgNode, full_name: str, names: Names) -> Edit | None:
    """Return the edit that replaces a node by `full_name`, and asks for the import that the file lacks.

    Return None if the first part of the new name already means something else there.
    """
    old_base, old_attributes = chain(node)  # `yaml.load` has the base `yaml` and the attributes ["load"]
    *qualifiers, name = full_name.split(".")
    if not qualifiers:  # a builtin
        new_text, import_statement = name, ""
    elif len(qualifiers) > 1:
        # In `a.b.c`, `b` may be a module or a class. `from a import b` works for both.
        *packages, owner = qualifiers
        new_text, import_statement = f"{owner}.{name}", f"from {'.'.join(packages)} import {owner}"
    elif old_attributes:  # keep to the file's style: `yaml.load` becomes `yaml.safe_load`
        new_text, import_statement = full_name, f"import {qualifiers[0]}"
    else:  # and `load` becomes `safe_load`
        new_text, import_statement = name, f"from {qualifiers[0]} import {name}"
    new_base = new_text.partition(".")[0]
    if not names.is_free(new_base, place=old_base):
        return None
    return Edit(*span(node), new_text, needs_import=import_statement, maybe_unused_name=old_base.text())


def set_keyword(call: SgNode, keyword: str, forbidden: list[str]) -> Edit | None:
    """Return the edit that gives a call a keyword argument, such as `timeout=30`.

    `keyword` replaces the first argument that has its name or a name in `forbidden`, or else is appended.
    An empty `keyword` only removes the forbidden argument. Return None if there is none to remove, if removing it
    might lose a comment, or if `keyword` is one such as `encoding=` and the call may not accept it.
    """
    argument_list = call.field("arguments")
    if argument_list is None or argument_list.kind() != "argument_list":
        return None  # a bare generator, as in `f(x for x in y)`
    replaced_names = {_keyword_name(text) for text in (keyword, *forbidden)}
    for index, argument in enumerate(_arguments(argument_list)):
        if argument.kind() == "keyword_argument" and argument.children()[0].text() in replaced_names:
            if keyword:
                return Edit(*span(argument), keyword)
            return _remove_argument(argument_list, index)
    if not keyword:
        return None
    if _keyword_name(keyword) in TEXT_MODE_KEYWORDS and not _is_surely_in_text_mode(call, argument_list):
        return None
    return _append_argument(argument_list, keyword)


def _is_surely_in_text_mode(call: SgNode, argument_list: SgNode) -> bool:
    """True unless a call such as `open(...)` may have a binary mode, or an encoding given by position."""
    arguments = _arguments(argument_list)
    if any(argument.text().startswith("*") for argument in arguments):
        return False  # `*args` or `**kwargs` may hold either
    positional = [argument.text() for argument in arguments if argument.kind() != "keyword_argument"]
    function = call.field("function") or call
    starts_with_path = not _METHODS_WITHOUT_PATH.search(function.text())
    # Any positional argument but the path may be a mode or an encoding, so each must be a literal such as "w".
    possible_modes = positional[1:] if starts_with_path else positional
    possible_modes += [argument.text() for argument in arguments if re.match("mode *=", argument.text())]
    return all(_TEXT_MODE.fullmatch(mode) for mode in possible_modes)


def _keyword_name(keyword: str) -> str:
    """Return the `timeout` of `timeout=30`."""
    return keyword.partition("=")[0].strip()


def _append_argument(argument_list: SgNode, text: str) -> Edit:
    """Return the edit that adds a last argument.

    It goes on a new line if the previous argument starts a line, and the call has no comment.
    """
    arguments = _arguments(argument_list)
    if not arguments:
        after_bracket = start_of(argument_list) + 1
        return Edit(after_bracket, after_bracket, text)
    last = arguments[-1]
    text_before_last = argument_list.text()[: start_of(last) - start_of(argument_list)]
    start_of_line = text_before_last.rpartition("\n")[2]
    last_starts_line = not start_of_line.strip()  # then `start_of_line` is its indentation
    # A new line could separate a comment from the argument that it describes.
    has_comment = argument_list.find(kind="comment") is not None
    separator = f",\n{start_of_line}" if last_starts_line and not has_comment else ", "
    return Edit(end_of(last), end_of(last), separator + text)


def _remove_argument(argument_list: SgNode, index: int) -> Edit | None:
    """Return the edit that removes an argument and its comma, or None if a comment in the call might be lost."""
    if argument_list.find(kind="comment"):
        return None
    arguments = _arguments(argument_list)
    if index > 0:  # in `f(a, x=1)`, remove `, x=1`
        return Edit(end_of(arguments[index - 1]), end_of(arguments[index]), "")
    after_bracket = start_of(argument_list) + 1
    if len(arguments) > 1:  # in `f(x=1, y=2)`, remove `x=1, `
        return Edit(after_bracket, start_of(arguments[1]), "")
    closing_bracket = end_of(argument_list) - 1
    return Edit(after_bracket, closing_bracket, "")


def swap_import(imported: SgNode, banned: list[str], replacement: str) -> Edit | None:
    """Return the edit that imports from `replacement` instead of a `banned` module, binding the same names.

    So `import old` becomes `import new as old`. `imported` is the node of one imported name, with any `as`,
    or else the whole statement of a `from old import *`. Return None if the module is not banned, or if no
    import can bind the same name.
    """
    statement = imported
    if imported.kind() != "import_from_statement":
        statement = imported.parent() or imported
    # The node of `old` in `from old import a`, in `import old as a`, or in `import old`.
    module = statement.field("module_name") or imported.field("name") or imported
    old_name = module.text()
    banned_prefix = next((prefix for prefix in banned if is_within(old_name, prefix)), None)
    if banned_prefix is None:
        return None
    new_name = replacement + old_name.removeprefix(banned_prefix)
    is_plain_import = span(module) == span(imported)
    if not is_plain_import:  # `from old import a` and `import old as a` bind `a`, whatever the module is
        return Edit(*span(module), new_name)
    return _swap_plain_import(statement, module, new_name)


def _swap_plain_import(statement: SgNode, module: SgNode, new_name: str) -> Edit | None:
    """Return the edit that makes `import old` bind `old` to the module `new_name`, or None if `old` is dotted."""
    old_name = module.text()
    package, _, last_part = new_name.rpartition(".")
    is_only_import = len(statement.named_children()) == 1
    if last_part == old_name and is_only_import:  # `import mock` becomes `from unittest import mock`
        return Edit(*span(statement), f"from {package} import {last_part}")
    if "." in old_name:
        return None  # `as` cannot bind a dotted name
    return Edit(*span(module), f"{new_name} as {old_name}")
