"""What can be told about a regular expression without running it: its errors, its literals, and a sample.

The standard library has no public parser for its regex syntax, so this module uses `re._parser`. If that
is missing or has changed, a regex has no literals and no sample. Checks are then slower, but find the same.
"""

import re
import warnings
from collections.abc import Iterable
from itertools import groupby, takewhile
from typing import Any

from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table
from tacitlint.lint.prefilter import Needs

# A parsed regex is a sequence of (operator, argument). The argument's form depends on the operator.
_Parsed = Iterable[tuple[Any, Any]]
# The errors to expect if `re._parser` is missing, or returns another structure.
_PARSER_HAS_CHANGED = (AttributeError, LookupError, TypeError, ValueError)
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")

_POSIX_CLASS = r"\[:(alpha|alnum|digit|space|upper|lower|punct|blank|xdigit):\]"
_IGNORE_CASE_FLAG = r"\(\?[a-zA-Z]*i"
# Characters on which `re.IGNORECASE` and `str.casefold` may disagree: `i`, which `re` also matches with the
# Turkish `İ` and `ı`, and everything beyond ASCII.
_FOLDS_UNRELIABLY = r"[iI]|[^\0-\x7f]"
_MAX_SAMPLE_REPEATS = 1000
# The characters to try for a category such as `\d`: a letter, a digit and a space, so that one of them fits.
_CATEGORY_SAMPLES = "x0 "
# The characters to try for a set such as `[^,;]`, and the one to guess if the set excludes them all.
_NEGATED_SET_SAMPLES = "x0 _;"
_LAST_RESORT_SAMPLE = "~"


def validate(regex: str, key: str) -> None:
    """Raise a UserError that names `key` if the regex is not valid in Python, or has a class such as `[:alpha:]`."""
    if re.search(_POSIX_CLASS, regex):
        raise UserError(f"`{key}` has a POSIX class, which Python lacks. Write `\\s`, `\\d` or `[a-z]`.")
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(regex)
    except (re.error, OverflowError, RecursionError) as error:
        raise UserError(
            f"`{key}` is not a valid Python regex: {error}. Escape a literal with `\\`."
        ) from error


def validate_keys(table: Table, keys: Iterable[str]) -> None:
    """Validate the regex under each of the keys that is set."""
    for key in keys:
        if table[key]:
            validate(table[key], key)


def ignores_case(regex: str) -> bool:
    """True if the regex has an inline `i` flag, for all of it or for a group."""
    return re.search(_IGNORE_CASE_FLAG, regex) is not None


def needs(regex: str) -> Needs:
    """Return groups of literals, such that every match of the regex contains a literal of each group.

    `foo.*(bar|qux)` gives `[["foo"], ["bar", "qux"]]`.
    """
    try:
        return _needs(_parse(regex))
    except _PARSER_HAS_CHANGED:
        return []


def needs_of_any(alternatives: list[Needs]) -> Needs:
    """Return the `Needs` of a choice between alternatives, given the `Needs` of each.

    The rarest group of each alternative goes into one merged group: `[["a"]]` or `[["b"]]` gives
    `[["a", "b"]]`. If any alternative needs nothing, the choice needs nothing. A lone alternative keeps all
    its groups.
    """
    if len(alternatives) == 1:
        return alternatives[0]
    if not alternatives or not all(alternatives):
        return []
    literals: set[str] = set()
    for groups in alternatives:
        literals.update(rarest_first(groups)[0])
    return [sorted(literals)]


def rarest_first(groups: Needs) -> Needs:
    """Sort groups of literals so that the one least likely to occur in a text comes first.

    Long literals are assumed to be rarer, and a group is only as rare as its shortest literal.
    """
    return sorted(groups, key=lambda literals: min(map(len, literals)), reverse=True)


def without_case(groups: Needs) -> Needs:
    """Return the literals to look for in case-folded text.

    Each literal is cut to its longest part that folds reliably, so "Print" becomes "pr". A group is dropped
    if one of its literals has no such part.
    """
    folded_groups = []
    for literals in groups:
        folded = [_longest_foldable_part(literal).lower() for literal in literals]
        if all(folded):
            folded_groups.append(folded)
    return folded_groups


def _longest_foldable_part(literal: str) -> str:
    return max(re.split(_FOLDS_UNRELIABLY, literal), key=len)


def sample(regex: str, flags: int = 0) -> str | None:
    """Return a short text that the regex matches, such as "a0" for `(a|b)\\d+`.

    Only one text is tried: it takes the first branch of each alternation, and repeats everything as few times
    as allowed. Return None if that text is blank or does not match.
    """
    try:
        text = _sample(_parse(regex))
    except _PARSER_HAS_CHANGED:
        return None
    return text if text.strip() and re.search(regex, text, flags) else None


def _parse(regex: str) -> _Parsed:
    with warnings.catch_warnings(action="ignore"):
        parsed: _Parsed = re._parser.parse(regex)  # type: ignore[attr-defined]
    return parsed


def _needs(parsed: _Parsed) -> Needs:
    """Return the needs of a parsed regex. Each run of plain characters becomes a group of one literal."""
    groups: Needs = []
    prefix = ""  # the plain characters directly before the current element, if any
    for is_literal, run in groupby(parsed, key=_is_literal):
        if is_literal:
            prefix = _text_of(run)
            groups.append([prefix])
            continue
        for operator, argument in run:
            groups += _needs_of_construct(str(operator), argument)
            if prefix and str(operator) == "BRANCH":  # an alternation, as in `f(?:it|describe)`
                groups += _needs_with_prefix(prefix, branches=argument[1])
            prefix = ""
    return groups


def _needs_with_prefix(prefix: str, branches: list[_Parsed]) -> Needs:
    """Return one group of literals: the prefix joined to the plain characters that start each branch.

    The parser reads `fit|fdescribe` as `f(?:it|describe)`. Nearly every text holds `f` and `it`, so the joined
    `[["fdescribe", "fit"]]` rules out far more. Return [] if a branch does not start with a plain character.
    """
    starts = {_text_of(takewhile(_is_literal, branch)) for branch in branches}
    return [sorted(prefix + start for start in starts)] if all(starts) else []


def _text_of(literals: _Parsed) -> str:
    return "".join(chr(code_point) for _, code_point in literals)


def _is_literal(element: tuple[Any, Any]) -> bool:
    operator, _ = element
    return str(operator) == "LITERAL"


def _needs_of_construct(operator: str, argument: Any) -> Needs:
    """Return the needs of a group, a repeat or an alternation. Anything else, such as `[a-z]`, has none."""
    if operator == "SUBPATTERN":
        _group, _flags_on, _flags_off, body = argument
        return _needs(body)
    if operator in _REPEATS:
        minimum, _maximum, body = argument
        return _needs(body) if minimum > 0 else []
    if operator == "BRANCH":
        _, branches = argument
        return needs_of_any([_needs(branch) for branch in branches])
    return []


def _sample(parsed: _Parsed) -> str:
    return "".join(_sample_of_construct(str(operator), argument) for operator, argument in parsed)


def _sample_of_construct(operator: str, argument: Any) -> str:
    """Return a short text that one element of a parsed regex matches. Where any character will do, it is "x"."""
    if operator == "LITERAL":
        return chr(argument)
    if operator == "NOT_LITERAL":  # any character but one, as in `[^,]`
        return "y" if argument == ord("x") else "x"
    if operator == "ANY":
        return "x"
    if operator == "IN":  # a set, or a category such as `\d`
        return _sample_of_set(argument)
    if operator == "SUBPATTERN":
        _group, _flags_on, _flags_off, body = argument
        return _sample(body)
    if operator in _REPEATS:
        minimum, _maximum, body = argument
        return _sample(body) * min(int(minimum), _MAX_SAMPLE_REPEATS)
    if operator == "BRANCH":
        _, branches = argument
        return _sample(branches[0])
    return ""  # right for an anchor or a lookaround; for the rest, `sample` tests whether the text matches


def _sample_of_set(members: list[tuple[Any, Any]]) -> str:
    """Return a character that a set such as `[a-z_]` or `[^,;]` matches."""
    (operator, argument), *rest = members
    if str(operator) == "NEGATE":  # the `^`, so `rest` is what the set excludes
        allowed = (character for character in _NEGATED_SET_SAMPLES if not _set_holds(rest, character))
        return next(allowed, _LAST_RESORT_SAMPLE)
    if str(operator) == "CATEGORY":
        return next(character for character in _CATEGORY_SAMPLES if _category_holds(str(argument), character))
    if str(operator) == "RANGE":
        lowest, _highest = argument
        return chr(lowest)
    return chr(argument)  # a single character


def _set_holds(members: list[tuple[Any, Any]], character: str) -> bool:
    """True if a character is in one of a set's members: a category, a range or a single character."""
    return any(_member_holds(str(operator), argument, character) for operator, argument in members)


def _member_holds(operator: str, argument: Any, character: str) -> bool:
    if operator == "CATEGORY":
        return _category_holds(str(argument), character)
    if operator == "RANGE":
        lowest, highest = argument
        return bool(lowest <= ord(character) <= highest)
    return chr(argument) == character


def _category_holds(category: str, character: str) -> bool:
    """True if a character is in a category such as CATEGORY_DIGIT (`\\d`) or CATEGORY_NOT_SPACE (`\\S`)."""
    is_in_class = {
        "DIGIT": character.isdigit(),
        "SPACE": character.isspace(),
        "WORD": character.isalnum() or character == "_",
    }
    class_name = category.rpartition("_")[2]
    is_member = is_in_class[class_name]
    return not is_member if "_NOT_" in category else is_member
