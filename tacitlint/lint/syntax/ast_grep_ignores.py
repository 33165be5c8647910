"""ast-grep's own waivers: comments with `ast-grep-ignore`, or `ast-grep-ignore: rule-a, rule-b`."""

import re
from collections.abc import Container

from ast_grep_py import SgNode

from tacitlint.lint.syntax import trees

_MARK = "ast-grep-ignore"
# No letter may come before the mark: `// ast-grep-ignore` counts, but `// see ast-grep-ignore` is only prose.
_STARTS_WITH_MARK = re.compile(rf"[\W\d_]*{_MARK}")


def ignored_lines(root: SgNode, text: str, rule_id: str) -> Container[int]:
    """Return the lines, counted from 0, on which comments waive a rule's matches. `text` is the whole file."""
    comments_by_line = {}  # of two comments for one line, the later counts
    for comment in _comments(root, text):
        if not _is_for_whole_file(comment):
            comments_by_line[_target_line(comment)] = comment
        elif _applies_to(comment, rule_id):
            return range(text.count("\n") + 1)
    return {line for line, comment in comments_by_line.items() if _applies_to(comment, rule_id)}


def _comments(root: SgNode, text: str) -> list[SgNode]:
    """Return the comments that start with `ast-grep-ignore`."""
    nodes: list[SgNode] = []
    for mark in re.finditer(_MARK, text):
        nodes += trees.path_to(root, mark.start())  # all the nodes that enclose the mark
    return [node for node in nodes if trees.is_comment(node) and _STARTS_WITH_MARK.match(node.text())]


def _code_before(comment: SgNode) -> SgNode | None:
    """Return the node that ends on the comment's line, if any does."""
    previous = comment.prev()
    if previous and previous.range().end.line == comment.range().start.line:
        return previous
    return None


def _is_for_whole_file(comment: SgNode) -> bool:
    """True for a comment that stands alone on the first line, with an empty line after it."""
    if comment.range().start.line > 0 or _code_before(comment):
        return False
    following = comment.next()
    return following is None or following.range().start.line > 1


def _target_line(comment: SgNode) -> int:
    """Return the line that a comment waives.

    For a comment that follows code on the same line, it is the first line of that code. Otherwise it is the
    next line.
    """
    if code := _code_before(comment):
        return code.range().start.line
    return comment.range().start.line + 1


def _applies_to(comment: SgNode, rule_id: str) -> bool:
    """True if the comment names the rule, or has no list of rules."""
    after_mark = comment.text().partition(_MARK)[2]
    _, colon, names = after_mark.partition(":")
    # Only the first word of each item is a rule's id, as in `rule-a, rule-b */`.
    return not colon or rule_id in (name.strip().partition(" ")[0] for name in names.split(","))
