"""Read the values of a lesson's "Scope:" and "Pattern:" fields.

A value may be globs or a regex, which a program can use. It may also be prose, as in "Scope: the backend".
"""

import re

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.lint.syntax import languages

COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{]*\})")  # splits "*.py,*.{js,ts}" into two globs
GLOBS_FOR_EVERY_FILE = ("", "**", "**/*")

# What separates globs besides a comma: a bullet, a line break, `;`, a Chinese comma, or the gap in "`a` and `b`".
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
# Such as `\b`, `\.`, `(?:`, `.*`, or a `^` at the start.
_REGEX_SYNTAX = re.compile(r"\\[bsSdw.(\[]|\(\?[:!=<i]|^\^|\.[*+]")
_THREE_WORDS = re.compile(r"(?:^| )[^\W\d_]+,? [^\W\d_]+,? [^\W\d_]+")
METAVARIABLE = re.compile(r"\$\$\$|\$[A-Z][A-Z_0-9]*\b")  # of ast-grep


def scope_globs(value: str) -> list[str]:
    """Return the globs in a value such as "src/**, !**/*.test.*". Return [] for prose or an invalid glob.

    Exclusions, which start with `!`, are moved to the end, so that they apply to all the other globs. If a glob
    means every file, as `**` does, only the exclusions are returned.
    """
    items = _split_list(value)
    patterns = [_unquoted(item) for item in items]
    is_prose = not any(map(_is_path, items)) or any(" " in pattern for pattern in patterns)
    if is_prose:
        return []
    try:
        globs.compile_scope(patterns)
    except UserError:
        return []
    included = [pattern for pattern in patterns if not pattern.startswith("!")]
    excluded = [pattern for pattern in patterns if pattern.startswith("!")]
    if any(pattern in GLOBS_FOR_EVERY_FILE for pattern in included):
        return excluded  # a scope with only exclusions covers every other file
    return included + excluded


def _split_list(value: str) -> list[str]:
    """Return the items of a list, without remarks in parentheses. Spaces separate items only between paths."""
    without_remarks = _REMARK.sub("", value)
    comma_separated = _OTHER_SEPARATOR.sub(",", without_remarks)
    items: list[str] = []
    for item in COMMA_OUTSIDE_BRACES.split(comma_separated):
        words = item.split()
        if all(map(_is_path, words)):  # as in "src/** lib/**"
            items += words
        else:
            items.append(item.strip())
    return items


def _unquoted(item: str) -> str:
    """Return an item of a list without its quotes, and without the full stop that may end the list."""
    return re.sub(r"[`\"']", "", item).removesuffix(".")


def _is_path(item: str) -> bool:
    """True for a glob or a path, but not for words such as "backend", "CI/CD" or "Node.js"."""
    path = _unquoted(item).removeprefix("!")
    if _IN_BOLD.fullmatch(path) or _FRAMEWORK.fullmatch(path):
        return False
    # In backticks, a slash is enough to make a path, except in the name of a package, such as `@org/name`.
    if item.startswith("`") and "/" in path and not path.startswith("@"):
        return True
    is_source_file = languages.suffix(path) in languages.GRAMMAR_OF_SUFFIX
    return is_source_file or _SURELY_A_PATH.fullmatch(path) is not None


def is_search_pattern(value: str) -> bool:
    """True if a value is clearly a regex or an ast-grep pattern, and neither prose nor a sample of code."""
    value = value.strip()
    code = without_backticks(value)
    if code != value:  # the value is one code span
        is_call_with_metavariable = "(" in code and METAVARIABLE.search(code) is not None  # `eval($A)`
        return is_call_with_metavariable or _REGEX_SYNTAX.search(code) is not None
    # Three words in a row, or a code span after a space, suggest a sentence that only mentions a regex.
    is_prose = _THREE_WORDS.search(value) is not None or " `" in value
    return not is_prose and _REGEX_SYNTAX.search(value) is not None


def without_backticks(value: str) -> str:
    """If the whole value is one code span, return the code inside the backticks. Otherwise return the value."""
    span = _CODE_SPAN.fullmatch(value)
    if span is None:
        return value
    has_several_spans = f"{span['ticks']} " in span["code"]  # as in "`a` or `b`"
    return value if has_several_spans else span["code"]
