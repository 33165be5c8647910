"""One file's text, with its lines and its syntax trees."""

import operator
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, count
from typing import TYPE_CHECKING, NamedTuple, Self

from ast_grep_py import SgNode

from tacitlint.lint.syntax import languages, notebook, regions, trees

if TYPE_CHECKING:  # these are slow to import, and most checks need neither
    from tree_sitter import Node

    from tacitlint.lint.shell.shell import Line
    from tacitlint.lint.syntax.python_names import Names


class Position(NamedTuple):
    """A place in a text. The line and the column both count from 1."""

    line: int
    column: int


class Source:
    """A file's text, which is parsed at most once however many checks look at it.

    `text` has LF line ends; for a notebook it is the code cells. A parser can crash the process, so the
    methods that parse should be called only in a worker process, as `Engine` does.
    """

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        # A script with no suffix gets the one that its `#!` line stands for, such as ".py".
        self.suffix = languages.suffix(path) or languages.script_suffix(text)
        self.grammar = languages.GRAMMAR_OF_SUFFIX.get(self.suffix)
        # In a notebook, for each line of `text`: the cell's number, and the line's number within the cell.
        self.cells: list[tuple[int, int]] = []
        if self.suffix == ".ipynb":
            text, self.cells = notebook.code(text)
        self.text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        self._is_command = False
        self._is_message = False
        self._is_powershell = False
        self._cwd: str | None = None
        self._trees: dict[str, SgNode] = {}
        self._query_trees: dict[str, Node] = {}

    @classmethod
    def of_command(cls, line: str, is_powershell: bool = False, cwd: str | None = None) -> Self:
        """Return a shell line as a source, whose path is "". `cwd` is the folder that it starts in."""
        source = cls("", line)
        source._is_command = True
        source._is_powershell = is_powershell
        source._cwd = cwd
        return source

    @classmethod
    def of_message(cls, text: str) -> Self:
        """Return a commit's message as a source, whose path is ""."""
        source = cls("", text)
        source._is_message = True
        return source

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset at which each line starts, plus a last entry of `len(text) + 1`."""
        lengths_above = accumulate(map(len, self.lines), initial=0)
        line_ends_above = count()  # 0, 1, 2…: each line above also has a newline
        return list(map(operator.add, lengths_above, line_ends_above))

    def position(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset)  # how many lines start at or before the offset
        line_start = self.line_starts[line - 1]
        return Position(line, column=offset - line_start + 1)

    def line_at(self, offset: int) -> str:
        """Return the whole line that holds an offset."""
        return self.lines[self.position(offset).line - 1]

    def tree(self, grammar: str) -> SgNode:
        """Return the root of the text's tree in one of ast-grep's grammars."""
        if grammar not in self._trees:
            self._trees[grammar] = trees.parse(self.text, grammar)
        return self._trees[grammar]

    def query_tree(self, grammar: str) -> "Node":
        """Like `tree`, but parsed by a `tree-sitter-<grammar>` package, so that queries can run on it."""
        from tacitlint.lint.syntax import wheels  # noqa: PLC0415 (slow to import)

        if grammar not in self._query_trees:
            self._query_trees[grammar] = wheels.parse(self.text, grammar)
        return self._query_trees[grammar]

    @cached_property
    def python_names(self) -> "Names":
        """What the names in a Python file resolve to."""
        from tacitlint.lint.syntax import python_names  # noqa: PLC0415 (slow to import)

        return python_names.Names(self.tree("python"), self.path)

    @cached_property
    def shell_line(self) -> "Line":
        """The commands of a shell line, and what could not be read in it."""
        from tacitlint.lint.shell import shell  # noqa: PLC0415 (slow to import)

        return shell.read(self.text, self._is_powershell, self._cwd)

    def region(self, offset: int) -> str:
        """Return what an offset is in: "code", "comments" or "strings".

        A commit's message is all "strings", so nothing in it can act as a comment that waives a finding. In a
        shell line, everything outside comments is "strings". A file with no grammar is all "code".
        """
        if self._is_message:
            return "strings"
        if self._is_command:
            return "comments" if any(offset in comment for comment in self.shell_line.comments) else "strings"
        if self.grammar is None:
            return "code"
        if self.grammar != "sql":
            return regions.in_tree(self.tree(self.grammar), offset)
        # ast-grep has no grammar for SQL, so tree-sitter parses it. Its offsets count bytes, not characters.
        byte_offset = len(self.text[:offset].encode())
        node = self.query_tree("sql").named_descendant_for_byte_range(byte_offset, byte_offset + 1)
        return regions.in_sql(node.type, node.text or b"") if node else "code"

    def node_at(self, offset: int) -> SgNode:
        """Return the innermost node at an offset, in a file with one of ast-grep's grammars."""
        root = self.tree(self.grammar or "")  # the fallback is only for the type checker
        outermost_to_innermost = [root, *trees.path_to(root, offset)]
        return outermost_to_innermost[-1]
