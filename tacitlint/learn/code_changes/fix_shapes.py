"""Recognise the kinds of change to a line that are known to be fixes, and give each a lesson's text and a check.

The text leaves out the rest of the line, so the same fix in another place gives the same text.
A library name is a builtin of Python, or a member of a well-known module, such as `os.name`.
"""

import functools
import keyword
import re
from typing import NamedTuple

from tacitlint.core.schema import Table
from tacitlint.learn.code_changes import bans, line_tokens
from tacitlint.learn.code_changes.line_tokens import NAME, TOKEN, Call, TokenDiff
from tacitlint.promote.drafters import banned_text, text_regex, vocabulary

# One keyword argument and its comma, as tokens that are joined by spaces: ", timeout = 5".
_KEYWORD_ARGUMENT = re.compile(r"(?:, )?(?P<name>[a-z_]+) = (?P<value>\S+)(?: ,)?")
_KEYWORDS = {*keyword.kwlist, "var", "let", "const", "null", "undefined", "any", "unknown"}
_DECLARATION_KEYWORDS = {"def", "func", "function", "class", "import", "from"}
_NOT_FUNCTIONS = {*_KEYWORDS, "switch", "catch", "foreach", "sizeof", "typeof"}  # though a bracket may follow
_BOOLEANS = {"True", "False"}
_CONSTANTS = {*_BOOLEANS, "None", "null", "undefined"}
_KEPT_ARGUMENTS = "..."  # stands in a lesson for the arguments that the fix left alone
_SAFE_MARKER = "Safe"  # as in `SafeLoader`
_BARE_EXCEPT = "try:\n    work()\nexcept:\n    pass"
_MAX_CHANGED_TOKENS = 8
_MAX_LOCAL_NAME_LENGTH = 2  # the `f` of `f.read()` is short enough to count as a local variable


class Fix(NamedTuple):
    """The fields of a `ProposedLesson` that are the same wherever the fix is made."""

    text: str
    subject: str
    new_name: str
    check: Table


@functools.lru_cache(maxsize=4096)
def recognise(old_line: str, new_line: str, language: str) -> Fix | None:
    """Return the lesson in the change of a line, or None if the change has none of the known shapes."""
    diff = line_tokens.compare(old_line, new_line)
    if _is_declaration(diff):
        return None
    was_bare_except = diff.previous_token == "except" and diff.old_to_end[:1] == [":"]
    if was_bare_except:
        check = bans.on_bare_except()
        good = _BARE_EXCEPT.replace("except:", "except Exception:")
        return _use_instead("except:", "except Exception:", _with_example(check, _BARE_EXCEPT, good))
    if not diff.old or not diff.new:  # tokens were only added, or only removed
        return _added_or_removed_argument(diff, language) or _filled_empty_call(diff, new_line, language)
    if _starts_with_call(diff.old_to_end) and _starts_with_call(diff.new_to_end):
        old_call = line_tokens.call_at(old_line, index=len(diff.prefix))
        new_call = line_tokens.call_at(new_line, index=len(diff.prefix))
        if old_call is None or new_call is None:
            return None
        return _replaced_function(old_call, new_call, diff.previous_token, language)
    if _is_flipped_boolean(diff):
        return _flipped_argument(diff, language)
    return _replaced_construct(diff, old_line, new_line, language)


def _is_declaration(diff: TokenDiff) -> bool:
    """True if the change is in a definition or an import, where it is a rename and not a fix."""
    # The tokens before the change, or the old line's first token if the change starts there.
    leading_tokens = diff.prefix or diff.old_to_end[:1]
    return not _DECLARATION_KEYWORDS.isdisjoint(leading_tokens)


def _starts_with_call(tokens: list[str]) -> bool:
    """True if the second token is "(", as in `load(f)`."""
    return tokens[1:2] == ["("]


def _is_flipped_boolean(diff: TokenDiff) -> bool:
    """True if `=True` became `=False`, or the reverse, and nothing else changed."""
    return diff.previous_token == "=" and {" ".join(diff.old), " ".join(diff.new)} <= _BOOLEANS


def _use_instead(old: str, new: str, check: Table) -> Fix:
    return Fix(f"Use `{new}`, not `{old}`.", subject=old, new_name=new.partition("(")[0], check=check)


def _with_example(check: Table, bad: str, good: str) -> Table:
    return {"bad": [bad], "good": [good]} | check


def _replaced_function(old: Call, new: Call, previous_token: str, language: str) -> Fix | None:
    """Return "Use `new()`, not `old()`." for a call whose function was replaced, or None if that is not a lesson.

    `previous_token` is the token before the call.
    """
    # What follows `->` is unclear: a member in C or PHP, but the body of a lambda in Java or Kotlin.
    if previous_token == "->" or not _is_replacement(old, new, language):
        return None
    is_chained = previous_token == "."  # as `save` is in `load().save()`
    shown_arguments = _shown_arguments(old, new, language)
    shown_names = _shown_names(old.name, new.name, is_chained, language)
    if shown_arguments is None or shown_names is None:
        return None
    old_name, new_name = shown_names

    check = bans.on_call(old_name, language)
    is_safe_variant = new_name.replace("safe_", "") == old_name  # as `yaml.safe_load` is of `yaml.load`
    if "python" in check and is_safe_variant:
        # An argument can make the old function safe too, as in `yaml.load(text, Loader=SafeLoader)`.
        if _SAFE_MARKER in old.code:
            return None
        check["python"]["unless"] = _SAFE_MARKER
    example_receiver = "value." if is_chained else ""
    check = _with_example(check, example_receiver + old.code, example_receiver + new.code)

    old_arguments = _KEPT_ARGUMENTS if shown_arguments and old.arguments else ""
    text = f"Use `{new_name}({shown_arguments})`, not `{old_name}({old_arguments})`."
    return Fix(text, subject=f"{old_name}()", new_name=new_name, check=check)


def _shown_names(old_name: str, new_name: str, is_chained: bool, language: str) -> tuple[str, str] | None:
    """Return the old and the new function's names as a lesson shows them, or None if they make no general lesson.

    A name that starts with a dot stands for a method of any object.
    """
    receiver = _receiver(old_name)
    is_method = bool(receiver) and not vocabulary.is_library_name(old_name, language)
    # If both calls are on the same object, its name is dropped: `frame.iteritems` becomes `.iteritems`.
    if is_method and receiver == _receiver(new_name):
        old_name, new_name = old_name.removeprefix(receiver), new_name.removeprefix(receiver)
    elif is_method and len(receiver) <= _MAX_LOCAL_NAME_LENGTH:
        return None  # the lesson would name a local variable, which means nothing elsewhere
    if is_chained:
        old_name, new_name = f".{old_name.removeprefix('.')}", f".{new_name.removeprefix('.')}"

    bare_name = old_name.lstrip(".")
    # Too many types have a method such as `get` for a lesson to ban it. A builtin such as `open` may be banned.
    if bare_name in vocabulary.COMMON_METHODS and not vocabulary.is_library_name(old_name, language):
        return None
    return old_name, new_name


def _is_replacement(old: Call, new: Call, language: str) -> bool:
    """True if another function took the old one's place, and the line after the call stayed as it was."""
    is_still_called = old.name in TOKEN.findall(new.code)
    if is_still_called or old.tokens_after != new.tokens_after or {old.name, new.name} & _NOT_FUNCTIONS:
        return False
    is_builtin = "." not in old.name and vocabulary.is_library_name(old.name, language)
    if is_builtin:  # even `open` to `codecs.open` is a change of function
        return True
    shorter, longer = sorted((old.name, new.name), key=len)
    only_import_changed = longer.endswith((f".{shorter}", f"::{shorter}"))  # `defer.Deferred` to `Deferred`
    return not only_import_changed


def _shown_arguments(old: Call, new: Call, language: str) -> str | None:
    """Return the new call's arguments as a lesson shows them: "ctx, ..." if it gained `ctx`, and "" if it gained none.

    Return None unless the new call keeps the old arguments in their order: a change from `loads(f.read())` to
    `load(f)` says nothing against `loads`. But if the old function is known to be deprecated or unsafe, the lesson
    holds anyway, so return "".
    """
    old_arguments_left = list(old.arguments)
    shown: list[str] = []
    for argument in new.arguments:
        if old_arguments_left and _is_same_code(argument, old_arguments_left[0]):
            old_arguments_left.pop(0)
            if not shown or shown[-1] != _KEPT_ARGUMENTS:  # one "..." stands for several arguments in a row
                shown.append(_KEPT_ARGUMENTS)
        else:
            shown.append(argument)
    if old_arguments_left:
        return "" if vocabulary.is_discouraged(old.name, language) else None
    return "" if shown == [_KEPT_ARGUMENTS] else ", ".join(shown)


def _is_same_code(first: str, second: str) -> bool:
    """True if two pieces of code differ at most in their spacing and their kind of quotes."""
    return TOKEN.findall(first.replace("'", '"')) == TOKEN.findall(second.replace("'", '"'))


def _receiver(name: str) -> str:
    """Return what stands before the last dot: `frame` for `frame.iteritems`, and "" if there is no dot."""
    return name.rpartition(".")[0]


def _filled_empty_call(diff: TokenDiff, new_line: str, language: str) -> Fix | None:
    """Return the lesson for a library call that got its first arguments, as in `datetime.now(UTC)`, or else None."""
    function = line_tokens.enclosing_function(diff.prefix)
    was_empty = diff.previous_token == "(" and diff.old_to_end[:1] == [")"]
    if not was_empty or not vocabulary.is_library_name(function, language):
        return None
    name_index = len(diff.prefix) - 2  # the prefix ends with the function's name and "("
    call = line_tokens.call_at(new_line, name_index)
    if call is None or not call.arguments:
        return None
    check = _with_example(bans.on_empty_call(function, language), f"{function}()", call.code)
    return _use_instead(f"{function}()", call.code, check)


def _added_or_removed_argument(diff: TokenDiff, language: str) -> Fix | None:
    """Return the lesson for a Python library call that gained a keyword argument or lost a boolean one, or None."""
    changed_tokens = diff.old or diff.new  # one of the two is empty
    argument = _KEYWORD_ARGUMENT.fullmatch(" ".join(changed_tokens))
    if argument is None:
        return None
    function, name, value = line_tokens.enclosing_function(diff.prefix), argument["name"], argument["value"]
    if diff.old:  # the argument was removed
        return _never_pass(function, f"{name}={value}", language) if value in _BOOLEANS else None
    check = bans.on_keyword(function, language, {"require_keyword": name})
    if check is None:
        return None
    check = _with_example(check, f"{function}(value)", f"{function}(value, {name}={value})")
    text = f"`{function}()` needs `{name}`."
    return Fix(text, subject=f"{function}()", new_name=function, check=check)


def _flipped_argument(diff: TokenDiff, language: str) -> Fix | None:
    """Return the lesson for a library call's keyword argument that went from True to False or back, or else None."""
    function = line_tokens.enclosing_function(diff.prefix)
    if not function:
        return None
    *_, name, _equals_sign = diff.prefix  # the prefix ends with the `verify =` of `verify=False`
    return _never_pass(function, f"{name}={diff.old[0]}", language) if name.isidentifier() else None


def _never_pass(function: str, argument: str, language: str) -> Fix | None:
    """Return a lesson against an argument such as `verify=False`, or None if the function is of no Python library."""
    check = bans.on_keyword(function, language, {"forbid_keyword": argument})
    if check is None:
        return None
    check = _with_example(check, f"{function}(value, {argument})", f"{function}(value)")
    return Fix(f"Never use `{function}({argument})`.", subject=argument, new_name=function, check=check)


def _replaced_construct(diff: TokenDiff, old_line: str, new_line: str, language: str) -> Fix | None:
    """Return the lesson for a replaced generic type, comparison, keyword or library name.

    Return None for any other change, since a changed local name or value teaches nothing.
    """
    if max(len(diff.old), len(diff.new)) > _MAX_CHANGED_TOKENS:
        return None
    old, new, following = diff.old[0], diff.new[0], diff.next_token
    is_one_token = len(diff.old) == len(diff.new) == 1

    if is_one_token and following == "<" and old[0].isupper() and new[0].isupper():  # `IList<` to `List<`
        check = bans.on_regex(f"{text_regex.for_tokens(old)}<", language)
        return _use_instead(old, new, _with_example(check, old_line, new_line))
    is_stricter_comparison = old in ("==", "!=") and new in ("is", f"{old}=")  # `is`, `===` or `!==`
    if is_stricter_comparison and following in _CONSTANTS:  # `== None` to `is None`
        bad, good = f"{old} {following}", f"{' '.join(diff.new)} {following}"
        check = bans.on_regex(text_regex.for_tokens(bad), language)
        return _use_instead(bad, good, _with_example(check, f"value {bad}", f"value {good}"))
    is_var_replaced = is_one_token and old == "var" and new in ("let", "const")
    if is_var_replaced and language in vocabulary.JAVASCRIPT_LANGUAGES:
        check = bans.on_regex(banned_text.KEYWORDS[old].regex, language)
        return _use_instead(old, new, _with_example(check, "var value = 1", f"{new} value = 1"))

    return _replaced_library_name(diff, language)


def _replaced_library_name(diff: TokenDiff, language: str) -> Fix | None:
    """Return the lesson for a change such as `os.name` to `sys.platform`, or else None."""
    old, new = diff.old[0], diff.new[0]  # the lesson quotes only these two tokens
    # If any name in the change is not a library's, the change is about this place alone.
    names = [token for token in diff.old + diff.new if NAME.fullmatch(token) and token not in _KEYWORDS]
    has_only_library_names = all(vocabulary.is_library_name(name, language) for name in (old, new, *names))
    is_value = old in _CONSTANTS or new in _CONSTANTS  # Python counts these among its builtins
    if old != new and has_only_library_names and not is_value:
        check = bans.on_name(old, language)
        return _use_instead(old, new, _with_example(check, f"use({old})", f"use({new})"))
    return None
