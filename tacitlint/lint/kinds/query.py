"""The `[query]` kind: nodes that a tree-sitter query captures.

A query has one or more patterns, such as `((identifier) @name (#eq? @name "eval"))`. There `@name` is a capture,
and `#eq?` is a predicate.
"""

import functools
import re
from collections.abc import Iterator
from itertools import chain

from tree_sitter import Node, Point, Query, QueryCursor, QueryError

from tacitlint.core.errors import UserError
from tacitlint.core.schema import TEXT, TEXTS, Key, Table, suggestion
from tacitlint.lint.check import Check
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.kinds.helpers import unless
from tacitlint.lint.prefilter import Needs
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, wheels

_KEYS = {
    "language": Key(TEXTS, "One or more languages with a `tree-sitter-<name>` wheel.", required=True),
    "match": Key(TEXT, "A tree-sitter query with at least one capture.", required=True),
    "capture": Key(TEXT, "The capture to report. By default, the widest of each match."),
    **unless.KEYS,
}

_PREDICATES = [
    "eq?",
    "match?",
    "not-eq?",
    "not-match?",
    "any-eq?",
    "any-match?",
    "any-not-eq?",
    "any-not-match?",
    "any-of?",
    "not-any-of?",
]
_QUANTIFIERS = ("?", "*", "+")

# Regexes for the syntax of a tree-sitter query.
_STRING = r'"(?:\\.|[^"\\])*"'
_COMMENT = r";[^\n]*"
_WORD = r'[^\s()\[\]";]+'
_TOKEN = rf"{_STRING}|{_COMMENT}|{_WORD}|\S"
# As in `(#not-any-of? @name "a" "b")`.
_NOT_ANY_OF = rf"\(\s*#not-any-of\?\s+(?P<capture>@[\w.-]+)(?P<values>(?:\s*(?:{_STRING}|[\w.-]+))+)\s*\)"
_STRING_WITHOUT_ESCAPES = r'"[^\\]+"'


class Spec(unless.Spec):
    match: str
    capture: str  # the capture to report; "" for the widest node of any capture


class TreeSitterQuery(Kind):
    summary = "Nodes that a tree-sitter query captures."
    keys = _KEYS
    matches_syntax = True

    def compile(self, table: Table) -> Compiled:
        tokens = _tokens_without_comments(table["match"])
        capture = (table["capture"] or "").removeprefix("@")
        _validate_predicates(tokens)
        _validate_capture(capture, tokens)
        # tree-sitter's `#not-any-of?` filters nothing when it has two or more values.
        text = re.sub(_NOT_ANY_OF, _as_not_eq, table["match"])
        grammars: dict[str, str] = {}
        for language in table["language"]:
            grammars |= _accepting_grammars(text, language)
        spec = {"match": text, "capture": capture} | unless.compile_keys(table)
        any_grammar = next(iter(grammars.values()))  # any will do: `_needs` only counts the query's patterns
        query = _query(text, any_grammar)
        return Compiled(spec, grammars=grammars, needs=_needs(query, tokens))

    def find_in_source(self, check: Check, source: Source) -> Iterator[Hit]:
        spec: Spec = check.spec
        grammar = check.grammars[source.suffix]
        cursor = QueryCursor(_query(spec["match"], grammar))
        for _, captures in cursor.matches(source.query_tree(grammar)):
            node = _reported_node(captures, spec["capture"])
            if node is None:
                continue
            hit = Hit(_offset(source, node.start_point), _offset(source, node.end_point))
            if not unless.allows(spec, source, hit):
                yield hit


def _tokens_without_comments(query_text: str) -> list[str]:
    """Split a query into its strings, words and brackets."""
    return [token for token in re.findall(_TOKEN, query_text) if not token.startswith(";")]


def _validate_predicates(tokens: list[str]) -> None:
    """Raise a UserError for an unknown predicate, which tree-sitter would ignore."""
    for token in tokens:
        name = token.removeprefix("#")
        if token.startswith("#") and name not in _PREDICATES:
            raise UserError(f"`match` has the unknown predicate `{token}`. {suggestion(name, _PREDICATES)}")


def _validate_capture(capture: str, tokens: list[str]) -> None:
    """Raise a UserError if the query has no capture, or lacks the one that the check's `capture` names."""
    captures = [token.removeprefix("@") for token in tokens if token.startswith("@")]
    if not captures:
        raise UserError("`match` captures nothing, so it would report nothing. Put `@name` after a node.")
    if capture and capture not in captures:
        raise UserError(f"`capture` {capture!r} is not in `match`. {suggestion(capture, captures)}")


def _as_not_eq(not_any_of: re.Match[str]) -> str:
    """Rewrite `(#not-any-of? @x "a" "b")` as `(#not-eq? @x "a") (#not-eq? @x "b")`."""
    values = re.findall(_TOKEN, not_any_of["values"])
    return " ".join(f"(#not-eq? {not_any_of['capture']} {value})" for value in values)


def _accepting_grammars(text: str, language: str) -> dict[str, str]:
    """Return the language's grammars in which the query is valid, by suffix. Raise a UserError if none is.

    `text` is the query. A language may have several grammars: for `typescript`, a query about JSX is valid only
    in the grammar of .tsx files, so only that grammar is returned.
    """
    grammars = languages.grammar_by_suffix([language])
    errors = {}
    for grammar in dict.fromkeys(grammars.values()):
        try:
            _query(text, grammar)
        except (QueryError, re.error) as error:
            errors[grammar] = error
    accepting = {suffix: grammar for suffix, grammar in grammars.items() if grammar not in errors}
    if not accepting:
        first_error = next(iter(errors.values()))
        raise UserError(f"`match` is not a valid {language} query: {first_error}. Correct it.")
    return accepting


def _needs(query: Query, tokens: list[str]) -> Needs:
    """Return the literals that every match contains: the strings in the query's `#eq?` predicates.

    Return [] if the query has several patterns, an alternation or a quantifier, since a match may then skip
    a predicate.
    """
    if query.pattern_count > 1 or any(map(_is_alternation_or_quantified, tokens)):
        return []
    needs = []
    # Look at every three tokens in a row, for `#eq? @capture "value"`.
    for predicate, _capture, value in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if predicate == "#eq?" and re.fullmatch(_STRING_WITHOUT_ESCAPES, value):
            needs.append([value.strip('"')])
    return needs


def _is_alternation_or_quantified(token: str) -> bool:
    """True if a token opens an alternation (`[`) or carries a quantifier."""
    # The "?" of a predicate such as `#eq?`, or in a string, is not a quantifier.
    if token.startswith(("#", '"')):
        return False
    return token == "[" or token.startswith(_QUANTIFIERS) or token.endswith(_QUANTIFIERS)


@functools.cache
def _query(text: str, grammar: str) -> Query:
    return Query(wheels.language(grammar), text)


def _reported_node(captures: dict[str, list[Node]], wanted: str) -> Node | None:
    """Return the widest node of the wanted capture, or of any capture if `wanted` is "". None if there is none."""
    nodes = captures.get(wanted, []) if wanted else chain.from_iterable(captures.values())
    return max(nodes, key=lambda node: node.end_byte - node.start_byte, default=None)


def _offset(source: Source, point: Point) -> int:
    """Return the offset in characters of a point, whose column counts bytes."""
    row, byte_column = point
    text_before = source.lines[row].encode()[:byte_column].decode("utf-8", "ignore")
    return source.line_starts[row] + len(text_before)


KIND = TreeSitterQuery()
