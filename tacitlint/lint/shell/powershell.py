"""Find the commands in a line of PowerShell. Expressions are only searched for the commands inside them.

A method that is named after a construct reads that construct at the scanner's position. Words may have commands
inside them, as in `$(...)`, so a method that reads words appends those commands to its argument `substitutions`.

In a word, `UNKNOWN` stands for a value that is known only when the shell runs. `optional(node)` marks commands
that may or may not run.
"""

import re

from tacitlint.lint.shell import cmdlets
from tacitlint.lint.shell.scanner import ParseError, Scanner
from tacitlint.lint.shell.shell_tree import (
    UNKNOWN,
    Chain,
    Function,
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

# PowerShell takes curly quotes for straight ones, and long dashes for `-`. Each is one character, so offsets stay.
_TO_ASCII = str.maketrans("‘’‚‛“”„–—―", "''''\"\"\"---")

_WORD_END = r"(?=[\s;|&(){}]|\Z)"
_ELEMENT_END = r"\Z|[\n;|&)}]"
# As in `$a`, `[int]`, `'text'`, `-not`, `1.5` and `10MB`. `7z` is a program.
_EXPRESSION_START = r"""[$(@\[{'",!+-]|\.?[0-9][0-9.]*(?i:[kmgtp]b)?(?![\w\\])|0x"""
_VARIABLE = r"\$(?:\{[^}]*\}|\w+(?::\w+)?|[$?^])"
# As in `>`, `2>>` and `*>`. `2>&1` has a `descriptor`, and names no file.
_REDIRECT = r"[1-6*]?>(?P<descriptor>&[12])|[1-6*]?>>?"
_BLOCK_KEYWORD = rf"(?i:if|elseif|else|foreach|for|while|until|do|try|catch|finally|trap|switch){_WORD_END}"
_UNSUPPORTED_KEYWORD = r"(?i:class|enum|data|workflow|configuration|begin|process|end)(?=[\s{])"
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": UNKNOWN}  # a NUL is the same character as `UNKNOWN`
# These run the script block that they are given, here and now.
_BLOCK_RUNNERS = ("foreach-object", "foreach", "%", "where-object", "where", "?", "measure-command")


def parse(text: str) -> Script:
    parser = _Parser(Scanner(text.translate(_TO_ASCII)))
    return Script(parser.statements(closing=""), parser.comments)


class _Parser:
    def __init__(self, scanner: Scanner) -> None:
        self.comments: list[range] = []
        self._scanner = scanner
        self._command_count = 0  # tells `_stored_block` whether a block holds any command

    # Statements

    def statements(self, closing: str) -> Node:
        """Read statements and the bracket that closes them. With no `closing`, read to the end of the text."""
        steps = []
        while True:
            self._skip_blanks_and_newlines()
            if self._scanner.peek(r"\Z|[)}]"):
                break
            if not self._scanner.take(";"):
                with self._scanner.nested():
                    steps.append(self._statement())
        if closing:
            self._scanner.expect(re.escape(closing), f"a `{closing}`")
        else:
            self._scanner.expect(r"\Z", "a new command")
        return Steps(steps)

    def _statement(self) -> Node:
        """Read one statement. Each part of an `if ... else` or a `try ... catch` counts as a statement."""
        scanner = self._scanner
        if keyword := scanner.take(_UNSUPPORTED_KEYWORD):
            raise ParseError(f"PowerShell's `{keyword[0]}` is not supported")
        if keyword := scanner.take(_BLOCK_KEYWORD):
            return self._clause(keyword[0].lower())
        if function := scanner.take(r"(?i:function|filter)[ \t]+(?P<name>[\w:.-]+)"):
            return Function(function["name"].lower(), self._clause("function"))
        if scanner.take(r"(?i:param)\s*\("):
            return self.statements(")")
        # Skip a `return` or `throw` that has a value, since the value may be a command: `return git status`.
        if scanner.take(r"(?i:return|throw)[ \t]+(?=[^\s;})#])"):
            return self._statement()
        if variable := scanner.take(r"(?i:\$env:)(?P<name>\w+)[ \t]*="):
            return self._environment_assignment(variable)
        return self._chain()

    def _clause(self, keyword: str) -> Node:
        """Read what follows a keyword such as `if`, `else` or `catch`: any header in brackets, and a block."""
        scanner = self._scanner
        header: list[Node] = []
        self._skip_blanks_and_newlines()
        scanner.take(r"(?:-\w+\s*|\[[\w.]+\][\s,]*)*")  # the flags of `switch`, or the types of `catch`
        # The header's `(`, with the `$item in` of a `foreach`.
        if scanner.take(r"\((?:\s*\$\w+\s+(?i:in)\s)?"):
            header.append(self.statements(")"))
            self._skip_blanks_and_newlines()
        if keyword in ("while", "until") and not scanner.peek(r"\{"):  # the end of `do {...} while (...)`
            return Steps(header)
        scanner.expect(r"\{", "a `{`")
        body = self._switch_cases() if keyword == "switch" else self.statements("}")
        always_runs = keyword in ("try", "finally", "do", "function")  # a function's body, on every call
        clause = Steps([*header, body if always_runs else optional(body)])
        return Loop(clause) if keyword in ("foreach", "for", "while", "do") else clause

    def _switch_cases(self) -> Node:
        """Read the cases of `switch (x) { a { ... } b { ... } }`, after the first `{`.

        Return the block of each case, and any commands in the values `a` and `b`.
        """
        steps: list[Node] = []
        self._skip_blanks_and_newlines()
        while not self._scanner.take(r"\}"):
            if self._scanner.take(r"\{"):
                steps.append(optional(self.statements("}")))
            elif not self._scanner.take(";"):
                self._word(substitutions=steps)
            self._skip_blanks_and_newlines()
        return Steps(steps)

    def _environment_assignment(self, variable: re.Match[str]) -> Simple:
        """Read the value after `variable`, the match of `$env:NAME =`. Return the command `export NAME=value`."""
        scanner = self._scanner
        self._skip_blanks_and_newlines()
        # `'text'`, `"text"` or a number, and nothing more. Only one of the three groups takes part.
        if literal := scanner.take(r"""(?:'([^']*)'|"([^"$`]*)"|([0-9]+))(?=[ \t]*(?:[\n;#}]|\Z))"""):
            value, substitutions = "".join(literal.groups(default="")), []
        else:
            value, substitutions = UNKNOWN, [self._statement()]
        words = ["export", f"{variable['name']}={value}"]
        return Simple(
            words, substitutions, outputs=[], inputs=[], start=variable.start(), end=scanner.position
        )

    def _chain(self) -> Node:
        first = self._pipeline()
        links = []
        while operator := self._scanner.take(r"&&|\|\|"):
            self._skip_blanks_and_newlines()
            links.append(Link(operator[0], self._pipeline()))
        chain = Chain(first, links) if links else first
        is_in_background = self._scanner.take("&")
        return Subshell(chain) if is_in_background else chain

    def _pipeline(self) -> Node:
        stages: list[Node] = [self._element()]
        while self._scanner.take(r"(?:\n[ \t]*)?\|(?!\|)"):  # the `|` may also start the next line
            self._skip_blanks_and_newlines()
            stages.append(self._element())
        return Pipeline(stages) if len(stages) > 1 else stages[0]

    def _element(self) -> Simple:
        """Read one stage of a pipeline. An expression gives a command with no words."""
        scanner = self._scanner
        start = scanner.position
        command = Simple(words=[], substitutions=[], outputs=[], inputs=[], start=start, end=start)
        if scanner.take(r"[&.][ \t]*\{"):  # `& { ... }` runs the block at once
            command.substitutions.append(self.statements("}"))
            self._expression(command)
        elif scanner.take(r"""&(?!&)[ \t]*|\.(?:[ \t]+|(?=['"$(]))"""):  # as in `& $tool` or `. ./env.ps1`
            self._call(command)
        elif scanner.peek(_ELEMENT_END):
            raise scanner.missing("a command")
        elif scanner.peek(_EXPRESSION_START):
            self._expression(command)
        else:
            self._call(command)
        return command._replace(end=start + len(scanner.since(start).rstrip()))

    # Commands

    def _call(self, command: Simple) -> None:
        """Read a program and its arguments into `command`."""
        scanner = self._scanner
        program = cmdlets.canonical_name(self._word(command.substitutions))
        command.words.append(program)
        self._command_count += 1
        self._skip_blanks()
        while not scanner.peek(_ELEMENT_END):
            if scanner.peek(rf"--%{_WORD_END}"):
                raise ParseError("PowerShell's `--%` is not supported")
            if scanner.peek(_REDIRECT):
                self._redirect(command)
            elif scanner.take(","):
                self._skip_blanks_and_newlines()
                # A cmdlet gets a list, whose items become separate words. A program gets `a,b` as one word.
                if not cmdlets.is_known(program):
                    command.words[-1] += "," + self._word(command.substitutions)
            elif program in _BLOCK_RUNNERS and scanner.take(r"\{"):
                command.substitutions.append(optional(self.statements("}")))
            else:
                command.words.append(self._word(command.substitutions))
            self._skip_blanks()

    def _redirect(self, command: Simple) -> None:
        """Read a redirect, and add its file to `command`. `2>&1` and `> $null` have none.

        The file is sure to be a path, so even a quoted backslash is read as `/`.
        """
        if self._scanner.expect(_REDIRECT, "a redirect")["descriptor"]:
            return
        self._skip_blanks()
        if not self._scanner.take(rf"(?i:\$null){_WORD_END}"):
            command.outputs.append(self._word(command.substitutions).replace("\\", "/"))

    def _word(self, substitutions: list[Node]) -> str:
        """Read an argument, and return its value. An unquoted backslash is read as a path separator, `/`."""
        scanner = self._scanner
        if scanner.peek(r"""['"({]|@['"({]"""):  # such an argument ends with its quote or bracket
            return self._value(substitutions)
        if scanner.take(rf"@\w+{_WORD_END}"):  # a variable that holds several arguments
            return UNKNOWN
        if scanner.peek(rf"{_ELEMENT_END}|[<,]"):
            raise scanner.missing("a word")
        parts = []
        while True:
            if plain := scanner.take(r"""[^\s;|&(){},'"`$]+"""):
                parts.append(plain[0].replace("\\", "/"))
            elif escape := scanner.take(r"`([^\n]|\Z)"):  # the backtick is PowerShell's escape character
                parts.append(_ESCAPES.get(escape[1], escape[1]))
            elif scanner.peek(r"""['"$]"""):
                parts.append(self._value(substitutions))
            else:
                return "".join(parts)

    # Expressions

    def _expression(self, command: Simple) -> None:
        """Read an expression or an assignment, and add its commands and redirects to `command`."""
        scanner = self._scanner
        self._skip_blanks()
        while not scanner.peek(_ELEMENT_END):
            if scanner.take("="):
                self._skip_blanks_and_newlines()
                command.substitutions.append(self._statement())
                return
            if scanner.peek(_REDIRECT):
                self._redirect(command)
            elif scanner.peek(r"""['"$({]|@['"({]"""):
                self._value(command.substitutions)
            elif scanner.take(r"\[\w[\w.]* ?\("):  # an attribute, such as `[Parameter(Mandatory)]`
                self.statements(")")  # dropped, since its arguments only look like commands
            else:
                scanner.take(r"\w+|.")  # an operator, a number, a member or a type
            self._skip_blanks()

    def _value(self, substitutions: list[Node]) -> str:
        """Read a string, a variable or anything in brackets. Return its text, or `UNKNOWN`."""
        scanner = self._scanner
        if scanner.take("'"):
            return scanner.expect(r"((?:[^']+|'')*+)'", "a closing `'`")[1].replace("''", "'")
        if scanner.take('"'):
            return self._expanding_text(substitutions, closing='"(?!")')  # `""` is an escaped quote
        if scanner.take(r"@'[ \t]*(?=\n)"):  # a here-string
            return scanner.expect(r"(.*?)\n'@", "a closing `'@`")[1].removeprefix("\n")
        if scanner.take(r'@"[ \t]*(?=\n)'):
            return self._expanding_text(substitutions, closing='\n"@').removeprefix("\n")
        if constant := scanner.take(r"\$(?i:true|false)\b"):  # as in `-Force:$false`
            return constant[0].lower()
        if scanner.take(r"[$@]?\("):  # `(...)`, `$(...)` or `@(...)`
            substitutions.append(self.statements(")"))
        elif scanner.take(r"@\{"):
            self._hash_table(substitutions)
        elif scanner.take(r"\{"):
            self._stored_block(substitutions)
        elif not scanner.take(_VARIABLE):
            return scanner.expect(r"\$", "a value")[0]  # a `$` that starts no variable stands for itself
        return UNKNOWN

    def _expanding_text(self, substitutions: list[Node], closing: str) -> str:
        """Read the rest of a string in double quotes, which ends at the pattern `closing`."""
        scanner = self._scanner
        parts = []
        while not scanner.take(closing):
            if escape := scanner.take("`(.)"):
                parts.append(_ESCAPES.get(escape[1], escape[1]))
            elif scanner.peek(r"\$"):
                parts.append(self._value(substitutions))
            elif scanner.take('""?'):  # an escaped quote, or a single `"` in a here-string
                parts.append('"')
            else:
                parts.append(scanner.expect(r'[^`$"\n]+|\n', 'a closing `"`')[0])
        return "".join(parts)

    def _hash_table(self, substitutions: list[Node]) -> None:
        """Read the rest of `@{ key = value; ... }`."""
        self._skip_blanks_and_newlines()
        while not self._scanner.take(r"\}"):
            if self._scanner.take("="):
                self._skip_blanks_and_newlines()
                substitutions.append(self._statement())
            elif not self._scanner.take(r"[\w.-]+|;"):  # skip a plain key or a `;`
                self._value(substitutions)  # a key in quotes, or one that is computed
            self._skip_blanks_and_newlines()

    def _stored_block(self, substitutions: list[Node]) -> None:
        """Read the rest of a script block that may run later, on another machine, or never.

        Its commands are dropped. If it has any, `substitutions` gets an `Unreadable` in their place.
        """
        count_before = self._command_count
        self.statements("}")
        if self._command_count > count_before:
            substitutions.append(Unreadable("it is not known when or where a script block runs"))

    # White space

    def _skip_blanks(self) -> None:
        """Skip spaces, continued lines and comments."""
        while True:
            self._scanner.take(r"(?:[^\S\n]|`\n)*+")
            comment = self._scanner.take(r"<#.*?(?:#>|\Z)|#[^\n]*")
            if not comment:
                return
            self.comments.append(range(*comment.span()))

    def _skip_blanks_and_newlines(self) -> None:
        self._skip_blanks()
        while self._scanner.take(r"\n"):
            self._skip_blanks()
