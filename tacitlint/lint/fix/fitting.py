"""Fit replacements into a file: give each the fewest brackets with which the code keeps its shape, or drop it.

All the replacements are tried at once, so the number of parses does not grow with their number.

A *capture* is code that a replacement carries over from the match, such as the value of `$A`. A *candidate* is a
replacement with one choice of brackets. Its *site* is the whole syntax nodes that it changes, or None if there is no
shape to keep, as in a mere rename. A *trial* makes some candidates' edits and parses the result, and its *damage*
says what is wrong with each candidate that fails. A *search* goes through the candidates of one replacement until
one passes. A *layer* is a list of replacements that are in the text's order and do not overlap.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from tacitlint.core.finding import Edit
from tacitlint.lint.check import Check
from tacitlint.lint.fix import governed, grammar_gaps, loose_regexes, sites, special_items
from tacitlint.lint.fix.candidates import Brackets, Candidate
from tacitlint.lint.fix.node_index import NodeIndex
from tacitlint.lint.fix.replacement import Capture, Replacement, Span
from tacitlint.lint.fix.text_edits import indentation_at
from tacitlint.lint.fix.trial import Damage, DuplicationTrial, Trial
from tacitlint.lint.source import Source
from tacitlint.lint.syntax.trees import MAX_PARSED_CHARACTERS

# Here brackets do not group, or they do more: in Bash they start a subshell.
_GRAMMARS_WITHOUT_BRACKETS = ("bash", *sites.DATA_AND_MARKUP)
# Edits that fail are tried again in this many groups, so that none is blamed for what its neighbour did.
_RETRY_GROUPS = 3


def grammar_for(check: Check, source: Source) -> str | None:
    """Return the grammar in which to fit a check's fixes into a file, or None if they are made as written."""
    if check.is_imported_rule or len(source.text) > MAX_PARSED_CHARACTERS:
        return None
    return check.grammars.get(source.suffix, source.grammar)


def layers(replacements: Iterable[Replacement]) -> Iterator[list[Replacement]]:
    """Split replacements into layers. A replacement that is inside another goes into a later layer."""
    # Of two that start together, the longer comes first, since it holds the other.
    remaining = sorted(set(replacements), key=lambda each: (each.edit.start, -each.edit.end, each))
    while remaining:
        layer: list[Replacement] = []
        overlapping = []
        for replacement in remaining:
            if layer and replacement.edit.start < layer[-1].edit.end:
                overlapping.append(replacement)
            else:
                layer.append(replacement)
        yield layer
        remaining = overlapping


def fit(source: Source, grammar: str | None, layer: Sequence[Replacement]) -> dict[Replacement, Edit]:
    """Return the edit for each replacement of a layer that is safe to make, in order.

    The edits are also safe to make together. With no grammar, nothing is tested, and every edit is returned.
    """
    if grammar is None:
        return {replacement: replacement.edit for replacement in layer}
    tree = NodeIndex(source, grammar)
    searches = _start_searches(layer, tree)
    successful = set(_run_searches(list(searches.values()), tree))
    edits = {}
    for replacement, search in searches.items():
        edit = search.candidate.edit
        # A fix of `(a)` to `a` changes nothing if the search had to put the brackets back.
        if search in successful and edit.text != tree.text[edit.start : edit.end]:
            edits[replacement] = edit
    return edits


def _start_searches(layer: Sequence[Replacement], tree: NodeIndex) -> dict[Replacement, "_Search"]:
    """Return a search for each replacement, except those that no brackets could make safe."""
    edit_starts = [replacement.edit.start for replacement in layer]
    statement_deletions = _statement_deletions(layer, tree)
    searches = {}
    for replacement in layer:
        if _deletes_node(replacement) and replacement not in statement_deletions:
            continue  # only a whole statement or a comment may be deleted
        search = _Search(statement_deletions.get(replacement, replacement), tree, edit_starts)
        if governed.strands_directive(search.candidate.edit, tree.text):
            continue  # a comment such as `// eslint-disable-next-line` would then apply to another line
        if _can_be_verified(search.candidate, tree):
            searches[replacement] = search
    return searches


def _can_be_verified(candidate: Candidate, tree: NodeIndex) -> bool:
    """Return False if a regex or the parser may misread the old code, or if the parser takes it for plain text.

    A trial would then prove nothing.
    """
    site, replacement = candidate.site, candidate.replacement
    if site is None:  # there is no shape to keep, so a trial only has to find syntax errors
        return True
    # A replacement that is not of a node, such as a regex's, may start and end anywhere.
    if not replacement.is_of_node and loose_regexes.cuts_through_code(replacement, tree):
        return False
    spans = [site.span, *(capture.origin for capture in replacement.captures)]
    return not any(
        grammar_gaps.is_unparsed(node) or grammar_gaps.may_be_misread(node, tree.grammar)
        for span in spans
        for node in tree.nodes_at(span)
    )


def _run_searches(searches: list["_Search"], tree: NodeIndex) -> list["_Search"]:
    """Advance the searches until their candidates pass one trial together, and return the searches that remain.

    A search is dropped if it runs out of candidates, or if its edit conflicts with another.
    """
    while searches:
        candidates = [search.candidate for search in searches]
        failing = Trial(tree, candidates).damage()
        if not failing:
            break
        # A good candidate can fail because of its neighbour's edit, so retry the failing ones separately.
        at_fault = failing if len(candidates) == 1 else _failing_apart(tree, list(failing), Trial)
        if at_fault:
            searches = _advance_failed(searches, at_fault)
        else:  # they fail only together, as when each deletes one of a block's two statements
            # Drop every second one, so that the rest may pass. Counting from the end keeps the earlier of a pair.
            dropped = set(list(failing)[::-2])
            searches = [search for search in searches if search.candidate not in dropped]
    return searches


def _advance_failed(searches: list["_Search"], damage: dict[Candidate, Damage]) -> list["_Search"]:
    """Move each search whose candidate is damaged to its next one. Return the searches that still have one."""
    remaining = []
    for search in searches:
        if search.candidate not in damage or search.advance(damage[search.candidate]):
            remaining.append(search)
    return remaining


def _failing_apart(
    tree: NodeIndex, suspects: list[Candidate], trial_class: type[Trial]
) -> dict[Candidate, Damage]:
    """Return the damage of each suspect that still fails when the suspects next to it are left unedited."""
    damage: dict[Candidate, Damage] = {}
    for first in range(min(_RETRY_GROUPS, len(suspects))):
        # Suspects that are next to each other go into different groups.
        group = suspects[first::_RETRY_GROUPS]
        damage |= trial_class(tree, group).damage()
    return damage


class _Search:
    """The ways to write one replacement, tried in the order of their number of brackets."""

    def __init__(self, replacement: Replacement, tree: NodeIndex, edit_starts: list[int]) -> None:
        self._tree = tree
        self._edit_starts = edit_starts  # of the whole layer
        self.candidate = Candidate(replacement, sites.find(replacement, tree), Brackets(), tree.text)
        self._tried = {self.candidate.brackets}
        self._untried: list[Brackets] = []

    def advance(self, damage: Damage) -> bool:
        """Replace the candidate, which has failed with `damage`, by the next. Return False if there is none."""
        if self._tree.grammar in _GRAMMARS_WITHOUT_BRACKETS:
            return False
        self._untried += self._brackets_that_may_repair(damage)
        self._untried = [brackets for brackets in self._untried if brackets not in self._tried]
        if not self._untried:
            return False
        fewest = min(self._untried, key=lambda brackets: brackets.pairs)
        self._tried.add(fewest)
        self.candidate = Candidate(self.candidate.replacement, self.candidate.site, fewest, self._tree.text)
        return True

    def _brackets_that_may_repair(self, damage: Damage) -> list[Brackets]:
        """Return the choices of brackets that are worth trying, given the damage of the current candidate."""
        failed = self.candidate
        choices = []
        # Misread means that the new code fell apart, changed the code around it, or has a syntax error.
        if damage.is_misread and self._can_bracket_all():
            choices.append(failed.brackets._replace(around_all=True))
        suspects = damage.split_captures  # these fell apart, as `a + b` does in `$A * 2`
        if not suspects:  # after a syntax error, as in `1.toFixed()`, the tree may not show which is to blame
            suspects = frozenset(filter(self._is_more_than_a_name, failed.replacement.captures))
        if to_bracket := frozenset(filter(self._can_bracket, suspects)):
            choices.append(Brackets(failed.brackets.around_captures | to_bracket))
        return choices

    def _can_bracket_all(self) -> bool:
        """Return whether brackets can go around the whole site. A deletion leaves nothing to put in them."""
        site, edit = self.candidate.site, self.candidate.replacement.edit
        if site is None or not edit.text.strip():
            return False
        # The site may be wider than the edit. Brackets make the edit grow to cover the site,
        # so no other edit may start there.
        start, end = min(site.span.start, edit.start), max(site.span.end, edit.end)
        edits_inside = bisect_left(self._edit_starts, end) - bisect_left(self._edit_starts, start)
        return edits_inside == 1  # this edit alone

    def _is_more_than_a_name(self, capture: Capture) -> bool:
        """Return False for `a` or `a.b`, which never needs brackets."""
        return not sites.DOTTED_NAME.fullmatch(self._tree.text, *capture.origin)

    def _can_bracket(self, capture: Capture) -> bool:
        """Return whether a capture is one value, and does not follow a word, where brackets would make a call."""
        text_before = self.candidate.replacement.edit.text[: capture.place.start]
        follows_word = text_before[-1:].isalnum() or text_before.endswith("_")
        nodes = self._tree.nodes_at(capture.origin)
        # A special item is a spread such as `*a`, or a named argument such as `a=1`.
        is_one_value = len(nodes) == 1 and not special_items.is_special(nodes[0])
        return is_one_value and not follows_word


def _statement_deletions(layer: Sequence[Replacement], tree: NodeIndex) -> dict[Replacement, Replacement]:
    """Find the replacements that delete a statement or a comment. Map each to a deletion that includes any `;`.

    To tell a statement in any grammar, a trial writes the node twice in a row. That works for a statement, but
    not for an argument or for the body of `if (a) f()`.
    """
    deletions = {}
    probes = {}  # for each candidate that writes a node twice, the deletion that it tests
    for replacement in filter(_deletes_node, layer):
        site = sites.find(replacement, tree)
        if site is None:
            continue
        start, end = site.statement_span
        deletions[replacement] = Replacement(Edit(start, end, ""), is_of_node=True)
        if not tree.enclosing(site.span).is_comment:  # a comment can always go, so it needs no test
            probes[_written_twice(site.statement_span, tree)] = replacement
    if probes:
        # A probe can fail because of its neighbour's edit, so only those that also fail apart count.
        suspects = list(DuplicationTrial(tree, list(probes)).damage())
        for candidate in _failing_apart(tree, suspects, DuplicationTrial):
            del deletions[probes[candidate]]
    return deletions


def _written_twice(span: Span, tree: NodeIndex) -> Candidate:
    """Return the candidate that repeats some code on the next line."""
    code = tree.text[span.start : span.end]
    twice = f"{code}\n{indentation_at(tree.text, span.start)}{code}"
    replacement = Replacement(Edit(span.start, span.end, twice), is_of_node=True)
    return Candidate(replacement, sites.find(replacement, tree), Brackets(), tree.text)


def _deletes_node(replacement: Replacement) -> bool:
    return replacement.is_of_node and not replacement.edit.text
