"""A check for banned code: imports, Python names, or else a regex for the text.

A span is a piece of code that a lesson quotes in backticks. A table is the content of a check file, as a dict.
"""

import re
import typing

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import comments, languages
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import banned_imports, banned_text, vocabulary
from tacitlint.promote.drafters.lesson_context import LessonContext

_NAMING_STYLE = re.compile(r"[a-z_-]+case", re.IGNORECASE)  # such as `snake_case`
_GENERIC_TYPE = re.compile(r"(?:typing\.)?(?P<name>\w+)\[.*\]")
_BOOLEAN_KEYWORD = re.compile(
    r"""
    (?: (?P<callee>[\w.]+) \( (?:.*,[ ]?)? )?        # perhaps a call, up to its last argument
    (?P<keyword> [a-z_]+ [ ]?=[ ]? (?:True|False) )
    (?(callee)\))
    """,
    re.VERBOSE,
)


def table(bad: list[str], good: list[str], context: LessonContext) -> Table:
    """Return a check that finds the `bad` code spans of a lesson that recommends the `good` ones.

    Raises Decline if a span is too vague to look for, or if a single check cannot find all the spans.
    """
    for span in bad:
        # "Never use `float`" or "no `snake_case`" is about values or names, and not about that word.
        if span in vocabulary.PYTHON_TYPES or _NAMING_STYLE.fullmatch(span):
            raise Decline(f"`{span}` may name a sort of thing, and not a text to look for")
    if all(_is_module(span, good, context) for span in bad):
        return imports_table(bad, good, context)
    empty_calls = {span for span in bad if _is_wrong_only_without_arguments(span, good)}
    # A `[python]` check cannot ban only the calls that have no arguments.
    python_table = None if empty_calls else _python_table(bad, context)
    return _with_good_examples(python_table or _grep_table(bad, empty_calls, context), good)


def imports_table(modules: list[str], good: list[str], context: LessonContext) -> Table:
    """Return a check that finds imports of the modules."""
    return _with_good_examples(banned_imports.table(modules, good, context), good)


def _is_module(span: str, good: list[str], context: LessonContext) -> bool:
    """True if a banned span seems to name a module or a package, and not other code."""
    if not banned_imports.MODULE.fullmatch(span):
        return False
    if span in banned_text.KEYWORDS or span in vocabulary.PYTHON_BUILTINS:
        return False
    if "/" in span:  # such as `lodash/fp` or `io/ioutil`
        return True
    if "." in span:  # more likely a member, such as `os.system`
        return False
    if span in vocabulary.PYTHON_MODULES and context.may_be_python:
        return True
    if span in vocabulary.JAVASCRIPT_GLOBALS:  # such as `fetch`, even if its replacement is a package
        return False
    # Look in manifests such as `package.json`. A banned package has often been removed from them already, so it
    # is enough if the recommended replacement is a dependency.
    return any(map(context.is_dependency, [span, *good]))


def _is_wrong_only_without_arguments(span: str, good: list[str]) -> bool:
    """True for `now()` in "use `now(UTC)`, not `now()`"."""
    start_of_call = span.removesuffix(")")  # `now(`
    return span.endswith("()") and any(start_of_call in recommended for recommended in good)


def _python_table(bad: list[str], context: LessonContext) -> Table | None:
    """Return a `[python]` check for the spans, or None unless every span is clearly Python.

    Unlike a regex, a `[python]` check finds a name however it was imported.
    """
    if not context.may_be_python:
        return None
    argument = _BOOLEAN_KEYWORD.fullmatch(bad[0])  # such as `shell=True` or `run(cmd, shell=True)`
    if argument and len(bad) == 1:
        return _keyword_table(argument["callee"], argument["keyword"], context)
    return _names_table(bad, context)


def _names_table(bad: list[str], context: LessonContext) -> Table | None:
    """Return a `[python]` check that bans the names in `bad`, or None if a span is not a known Python name."""
    spec: dict[str, list[str]] = {}  # the key "call" bans only the calls of a name, and "name" bans every use
    examples = []
    for span in bad:
        generic = _GENERIC_TYPE.fullmatch(span)  # such as `Optional[X]`
        named = banned_text.NAME.fullmatch(span)  # such as `os.system` or `print()`
        if generic and generic["name"] in typing.__all__:
            spec.setdefault("name", []).append(f"typing.{generic['name']}")
            examples.append(f"value: typing.{generic['name']}[int]")
        elif named and (full_names := context.python_names(named["name"])):
            # For a builtin, ban only calls, because a variable may have the same name.
            is_builtin = "." not in span  # `python_names` knows no other name without a dot
            bans_only_calls = named["call"] or is_builtin
            spec.setdefault("call" if bans_only_calls else "name", []).extend(full_names)
            examples.append(f"{full_names[0]}(value)")
        else:
            return None
    return {"bad": examples, "python": spec}


def _keyword_table(callee: str | None, keyword: str, context: LessonContext) -> Table | None:
    """Return a check for an argument such as `shell=True`, in calls of `callee` or else in any call.

    Return None if `callee` is not clearly Python.
    """
    if callee is None:
        return {"bad": [f"call({keyword})"], "python": {"call": ["*"], "forbid_keyword": keyword}}
    full_names = context.python_names(callee)
    if not full_names:
        return None
    return {"bad": [f"{callee}({keyword})"], "python": {"call": full_names, "forbid_keyword": keyword}}


def _grep_table(bad: list[str], empty_calls: set[str], context: LessonContext) -> Table:
    """Return a `[grep]` check with one regex for all the spans.

    The spans in `empty_calls` are banned only when called with no arguments. Raises Decline if the spans are for
    different languages, or if some are code and others are comments.
    """
    texts = [banned_text.from_span(span, context, only_without_arguments=span in empty_calls) for span in bad]
    first = texts[0]
    if any(text.where != first.where or text.languages != first.languages for text in texts):
        raise Decline("it bans things of different sorts")
    grep = {
        "regex": "|".join(text.regex for text in texts),
        "where": first.where,
        "multiline": True,
        "language": first.languages,
    }
    return {"bad": [text.example for text in texts], "grep": grep}


def _with_good_examples(drafted: Table, good: list[str]) -> Table:
    """Return the table with the recommended code as its good examples, or else with a made-up one."""
    if good:
        return drafted | {"good": good}
    return drafted | {"good": [_harmless_mention(drafted)]}


def _harmless_mention(drafted: Table) -> dict[str, str]:
    """Return a good example: a file that only mentions the first bad example, in a comment.

    If the check is about comments, the mention is in a string instead.
    """
    grep = drafted.get("grep", {})
    language = grep["language"][0] if grep else "python"  # `drafted` has either `[grep]` or `[python]`
    suffixes = list(languages.grammar_by_suffix([language]))  # such as ".py"
    path = "example" + suffixes[0]
    bad = drafted["bad"][0]
    if grep.get("where") == "comments":
        return {path: f'say("{bad}")'}
    comment_style = comments.style_of(path)
    return {path: comment_style.wrap(bad) if comment_style else bad}
