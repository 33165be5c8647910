"""Globs as in gitignore, plus `{a,b}` alternatives and `{name}` stems."""

from __future__ import annotations

from tacitlint.core.errors import UserError

# For each glob, in order: whether it includes, a literal that a matching path must hold, its regex, and a
# start and an end that are enough for a match. Plain data, so that the hook can do without pathspec and `re`.
Glob = tuple[bool, str, str, tuple[str, str] | None]
Scope = list[Glob]

MAX_ALTERNATIVES = 1000
_STEM = r"\{(\w+)\}"


def compile_scope(globs: list[str]) -> Scope:
    if globs and all(glob.startswith("!") for glob in globs):
        globs = ["*", *globs]
    return [_compile(form) for glob in globs for form in expand_braces(glob)]


def match(scope: Scope, path: str) -> dict[str, str] | None:
    """The last glob that fits decides. Returns what each of its stems stands for; None for no match."""
    for includes, literal, regex, ends in reversed(scope):
        if literal not in path:
            continue
        if ends and path.startswith(ends[0]) and path[len(ends[0]) :].endswith(ends[1]):
            return {} if includes else None
        import re

        if found := re.search(regex, path):
            return found.groupdict("") if includes else None
    return None


def covers(scope: Scope, path: str) -> bool:
    return match(scope, path) is not None


def stems(glob: str) -> list[str]:
    import re

    return re.findall(_STEM, glob)


def fill(glob: str, values: dict[str, str]) -> str:
    import re

    return re.sub(_STEM, lambda stem: values.get(stem[1]) or stem[0], glob)


def escape(path: str) -> str:
    import re

    return re.sub(r"[][*?\\!#{}]", r"\\\g<0>", path)


def expand_braces(glob: str) -> list[str]:
    import re

    done, waiting = [], [glob]
    while waiting:
        form = waiting.pop(0)
        if group := re.search(r"(?<!\\)\{([^{},]*,[^{}]*)\}", form):
            waiting += [form[: group.start()] + part + form[group.end() :] for part in group[1].split(",")]
        else:
            done.append(form)
        if len(done) + len(waiting) > MAX_ALTERNATIVES:
            raise UserError(f"the glob {glob!r} has more than {MAX_ALTERNATIVES} alternatives. Split it.")
    return done


def _compile(glob: str) -> Glob:
    import re

    from pathspec import PathSpec

    body = re.sub(r"^\./", "/", glob.removeprefix("!"))
    try:
        (pattern,) = PathSpec.from_lines("gitignore", [re.sub(_STEM, r"STEM0\g<1>0METS", body)]).patterns
        regex: str = pattern.regex.pattern  # type: ignore[union-attr]
        for name in dict.fromkeys(stems(body)):
            token = f"STEM0{name}0METS"
            regex = regex.replace(token, f"(?P<{name}>[^/]+)", 1).replace(token, f"(?P={name})")
        re.compile(regex)
    except (ValueError, AttributeError, re.error) as error:
        raise UserError(f"{glob!r} is not a valid glob. Write it as in .gitignore.") from error
    literal = "" if "[" in body else max(re.split(r"\\.|\{\w+\}|[*?/ ]", body), key=len)
    simple = re.fullmatch(r"/?((?:\w[\w.-]*/)*)\*\*(?:/\*([\w.-]*))?|()\*([\w.-]+)", body)
    ends = (simple[1] or "", simple[2] or simple[4] or "") if simple else None
    return not glob.startswith("!"), literal, regex, ends
