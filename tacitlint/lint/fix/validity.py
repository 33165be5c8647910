"""Tell whether an edit broke a file's syntax, by every parser that we have for the file."""

import warnings

from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, trees


def is_worse(before: Source, after: Source) -> bool:
    """Return whether an edit added syntax errors. The file may have had some before."""
    errors_after = _count_tree_errors(after)
    # If `after` has no errors, save the time of parsing `before`.
    if errors_after and errors_after > _count_tree_errors(before):
        return True
    return _fails_strict_parser(after) and not _fails_strict_parser(before)


def _count_tree_errors(source: Source) -> int:
    """Count the errors that tree-sitter finds: at most 1 for SQL, and 0 for a file that has no grammar."""
    if source.grammar == "sql":
        root = source.query_tree("sql")  # parsed by SQL's own wheel, since ast-grep lacks this grammar
        return int(root.has_error)
    if source.grammar in languages.BUILT_IN:  # ast-grep's grammars
        return trees.count_errors(source.tree(source.grammar))
    return 0


def _fails_strict_parser(source: Source) -> bool:
    """Return whether the standard library rejects a Python or TOML file.

    This is needed because tree-sitter accepts some invalid code, such as a block with nothing in it.
    """
    if source.grammar == "python":
        return python_rejects(source.text)
    if source.suffix == ".toml":
        return _toml_rejects(source.text)
    return False


def python_rejects(code: str) -> bool:
    """Return whether Python cannot compile some code. Nothing in it is run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return False


def _toml_rejects(text: str) -> bool:
    import tomllib  # noqa: PLC0415 (slow to import, and a hook does not need it)

    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return True
    return False
