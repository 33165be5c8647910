"""Nodes that a tree-sitter query captures."""

import functools
import re
from collections.abc import Iterator

from tree_sitter import Node, Query, QueryCursor, QueryError

from tacitlint.core.errors import UserError
from tacitlint.core.schema import TEXT, TEXTS, Key, Table, suggestion
from tacitlint.lint.check import Check, Needs
from tacitlint.lint.kinds import Compiled, Hit, unless
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, wheels

KEYS = {
    "language": Key(TEXTS, "One or more languages with a `tree-sitter-<name>` wheel.", required=True),
    "match": Key(TEXT, "A tree-sitter query with at least one capture.", required=True),
    "capture": Key(TEXT, "The capture to report. By default, the widest of each match."),
    **unless.KEYS,
}

_PREDICATES = [f"{a}{n}{test}?" for a in ("", "any-") for n in ("", "not-") for test in ("eq", "match")]
_PREDICATES += ["any-of?", "not-any-of?"]
_STRING = r'"(?:\\.|[^"\\])*"'
_TOKEN = re.compile(rf'{_STRING}|;[^\n]*|[^\s()\[\]";]+|\S')


def compile(table: Table) -> Compiled:
    tokens = [token for token in _TOKEN.findall(table["match"]) if token[0] != ";"]
    for token in tokens:
        if token[0] == "#" and token[1:] not in _PREDICATES:  # tree-sitter lets an unknown one pass
            raise UserError(
                f"`match` has the unknown predicate `{token}`. {suggestion(token[1:], _PREDICATES)}"
            )
    captures = [token[1:] for token in tokens if token[0] == "@"]
    capture = (table["capture"] or "").removeprefix("@")
    if not captures:
        raise UserError("`match` captures nothing, so it would report nothing. Put `@name` after a node.")
    if capture and capture not in captures:
        raise UserError(f"`capture` {capture!r} is not in `match`. {suggestion(capture, captures)}")
    text = _expand_not_any_of(table["match"])
    covered: dict[str, str] = {}
    for name in table["language"]:
        own, errors = languages.grammars([name]), {}
        for grammar in set(own.values()):
            try:
                _query(text, grammar)
            except (QueryError, re.error) as error:
                errors[grammar] = error
        if len(errors) == len(set(own.values())):
            raise UserError(f"`match` is not a valid {name} query: {errors.popitem()[1]}. Correct it.")
        covered |= {suffix: grammar for suffix, grammar in own.items() if grammar not in errors}
    spec = {"match": text, "capture": capture} | unless.compile(table)
    return Compiled(spec, grammars=covered, needs=_needs(tokens, text, covered))


def _expand_not_any_of(text: str) -> str:
    """tree-sitter's `#not-any-of?` filters nothing once it has two values."""
    return re.sub(
        rf"\(\s*#not-any-of\?\s+(@[\w.-]+)((?:\s*(?:{_STRING}|[\w.-]+))+)\s*\)",
        lambda found: " ".join(f"(#not-eq? {found[1]} {value})" for value in _TOKEN.findall(found[2])),
        text,
    )


def _needs(tokens: list[str], text: str, covered: dict[str, str]) -> Needs:
    """The strings of `#eq?`, where no alternative or quantifier can make them optional."""
    optional = any(token[0] in "[?*+" or (token[0] not in '#"' and token[-1] in "?*+") for token in tokens)
    if optional or _query(text, next(iter(covered.values()))).pattern_count > 1:
        return []
    values = [tokens[index + 2] for index, token in enumerate(tokens) if token == "#eq?"]
    return [[value[1:-1]] for value in values if re.fullmatch(r'"[^\\]+"', value)]


@functools.cache
def _query(text: str, grammar: str) -> Query:
    return Query(wheels.language(grammar), text)


def find(check: Check, source: Source) -> Iterator[Hit]:
    grammar, capture = check.grammars[source.suffix], check.spec["capture"]
    cursor = QueryCursor(_query(check.spec["match"], grammar))
    for _, captures in cursor.matches(source.query_tree(grammar)):
        nodes = captures.get(capture, []) if capture else [n for own in captures.values() for n in own]
        if nodes:
            hit = _hit(max(nodes, key=lambda node: node.end_byte - node.start_byte), source)
            if not unless.excuses(check.spec, source, hit):
                yield hit


def _hit(node: Node, source: Source) -> Hit:
    start, end = (
        source.line_starts[row] + len(source.lines[row].encode()[:column].decode("utf-8", "ignore"))
        for row, column in (node.start_point, node.end_point)
    )
    return Hit(start, end)
