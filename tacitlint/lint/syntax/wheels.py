"""Grammars from the official `tree-sitter-<name>` wheels. Unlike ast-grep's, they can run queries."""

import functools
import importlib

from tree_sitter import Language, Node, Parser

from tacitlint.core.errors import UserError

# Only the grammars whose wheel has a different name.
_WHEEL_OF_GRAMMAR = {"csharp": "c_sharp", "tsx": "typescript"}


@functools.cache
def language(grammar: str) -> Language:
    """Load a grammar from its wheel. If there is no wheel, raise a UserError that says how to install it."""
    wheel = _WHEEL_OF_GRAMMAR.get(grammar, grammar).replace("-", "_")
    if not wheel.isidentifier():
        raise UserError(f"{grammar!r} is not the name of a language.")
    try:
        module = importlib.import_module(f"tree_sitter_{wheel}")
        # A wheel with several grammars has a function for each, such as `language_tsx`.
        load_grammar = getattr(module, f"language_{grammar}", None) or module.language
        return Language(load_grammar())
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(
            f"there is no usable grammar for {grammar}. Install one beside tacitlint: "
            f"`pip install tree-sitter-{wheel.replace('_', '-')}` "
            "(under pre-commit, name it in `additional_dependencies`)."
        ) from error


def parse(text: str, grammar: str) -> Node:
    """Return the root of the text's syntax tree. Its offsets count UTF-8 bytes."""
    return Parser(language(grammar)).parse(text.encode()).root_node


def is_installed(grammar: str) -> bool:
    try:
        language(grammar)
    except UserError:
        return False
    return True
