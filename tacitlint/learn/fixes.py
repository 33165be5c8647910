"""The fix in a line before and after, stated so that the same fix elsewhere reads the same."""

import functools
import keyword
import re
from typing import NamedTuple

from tacitlint.core import redact
from tacitlint.lint.syntax import languages
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.repository import PROGRAMMING

_NAME = r"[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*"
_TOKEN = re.compile(rf"""{_NAME}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|[=!<>]=+|[=-]>|\S""")
_OPTION = re.compile(r"(?:, )?([a-z_]+) = (\S+)(?: ,)?")
_COMMENT = ("#", "//", "/*", "*", "--")
_NOT_WRITTEN_HERE = re.compile(
    r"(?:^|/)(?:vendor|third_party|node_modules|dist|generated|_*fixtures?_*|testdata)/|\.(?:min|pb|gen)\.\w+$"
)
_KEYWORDS = {
    *keyword.kwlist,
    "var",
    "let",
    "const",
    "null",
    "undefined",
    "any",
    "unknown",
    "==",
    "===",
    "!=",
    "!==",
}
_CONSTANTS = {"None", "True", "False", "null", "undefined"}
_MAX_TOKENS = 8


class Fix(NamedTuple):
    """`text` is the lesson, and the fix's identity. The rest is one example of it."""

    text: str
    old: str = ""  # the form that it is about
    bad: str = ""
    good: str = ""
    language: str = ""


def language(path: str) -> str:
    return languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path), "").replace("tsx", "typescript")


def in_line(path: str, old: str, new: str) -> Fix | None:
    if language(path) not in PROGRAMMING or _NOT_WRITTEN_HERE.search(path) or redact.MASK in old + new:
        return None
    found = None if old.startswith(_COMMENT) or new.startswith(_COMMENT) else _stated(old, new)
    return Fix(*found, old, new, language(path)) if found else None


@functools.lru_cache(4096)
def _stated(old_line: str, new_line: str) -> tuple[str, str] | None:
    before, after = ([*_TOKEN.findall(line), ""] for line in (old_line, new_line))
    pairs = enumerate(zip(before, after, strict=False))
    start = next(
        (index for index, (one, other) in pairs if one.replace("'", '"') != other.replace("'", '"')), None
    )
    if start is None or {"def", "func", "function", "class", "import", "from"} & {*before[:start], before[0]}:
        return None
    end = 1
    while start + end < min(len(before), len(after)) and before[-end - 1] == after[-end - 1]:
        end += 1
    old, new = before[start:-end], after[start:-end]
    if old and new and before[start + 1] == after[start + 1] == "(":
        return _other_function(before, after, start)
    if option := _OPTION.fullmatch(" ".join(old or new)) if not (old and new) else None:
        return _option(_callee(before[:start]), option[1], option[2], is_added=not old)
    if old in (["True"], ["False"]) and new in (["True"], ["False"]) and before[start - 1] == "=":
        return _option(_callee(before[:start]), before[start - 2], old[0], is_added=False)
    if before[start - 1 : start + 1] == ["except", ":"]:
        return _replacement("except:", "except Exception:")
    return _other_form(old, new, before[-end]) if 0 < len(old) <= _MAX_TOKENS >= len(new) > 0 else None


def _replacement(old: str, new: str) -> tuple[str, str]:
    return f"Use `{new}`, not `{old}`.", old


def _other_function(before: list[str], after: list[str], start: int) -> tuple[str, str] | None:
    """Only with the same arguments or more: `loads(f.read())` to `load(f)` says nothing against `loads`."""
    old, new = before[start], after[start]
    given, kept = (set(re.findall(r"\w+", " ".join(side[start + 1 :]))) for side in (before, after))
    if (
        not (re.fullmatch(_NAME, old) and re.fullmatch(_NAME, new))
        or not given <= kept
        or old in after[start:]
    ):
        return None
    receiver = old.rpartition(".")[0]
    if receiver and receiver == new.rpartition(".")[0] and not _is_api(old):
        old, new = old.removeprefix(receiver), new.removeprefix(receiver)
    elif 0 < len(receiver) < 3 and not _is_api(old):  # a local variable
        return None
    elif before[start - 1] == ".":
        old, new = f".{old}", f".{new}"
    return (
        None
        if old.lstrip(".") in vocabulary.COMMON_METHODS - vocabulary.PYTHON_BUILTINS
        else _replacement(f"{old}()", f"{new}()")
    )


def _callee(tokens: list[str]) -> str:
    """The function whose bracket is still open."""
    depth = 0
    for index in reversed(range(1, len(tokens))):
        depth += (tokens[index] in ")]}") - (tokens[index] in "([{")
        if depth < 0:
            return tokens[index - 1] if tokens[index] == "(" else ""
    return ""


def _option(callee: str, name: str, value: str, is_added: bool) -> tuple[str, str] | None:
    if not _is_api(callee):
        return None
    if is_added:
        return f"`{callee}()` needs `{name}`.", f"{callee}()"
    return (
        (f"Never use `{callee}({name}={value})`.", f"{name}={value}") if value in ("True", "False") else None
    )


def _other_form(old: list[str], new: list[str], following: str) -> tuple[str, str] | None:
    """A type, an operator or a library's name. Local names and values are nobody's lesson."""
    if following == "<" and len(old) == len(new) == 1 and old[0][0].isupper() and new[0][0].isupper():
        return _replacement(old[0], new[0])
    if old[0] in ("==", "!=") and following in _CONSTANTS and new[0] in ("is", old[0] + "="):
        return _replacement(f"{old[0]} {following}", f"{' '.join(new)} {following}")
    if old == ["var"] and new in (["let"], ["const"]):
        return _replacement("var", new[0])
    names = [token for token in old + new if re.fullmatch(_NAME, token) and token not in _KEYWORDS]
    if old[0] != new[0] and _is_api(old[0]) and _is_api(new[0]) and all(map(_is_api, names)):
        return _replacement(old[0], new[0])
    return None


def _is_api(name: str) -> bool:
    return name in vocabulary.PYTHON_BUILTINS or (
        "." in name and name.partition(".")[0] in vocabulary.NAMESPACES
    )
