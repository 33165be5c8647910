"""The check for each shape of mined fix: a table with one kind, such as `[grep]`, and no examples yet."""

from tacitlint.core.schema import Table
from tacitlint.promote.drafters import text_regex, vocabulary
from tacitlint.promote.drafters.banned_text import ANY_RECEIVER, NOT_A_DEFINITION

_NOT_A_MEMBER = r"(?<!\.)(?<!::)(?<!->)"


def on_call(name: str, language: str) -> Table:
    """Return a ban on calls of a function, or of a method of any object if `name` starts with a dot."""
    if full_names := _python_names(name, language):
        return {"python": {"call": full_names}}
    return on_regex(rf"{_name_regex(name)}\s*\(", language)


def on_empty_call(name: str, language: str) -> Table:
    """Return a ban on the calls of a function that have no arguments."""
    return on_regex(rf"{text_regex.for_tokens(name)}\(\s*\)", language)


def on_name(name: str, language: str) -> Table:
    """Return a ban on every use of a name."""
    if full_names := _python_names(name, language):
        return {"python": {"name": full_names}}
    return on_regex(_name_regex(name), language)


def on_keyword(function: str, language: str, rule: dict[str, str]) -> Table | None:
    """Return a check on a function's keyword argument, or None if the function is not of a Python library.

    `rule` has `require_keyword` or `forbid_keyword`.
    """
    full_names = _python_names(function, language)
    return {"python": {"call": full_names, **rule}} if full_names else None


def on_bare_except() -> Table:
    """Return a ban on Python's `except:`. A handler with a `raise` is allowed: clean-up must catch everything."""
    raises = {"has": {"kind": "raise_statement", "stopBy": "end"}}
    rule = {"kind": "except_clause", "regex": r"^except\s*:", "not": raises}
    return {"pattern": {"language": "python", "rule": rule, "unless": "noqa"}}


def on_regex(regex: str, language: str) -> Table:
    """Return a ban on the code that a regex matches. One for JavaScript also holds in TypeScript, and the reverse."""
    is_javascript = language in vocabulary.JAVASCRIPT_LANGUAGES
    languages = vocabulary.JAVASCRIPT_LANGUAGES if is_javascript else [language]
    return {"grep": {"regex": regex, "where": "code", "language": languages}}


def _name_regex(name: str) -> str:
    """Return a regex for the uses of a name. `.load` matches a member of any object, and `load` no member."""
    if name.startswith("."):
        return rf"{ANY_RECEIVER}\s*{text_regex.for_tokens(name.removeprefix('.'))}"
    return _NOT_A_MEMBER + NOT_A_DEFINITION + text_regex.for_tokens(name)


def _python_names(name: str, language: str) -> list[str]:
    """Return the full names that a builtin or a member of a well-known Python module may stand for, or else []."""
    if language != "python":
        return []
    return [name] if name in vocabulary.PYTHON_BUILTINS else vocabulary.python_member_names(name)
