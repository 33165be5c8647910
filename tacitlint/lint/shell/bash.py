"""Parse a line of bash. What does not fit the grammar raises a ParseError, and is never guessed at.

A method that is named after a construct reads that construct at the scanner's position. Words may have commands
inside them, as in `$(...)`, so a method that reads words appends those commands to its argument `substitutions`.

In a word, `UNKNOWN` stands for a value that is known only when the shell runs. A *placeholder* stands for a value
that `expansions` fills in later, such as `$1`. `optional(node)` marks commands that may or may not run.
"""

import codecs
import re
from typing import NamedTuple

from tacitlint.lint.shell import expansions
from tacitlint.lint.shell.scanner import ParseError, Scanner
from tacitlint.lint.shell.shell_tree import (
    UNKNOWN,
    Branches,
    Chain,
    Clause,
    Function,
    If,
    Link,
    Loop,
    Node,
    Pipeline,
    Script,
    Simple,
    Steps,
    Subshell,
    Unreadable,
    optional,
)

_WORD_END = r"(?=(?:\\\n)*(?:[ \t\n;&|()<>]|\Z))"
_WORD_START = r"[^ \t\n;&|()<>]|[<>]\("
_PLAIN_TEXT = r"""[^ \t\n;&|()<>'"\\$`]+"""
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"

_COMPOUND_START = rf"\(|(?:\{{|\[\[|if|for|select|while|until|case){_WORD_END}"
_LIST_END = rf"\Z|\)|;[;&]|(?:\}}|then|elif|else|fi|do|done|esac){_WORD_END}"
# `function name`, `function name()` or `name()`. `name=()` is an empty array.
_FUNCTION_START = (
    rf"function[ \t]+(?P<after_keyword>{_PLAIN_TEXT})(?:[ \t]*\([ \t]*\))?"
    rf"|(?P<before_brackets>{_PLAIN_TEXT})(?<!=)[ \t]*\([ \t]*\)"
)
# `!`, or `time` before a compound command. In front of a simple command, `time` is read as a program.
_PIPELINE_PREFIX = rf"(?:!|time(?:[ \t]+-p)?(?=[ \t]*(?:{_COMPOUND_START}|! ))){_WORD_END}"
# As in `>`, `2>>`, `{fd}<` and `<<-`. `&>` and `&>>` match with no `operator`.
_REDIRECT = rf"(?:[0-9]+|\{{{_NAME}\}})?(?P<operator><<<|<<-?|<[>&]|>[>|&]|[<>](?!\())|&>>?"
# An escape in `$'...'`, such as `\n`, `\033` or `\x1b`.
_ANSI_C_ESCAPE = r"""\\(?:[abfnrtv\\'"]|[0-3]?[0-7]{1,2}|x[0-9A-Fa-f]{2}|u[0-9A-Ca-c][0-9A-Fa-f]{3})"""
# An unquoted word with one list in braces, as in `src/{a,b}.py`.
_BRACE_LIST = r"(?P<prefix>[\w./-]{0,255})\{(?P<items>[\w./*-]*,[\w./*,-]*)\}(?P<suffix>[\w./*-]{0,255})"
# As in `npm install <name>`. Bash runs no such line, but a check's examples may be written so.
_NAME_IN_ANGLE_BRACKETS = r"<[\w -]+>(?=[ \t]*(?:\Z|[\n;]|&&|<\w)|[ \t]+\|)"
_ARGUMENT_EXPANSION = r"(?P<bare>[@*1-9])|\{(?P<in_braces>[@*1-9])\}"  # after the `$` of `$1` or `${1}`
_CLOSING_BRACKETS = {"(": ")", "[": "]"}


class _HereDocument(NamedTuple):
    """A here-document whose body has yet to be read. It starts on the next line."""

    delimiter: str
    is_quoted: bool  # then nothing in the body is expanded
    strips_tabs: bool
    command: Simple


def parse(text: str) -> Script:
    parser = _Parser(Scanner(text))
    return Script(parser.whole_text(), parser.comments)


def _substitution_value(body: Node, is_in_quotes: bool) -> str:
    """Return the value of a `$(...)` whose commands are `body`.

    That is a placeholder for the repository's root, the text that `cat` prints from a here-document if the
    `$(...)` is in quotes, or else `UNKNOWN`.
    """
    match body:
        case Steps([Simple(words=["git", "rev-parse", "--show-toplevel"])]):
            return expansions.placeholder(expansions.REPOSITORY_ROOT, is_in_quotes)
        # As in `git commit -m "$(cat <<EOF ...)"`. Without the quotes, the text would be split into words.
        case Steps([Simple(words=["cat"], inputs=[text], outputs=[])]) if is_in_quotes:
            return text.rstrip("\n")
    return UNKNOWN


class _Parser:
    def __init__(self, scanner: Scanner, offset: int = 0) -> None:
        """`offset` is where the scanner's text starts in the whole line."""
        self.comments: list[range] = []
        self._scanner = scanner
        self._offset = offset
        self._here_documents: list[_HereDocument] = []
        self._is_in_substitution = False
        self._not_arithmetic: set[int] = set()  # the positions of each `((` that opens two subshells

    def whole_text(self) -> Node:
        body = self._list()
        self._scanner.expect(r"\Z", "a new command")
        return body

    # Lists and pipelines

    def _list(self) -> Node:
        """Read commands up to whatever closes them, such as `)` or `fi`."""
        steps = []
        while True:
            self._skip_blanks_and_newlines()
            if self._scanner.peek(_LIST_END):
                break
            with self._scanner.nested():
                chain = self._chain()
            separator = self._scanner.take(r"&|;(?![;&])|(?=\n)")  # `;;` and `;&` end a branch of `case`
            is_in_background = separator and separator[0] == "&"
            steps.append(Subshell(chain) if is_in_background else chain)
            if not separator:
                break
        return Steps(steps)

    def _list_until(self, keyword: str) -> Node:
        body = self._list()
        self._expect_keyword(keyword)
        return body

    def _chain(self) -> Node:
        first = self._pipeline()
        links = []
        while operator := self._scanner.take(r"&&|\|\|"):
            self._skip_blanks_and_newlines()
            links.append(Link(operator[0], self._pipeline()))
        return Chain(first, links) if links else first

    def _pipeline(self) -> Node:
        """Read one command, or several joined by `|` or `|&`, with any `!` or `time` in front."""
        is_negated = False
        while prefix := self._scanner.take(_PIPELINE_PREFIX):
            is_negated = is_negated or prefix[0] == "!"
            self._skip_blanks()
        stages = [self._command()]
        while self._scanner.take(r"\|&|\|(?!\|)"):
            self._skip_blanks_and_newlines()
            stages.append(self._command())
        if len(stages) > 1:  # a subshell's `cd` does not outlast it, so a `!` makes no difference here
            return Pipeline([Subshell(stage) for stage in stages])
        # In `! cd a && b`, `b` runs if the `cd` fails, so a negated command may have had no effect.
        return optional(stages[0]) if is_negated else stages[0]

    # Commands

    def _command(self) -> Node:
        """Read a compound command, a `coproc`, a function's definition or a simple command."""
        if self._scanner.peek(_COMPOUND_START):
            return self._redirected_compound()
        if self._scanner.peek(_LIST_END):
            raise self._scanner.missing("a command")
        # `coproc command`, or `coproc NAME { ...; }`. Only a compound command may be given a name.
        if self._scanner.take(rf"coproc[ \t]+(?:{_NAME}[ \t]+(?={_COMPOUND_START}))?"):
            return Subshell(self._command())
        if function := self._scanner.take(_FUNCTION_START):
            self._skip_blanks_and_newlines()
            name = function["after_keyword"] or function["before_brackets"]
            return Function(name, self._redirected_compound())
        return self._simple_command()

    def _simple_command(self) -> Simple:
        """Read a command's assignments, words and redirects. Its end offset leaves out trailing blanks."""
        scanner = self._scanner
        command = self._command_without_words()
        start = end = scanner.position
        has_program = False
        while True:
            if has_program and scanner.take(_NAME_IN_ANGLE_BRACKETS):
                command.words.append(UNKNOWN)
            elif scanner.peek(_REDIRECT):
                self._redirect(command)
            elif not has_program and scanner.peek(rf"{_NAME}(?:\[|\+?=)"):  # `a=`, `a+=` or `a[`
                command.words.append(self._assignment(command.substitutions))
            elif scanner.peek(_WORD_START):
                command.words.extend(self._expanded_word(command.substitutions))
                has_program = True
            else:
                break
            end = scanner.position
            self._skip_blanks()
        if end == start:
            raise scanner.missing("a command")
        return command._replace(end=self._offset + end)

    def _command_without_words(self) -> Simple:
        position = self._offset + self._scanner.position
        return Simple(words=[], substitutions=[], outputs=[], inputs=[], start=position, end=position)

    def _redirected_compound(self) -> Node:
        """Read a compound command and its redirects, as in `for x in $(ls); do ...; done > log`.

        The result has two steps. The first is a command with no words, which holds the redirects (`> log`) and
        the substitutions outside the body (`$(ls)`). The second is the body.
        """
        preparation = self._command_without_words()
        body = self._compound(preparation.substitutions)
        self._skip_blanks()
        while self._scanner.peek(_REDIRECT):
            self._redirect(preparation)
            self._skip_blanks()
        return Steps([preparation, body])

    def _compound(self, substitutions: list[Node]) -> Node:
        """Read a compound command. Arithmetic and `[[` run only their substitutions, so they give no steps."""
        if self._take_arithmetic(substitutions):
            return Steps([])
        # `expect` fails only for a function that has no body, so the error asks for the usual `{`.
        match self._scanner.expect(_COMPOUND_START, "a `{`")[0]:
            case "(":
                body = self._list()
                self._scanner.expect(r"\)", "a `)`")
                return Subshell(body)
            case "{":
                return self._list_until("}")
            case "[[":
                self._test(substitutions)
                return Steps([])
            case "if":
                return self._if()
            case "for" | "select":
                return Loop(self._for(substitutions))
            case "case":
                return self._case(substitutions)
            case _:  # `while` or `until`
                condition = self._list_until("do")
                body = self._list_until("done")
                return Loop(Steps([optional(condition), optional(body)]))

    def _if(self) -> Node:
        clauses = [Clause(condition=self._list_until("then"), body=self._list())]
        while self._take_keyword("elif"):
            clauses.append(Clause(condition=self._list_until("then"), body=self._list()))
        otherwise = self._list() if self._take_keyword("else") else Steps([])
        self._expect_keyword("fi")
        return If(clauses, otherwise)

    def _for(self, substitutions: list[Node]) -> Node:
        """Read the rest of `for x in a b; do ...; done` or `for ((...)) { ...; }`, and return the body."""
        self._skip_blanks()
        if not self._take_arithmetic(substitutions):
            self._scanner.expect(_NAME, "a variable's name")
            self._skip_blanks_and_newlines()
            if self._take_keyword("in"):
                self._skip_blanks()
                while self._scanner.peek(_WORD_START):
                    self._word(substitutions)
                    self._skip_blanks()
        self._scanner.take(r"[ \t]*;")
        self._skip_blanks_and_newlines()
        if self._take_keyword("{"):
            return optional(self._list_until("}"))
        self._expect_keyword("do")
        return optional(self._list_until("done"))

    def _case(self, substitutions: list[Node]) -> Node:
        """Read the rest of `case word in a) ...;; b) ...;; esac`, and return its branches."""
        self._skip_blanks()
        self._word(substitutions)
        self._skip_blanks_and_newlines()
        self._expect_keyword("in")
        branches: list[Node] = [Steps([])]  # the empty branch is for a word that fits no pattern
        self._skip_blanks_and_newlines()
        while not self._scanner.peek(f"esac{_WORD_END}"):
            self._case_patterns(substitutions)
            branches.append(self._list())
            if not self._scanner.take(r";;&?|;&"):  # only the last branch may lack its `;;`
                break
            self._skip_blanks_and_newlines()
        self._expect_keyword("esac")
        return Branches(branches)

    def _case_patterns(self, substitutions: list[Node]) -> None:
        """Read the `a|b)` or `(a|b)` that starts a branch of `case`."""
        self._scanner.take(r"\(")
        while True:
            self._skip_blanks()
            self._word(substitutions)
            self._skip_blanks()
            if self._scanner.expect(r"[|)]", "a `)`")[0] == ")":
                return

    def _test(self, substitutions: list[Node]) -> None:
        """Read the rest of `[[ ... ]]`."""
        self._skip_blanks_and_newlines()
        while not self._take_keyword("]]"):
            if self._scanner.take(r"=~[ \t]+"):
                self._regex(substitutions)
            elif not self._scanner.take(r"&&|\|\||[()]|[<>](?!\()"):  # skip an operator; `<(` starts a word
                self._word(substitutions)
            self._skip_blanks_and_newlines()

    def _regex(self, substitutions: list[Node]) -> None:
        """Read the word after `=~`, in which `|` and `(` are part of the regex."""
        while True:
            if self._scanner.take(r"\("):
                self._bracketed("(", substitutions)
            elif self._scanner.peek(_WORD_START):
                self._word(substitutions)
            elif not self._scanner.take(r"\|"):
                return

    def _take_arithmetic(self, substitutions: list[Node]) -> bool:
        """Read the arithmetic `((...))` and return True. If there is none, return False without moving.

        A `((` may also open two subshells, as in `((a); b)`, which shows only at the first closing bracket.
        """
        start = self._scanner.position
        if start in self._not_arithmetic or not self._scanner.take(r"\(\("):
            return False
        inner_substitutions: list[Node] = []
        self._bracketed("(", inner_substitutions)
        if self._scanner.take(r"\)"):
            substitutions += inner_substitutions
            return True
        # The text will be read again as commands. Without this note, each nested `((` would double the work.
        self._not_arithmetic.add(start)
        self._scanner.position = start
        return False

    # Redirects

    def _redirect(self, command: Simple) -> None:
        """Read a redirect, and add its output file or its input text to `command`. An input file is ignored.

        A here-document's body starts on the next line, so it is only queued here. It is read after the newline.
        """
        operator = self._scanner.expect(_REDIRECT, "a redirect")["operator"] or "&>"
        self._skip_blanks()
        start = self._scanner.position
        target = self._word(command.substitutions)
        if operator in ("<<", "<<-"):
            if UNKNOWN in target:
                raise ParseError("a here-document's delimiter has an expansion")
            # `target` has lost its quotes and backslashes, so it differs from the source if there were any.
            is_quoted = target != self._scanner.since(start).replace("\\\n", "")
            strips_tabs = operator == "<<-"
            self._here_documents.append(_HereDocument(target, is_quoted, strips_tabs, command))
        elif operator == "<<<":
            command.inputs.append(target)
        elif operator == ">&" and re.fullmatch(r"[0-9]*-?", target):
            pass  # `2>&1` copies a descriptor, and opens no file
        elif ">" in operator:
            command.outputs.append(target)

    def _here_document(self, document: _HereDocument) -> None:
        """Read a here-document's body, and add its text and its substitutions to the command that it feeds."""
        start = self._scanner.position
        end = self._skip_here_document(document)
        command = document.command
        if document.is_quoted:
            text = self._scanner.text[start:end]
        else:
            body_parser = _Parser(Scanner(self._scanner.text, start, end), self._offset)
            substitutions: list[Node] = []
            try:
                text = body_parser._expanding_text(substitutions, is_in_quotes=False)
            except ParseError as error:  # bash finds this out only when it gets to the command
                command.substitutions.append(Unreadable(f"in a here-document, {error}"))
                return
            command.substitutions.extend(substitutions)
        command.inputs.append(re.sub(r"(?m)^\t+", "", text) if document.strips_tabs else text)

    def _skip_here_document(self, document: _HereDocument) -> int:
        """Move past the line that is a here-document's delimiter, and return where the body ends."""
        scanner = self._scanner
        # Unless the delimiter is quoted, a backslash joins a line to the next.
        line_pattern = r"[^\n]*" if document.is_quoted else r"(?:[^\n\\]+|\\.?)*+"
        while not scanner.is_at_end():
            line_start = scanner.position
            if document.strips_tabs:
                scanner.take(r"\t*")
            # In `$(cat <<EOF`, bash lets the `)` follow the delimiter on its line. The `)` is left unread.
            is_before_bracket = scanner.text.startswith(f"{document.delimiter})", scanner.position)
            if self._is_in_substitution and is_before_bracket:
                scanner.position += len(document.delimiter)
                return line_start
            line = scanner.expect(line_pattern, "a line")[0]
            scanner.take(r"\n")
            if line.replace("\\\n", "") == document.delimiter:
                return line_start
        return scanner.end  # bash accepts a here-document whose delimiter never comes

    # Words

    def _assignment(self, substitutions: list[Node]) -> str:
        """Read `NAME=value` or `NAME[index]=value`, and return it as one word, with `UNKNOWN` for the index.

        The index is read apart from the rest, since it may hold spaces and operators, which would end a word.
        """
        if name := self._scanner.take(rf"{_NAME}\["):
            self._bracketed("[", substitutions)
            rest = self._word(substitutions) if self._scanner.peek(_WORD_START) else ""
            return f"{name[0]}{UNKNOWN}]{rest}"
        return self._word(substitutions)

    def _expanded_word(self, substitutions: list[Node]) -> list[str]:
        """Read a word, and return the words that it stands for: `a.{c,h}` gives `a.c` and `a.h`."""
        if braces := self._scanner.take(_BRACE_LIST + _WORD_END):
            return [braces["prefix"] + item + braces["suffix"] for item in braces["items"].split(",")]
        return [self._word(substitutions)]

    def _word(self, substitutions: list[Node]) -> str:
        """Read a word, and return it as the program will get it, with `UNKNOWN` or a placeholder for unknown parts."""
        scanner = self._scanner
        if not scanner.peek(_WORD_START):
            raise scanner.missing("a word")
        parts = []
        if scanner.take(r"=\("):  # zsh's form of `<(...)`
            parts.append(self._process_substitution(substitutions))
        while True:
            if plain := scanner.take(_PLAIN_TEXT):
                parts.append(plain[0])
            elif scanner.peek(r"""['"\\$`]"""):
                parts.append(self._quote_or_expansion(substitutions))
            elif scanner.take(r"[<>]\("):
                parts.append(self._process_substitution(substitutions))
            elif scanner.take(r"(?<==)\("):  # the `(` of `NAME=(a b)`
                parts.append(self._array(substitutions))
            elif scanner.take(r"(?<=[?*+@!])\("):  # an extended glob, such as `!(a|b)`
                self._bracketed("(", substitutions)
                parts.append(UNKNOWN)
            else:
                return "".join(parts)

    def _array(self, substitutions: list[Node]) -> str:
        """Read the rest of `NAME=(a b)`."""
        self._skip_blanks_and_newlines()
        while not self._scanner.take(r"\)"):
            self._word(substitutions)
            self._skip_blanks_and_newlines()
        return UNKNOWN

    def _quote_or_expansion(self, substitutions: list[Node]) -> str:
        """Read what starts with a quote, a backslash, a `$` or a backtick, and return its value."""
        scanner = self._scanner
        if scanner.take("'"):
            return scanner.expect(r"([^']*)'", "a closing `'`")[1]
        if scanner.take(r"\$'"):
            text = scanner.expect(r"((?:[^'\\]+|\\.)*+)'", "a closing `'`")[1]
            return re.sub(_ANSI_C_ESCAPE, lambda escape: codecs.decode(escape[0], "unicode_escape"), text)
        if scanner.take(r'\$?"'):
            text = self._expanding_text(substitutions, is_in_quotes=True)
            scanner.expect('"', 'a closing `"`')
            return text
        if escape := scanner.take(r"\\(.?)"):
            escaped = escape[1] or "\\"  # at the end of the text, a backslash stands for itself
            return "" if escaped == "\n" else escaped
        with scanner.nested():
            return self._expansion(substitutions, is_in_quotes=False)

    def _expanding_text(self, substitutions: list[Node], is_in_quotes: bool) -> str:
        """Read text in which `$` and backticks expand, and return its value.

        If `is_in_quotes`, the text ends before the closing `"`. Otherwise it is the whole body of a here-document.
        """
        scanner = self._scanner
        parts = []
        while not scanner.is_at_end() and not (is_in_quotes and scanner.peek('"')):
            if escape := scanner.take(r'\\([$`\\\n"])' if is_in_quotes else r"\\([$`\\\n])"):
                parts.append("" if escape[1] == "\n" else escape[1])
            elif plain := scanner.take(r'[^$`\\"]+|[\\"]'):  # any other backslash or quote stands for itself
                parts.append(plain[0])
            else:
                with scanner.nested():
                    parts.append(self._expansion(substitutions, is_in_quotes))
        return "".join(parts)

    def _expansion(self, substitutions: list[Node], is_in_quotes: bool) -> str:
        """Read what starts with a `$` or a backtick. Return its value, a placeholder or `UNKNOWN`."""
        scanner = self._scanner
        if scanner.take("`"):
            body = self._backticks(is_in_quotes)
            substitutions.append(Subshell(body))
            return _substitution_value(body, is_in_quotes)
        scanner.expect(r"\$", "a `$`")
        if argument := scanner.take(_ARGUMENT_EXPANSION):
            return expansions.placeholder(argument["bare"] or argument["in_braces"], is_in_quotes)
        # `$HOME`, a special parameter such as `$?`, or `$((1 + 2))`.
        if scanner.take(rf"{_NAME}|[0#?$!-]") or self._take_arithmetic(substitutions):
            return UNKNOWN
        if scanner.take(r"\("):
            body = self._substitution()
            substitutions.append(Subshell(body))
            return _substitution_value(body, is_in_quotes)
        if scanner.take(r"\{"):
            self._parameter(substitutions)
        elif scanner.take(r"\["):  # the old form of arithmetic
            self._bracketed("[", substitutions)
        else:
            return "$"  # a `$` that starts no expansion stands for itself
        return UNKNOWN

    def _process_substitution(self, substitutions: list[Node]) -> str:
        """Read the rest of `<(...)`, which stands for the name of a file."""
        substitutions.append(Subshell(self._substitution()))
        return UNKNOWN

    def _substitution(self) -> Node:
        """Read the rest of `$(...)` or `<(...)`, and return its commands."""
        # A newline in here does not start the body of a here-document that was opened outside.
        outer_documents, self._here_documents = self._here_documents, []
        was_in_substitution, self._is_in_substitution = self._is_in_substitution, True
        body = self._list()
        self._scanner.expect(r"\)", "a `)`")
        if self._here_documents:
            raise ParseError("a here-document in a substitution has no body")
        self._here_documents, self._is_in_substitution = outer_documents, was_in_substitution
        return body

    def _backticks(self, is_in_quotes: bool) -> Node:
        """Read the rest of a substitution in backticks. Return its commands, or `Unreadable` if they do not parse."""
        start = self._offset + self._scanner.position
        escaped = self._scanner.expect(r"((?:[^`\\]+|\\.)*+)`", "a closing backtick")[1]
        # Bash removes one level of backslashes before it parses the commands.
        text = re.sub(r'\\([$`\\"])' if is_in_quotes else r"\\([$`\\])", r"\1", escaped)
        try:
            return _Parser(Scanner(text), start).whole_text()
        except ParseError as error:  # bash finds this out only when it gets to the command
            return Unreadable(f"in backticks, {error}")

    def _parameter(self, substitutions: list[Node]) -> None:
        """Read the rest of `${...}`."""
        if self._scanner.peek(r"[\s|]"):
            raise ParseError("`${ command; }` is not supported")
        while not self._scanner.take(r"\}"):
            if self._scanner.is_at_end():
                raise self._scanner.missing("a `}`")
            if not self._scanner.take(r"""[^}'"\\$`]+"""):
                self._quote_or_expansion(substitutions)

    def _bracketed(self, opening: str, substitutions: list[Node]) -> None:
        """Read past the bracket that closes `opening`, which was just read. The inside is text, such as `1 + 2`."""
        closing = _CLOSING_BRACKETS[opening]
        while not self._scanner.take(rf"\{closing}"):
            if self._scanner.is_at_end():
                raise self._scanner.missing(f"a `{closing}`")
            if self._scanner.take(rf"\{opening}"):
                with self._scanner.nested():
                    self._bracketed(opening, substitutions)
            elif not self._scanner.take(rf"""[^\{opening}\{closing}'"\\$`]+"""):
                self._quote_or_expansion(substitutions)

    # Keywords and white space

    def _take_keyword(self, keyword: str) -> bool:
        return self._scanner.take(re.escape(keyword) + _WORD_END) is not None

    def _expect_keyword(self, keyword: str) -> None:
        if not self._take_keyword(keyword):
            raise self._scanner.missing(f"a `{keyword}`")

    def _skip_blanks(self) -> None:
        """Skip spaces, continued lines and a comment."""
        self._scanner.take(r"(?:[ \t]|\\\n)*+")
        if comment := self._scanner.take(r"#[^\n]*"):
            self.comments.append(range(*comment.span()))

    def _skip_blanks_and_newlines(self) -> None:
        """Skip blanks and newlines, and read the here-documents that start after a newline."""
        self._skip_blanks()
        while self._scanner.take(r"\n"):
            documents, self._here_documents = self._here_documents, []
            for document in documents:
                self._here_document(document)
            self._skip_blanks()
