"""Make several edits on trial, parse the result once, and tell which of them changed the shape of the code.

- A *candidate* is an edit with one choice of added brackets.
- Its *captures* are the code that it carries over from the match, such as the value of `$A`.
- Its *site* is the old nodes that it changes, with their neighbours and ancestors. The site is None if the edit
  only has to parse, as a mere rename does.
- Code is *whole* if it is read as one piece: `a + b` is whole in `f(a + b)`, but not in `a + b * 2`.
- A *token* is a keyword, an operator or punctuation.

`grammar_gaps` knows where a language disagrees with its parser.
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
        """Return where a span of the old text is in the new text. It grows to cover any edit that it overlaps."""
        start = self._moved_offset(span.start, is_end=False)
        end = self._moved_offset(span.end, is_end=True)
        return Span(start, end).trimmed(self._after.text)

    def _moved_offset(self, offset: int, *, is_end: bool) -> int:
        """Return where an offset of the old text is in the new text.

        An offset inside an edit goes to the end of the edit's new text if `is_end`, and otherwise to the start.
        """
        # The index of the first edit that ends after the offset.
        next_edit = bisect_right(self._old_spans, offset, key=lambda span: span.end)
        is_inside_edit = next_edit < len(self._old_spans) and self._old_spans[next_edit].start < offset
        if is_inside_edit:
            return self._new_spans[next_edit].end if is_end else self._new_spans[next_edit].start
        if next_edit == 0:
            return offset
        previous_edit = next_edit - 1
        growth = self._new_spans[previous_edit].end - self._old_spans[previous_edit].end
        return offset + growth

    def _candidates_with_errors(self) -> set[Candidate]:
        """Return the candidates nearest to each new syntax error, or none if the number of errors has not grown."""
        if not self._after.errors or len(self._after.errors) <= len(self._before.errors):
            return set()
        old_starts = {self._moved_offset(error.start, is_end=False) for error in self._before.errors}
        new_errors = [error for error in self._after.errors if error.start not in old_starts]
        if not new_errors:  # every error starts where an old one did, so any of them may be the new one
            new_errors = list(self._after.errors)
        blamed: set[Candidate] = set()
        for error in new_errors:
            blamed.update(self._candidates_nearest(error))
        return blamed

    def _candidates_nearest(self, error: Span) -> Sequence[Candidate]:
        """Return the candidates whose new text touches an error. If none does, return the closest candidate."""
        first = bisect_left(self._new_spans, error.start, key=lambda new_span: new_span.end)
        after_last = bisect_right(self._new_spans, error.end, key=lambda new_span: new_span.start)
        if touching := self._candidates[first:after_last]:
            return touching

        # The error lies between two edits, or before or after all of them.
        previous, following = first - 1, first
        if previous < 0:
            return [self._candidates[following]]
        if following == len(self._candidates):
            return [self._candidates[previous]]
        gap_before = self._after.text[self._new_spans[previous].end : error.start].strip()
        gap_after = self._after.text[error.end : self._new_spans[following].start].strip()
        return [self._candidates[previous if len(gap_before) <= len(gap_after) else following]]

    def _candidates_that_python_rejects(self) -> set[Candidate]:
        """Return the candidates, except deletions, in a statement that Python accepted before and now rejects."""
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
        for ancestor in site.ancestors:
            # An ancestor may be gone only if another candidate replaces it.
            if ancestor not in self._replaced_nodes and self._counterpart(ancestor) is None:
                return False
        span, statement_span = self._moved(site.span), self._moved(site.statement_span)
        if not span.is_empty and self._is_replacement_whole(span, candidate, site):
            return True
        # Try again with the `;` after the match. If `f(x);` becomes `throw x;`, the new node includes the `;`.
        return statement_span != span and self._is_replacement_whole(statement_span, candidate, site)

    def _is_deletion_forbidden(self, site: Site) -> bool:
        """Return whether a deletion did harm that the parser does not see, such as emptying a `then` in Bash."""
        if self._is_governed(site):  # the loop or attribute would now apply to the next statement
            return True
        old_previous = site.nodes[0].before()
        new_previous = self._counterpart(old_previous) if old_previous else None
        return new_previous is not None and grammar_gaps.opens_empty_body(new_previous, self._after.grammar)

    def _is_governed(self, site: Site) -> bool:
        """Return whether the code before a site applies to the site, although the tree shows them as siblings.

        Examples are Rust's `#[cfg(test)]` and C's `#pragma`.
        """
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
        """True if an old node is still there, in a parent of the same kind, or if a candidate replaces the node."""
        if old in self._replaced_nodes:
            return True
        new = self._counterpart(old)
        if new is None or old.parent is None:
            return False
        # Several nested nodes may have the same span. Look at each of those, and at the first larger node.
        first_larger = new.outermost().parent
        for ancestor in new.lineage():
            if ancestor.kind == old.parent.kind:
                return True
            if ancestor is first_larger:
                break
        return False

    def _is_replacement_whole(self, span: Span, candidate: Candidate, site: Site) -> bool:
        """Return whether the new code at a span is read as one piece, and is valid in the old code's place."""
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
            return False  # the loop or attribute before the site would apply to the first new statement only
        # Unlike a capture of one node, a replacement may be meant as several items of a list.
        return self._is_whole(span, separators=(";", ","))

    def _is_split_expression(self, siblings: list[Node]) -> bool:
        """True if code that is meant as one value is read as several nodes.

        Python's tuple `a, b` becomes two arguments in `f(a, b)`, and a call may come apart from its arguments.
        """
        if not any(node.kind == "," for node in siblings):
            return _is_split_call(siblings)
        code = self._after.text[siblings[0].span.start : siblings[-1].span.end]
        # Code with commas is one value if it parses in brackets. `find_surroundings` gives None if it does not.
        return trees.find_surroundings(f"({code})", self._after.grammar) is not None

    def _split_captures(self, candidate: Candidate, edit_start: int) -> frozenset[Capture]:
        """Return a candidate's captures that are no longer whole. Its edit is at `edit_start` in the new text."""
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
        """Return whether captured code, which is now at `span`, is still read as one node or one run of siblings.

        Text that was not code before the fix, or is not code after it, cannot be misread and counts as whole.
        """
        old_nodes = self._before.nodes_at(capture.origin)
        if not old_nodes:
            return True  # a regex's group may be any text
        holder = self._after.enclosing(span)
        is_one_node = holder.span == span
        if is_one_node and grammar_gaps.becomes_method_call(old_nodes[0], holder, self._after.grammar):
            return False
        if old_nodes[0].is_token or DOTTED_NAME.fullmatch(self._after.text, *span):
            return True  # no operator next to a token or a name can split it
        if self._is_in_string_or_name(span, holder):
            return True
        if not self._keeps_special_items(capture, old_nodes, span):
            return False
        if len(old_nodes) > 1:
            return bool(self._after.nodes_at(span))
        if is_one_node and holder.text.startswith("{") and old_nodes[0].kind != holder.kind:
            return False  # an object has become a block
        return self._is_whole(span, separators=(";",)) and not _is_split_call(self._after.nodes_at(span))

    def _is_in_string_or_name(self, span: Span, holder: Node) -> bool:
        """True if a span is text in a string, or in a leaf such as a name. `holder` is the node around the span."""
        if self._after.text.endswith("{", 0, span.start):  # the `a` of `f"{a}"` is still code
            return False
        return not holder.children or "string" in holder.kind

    def _keeps_special_items(self, capture: Capture, old_nodes: list[Node], span: Span) -> bool:
        """Return whether each spread or named argument of a capture, which is now at `span`, means what it did."""
        distance = span.start - capture.origin.start
        for old in filter(special_items.is_special, old_nodes):
            new = self._after.enclosing(old.span.shifted(distance))
            if not special_items.is_same_kind(old, new) or grammar_gaps.is_rejected(new):
                return False
            # The fix takes `$A` for one argument, but a captured `*b` may be several. So `*b` must keep its place.
            if capture.is_one_item and not special_items.is_in_same_position(old, new):
                return False
        return True

    def _is_whole(self, span: Span, separators: tuple[str, ...]) -> bool:
        """Return whether the new code at a span is read as one piece.

        That holds for one node, for siblings with no tokens among them but `separators`, and for the last
        operands of a chain such as `a || b || c`.
        """
        nodes = self._after.nodes_at(span)
        if len(nodes) == 1:
            return not grammar_gaps.may_be_misread(nodes[0], self._after.grammar)
        if nodes and all(node.text in separators for node in nodes if node.is_token):
            return True
        return _is_end_of_chain(span, self._after.enclosing(span))


class DuplicationTrial(Trial):
    """A trial in which each candidate writes its node twice, to find out whether the node is an item of a list.

    A statement in a block is such an item. The body of an `if` without braces is not, and is reported as damaged.
    """

    def _is_replacement_whole(self, span: Span, candidate: Candidate, site: Site) -> bool:
        """Return whether the two copies at a span are two items of the list that held the original."""
        holder = self._after.enclosing(span)
        node = site.nodes[0]
        if [child.text for child in holder.children_in(span)] != [node.text, node.text]:
            return False
        # The list must have existed before: the copies in `f("a" "a")` form a new node, a concatenation.
        # The old list is the node's parent, or has the node's span if the node was its only item.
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
    """True if some siblings look like a call, but the parser did not group them into a call node.

    In `new f()()`, the `f` and the first `()` belong to `new`. In Ruby's `puts f do ... end`, the block goes to
    `puts` and not to `f`.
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
