"""Tell the values of "Scope" and "Pattern" fields that a program can use from those written in prose."""

import re

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.lint.syntax import languages

COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{]*\})")  # splits "*.py,*.{js,ts}" into two globs
GLOBS_FOR_EVERY_FILE = ("", "**", "**/*")

_OTHER_SEPARATOR = re.compile(r"^[ \t]*[-*+] |[\n;，、]|(?<=`) +(?:(?:and|or) +)?(?=`)", re.MULTILINE)
_REMARK = re.compile(r" \([^()`*/]*\)")  # as in "`api/**` (handlers only)"
_SURELY_A_PATH = re.compile(
    r"""
      .* \* .*                                     # a wildcard
    | .+ /                                         # a folder
    | \. [a-z/] .*                                 # .github, ./build
    | .+ / .* \. \w+                               # a file in a folder
    | (?:src|lib|app|apps|packages|tests?|docs) / .+
    | (?:Makefile|Dockerfile) .*
    | [\w.-]+ \. (?:toml|txt|ini|cfg|xml|lock)
    """,
    re.VERBOSE,
)
_FRAMEWORK = re.compile(r"[A-Z][a-z]+\.js")  # such as Node.js
_IN_BOLD = re.compile(r"\*\*[\w -]+\*\*")
_CODE_SPAN = re.compile(r"(?P<ticks>`+) ?(?P<code>.+?) ?(?P=ticks)")
_REGEX_SYNTAX = re.compile(r"\\[bsSdw.(\[]|\(\?[:!=<i]|^\^|\.[*+]")
_THREE_WORDS = re.compile(r"(?:^| )[^\W\d_]+,? [^\W\d_]+,? [^\W\d_]+")
METAVARIABLE = re.compile(r"\$\$\$|\$[A-Z][A-Z_0-9]*\b")  # of ast-grep


def scope_globs(value: str) -> list[str]:
    """Return the globs in a list such as "src/**, !**/*.test.*", or [] for prose or for every file.

    The exclusions come last, since in such a list they hold wherever they stand.
    """
    items: list[str] = []
    for item in COMMA_OUTSIDE_BRACES.split(_OTHER_SEPARATOR.sub(",", _REMARK.sub("", value))):
        words = item.split()
        items += words if all(map(_is_path, words)) else [item.strip()]
    patterns = [_unquoted(item) for item in items]
    if not any(map(_is_path, items)) or any(" " in pattern for pattern in patterns):
        return []
    try:
        globs.compile_scope(patterns)
    except UserError:
        return []
    included = [pattern for pattern in patterns if not pattern.startswith("!")]
    excluded = [pattern for pattern in patterns if pattern.startswith("!")]
    if any(pattern in GLOBS_FOR_EVERY_FILE for pattern in included):
        return excluded
    return included + excluded


def _unquoted(item: str) -> str:
    """Return an item of a list without its quotes, and without the full stop that may end the list."""
    return re.sub(r"[`\"']", "", item).removesuffix(".")


def _is_path(item: str) -> bool:
    """True for a glob or a path, but not for words such as "backend", "CI/CD" or "Node.js"."""
    path = _unquoted(item).removeprefix("!")
    if _IN_BOLD.fullmatch(path) or _FRAMEWORK.fullmatch(path):
        return False
    if item.startswith("`") and "/" in path and not path.startswith("@"):  # `@org/name` is a package
        return True
    return _SURELY_A_PATH.fullmatch(path) is not None or languages.suffix(path) in languages.GRAMMAR_OF_SUFFIX


def is_search_pattern(value: str) -> bool:
    """True if a value is clearly a regex or an ast-grep pattern, and neither prose nor a sample of code."""
    value = value.strip()
    code = without_backticks(value)
    if code != value:
        is_call_with_metavariable = "(" in code and METAVARIABLE.search(code) is not None
        return is_call_with_metavariable or _REGEX_SYNTAX.search(code) is not None
    return _REGEX_SYNTAX.search(value) is not None and not _THREE_WORDS.search(value) and " `" not in value


def without_backticks(value: str) -> str:
    """Return the code of a value that is one code span, and any other value as it is."""
    span = _CODE_SPAN.fullmatch(value)
    if span is None or f"{span['ticks']} " in span["code"]:  # it only starts and ends with code
        return value
    return span["code"]
