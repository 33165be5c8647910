"""Globs as in gitignore, plus `{a,b}` alternatives and `{name}` stems."""

from __future__ import annotations

import re

from tacitlint.core.errors import Problem

# For each glob, in order: whether it includes, a literal that a matching path must hold, and its regex.
# Plain data, so that it can be cached and the hook need not import pathspec.
Scope = list[tuple[bool, str, str]]

MAX_ALTERNATIVES = 1000
_STEM = r"\{(\w+)\}"


def compile_scope(globs: list[str]) -> Scope:
    if globs and all(glob.startswith("!") for glob in globs):
        globs = ["*", *globs]
    return [_compile(form) for glob in globs for form in expand_braces(glob)]


def match(scope: Scope, path: str) -> re.Match[str] | None:
    """The last glob that fits decides. The match has a group for each stem."""
    for includes, literal, regex in reversed(scope):
        if literal in path and (found := re.search(regex, path)):
            return found if includes else None
    return None


def stems(glob: str) -> list[str]:
    return re.findall(_STEM, glob)


def fill(glob: str, values: dict[str, str]) -> str:
    return re.sub(_STEM, lambda stem: values.get(stem[1]) or stem[0], glob)


def escape(path: str) -> str:
    return re.sub(r"[][*?\\!#{}]", r"\\\g<0>", path)


def expand_braces(glob: str) -> list[str]:
    done, waiting = [], [glob]
    while waiting:
        form = waiting.pop(0)
        if group := re.search(r"(?<!\\)\{([^{},]*,[^{}]*)\}", form):
            waiting += [form[: group.start()] + part + form[group.end() :] for part in group[1].split(",")]
        else:
            done.append(form)
        if len(done) + len(waiting) > MAX_ALTERNATIVES:
            raise Problem(f"the glob {glob!r} has more than {MAX_ALTERNATIVES} alternatives. Split it.")
    return done


def _compile(glob: str) -> tuple[bool, str, str]:
    from pathspec import PathSpec

    body = re.sub(r"^\./", "/", glob.removeprefix("!"))
    try:
        (pattern,) = PathSpec.from_lines("gitignore", [re.sub(_STEM, r"STEM0\g<1>0METS", body)]).patterns
        regex: str = pattern.regex.pattern  # type: ignore[union-attr]
    except (ValueError, AttributeError, re.error) as error:
        raise Problem(f"{glob!r} is not a valid glob. Write it as in .gitignore.") from error
    for name in dict.fromkeys(stems(body)):
        token = f"STEM0{name}0METS"
        regex = regex.replace(token, f"(?P<{name}>[^/]+)", 1).replace(token, f"(?P={name})")
    literal = "" if "[" in body else max(re.split(r"\\.|\{\w+\}|[*?/ ]", body), key=len)
    return not glob.startswith("!"), literal, regex
