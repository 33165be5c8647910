"""Globs as in gitignore, plus `{a,b}` alternatives and `{name}` stems.

A "stem" captures part of a path: `src/{name}.py` matches `src/api.py`, with `name` standing for "api".

A "scope" is a list of globs that `compile_scope` has translated to regexes, with the pathspec library. It is
plain data that can be cached, and matching against it needs only `re`.
"""

import functools
import re

from tacitlint.core.errors import UserError

# For each glob, in order: whether it includes or excludes, a literal that every matching path
# contains, and its regex. These are plain tuples because the cache holds only built-in types.
Scope = list[tuple[bool, str, str]]

_MAX_ALTERNATIVES = 1000
_STEM = r"\{(?P<name>\w+)\}"
_INNERMOST_ALTERNATIVES = r"(?<!\\)\{(?P<choices>[^{},]*,[^{}]*)\}"  # the `{b,c}` of `{a,{b,c}}`
_SPECIAL_CHARACTER = r"[][*?\\!#{}]"
_NOT_LITERAL = r"\\.|\{\w+\}|[*?/ ]"  # an escape, a stem, a wildcard, or what gitignore may strip


def compile_scope(globs: list[str]) -> Scope:
    """Translate globs for `match` and `covers`. If every glob starts with `!`, all other paths are included.

    Raise UserError for a glob that is not valid.
    """
    if only_exclude(globs):
        globs = ["*", *globs]
    scope = []
    for glob in globs:
        for alternative in expand_braces(glob):
            includes = not alternative.startswith("!")
            scope.append((includes, _longest_literal(alternative), _translate(alternative)))
    return scope


def only_exclude(globs: list[str]) -> bool:
    """True if there are globs, and every one starts with `!`."""
    return bool(globs) and all(glob.startswith("!") for glob in globs)


def match(scope: Scope, path: str) -> dict[str, str] | None:
    """Return what each stem stands for in `path`, or None if the scope does not cover `path`.

    A glob with no stems gives {}. As in gitignore, the last glob that matches decides.
    """
    for includes, literal, regex in reversed(scope):
        # Every path that the glob matches contains `literal`. Testing that saves compiling most regexes.
        if literal not in path:
            continue
        if result := _compile_regex(regex).search(path):
            return result.groupdict(default="") if includes else None
    return None


def covers(scope: Scope, path: str) -> bool:
    return match(scope, path) is not None


def stems(glob: str) -> list[str]:
    """Return the name of each `{name}` in a glob."""
    return re.findall(_STEM, glob)


def fill(glob: str, values: dict[str, str]) -> str:
    """Replace each `{name}` in `glob` with its entry in `values`. It stays if the entry is missing or empty."""
    return re.sub(_STEM, lambda stem: values.get(stem["name"]) or stem.group(), glob)


def escape(path: str) -> str:
    """Return a glob in which every character of `path` stands for itself."""
    return re.sub(_SPECIAL_CHARACTER, r"\\\g<0>", path)


def expand_braces(glob: str) -> list[str]:
    """Return one glob for each combination of `{a,b}` alternatives.

    This differs from a shell on purpose: the range `{1..3}` stays literal, and `$` is an ordinary
    character, so `${a,b}` gives `$a` and `$b`. Raise UserError if there are too many combinations.
    """
    expanded = []
    pending = [glob]
    while pending:
        current = pending.pop(0)
        if braces := re.search(_INNERMOST_ALTERNATIVES, current):
            head, tail = current[: braces.start()], current[braces.end() :]
            pending += [head + choice + tail for choice in braces["choices"].split(",")]
        else:
            expanded.append(current)
        if len(expanded) + len(pending) > _MAX_ALTERNATIVES:
            raise UserError(f"the glob {glob!r} has more than {_MAX_ALTERNATIVES} alternatives. Split it.")
    return expanded


@functools.cache  # `re` has its own cache, but a scope may have more globs than fit in it
def _compile_regex(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.DOTALL)  # a folder's name may contain a newline


def _gitignore_line(glob: str) -> str:
    """Return a glob without its `!`, and with a leading `./` written as gitignore's `/`."""
    return re.sub(r"^\./", "/", glob.removeprefix("!"))


def _longest_literal(glob: str) -> str:
    """Return the longest part of a name that every matching path has, such as "test_" for `src/test_*.py`, or ""."""
    line = _gitignore_line(glob)
    if "[" in line:  # the characters of a class such as `[abc]` would be mistaken for a literal
        return ""
    return max(re.split(_NOT_LITERAL, line), key=len)


@functools.cache  # many lessons share their globs
def _translate(glob: str) -> str:
    """Return the regex of a glob that has no alternatives. Each stem becomes a named group.

    pathspec does not know stems, so each `{name}` goes through it as a placeholder word.
    """
    from pathspec import PathSpec  # noqa: PLC0415 (slow to import, and the hook has its scopes cached)

    def placeholder(name: str) -> str:
        return f"STEM0{name}0METS"  # only word characters, which pathspec passes through

    line = _gitignore_line(glob)
    without_stems = re.sub(_STEM, lambda stem: placeholder(stem["name"]), line)
    try:
        # For an empty line or a comment, pathspec gives no pattern (a ValueError here) or a pattern with no
        # regex (an AttributeError below).
        (pattern,) = PathSpec.from_lines("gitignore", [without_stems]).patterns
        regex: str = pattern.regex.pattern  # type: ignore[union-attr]
        for name in dict.fromkeys(stems(line)):
            regex = regex.replace(placeholder(name), f"(?P<{name}>[^/]+)", 1)  # its first use captures
            regex = regex.replace(placeholder(name), f"(?P={name})")  # a repeat must match the same text
        _compile_regex(regex)  # raises if the regex is not valid
    except (ValueError, AttributeError, re.error) as error:
        raise UserError(f"{glob!r} is not a valid glob. Write it as in .gitignore.") from error
    return regex
