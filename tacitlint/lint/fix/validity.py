"""How badly a file fails to parse, by every parser that we have for it."""

import tomllib
import warnings

from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, trees


def is_worse(before: Source, after: Source) -> bool:
    return any(new > old for old, new in zip(_faults(before), _faults(after), strict=True))


def _faults(source: Source) -> tuple[int, bool]:
    if source.grammar in languages.BUILT_IN:
        return trees.faults(source.tree(source.grammar or "")), _is_rejected(source)
    return source.grammar == "sql" and source.query_tree("sql").has_error, _is_rejected(source)


def _is_rejected(source: Source) -> bool:
    """tree-sitter forgives much, such as a block with nothing in it. Nothing is run here."""
    try:
        if source.grammar == "python":
            with warnings.catch_warnings(action="ignore"):
                compile(source.text, "", "exec", dont_inherit=True)
        elif source.suffix == ".toml":
            tomllib.loads(source.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return False
