"""Find the commands that a line of shell will run, by parsing it with tree-sitter-bash."""

import os
import posixpath
import re
from itertools import pairwise
from typing import NamedTuple

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.lint.syntax import runners, trees
from tacitlint.lint.syntax.arguments import GIT_VALUE_FLAGS

UNKNOWN = "\0"  # replaces any part of a word whose value is known only when the shell runs, such as `$HOME`

_MAX_DEPTH = 100
_COMMAND_KINDS = ("command", "declaration_command", "unset_command")
_SUBSHELL_KINDS = ("subshell", "command_substitution", "process_substitution")
_PROGRAMS_WITH_DIRECTORY_FLAG = ("git", "make", "pnpm")  # their `-C` names a directory

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_PACKAGE_VERSION = re.compile(r"(?<=\w)@[\w.^~-]+$")  # as in `npx vitest@latest`
_OUTPUT_REDIRECT = re.compile(r"[\d&]*>[>|]?[^&]")  # `>f`, `2>>f` or `&>f`, but not `2>&1`
_ESCAPE = re.compile(r"\\(?P<character>.)")
_ESCAPE_IN_QUOTES = re.compile(r'\\(?P<character>[\\"$`])')


class Layer(NamedTuple):
    """A program and its arguments, which may be another command for it to run."""

    program: str  # without its folder
    arguments: list[str]


class Command(NamedTuple):
    layers: list[Layer]  # from the outside in: `sudo npx vitest`, `npx vitest`, `vitest`
    assignments: list[str]  # the `NAME=value` words in front of any layer
    directory: str  # after any `cd`, relative to where the line starts
    outputs: list[str]  # the files that it is redirected into
    is_piped: bool  # whether it reads what the command before it wrote
    # Its offsets in the line.
    start: int
    end: int

    @property
    def program(self) -> str:
        """The innermost program: `vitest` for `sudo npx vitest`."""
        return self.layers[-1].program

    @property
    def arguments(self) -> list[str]:
        """The arguments of `program`."""
        return self.layers[-1].arguments

    def working_directory(self) -> str:
        """Return the folder that the program works in: `./a/b` for the `git` in `cd a && git -C b status`.

        `~` is expanded. `UNKNOWN` becomes `?`, since a path must not contain a NUL.
        """
        directories = [self.directory, *_directory_flag_values(self.program, self.arguments)]
        expanded = [os.path.expanduser(directory.replace(UNKNOWN, "?")) for directory in directories]
        return os.path.join(*expanded)


def commands(line: str) -> list[Command]:
    """Return the commands of a line in the order that they run, including those inside `$(...)` and `sh -c`."""
    collector = _CommandCollector()
    collector.visit(trees.parse(line, "bash"))
    return collector.commands


class _CommandCollector:
    """Walks a shell syntax tree, keeping track of pipes and the working directory."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self._directory = "."
        self._depth = 0
        self._is_after_pipe = False

    def visit(self, node: SgNode, redirects: tuple[SgNode, ...] = ()) -> None:
        """Collect the commands under a node. `redirects` are those of the statements around it."""
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise UserError(f"nests more than {_MAX_DEPTH} levels deep")
        kind = node.kind()
        outer_directory = self._directory
        if kind in _COMMAND_KINDS:
            self._visit_command(node, redirects + _file_redirects(node))
        elif kind == "redirected_statement":
            self._visit_children(node, redirects + _file_redirects(node))
        else:
            self._visit_children(node, redirects)
        if kind in _SUBSHELL_KINDS:  # a `cd` in a subshell ends with it
            self._directory = outer_directory
        self._depth -= 1

    def _visit_children(self, node: SgNode, redirects: tuple[SgNode, ...]) -> None:
        for child in _flat_children(node):
            if child.kind() in ("|", "|&"):
                self._is_after_pipe = True
            elif child.kind().endswith("_redirect"):
                self.visit(child)  # a command inside a redirect is not itself redirected
            elif child.is_named():
                self.visit(child, redirects)

    def _visit_command(self, node: SgNode, redirects: tuple[SgNode, ...]) -> None:
        is_piped = self._is_after_pipe
        self._is_after_pipe = False
        for child in node.named_children():
            self.visit(child)  # substitutions in its words run first

        layers, assignments = _split_into_layers(_command_words(node, redirects))
        if not layers:
            return
        command = Command(
            layers=layers,
            assignments=assignments,
            directory=self._directory,
            outputs=_output_files(redirects),
            is_piped=is_piped,
            start=trees.start_of(node),
            end=trees.end_of(node),
        )
        self.commands.append(command)

        if command.program in ("cd", "pushd", "popd"):
            self._change_directory(command.arguments)
        elif script := runners.inner_script(command.program, command.arguments):
            self._visit_script(script, command)

    def _change_directory(self, arguments: list[str]) -> None:
        # With no operand, as in `cd`, `cd -` or `popd`, the new directory is not known.
        target = next((word for word in arguments if not word.startswith("-")), UNKNOWN)
        if target.startswith("~"):  # absolute, though `join` would take it as relative
            self._directory = target
        else:
            self._directory = posixpath.join(self._directory, target)

    def _visit_script(self, script: str, outer: Command) -> None:
        """Collect the commands of the script given to `eval` or `sh -c`.

        They take the offsets of `outer`, the command that runs the script, and inherit its assignments.
        """
        first_inner_index = len(self.commands)
        # Put a dummy expansion in place of each `UNKNOWN`, so that `_unquote` turns it back into `UNKNOWN`.
        self.visit(trees.parse(script.replace(UNKNOWN, "${x}"), "bash"))
        self._directory = outer.directory  # assume that the script's `cd` affects no later command
        self.commands[first_inner_index:] = [
            inner._replace(
                assignments=outer.assignments + inner.assignments, start=outer.start, end=outer.end
            )
            for inner in self.commands[first_inner_index:]
        ]


def _flat_children(node: SgNode) -> list[SgNode]:
    """Return a node's children, with `a && b && c` as one flat list.

    The grammar nests such a list to the left, so a long one would count as too deep.
    """
    children = node.children()
    if node.kind() == "list":
        while children and children[0].kind() == "list":
            children = children[0].children() + children[1:]
    return children


def _file_redirects(node: SgNode) -> tuple[SgNode, ...]:
    return tuple(child for child in node.children() if child.kind() == "file_redirect")


def _output_files(redirects: tuple[SgNode, ...]) -> list[str]:
    return [
        _unquote(redirect.field("destination") or redirect)
        for redirect in redirects
        if _OUTPUT_REDIRECT.match(redirect.text())
    ]


def _command_words(command: SgNode, redirects: tuple[SgNode, ...]) -> list[str]:
    """Return a command's words without their quotes, leaving out redirects and comments."""
    nodes = [child for child in command.children() if not child.kind().endswith(("_redirect", "comment"))]
    for redirect in redirects:
        # In `git push >log --force`, the grammar takes `--force` for a second destination.
        nodes += redirect.field_children("destination")[1:]
    return [_unquote(node) for node in nodes]


def _unquote(word: SgNode) -> str:
    """Return a word as the program will get it, with `UNKNOWN` for each expansion."""
    kind, text = word.kind(), word.text()
    if kind == "raw_string":  # 'text'
        return text[1:-1]
    if kind == "ansi_c_string":  # $'text'
        return text[2:-1]
    if kind.endswith(("expansion", "substitution")):
        return UNKNOWN
    if kind == "string":  # "text"
        for part in word.named_children():
            if part.kind() != "string_content":
                expansion = part.text().strip()  # the grammar may include the space before it
                text = text.replace(expansion, UNKNOWN, 1)
        return _ESCAPE_IN_QUOTES.sub(r"\g<character>", text[1:-1])
    if kind in ("concatenation", "command_name", "variable_assignment"):
        return "".join(_unquote(part) for part in word.children())
    return _ESCAPE.sub(r"\g<character>", text)


def _split_into_layers(words: list[str]) -> tuple[list[Layer], list[str]]:
    """Return a command's layers and its assignments.

    `A=1 sudo git push` has the layers `sudo git push` and `git push`, and the assignment `A=1`.
    """
    layers = []
    assignments = []
    while words:
        first, *rest = words
        if _ASSIGNMENT.match(first):
            assignments.append(first)
            words = rest
        else:
            program = _PACKAGE_VERSION.sub("", posixpath.basename(first))
            layers.append(Layer(program, rest))
            words = runners.inner_command(program, rest)  # [] unless the program runs another command
    return layers, assignments


def _directory_flag_values(program: str, arguments: list[str]) -> list[str]:
    """Return the directories that a program changes to with `-C`, in order."""
    if program not in _PROGRAMS_WITH_DIRECTORY_FLAG:
        return []
    if program == "git":  # after the subcommand, `-C` means something else
        arguments = runners.leading_flags(arguments, GIT_VALUE_FLAGS)
    return [value for flag, value in pairwise(arguments) if flag == "-C"]
