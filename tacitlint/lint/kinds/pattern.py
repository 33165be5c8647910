"""The `[pattern]` kind: code of a given shape, found by ast-grep.

A config is what ast-grep searches with: a dict of a `rule`, and perhaps `constraints` and `utils`. A rule's
shape is a simpler rule, quick to load, that every match also fits.
"""

# ruff: noqa: PLC0415 (a hook only searches, and most checks have no fix; the rest is slow to import)

from collections.abc import Iterator
from typing import Any

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.core.schema import ANY_TEXT, TABLE, TEXTS, Key, Table, suggestion
from tacitlint.lint import prefilter
from tacitlint.lint.check import Check
from tacitlint.lint.fix.replacement import Replacement
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.kinds.helpers import unless
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, narrowing, trees

_KEYS = {
    "language": Key(TEXTS, "One or more of ast-grep's languages.", required=True),
    "match": Key(TEXTS, "Code with metavariables, such as `console.log($$$A)`. A list means any of them."),
    "rule": Key(TABLE, "An ast-grep rule. With `match`, both must hold."),
    "constraints": Key(TABLE, "An ast-grep rule for each metavariable that needs one."),
    "utils": Key(TABLE, "Named rules, for `matches`."),
    **unless.KEYS,
    "fix": Key(ANY_TEXT, "The code that replaces a match, with its metavariables: `log.info($$$A)`."),
    "ast_grep": Key(TABLE, "Only `import` writes it. The rule then finds and fixes just what ast-grep does."),
}


class Spec(unless.Spec):
    configs: dict[str, Any]  # an ast-grep config for each grammar
    shapes: dict[str, Table | None]  # the `narrowing.shape_of` each config's rule
    looks_outside: bool  # whether the check's `needs` may lie outside a match
    search_cost: int  # see `narrowing.cost_of_search`
    fix: list[str] | None  # a `templates.Template`
    patterns: list[str]  # every match fits one of these; empty if the rule has no such patterns


class Pattern(Kind):
    summary = "Code of a given shape, found by ast-grep."
    keys = _KEYS
    matches_syntax = True
    key_that_waives_examples = "ast_grep"

    def compile(self, table: Table) -> Compiled:
        from tacitlint.lint.fix import templates, unmatched_code
        from tacitlint.lint.kinds.helpers import imported_rule
        from tacitlint.lint.syntax import rules

        config = _ast_grep_config(table)
        _validate_languages(table["language"])
        if table["ast_grep"] is not None:  # an imported rule, which must act exactly as in ast-grep
            return imported_rule.compile_table(table, config)
        rule = rules.compile_config(config, table["language"])
        # An empty `fix` is a fix too: it deletes the match.
        fix = None if table["fix"] is None else templates.parse(table["fix"], rule.configs)
        # Kept so that `_fix` can tell whether a match holds more code than its pattern spells out.
        patterns = unmatched_code.patterns_of(config["rule"])
        spec = {
            "configs": rule.configs,
            "shapes": {grammar: narrowing.shape_of(each["rule"]) for grammar, each in rule.configs.items()},
            "looks_outside": narrowing.looks_outside(config["rule"]),
            "search_cost": narrowing.cost_of_search(config),
            "fix": fix,
            "patterns": patterns,
        }
        return Compiled(
            spec | unless.compile_keys(table),
            grammars=rule.grammars,
            needs=rule.needs,
            tokens=rule.tokens,
            folds_case=rule.folds_case,
        )

    def find_in_source(self, check: Check, source: Source) -> Iterator[Hit]:
        if check.is_imported_rule:
            from tacitlint.lint.kinds.helpers import imported_rule

            yield from imported_rule.find(check, source)
            return
        spec: Spec = check.spec
        grammar = check.grammars[source.suffix]
        for node in _matching_nodes(check, source):
            start, end = trees.span(node)
            # Drop a match that lacks `check.tokens`, the words and punctuation that the pattern spells out.
            # ast-grep gives such matches in code that does not parse: the pattern `a.b()` matches `a x.b()`.
            # Only files with the tokens are searched, so reporting these would depend on the rest of the file.
            if not prefilter.all_occur(check.tokens, source.text, start, end):
                continue
            hit = Hit(start, end, fix=_fix(spec, node, source.text, grammar))
            if not unless.allows(spec, source, hit):
                yield hit


def _fix(spec: Spec, match: SgNode, text: str, grammar: str) -> Replacement | None:
    """Return what replaces a match in a file's `text`, or None if there is no fix or it would lose any text."""
    template, patterns = spec["fix"], spec["patterns"]
    if template is None:
        return None
    from tacitlint.lint.fix import templates, unmatched_code

    # `f($A)` also matches Ruby's `f(a) { b }`, whose block the fix would drop.
    if unmatched_code.exists(patterns, match, text):
        return None
    # A match of `var $A = $B` includes the statement's `;`. If no pattern spells out the `;`, the fix keeps it.
    if patterns and match.text().endswith(";") and not any(each.rstrip().endswith(";") for each in patterns):
        template = templates.with_semicolon(template, match, text)
    return templates.fill(template, match, text, grammar)


def _ast_grep_config(table: Table) -> Table:
    """Return the config that a table's `match`, `rule`, `constraints` and `utils` stand for."""
    parts = []
    if table["match"]:
        parts.append({"any": [{"pattern": pattern} for pattern in table["match"]]})
    if table["rule"]:
        parts.append(table["rule"])
    if not parts:
        raise UserError('`[pattern]` needs `match` or `rule`, such as `match = "console.log($$$A)"`.')
    config = {"rule": parts[0] if len(parts) == 1 else {"all": parts}}
    return config | {key: table[key] for key in ("constraints", "utils") if table[key]}


def _validate_languages(names: list[str]) -> None:
    for name in names:
        if languages.canonical(name) not in languages.BUILT_IN:
            raise UserError(
                f"`language` {name!r} is not built into ast-grep. "
                f"{suggestion(name, list(languages.BUILT_IN))} Or use `[query]` or `[grep]`."
            )


def single_pattern_config(check: Check, grammar: str) -> Any | None:
    """Return the ast-grep config of a `[pattern]` check that is one `match` with no `rule`, or else None.

    The rule of such a config is `{"any": [{"pattern": ...}]}`. An imported ast-grep rule always gives None.
    """
    if check.is_imported_rule:
        return None
    spec: Spec = check.spec
    config = spec["configs"][grammar]
    if config["rule"].keys() != {"any"}:
        return None
    first, *others = config["rule"]["any"]
    return config if first.keys() == {"pattern"} and not others else None


def _matching_nodes(check: Check, source: Source) -> Iterator[SgNode]:
    """Yield ast-grep's matches. For speed, the parts of the tree that cannot hold one are skipped."""
    spec: Spec = check.spec
    grammar = check.grammars[source.suffix]
    for subtree in _subtrees_to_search(check, source, grammar):
        yield from subtree.find_all(spec["configs"][grammar])


def _subtrees_to_search(check: Check, source: Source, grammar: str) -> list[SgNode]:
    """Return subtrees that hold every match, in the order of the text."""
    spec: Spec = check.spec
    root = source.tree(grammar)
    shape = spec["shapes"][grammar]
    if shape is None:  # then there is no quick way to rule out a subtree
        return [root]
    shape_cost = narrowing.cost_of_search(shape)
    candidates = [root]
    if offsets := _offsets_of_needed_words(check, source.text, shape_cost):
        candidates = list(narrowing.subtrees(root, shape, offsets, shape_cost))
        if not spec["looks_outside"]:  # then a match itself holds all the literals that the check needs
            candidates = [node for node in candidates if check.may_match(node.text())]
    return narrowing.worth_searching(root, candidates, shape, shape_cost, spec["search_cost"])


def _offsets_of_needed_words(check: Check, text: str, shape_cost: int) -> list[int] | None:
    """Return the sorted offsets of words in `text`, such that every match contains at least one of the offsets.

    Return None if no such words are known. With no `tokens`, also if the `needs` are too frequent to save time.
    """
    spec: Spec = check.spec
    if check.tokens:
        return prefilter.offsets_of_rarest(check.tokens, text)
    if check.needs and not check.folds_case and not spec["looks_outside"]:
        # `shape_cost` is the cost of starting one search, in characters searched. With more offsets than this,
        # a search at each offset would cost more than one search of the whole text.
        max_offsets = len(text) // shape_cost
        return prefilter.offsets_of_rarest_literals(check.needs, text, limit=max_offsets)
    return None


KIND = Pattern()
