"""Comment syntax: how to write a comment in each type of file, and how to spot one without a parser.

Where a grammar is at hand, `regions` tells comments from code exactly.
"""

import re
from typing import NamedTuple

from tacitlint.lint.syntax import languages


class CommentStyle(NamedTuple):
    opener: str
    closer: str = ""  # empty if the comment runs to the end of the line

    def wrap(self, text: str) -> str:
        """Return one line of text as a comment."""
        if self.closer:
            return f"{self.opener} {text} {self.closer}"
        return f"{self.opener} {text}"


HASH = CommentStyle("#")
SLASHES = CommentStyle("//")
DASHES = CommentStyle("--")
BLOCK = CommentStyle("/*", "*/")
MARKUP = CommentStyle("<!--", "-->")
JSX = CommentStyle("{/*", "*/}")  # between JSX tags, where `//` would be shown as text

# File types are suffixes, or the whole names of files that have none.
_FILE_TYPES = {
    HASH: (
        ".py .pyi .pyw .sh .bash .bats .ksh .zsh .rb .rake .gemspec .yaml .yml .toml .ex .exs .nix .tf .tfvars "
        ".hcl .r .pl .ps1 .cfg .conf .ini .properties .mk .graphql Dockerfile Makefile"
    ),
    SLASHES: (
        ".c .h .cpp .cc .cxx .hpp .hh .cs .dart .go .java .js .jsx .mjs .cjs .ts .tsx .mts .cts .kt .kts .php "
        ".rs .scala .sol .swift .zig .proto .gradle .groovy .jsonc"
    ),
    DASHES: ".sql .lua .hs",
    BLOCK: ".css .scss .less",
    MARKUP: ".html .htm .xhtml .xml .md .markdown .csproj",
}
_STYLE_OF_FILE_TYPE = {
    file_type: comment_style
    for comment_style, file_types in _FILE_TYPES.items()
    for file_type in file_types.split()
}

# Parts of regexes, for text whose language is unknown. None of them captures a group.
ANY_OPENER = r"(?:#|//|--|/\*|\{/\*|<!--)"
ANY_CLOSER = r"(?:\*/\}?|-->|#\})"  # `#}` is Jinja's
HASH_OR_SLASHES = r"(?:#|//)"
# Also matches a repeated marker (`///`, `/**`), Lisp's `;`, TeX's `%`, and, with re.MULTILINE,
# the `*` that starts a line inside a block comment.
LENIENT_OPENER = r"(?:#+|//+|/\*+|--|<!--|;+|%+|^[ \t]*\*)"

_COMMENT_LINE_STARTS = (HASH.opener, SLASHES.opener, DASHES.opener, BLOCK.opener, "*")
_ENDS_A_COMMENT = r"\*/|-->|\?>"  # in PHP, `?>` ends even a line comment


def style_of(path: str, suffix: str = "") -> CommentStyle | None:
    """Return how a comment is written in a file, or None if that is unknown.

    For a script whose name has no suffix, pass the `suffix` that its `#!` line stands for.
    """
    file_name = path.rpartition("/")[2]
    return _STYLE_OF_FILE_TYPE.get(suffix or languages.suffix(path) or file_name)


def is_comment_line(line: str) -> bool:
    """True if a line of a program starts as a comment does in some language, or with a block comment's `*`."""
    return line.lstrip().startswith(_COMMENT_LINE_STARTS)


def without_closers(text: str) -> str:
    """Return the text without anything that would end a comment around it early."""
    while re.search(_ENDS_A_COMMENT, text):  # removing one may form another, as in `**//`
        text = re.sub(_ENDS_A_COMMENT, "", text)
    return text
