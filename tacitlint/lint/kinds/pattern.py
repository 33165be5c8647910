"""Code of a given shape, found by ast-grep."""

from __future__ import annotations

from collections.abc import Iterator

from tacitlint.core.schema import ANY_TEXT, TABLE, TEXTS, Key, Table
from tacitlint.lint import prefilter
from tacitlint.lint.check import Check
from tacitlint.lint.fix import templates
from tacitlint.lint.kinds import Compiled, Hit, unless
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import trees

KEYS = {
    "language": Key(TEXTS, "One or more of ast-grep's languages.", required=True),
    "match": Key(TEXTS, "Code with metavariables, such as `console.log($$$A)`. A list means any of them."),
    "rule": Key(TABLE, "An ast-grep rule. With `match`, both must hold."),
    "constraints": Key(TABLE, "An ast-grep rule for each metavariable that needs one."),
    "utils": Key(TABLE, "Named rules, for `matches`."),
    **unless.KEYS,
    "fix": Key(ANY_TEXT, "The code that replaces a match, with its metavariables: `log.info($$$A)`."),
}


def compile(table: Table) -> Compiled:
    from tacitlint.lint.syntax import rules

    compiled = rules.compile(table)
    return compiled._replace(spec=compiled.spec | unless.compile(table))


def find(check: Check, source: Source) -> Iterator[Hit]:
    grammar = check.grammars[source.suffix]
    roots = [source.tree(grammar)]
    if check.tokens:
        roots = list(trees.statements_at(roots[0], prefilter.rarest_places(check.tokens, source.text)))
    for node in (found for root in roots for found in root.find_all(check.spec["configs"][grammar])):
        # In broken code ast-grep skips what does not parse. `a x.b()` is no `a.b()`, as the prefilter has it.
        if prefilter.all_occur(check.tokens, source.text, *trees.span(node)):
            fix = check.spec["fix"]
            hit = Hit(*trees.span(node), edit=() if fix is None else templates.fill(fix, node, source.text))
            if not unless.excuses(check.spec, source, hit):
                yield hit
