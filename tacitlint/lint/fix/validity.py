"""Tell whether an edit broke a file's syntax, by every parser that we have for the file."""

import tomllib
import warnings

from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, trees


def is_worse(before: Source, after: Source) -> bool:
    """Return whether an edit added syntax errors. The file may have had some before."""
    if _count_tree_errors(after) > _count_tree_errors(before):
        return True
    return _fails_strict_parser(after) and not _fails_strict_parser(before)


def _count_tree_errors(source: Source) -> int:
    """Count the errors that tree-sitter finds. For SQL, any number of them counts as one."""
    if source.grammar == "sql":
        root = source.query_tree("sql")  # parsed by SQL's own wheel, since ast-grep lacks this grammar
        return int(root.has_error)
    if source.grammar in languages.BUILT_IN:  # ast-grep's grammars
        return trees.count_errors(source.tree(source.grammar))
    return 0


def _fails_strict_parser(source: Source) -> bool:
    """Return whether the standard library rejects a Python or TOML file. Nothing in it is run.

    This is needed because tree-sitter accepts some invalid code, such as a block with nothing in it.
    """
    try:
        if source.grammar == "python":
            with warnings.catch_warnings(action="ignore"):
                compile(source.text, "", "exec", dont_inherit=True)
        elif source.suffix == ".toml":
            tomllib.loads(source.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return False
