"""Find the line of a program's output that says what went wrong, and read the kinds of error that are well known.

This runs in the hook after a command, so its imports must stay light.
"""

import re

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_MARKUP = re.compile(r"\AExit code \d+\n?|</?tool_use_error>")  # what the agent puts around the output
_MAX_LINE_LENGTH = 300
_MAX_LINES_FROM_EACH_END = 500
_MAX_LINES_OF_A_BARE_MESSAGE = 10
_MAX_LINES_SEARCHED_FOR_HIDDEN_ERROR = 10
_SPACE_AND_FRAME = " \t│"  # some programs draw a box round an error
_TRACEBACK = "Traceback (most recent call last)"

_ERROR_WORDS = re.compile(
    r"""
    (?<![\w/.-])  # not in a path or a flag
    (?: \w*(?:error|exception) | err | fatal | panic | fail(?:ed|ure)? | conflict | cannot | can't | could\ not | unable
      | unknown | unrecogni[sz]ed | invalid | illegal | missing | denied | refus(?:ed|ing) | rejected | timed\ out
      | no\ such | no\ \w+\ (?:found|named) | not\ found | does\ not\ exist
    ) (?![\w/-] | \.\w)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A label such as "error:", "fatal:" or "TypeError:". Other lines with such words may be a log of what goes well.
_ERROR_LABEL = re.compile(
    r"(?<![\w/.-])(?:\w*(?:error|exception)|fatal|panic)(?: ?\[?\w*\d+\]?)?:", re.IGNORECASE
)
_NO_ERROR = re.compile(
    r"""
    \bwarn(?:ing)?\b | \b0\ (?:error|fail) | \(pass\) | [✓✔] | \bPASS\b | \busage:
    | \d+\ [|│]\                                                # a line of code, quoted with its number
    | exit(?:ed\ with)?\ (?:code|status) | \]\ Error\ \d+$      # a task runner only passes a failure on
    | ^npm\ (?:error|ERR!)(?:\ code\ \w+)?$                     # npm's message is on a later line
    """,
    re.IGNORECASE | re.VERBOSE,
)

_PROGRAM = r"[\w.+-]+"
_MISSING_PROGRAM = re.compile(
    rf"""
    command\ not\ found:\ ({_PROGRAM})$                     # zsh
    | (?::\ |^) ((?!\d+:){_PROGRAM}):\ (?:command\ )?not\ found$  # bash and sh
    | (?:^|term\ )'({_PROGRAM})'\ is\ not\ recognized       # Windows
    """,
    re.VERBOSE,
)
_QUOTE = r"""['"`‘’]?"""
_WORD = rf"{_QUOTE}(-{{0,2}}\w(?:[\w:-]*\w)?){_QUOTE}"
_REJECTED_WORD = re.compile(
    rf"""
    (?: (?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no\ such)
        \ (?:(?:shorthand\ )?flag|option|argument|switch|(?:sub)?command|choice)s?
      | flag\ provided\ but\ not\ defined
    ) :?\ (?:--\ )? {_WORD}
    | (?<!\S) {_WORD}\ is\ not\ an?\ \w+\ command
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MISSING_SCRIPT = re.compile(
    rf"(?:missing script|script not found|no rule to make target):? {_WORD}|command {_WORD} not found"
    rf"|packages has an? {_WORD} script",
    re.IGNORECASE,
)
_UNMATCHED_GLOB = re.compile(r":\d+: no matches found: |^zsh: no matches found: ")
_ABOUT_NETWORK = re.compile(
    r"""
    :\ EOF$ | timed?\ ?out | \bnetwork\b | connection\ (?:reset|refused|closed) | could\ not\ resolve\ host
    | \bE(?:CONN|NOTFOUND|AI_AGAIN) | \b(?:HTTP|status)\ 5\d\d
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT_CODE = re.compile(
    r"\.\w+[:(]\d+|(?i:\bassert|\bexpect|\btests?\b)|\b(?:FAIL|CONFLICT)|\b(?:TS|CS|E)\d{4}\b"
)
_NOT_LOGGED_IN = re.compile(
    r"not (?:logged in|authenticated)|auth login|please log ?in|unable to locate credentials|ENEEDAUTH",
    re.IGNORECASE,
)


def lines_of(output: str) -> list[str]:
    """Return the lines of an output, without colours and without the markup that the agent puts around it.

    A long line is cut, and so is the middle of a long output.
    """
    lines = _MARKUP.sub("", output).splitlines()
    if len(lines) > 2 * _MAX_LINES_FROM_EACH_END:
        lines = lines[:_MAX_LINES_FROM_EACH_END] + lines[-_MAX_LINES_FROM_EACH_END:]
    # The first cut bounds the regex's work, and leaves room for the colour codes, which are then removed.
    return [_COLOUR.sub("", line[: 2 * _MAX_LINE_LENGTH])[:_MAX_LINE_LENGTH].rstrip() for line in lines]


def first_error(output: str) -> str:
    """Return the line of a failed call's output that best states the error, or "" if none does.

    The first match wins, in this order of preference:
    1. a line with a label such as "error:", or a well-known error such as "command not found";
    2. a line with a word such as "cannot" or "invalid";
    3. the first line, if the output is short.

    Warnings and other lines that match `_NO_ERROR` never count.
    """
    lines = [line for line in lines_of(output) if line]
    # Skip the indented lines of a Python traceback. They quote code such as `raise ValueError(message)`,
    # which would be mistaken for the error.
    if any(line.startswith(_TRACEBACK) for line in lines):
        lines = [line for line in lines if not line[0].isspace() and not line.startswith(_TRACEBACK)]
    candidates = [line.strip(_SPACE_AND_FRAME) for line in lines if not _NO_ERROR.search(line)]
    for line in candidates:
        if _ERROR_LABEL.search(line) or is_about_spelling(line) or needs_login(line):
            return line
    for line in candidates:
        if _ERROR_WORDS.search(line):
            return line
    is_short = len(lines) <= _MAX_LINES_OF_A_BARE_MESSAGE
    return candidates[0] if candidates and is_short else ""


def hidden_error(command: str, output: str) -> str:
    """Return the line which shows that part of a command could not start although the exit code was 0, or "".

    A pipe such as `| tail` hides the exit code. But the output may also be a log that the command only prints.
    So just two errors count, near the start of the output: a glob that zsh could not match, and an unknown
    program, flag, subcommand or script whose name is in `command`.
    """
    command_words = re.findall(r"[\w.+:-]+", command)
    for line in lines_of(output)[:_MAX_LINES_SEARCHED_FOR_HIDDEN_ERROR]:
        unknown_name = missing_program(line) or rejected_word(line) or missing_script(line)
        is_in_command = unknown_name and any(is_same_word(unknown_name, word) for word in command_words)
        if is_in_command or is_unmatched_glob(line):
            return line.strip()
    return ""


def missing_program(line: str) -> str:
    """Return the program that the shell did not find, or ""."""
    return _matched_word(_MISSING_PROGRAM, line)


def rejected_word(line: str) -> str:
    """Return the flag or subcommand that a program does not know, or "". A flag may lack its dashes."""
    return _matched_word(_REJECTED_WORD, line)


def missing_script(line: str) -> str:
    """Return the script or target that a task runner, such as npm or make, did not find, or ""."""
    return _matched_word(_MISSING_SCRIPT, line)


def is_about_spelling(line: str) -> bool:
    """True if the command itself is misspelt: an unknown program, flag, subcommand or script, or a bad glob."""
    return bool(
        missing_program(line) or rejected_word(line) or missing_script(line) or is_unmatched_glob(line)
    )


def is_unmatched_glob(line: str) -> bool:
    """True if zsh refused to run a command because a glob in the command matched no file."""
    return bool(_UNMATCHED_GLOB.search(line))


def is_about_network(line: str) -> bool:
    """True if the error seems to come from a server or the network. `timeout: command not found` does not."""
    return bool(_ABOUT_NETWORK.search(line)) and not is_about_spelling(line)


def is_about_code(line: str) -> bool:
    """True if the error looks like a failed test, a compiler error or a merge conflict."""
    return bool(_ABOUT_CODE.search(line))


def needs_login(line: str) -> bool:
    return bool(_NOT_LOGGED_IN.search(line))


def is_same_word(named: str, word: str) -> bool:
    """True if `named`, from an error message, refers to `word`, from a command.

    Leading dashes and a flag's value are ignored, so both `depth` and `--depth` refer to `--depth=1`.
    """
    return named.lstrip("-") == word.lstrip("-").partition("=")[0]


def _matched_word(pattern: re.Pattern[str], line: str) -> str:
    """Return the word that a pattern captures in a line, or "". Each alternative of the pattern has its own group."""
    match = pattern.search(line)
    return next(filter(None, match.groups())) if match else ""
