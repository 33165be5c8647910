"""Make several edits on trial, parse the result once, and tell which of them changed the shape of the code.

A *candidate* is an edit with one choice of added brackets. Its *captures* are the code that it carries over from the
match, such as the value of `$A`. Its *site* is the old nodes that it changes, with their neighbours and ancestors,
or None if only the syntax matters, as in a mere rename. Code is *whole* if it is read as one piece: `a + b` is
whole in `f(a + b)`, but not in `a + b * 2`. `grammar_gaps` knows where a language disagrees with its parser.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tacitlint.core.finding import Edit
from tacitlint.lint.fix import governed, grammar_gaps, special_items
from tacitlint.lint.fix.candidates import Candidate
from tacitlint.lint.fix.node_index import Node, NodeIndex
from tacitlint.lint.fix.python_statements import PythonStatements
from tacitlint.lint.fix.replacement import Capture, Span
from tacitlint.lint.fix.sites import DOTTED_NAME, Site
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import trees

# `a || (b || c)` means the same as `a || b || c`. That is not so for `+`, given floats and strings.
_ASSOCIATIVE_OPERATORS = ("&&", "||", "and", "or")


class Damage(NamedTuple):
    """What is wrong with a candidate in the parsed result."""

    split_captures: frozenset[Capture]  # those that are no longer whole
    is_misread: bool  # the replacement is not whole, the code around it has changed, or there is an error


class Trial:
    """A file after some candidates' edits, which are in order and do not overlap."""

    def __init__(self, before: NodeIndex, candidates: Sequence[Candidate]) -> None:
        self._before = before
        self._candidates = candidates
        self._old_spans = [Span(candidate.edit.start, candidate.edit.end) for candidate in candidates]
        new_text, self._new_spans = _apply([candidate.edit for candidate in candidates], before.text)
        self._after = NodeIndex(Source("", new_text), before.grammar)
        self._replaced_nodes = {node for each in candidates if each.site for node in each.site.nodes}

    def damage(self) -> dict[Candidate, Damage]:
        """Return what is wrong with each candidate that fails, in their order."""
        with_errors = self._candidates_with_errors() | self._candidates_that_python_rejects()
        damage = {}
        for candidate, new_span in zip(self._candidates, self._new_spans, strict=True):
            split_captures = self._split_captures(candidate, new_span.start)
            is_misread = candidate in with_errors or not self._keeps_shape(candidate)
            if split_captures or is_misread:
                damage[candidate] = Damage(split_captures, is_misread)
        return damage

    def _moved(self, span: Span) -> Span:
        """Return where a span of the old text is in the new. An end inside an edit goes to that edit's edge."""
        start = self._moved_offset(span.start, is_end=False)
        return Span(start, self._moved_offset(span.end, is_end=True)).trimmed(self._after.text)

    def _moved_offset(self, offset: int, *, is_end: bool) -> int:
        """Return where an offset of the old text is in the new. `is_end` picks the edge of an edit around it."""
        # The index of the first edit that ends after the offset.
        next_edit = bisect_right(self._old_spans, offset, key=lambda span: span.end)
        is_inside_edit = next_edit < len(self._old_spans) and self._old_spans[next_edit].start < offset
        if is_inside_edit:
            return self._new_spans[next_edit].end if is_end else self._new_spans[next_edit].start
        if next_edit == 0:
            return offset
        # It has moved as far as the end of the edit before it.
        return offset + self._new_spans[next_edit - 1].end - self._old_spans[next_edit - 1].end

    def _candidates_with_errors(self) -> set[Candidate]:
        """Return the candidates that are nearest to a new syntax error."""
        if not self._after.errors or len(self._after.errors) <= len(self._before.errors):
            return set()
        old_starts = {self._moved_offset(error.start, is_end=False) for error in self._before.errors}
        new_errors = [error for error in self._after.errors if error.start not in old_starts]
        blamed: set[Candidate] = set()
        # There are more errors than before. If each starts where an old one did, any of them may be new.
        for error in new_errors or self._after.errors:
            blamed.update(self._candidates_nearest(error))
        return blamed

    def _candidates_nearest(self, span: Span) -> Sequence[Candidate]:
        """Return the candidates whose new text touches a span, or else the one with the least code between."""
        first = bisect_left(self._new_spans, span.start, key=lambda new_span: new_span.end)
        after_last = bisect_right(self._new_spans, span.end, key=lambda new_span: new_span.start)
        if first < after_last:
            return self._candidates[first:after_last]
        gaps = {}  # the code between the span and the edit on each side of it, by the edit's index
        if first > 0:
            gaps[first - 1] = Span(self._new_spans[first - 1].end, span.start).trimmed(self._after.text)
        if first < len(self._new_spans):
            gaps[first] = Span(span.end, self._new_spans[first].start).trimmed(self._after.text)
        nearest = min(gaps, key=lambda index: gaps[index].end - gaps[index].start)
        return [self._candidates[nearest]]

    def _candidates_that_python_rejects(self) -> set[Candidate]:
        """Return the candidates in a statement that Python accepted before, and now rejects."""
        if self._after.grammar != "python":
            return set()
        before, after = PythonStatements(self._before), PythonStatements(self._after)
        return {
            candidate
            for candidate, old, new in zip(self._candidates, self._old_spans, self._new_spans, strict=True)
            if not new.is_empty and after.is_rejected_at(new) and not before.is_rejected_at(old)
        }

    def _keeps_shape(self, candidate: Candidate) -> bool:
        """Return whether the new code is whole, and the nodes around it are as they were."""
        site = candidate.site
        if site is None:
            return True
        if not all(map(self._keeps_parent, site.neighbours)):
            return False
        if self._moved(site.statement_span).is_empty:  # a deletion, which may shrink or empty its parent
            return not self._is_deletion_forbidden(site)
        if not all(node in self._replaced_nodes or self._counterpart(node) for node in site.ancestors):
            return False
        span, statement_span = self._moved(site.span), self._moved(site.statement_span)
        if not span.is_empty and self._is_replacement_whole(span, candidate, site):
            return True
        # With the `;` that follows the match, `f(x);` may become the statement `throw x;`.
        return statement_span != span and self._is_replacement_whole(statement_span, candidate, site)

    def _is_deletion_forbidden(self, site: Site) -> bool:
        """Return whether a deletion did harm that the parser does not see, such as emptying a `then` in Bash."""
        if self._is_governed(site):  # the loop or attribute would now apply to the next statement
            return True
        old_previous = site.nodes[0].before()
        new_previous = self._counterpart(old_previous) if old_previous else None
        return new_previous is not None and grammar_gaps.opens_empty_body(new_previous, self._after.grammar)

    def _is_governed(self, site: Site) -> bool:
        """Return whether a loop, an attribute or the like before a site applies to it, unseen by the parser."""
        return governed.is_governed_by_code(site.nodes[0], self._before.grammar)

    def _counterpart(self, old: Node) -> Node | None:
        """Return the node of the new tree that has an old node's kind and place, or None if there is none."""
        span = self._moved(old.span)
        for new in self._after.enclosing(span).lineage():
            if new.span != span:
                break
            if new.kind == old.kind:
                return new
        return None

    def _keeps_parent(self, old: Node) -> bool:
        """True if a node is still there, in a parent of the same kind. One that is itself replaced passes."""
        if old in self._replaced_nodes:
            return True
        new = self._counterpart(old)
        if new is None or old.parent is None:
            return False
        # Nodes of one span may wrap one another, so the parent is one of them, or the node that holds them.
        holder = new.outermost().parent
        for ancestor in new.lineage():
            if ancestor.kind == old.parent.kind:
                return True
            if ancestor is holder:
                break
        return False

    def _is_replacement_whole(self, span: Span, candidate: Candidate, site: Site) -> bool:
        """Return whether the new code at a span is read as one piece, which can stand where the old one did."""
        nodes = self._after.nodes_at(span)
        grammar = self._after.grammar
        if len(nodes) == 1:
            old, new = self._before.enclosing(site.span), nodes[0]
            # A new `{a: 1}` after `=>` is meant as an object, unless the old code was in braces too.
            if not old.text.startswith("{") and grammar_gaps.is_object_read_as_block(new, grammar):
                return False
            if grammar_gaps.is_rejected(new) or grammar_gaps.becomes_method_call(old, new, grammar):
                return False
        elif candidate.replacement.is_of_node and self._is_split_expression(nodes):
            return False
        elif len(nodes) > len(site.nodes) and self._is_governed(site):
            return False  # only the first of the new statements would be governed
        return self._is_whole(span, separators=(";", ","))

    def _is_split_expression(self, siblings: list[Node]) -> bool:
        """True if code that is meant as one value is read as several nodes.

        Python's tuple `a, b` becomes two arguments in `f(a, b)`, and a call may come apart from its arguments.
        """
        if not any(node.kind == "," for node in siblings):
            return _is_split_call(siblings)
        code = self._after.text[siblings[0].span.start : siblings[-1].span.end]
        # It is one value if it parses in brackets. `find_surroundings` gives None for code that cannot parse.
        return trees.find_surroundings(f"({code})", self._after.grammar) is not None

    def _split_captures(self, candidate: Candidate, edit_start: int) -> frozenset[Capture]:
        """Return the captures that are not read as they were. `edit_start` is an offset in the new text."""
        if candidate.site is None:
            return frozenset()
        split = set()
        for capture, place in candidate.places.items():
            span = place.shifted(edit_start)
            if capture in candidate.brackets.around_captures:
                is_whole = self._is_bracketed_code(span)
            else:
                is_whole = self._is_capture_whole(capture, span)
            if not is_whole:
                split.add(capture)
        return frozenset(split)

    def _is_bracketed_code(self, span: Span) -> bool:
        """True if a span is a node in brackets, and not text in a string."""
        node = self._after.enclosing(span)
        return node.span == span and bool(node.children) and node.children[0].kind == "("

    def _is_capture_whole(self, capture: Capture, span: Span) -> bool:
        """Return whether captured code is read as it was: as one node, or as a run of siblings."""
        old_nodes = self._before.nodes_at(capture.origin)
        if not old_nodes:
            return True  # a regex's group may be any text
        holder = self._after.enclosing(span)
        is_one_node = holder.span == span
        if is_one_node and grammar_gaps.becomes_method_call(old_nodes[0], holder, self._after.grammar):
            return False
        if old_nodes[0].is_token or DOTTED_NAME.fullmatch(self._after.text, *span):
            return True  # it cannot fall apart
        # Inside the braces of `f"{a}"` it is still code, although a string holds it.
        is_interpolated = self._after.text.endswith("{", 0, span.start)
        if not is_interpolated and (not holder.children or "string" in holder.kind):
            return True  # the fix has put it in a string, or made it part of a longer name
        if not self._keeps_special_items(capture, old_nodes, span):
            return False
        if len(old_nodes) > 1:
            return bool(self._after.nodes_at(span))
        if is_one_node and holder.text.startswith("{") and old_nodes[0].kind != holder.kind:
            return False  # an object has become a block
        return self._is_whole(span, separators=(";",)) and not _is_split_call(self._after.nodes_at(span))

    def _keeps_special_items(self, capture: Capture, old_nodes: list[Node], span: Span) -> bool:
        """Return whether each spread or named argument of a capture, which is now at `span`, means what it did."""
        distance = span.start - capture.origin.start
        for old in filter(special_items.is_special, old_nodes):
            new = self._after.enclosing(old.span.shifted(distance))
            if not special_items.is_same_kind(old, new) or grammar_gaps.is_rejected(new):
                return False
            # A `$A` that caught `*b` may stand for several arguments, so it must not move within its list.
            if capture.is_one_item and not special_items.is_in_same_position(old, new):
                return False
        return True

    def _is_whole(self, span: Span, separators: tuple[str, ...]) -> bool:
        """True if a span is one node, or a list with only `separators` between, or the end of `a || b || c`."""
        nodes = self._after.nodes_at(span)
        if len(nodes) == 1:
            return not grammar_gaps.may_be_misread(nodes[0], self._after.grammar)
        if nodes and all(node.text in separators for node in nodes if node.is_token):
            return True
        return _is_end_of_chain(span, self._after.enclosing(span))


class DuplicationTrial(Trial):
    """A trial in which each candidate writes its node twice. It passes if the node is an item of a list."""

    def _is_replacement_whole(self, span: Span, candidate: Candidate, site: Site) -> bool:
        """Return whether the two copies at a span are two items of the list that held the original."""
        holder = self._after.enclosing(span)
        node = site.nodes[0]
        if [child.text for child in holder.children_in(span)] != [node.text, node.text]:
            return False
        # The list held the node before, and is not a new one, as in `f("a" "a")`. If the node was its only
        # item, both had the same span.
        return any(
            old.kind == holder.kind and (old.span == node.span or old is node.parent)
            for old in self._before.enclosing(node.span).lineage()
        )


def _apply(edits: list[Edit], text: str) -> tuple[str, list[Span]]:
    """Return the text after some edits, and where the text of each edit is in it."""
    pieces = []
    new_spans = []
    copied_until = 0
    growth = 0  # how many characters the earlier edits have added
    for edit in edits:
        pieces += [text[copied_until : edit.start], edit.text]
        copied_until = edit.end
        new_start = edit.start + growth
        new_spans.append(Span(new_start, new_start + len(edit.text)))
        growth += len(edit.text) - (edit.end - edit.start)
    pieces.append(text[copied_until:])
    return "".join(pieces), new_spans


def _is_split_call(siblings: list[Node]) -> bool:
    """True for a function and its arguments that make no call of their own.

    That is so for `f()` in `new f()()`, and in Ruby's `puts f do ... end`, where `puts` gets the block.
    """
    for left, right in pairwise(siblings):
        is_argument_list = left.span.end == right.span.start and right.text.startswith("(")
        if not left.is_token and (is_argument_list or right.kind == "do_block"):
            return True
    return False


def _is_end_of_chain(span: Span, chain: Node) -> bool:
    """True if a span holds the last operands of an associative operation, as `b || c` does in `a || b || c`."""
    if chain.span.end != span.end or len(chain.children) != 3:
        return False
    _left, operator, _right = chain.children
    if not operator.is_token or operator.text not in _ASSOCIATIVE_OPERATORS:
        return False
    # The chain is parsed as `(a || b) || c`, so going down its left side meets the operands from last to first.
    while len(chain.children) == 3 and chain.children[1].kind == operator.kind:
        left, _, right = chain.children
        if right.span.start <= span.start:
            return right.span.start == span.start
        chain = left
    return False
