"""Parse a `grep`, `rg` or `git grep` command from a lesson. It is never run."""

import getopt
import re
import shlex
from dataclasses import dataclass
from itertools import pairwise

from tacitlint.papercuts import fields
from tacitlint.promote.draft import Decline

# The options that are understood, in `getopt`'s notation. Those that only affect the output are ignored.
_GREP_SHORT = "rRnHhIilLcoqsawxvEFGPe:f:A:B:C:m:"
_RG_SHORT = "nNHIilcoqsSauwxvFPUe:f:g:t:T:A:B:C:m:"
_SHARED_LONG = (
    "ignore-case word-regexp line-regexp fixed-strings regexp= line-number count quiet only-matching "
    "files-with-matches with-filename no-filename context= after-context= before-context= max-count= "
    "invert-match files-without-match file= text"
)
_GREP_LONG = (
    f"{_SHARED_LONG} recursive extended-regexp basic-regexp perl-regexp include= exclude= exclude-dir= "
    "no-messages binary-files= cached untracked"
)
_RG_LONG = f"{_SHARED_LONG} glob= type= type-not= smart-case case-sensitive multiline pcre2 hidden no-heading no-ignore"
# With these, a grep reports something other than matches of the pattern on its command line.
_UNSUPPORTED = ("--file", "--files-without-match", "--invert-match", "-L", "-f", "-v")

_COLOR_OPTION = re.compile(r"--colou?r(=.*)?")
_OPTION_BEFORE_PATTERN = re.compile(r"-[A-Za-z]*e|--regexp|--")
_QUOTED_OR_ESCAPED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""")
_COMMENT = r"\s#(?s:.*)"
_SILENCED_ERRORS = r"\s2>\s*/dev/null"
_SUBSTITUTION = re.compile(r"`|\$[({\w]")  # a backtick, `$(`, `${` or `$name`
_OPERATOR = re.compile(r"[|;&<>]")


@dataclass(frozen=True)
class GrepCommand:
    program: str  # "grep", "egrep", "fgrep", "rg" or "git"
    options: list[tuple[str, str]]  # each flag with its value, in order
    operands: list[str]

    def has(self, *flags: str) -> bool:
        """True if any of these flags is given."""
        return any(flag in flags for flag, _ in self.options)

    def values(self, *flags: str) -> list[str]:
        """Return the values given to any of these flags, in order."""
        return [value for flag, value in self.options if flag in flags]

    @property
    def patterns(self) -> list[str]:
        """The regexes to search for: those given with `-e`, or else the first operand."""
        return self.values("-e", "--regexp") or self.operands[:1]

    @property
    def places(self) -> list[str]:
        """The files, folders and pathspecs to search."""
        return self.operands if self.has("-e", "--regexp") else self.operands[1:]


def parse(command: str) -> GrepCommand:
    """Parse a command that is known to start with a grep program, as `fields.GREP` finds it.

    Raises Decline if no check could do what the command does.
    """
    program_match = fields.GREP.match(command)
    assert program_match
    program = program_match["program"].split()[0]  # "git" for `git grep`
    arguments = command[program_match.end() :]
    words = _without_color_option(_split_words(arguments))
    short, long = (_RG_SHORT, _RG_LONG) if program == "rg" else (_GREP_SHORT, _GREP_LONG)
    try:
        options, operands = getopt.gnu_getopt(words, short, long.split())
    except getopt.GetoptError as error:
        raise Decline(f"its grep cannot be translated: {error}") from error

    grep = GrepCommand(program, options, operands)
    for flag in _UNSUPPORTED:
        if grep.has(flag):
            raise Decline(f"its grep has `{flag}`, so its own pattern is not what it reports")
    if not grep.patterns or "" in grep.patterns:
        raise Decline("its grep has no pattern")
    return grep


def _without_color_option(words: list[str]) -> list[str]:
    """Drop `--color[=WHEN]`, since `getopt` has no optional values. A pattern that is spelt like it stays."""
    return [
        word
        for previous, word in pairwise(["", *words])
        if _OPTION_BEFORE_PATTERN.fullmatch(previous) or not _COLOR_OPTION.fullmatch(word)
    ]


def _split_words(arguments: str) -> list[str]:
    """Split arguments as a shell does. Raises Decline for a substitution, a pipe, a chain or a redirection."""
    arguments = arguments.replace("\\\n", " ")  # joins continued lines
    arguments = _without_comment_or_silenced_errors(arguments)
    _require_no_substitution_or_operator(arguments)
    try:
        return shlex.split(arguments)
    except ValueError as error:
        raise Decline(f"its grep is not a whole command: {str(error).lower()}") from error


def _without_comment_or_silenced_errors(arguments: str) -> str:
    """Return the arguments without a trailing `# comment` or a `2>/dev/null`. Quoted text is left alone."""
    # Quoted text is matched too, and put back unchanged, so that a `#` in quotes does not start a comment.
    pattern = f"(?P<quoted>{_QUOTED_OR_ESCAPED.pattern})|{_COMMENT}|{_SILENCED_ERRORS}"
    return re.sub(pattern, lambda match: match["quoted"] or " ", arguments)


def _require_no_substitution_or_operator(arguments: str) -> None:
    """Raise Decline if a shell would do more with the arguments than split them into words."""
    unquoted = _QUOTED_OR_ESCAPED.sub("", arguments)
    quoted_texts = _QUOTED_OR_ESCAPED.findall(arguments)
    if _SUBSTITUTION.search(unquoted) or any(map(_substitutes_despite_quotes, quoted_texts)):
        raise Decline("its grep has a substitution, and nothing from a lesson is ever run")
    if _OPERATOR.search(unquoted):
        raise Decline("its grep is part of a pipeline or chain, and nothing from a lesson is ever run")


def _substitutes_despite_quotes(quoted: str) -> bool:
    """True for text such as `"$HOME"`: a shell substitutes within double quotes, unless the `$` is escaped."""
    if not quoted.startswith('"'):
        return False
    without_escapes = re.sub(r"\\.", "", quoted)
    return _SUBSTITUTION.search(without_escapes) is not None
