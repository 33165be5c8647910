"""Tell when a regex has matched other code than its author meant, so that its fix would do harm.

A *group* is a group of the regex whose text the fix reuses. Its `origin` is its span in the file, and its `place`
is its span in the fix's text.
"""

import re

from tacitlint.lint.fix.node_index import NodeIndex
from tacitlint.lint.fix.replacement import Capture, Replacement

_MEMBER_ACCESS = (".", "->", "::")
_BRACKET = re.compile(r"[][(){}]")
# A quoted string is matched whole, so that the parentheses in it, as in `f(")")`, are passed over.
_STRING_OR_PARENTHESIS = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\])*\1|[()]""")


def cuts_through_code(replacement: Replacement, tree: NodeIndex) -> bool:
    """Return whether a regex's fix would break up a member access such as `self.d`, or a call's argument."""
    if _replaces_member_by_value(replacement, tree.text):
        return True
    return any(_moves_broken_argument(replacement, group, tree) for group in replacement.captures)


def _replaces_member_by_value(replacement: Replacement, text: str) -> bool:
    """True if a match starts right after a member access, and the fix moves a group to or from that position.

    A fix of `d.has_key(a)` to `a in d` would turn `self.d.has_key(a)` into `self.a in d`. A fix is safe if the
    same group stays first, or if no group is first before or after it.
    """
    start = replacement.edit.start
    follows_range_or_spread = text.endswith("..", 0, start)  # as in `0..n` or `...rest`
    if not text.endswith(_MEMBER_ACCESS, 0, start) or follows_range_or_spread:
        return False
    groups_at_old_start = {group.origin for group in replacement.captures if group.origin.start == start}
    groups_at_new_start = {group.origin for group in replacement.captures if group.place.start == 0}
    return groups_at_old_start != groups_at_new_start


def _moves_broken_argument(replacement: Replacement, group: Capture, tree: NodeIndex) -> bool:
    """True if a group holds only part of an argument, and the fix changes the text that follows the group.

    In `f(g(a))`, a group that stops at the first `)` holds `g(a`. A fix that adds an argument would add it to `g`.
    """
    edit = replacement.edit
    starts_argument = tree.text[edit.start : group.origin.start].rstrip().endswith(("(", "[", ","))
    if not starts_argument or not _BRACKET.search(tree.text, *group.origin):
        return False
    if tree.nodes_at(group.origin):  # the group is whole syntax nodes, so its brackets are balanced
        return False
    old_text_after = tree.text[group.origin.end : edit.end]
    new_text_after = edit.text[group.place.end :]
    return old_text_after != new_text_after


def runs_past_call(match: re.Match[str]) -> bool:
    """Return whether a match of one call has run on to a later `)`, as `f\\(.*\\);` does in `f(a); g();`."""
    code = match[0]
    call_end = _end_of_first_call(code)
    last_bracket_end = code.rfind(")") + 1
    if call_end is None or call_end == last_bracket_end:
        return False
    # If the regex also matches the first call alone, its author did not mean it to match the later code.
    first_call_alone = code[:call_end] + code[last_bracket_end:]  # `f(a);` for `f(a); g();`
    return match.re.fullmatch(first_call_alone) is not None


def _end_of_first_call(code: str) -> int | None:
    """Return the offset after the `)` that closes the first `(`, or None if there is none."""
    depth = 0
    for token in _STRING_OR_PARENTHESIS.finditer(code):
        if token[0] == "(":
            depth += 1
        elif token[0] == ")":
            depth -= 1
            if depth == 0:
                return token.end()
    return None
