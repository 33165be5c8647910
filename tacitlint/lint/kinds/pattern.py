"""Code of a given shape, found by ast-grep."""

from collections.abc import Iterator

from tacitlint.core.schema import TABLE, TEXTS, Key, Table
from tacitlint.lint.check import Check
from tacitlint.lint.kinds import Compiled, Hit
from tacitlint.lint.source import Source
from tacitlint.lint.syntax.trees import span

KEYS = {
    "language": Key(TEXTS, "One or more of ast-grep's languages.", required=True),
    "match": Key(TEXTS, "Code with metavariables, such as `console.log($$$A)`. A list means any of them."),
    "rule": Key(TABLE, "An ast-grep rule. With `match`, both must hold."),
    "constraints": Key(TABLE, "An ast-grep rule for each metavariable that needs one."),
    "utils": Key(TABLE, "Named rules, for `matches`."),
}


def compile(table: Table) -> Compiled:
    from tacitlint.lint.syntax import rules

    return rules.compile(table)


def find(check: Check, source: Source) -> Iterator[Hit]:
    grammar = check.grammars[source.suffix]
    for node in source.tree(grammar).find_all(check.spec["configs"][grammar]):
        yield Hit(*span(node))
