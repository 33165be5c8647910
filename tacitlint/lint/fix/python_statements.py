"""Ask Python itself about single statements, since the grammar accepts more, such as `f(a=1, b)` or `1 + not a`.

Compiling the whole file would tell only whether any edit broke it, and not which.
"""

from tacitlint.lint.fix import validity
from tacitlint.lint.fix.node_index import Node, NodeIndex
from tacitlint.lint.fix.replacement import Span


class PythonStatements:
    """The statements of a Python file. Each is compiled at most once, however many edits it has."""

    def __init__(self, tree: NodeIndex) -> None:
        self._tree = tree
        self._is_rejected: dict[Node, bool] = {}

    def is_rejected_at(self, span: Span) -> bool:
        """Return whether Python rejects the statement that holds a span. False if no one statement does."""
        statement = next(filter(_is_statement, self._tree.enclosing(span).lineage()), None)
        if statement is None:
            return False
        if statement not in self._is_rejected:
            self._is_rejected[statement] = validity.python_rejects(_as_program(statement))
        return self._is_rejected[statement]


def _is_statement(node: Node) -> bool:
    """True for a child of a block or of the module. An `elif` counts too, since it has its own condition."""
    return node.kind == "elif_clause" or (node.parent is not None and node.parent.kind in ("block", "module"))


def _as_program(statement: Node) -> str:
    """Return a program that holds only the statement. Of a compound statement, only the header is kept."""
    code = statement.text
    if body := next((child for child in statement.children if child.kind == "block"), None):
        colon = body.before() or body  # a block always follows a colon; the fallback is for the type checker
        code = statement.file_text[statement.span.start : colon.span.end] + " pass"
    if statement.kind == "elif_clause":
        code = code.removeprefix("el")  # an `if` can stand alone
    # Wrap the statement in a loop in a coroutine, where `break`, `return` and `await` are all allowed.
    return f"async def f():\n while f:\n  {code}"
