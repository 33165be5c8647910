"""One file's text, parsed at most once however many checks look at it."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from ast_grep_py import SgNode
from tree_sitter import Node

from tacitlint.lint.syntax import languages
from tacitlint.lint.syntax.python_names import Names


class Source:
    """`text` has LF line ends; for a notebook it is the code cells."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.suffix = languages.suffix(path) or languages.script_suffix(text)
        self.grammar = languages.GRAMMAR_OF_SUFFIX.get(self.suffix)
        self.cells: list[tuple[int, int]] = []
        if self.suffix == ".ipynb":
            from tacitlint.lint.syntax import notebook

            text, self.cells = notebook.code(text)
        self.text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        self._trees: dict[str, SgNode] = {}
        self._query_trees: dict[str, Node] = {}

    def tree(self, grammar: str) -> SgNode:
        from tacitlint.lint.syntax import trees

        if grammar not in self._trees:
            self._trees[grammar] = trees.parse(self.text, grammar)
        return self._trees[grammar]

    def query_tree(self, grammar: str) -> Node:
        from tacitlint.lint.syntax import wheels

        if grammar not in self._query_trees:
            self._query_trees[grammar] = wheels.parse(self.text, grammar)
        return self._query_trees[grammar]

    @cached_property
    def python_names(self) -> Names:
        from tacitlint.lint.syntax.python_names import Names

        return Names(self.tree("python"), self.path)

    def region(self, offset: int) -> str:
        """One of "code", "comments" and "strings". In a file with no grammar, all text is code."""
        if self.grammar is None:
            return "code"
        from tacitlint.lint.syntax import regions

        if self.grammar != "sql":
            return regions.in_tree(self.tree(self.grammar), offset)
        byte = len(self.text[:offset].encode())
        node = self.query_tree("sql").named_descendant_for_byte_range(byte, byte + 1)
        return regions.in_sql(node.type, node.text or b"") if node else "code"

    def holder(self, offset: int) -> str:
        """The kind of the innermost node at an offset, in a file with a built-in grammar."""
        from tacitlint.lint.syntax import trees

        root = self.tree(self.grammar or "")
        return [root, *trees.path_to(root, offset)][-1].kind()

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return [length + index for index, length in enumerate(accumulate(map(len, self.lines), initial=0))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1
