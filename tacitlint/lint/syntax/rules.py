"""Compile an ast-grep rule for some languages, rejecting mistakes that would silently match nothing.

To *prepare* a rule is to rewrite its patterns with `patterns.prepare`, and to collect its *needs*: the literal
strings that a file must contain for the rule to match.
"""

import re
from itertools import chain
from typing import Any, NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table, suggestion
from tacitlint.lint import regexes
from tacitlint.lint.prefilter import Needs, Token
from tacitlint.lint.syntax import languages, patterns, rule_tokens, trees

_RELATIONS = ("inside", "has", "precedes", "follows")
_RULE_KEYS = ["pattern", "kind", "regex", "nthChild", "range", "all", "any", "not", "matches", *_RELATIONS]
_RELATION_KEYS = [*_RULE_KEYS, "stopBy", "field"]

# Syntax that Rust's regexes, which ast-grep uses, may read differently from Python's.
_RUST_REGEX_SYNTAX = re.compile(
    r"""
    \\[<>pPxuU] | \\b\{   # word boundaries, Unicode classes and code points
    | \[ [^]]* \[         # a class inside a class
    | \(\? (?! : | m\) )  # a named group, or a flag other than `m`
    | \{\s | ,\s          # whitespace in a count, as in `{1, 2}`
    """,
    re.VERBOSE,
)


class CompiledRule(NamedTuple):
    configs: dict[str, Table]  # for each grammar, what `SgNode.find_all` takes
    grammars: dict[str, str]  # the grammar for each file suffix that the rule covers
    # These two rule a text out before it is parsed: a text with a match holds at least one member of each group.
    needs: Needs  # groups of literals
    tokens: list[list[Token]]  # groups of names with the punctuation next to them, such as `.getenv(`
    folds_case: bool  # whether `needs` is to be compared without case


class _Prepared(NamedTuple):
    """A rule, or a part of one, in the form that ast-grep is given, and the literals that any match needs.

    `needs` has groups of literals: `[["a"], ["b", "c"]]` means "a", and also "b" or "c". [] needs nothing.
    """

    rule: Table
    needs: Needs


def compile_config(config: Table, language_names: list[str]) -> CompiledRule:
    """Compile an ast-grep config (`rule`, and perhaps `constraints` and `utils`) for built-in languages."""
    configs = {}
    needs_per_grammar = []
    for language in language_names:
        for grammar, prepared in _prepare_for_language(config, language).items():
            configs[grammar] = config | {"rule": prepared.rule}
            needs_per_grammar.append(prepared.needs)

    grammar_of_suffix = languages.grammar_by_suffix(language_names)
    return CompiledRule(
        configs=configs,
        grammars={suffix: grammar for suffix, grammar in grammar_of_suffix.items() if grammar in configs},
        needs=_needs_in_any_grammar(needs_per_grammar),
        tokens=rule_tokens.required_tokens(config["rule"], grammars=configs.keys()),
        folds_case="php" in configs,  # PHP's keywords ignore case
    )


def needs_of(rule: Table, grammar: str) -> Needs:
    """Return the literals that any match of a rule needs, for a rule that ast-grep will run unchanged."""
    try:
        return _prepare_rule(rule, grammar).needs
    except UserError:  # ast-grep may still accept the rule, so just require no literals
        return []


def _needs_in_any_grammar(needs_per_grammar: list[Needs]) -> Needs:
    """Return the literals that a file must contain for the rule to match, whichever grammar reads it."""
    first = needs_per_grammar[0]
    if all(needs == first for needs in needs_per_grammar):
        return first  # `needs_of_any` keeps only one group of each, which would rule out fewer files
    return regexes.needs_of_any(needs_per_grammar)


def _prepare_for_language(config: Table, language: str) -> dict[str, _Prepared]:
    """Return a config's prepared rule, by grammar, for each grammar of the language that accepts the rule.

    Raise a UserError only if every grammar rejects the rule. So a JSX pattern is valid for `typescript`, though
    only the grammar of .tsx files can read it.
    """
    by_grammar = {}
    errors = []
    grammar_of_suffix = languages.grammar_by_suffix([language])
    for grammar in dict.fromkeys(grammar_of_suffix.values()):  # each grammar once
        try:
            prepared = _prepare_rule(config["rule"], grammar)
            validate(config | {"rule": prepared.rule}, grammar)
        except UserError as error:
            errors.append(error)
        else:
            by_grammar[grammar] = prepared
    if not by_grammar:
        raise errors[0]
    return by_grammar


def validate(config: Any, grammar: str) -> None:
    """Have ast-grep load a config. If it cannot, raise a UserError with the root cause."""
    try:
        trees.parse("", grammar).find(config)  # searching an empty file is enough to load it
    except Exception as error:  # ast-grep raises a bare Exception for a malformed rule
        # The message lists the causes as "0: ...", "1: ..." with the deepest last. A backtrace may follow.
        causes = str(error).partition("Stack backtrace")[0].strip().splitlines()
        root_cause = re.sub(r"^\s*\d+: ", "", causes[-1]).strip()
        raise UserError(f"ast-grep rejects the pattern or rule for {grammar}: {root_cause}") from error


def _prepare_rule(rule: object, grammar: str, known_keys: list[str] = _RULE_KEYS) -> _Prepared:
    """Prepare a rule, and the rules under its `all`, `any`, `not` and relations.

    Raise a UserError for a mistake such as an unknown key.
    """
    if not isinstance(rule, dict):
        raise UserError(f"a rule must be a table, not {rule!r}.")
    prepared = {}
    needs = []
    for key, value in rule.items():
        if key not in known_keys:  # ast-grep itself ignores a misspelt key inside a relation
            raise UserError(f"unknown key `{key}` in `rule`. {suggestion(key, known_keys)}")
        prepared[key], value_needs = _prepare_value(key, value, grammar)
        needs += value_needs
    # The loop only copied `pattern`. Prepare it last, because its variants may be added to the prepared `all`.
    if isinstance(rule.get("pattern"), str):
        prepared, pattern_needs = _prepare_pattern(prepared, grammar)
        needs += pattern_needs
    return _Prepared(prepared, needs)


def _prepare_value(key: str, value: object, grammar: str) -> tuple[object, Needs]:
    """Return the value to give ast-grep for one key of a rule, and the literals that the value needs.

    A value of the wrong type is passed on, for ast-grep to reject.
    """
    if key in ("all", "any") and isinstance(value, list):
        parts = [_prepare_rule(part, grammar) for part in value]
        part_needs = [part.needs for part in parts]
        # A match of `any` needs the literals of just one part, and a match of `all` those of every part.
        needs = regexes.needs_of_any(part_needs) if key == "any" else list(chain.from_iterable(part_needs))
        return [part.rule for part in parts], needs
    if key in _RELATIONS:
        return _prepare_rule(value, grammar, known_keys=_RELATION_KEYS)
    if key == "not":
        return _prepare_rule(value, grammar).rule, []  # a match need not contain the literals of a `not`
    if key == "regex" and isinstance(value, str):
        return value, _regex_needs(value)
    return value, []


def _prepare_pattern(rule: Table, grammar: str) -> _Prepared:
    """Return a rule with its `pattern` in a form that works in ast-grep, and the literals that the pattern needs.

    A pattern with several variants becomes an `any` of them: `f($$$, x, $$$)` also stands for `f($$$, x)`,
    `f(x, $$$)` and `f(x)`.
    """
    variant_texts = patterns.variants(rule["pattern"].strip())
    variants = [patterns.prepare(variant_text, grammar) for variant_text in variant_texts]
    # A match contains every word of the pattern. All variants have the same words, so use the first.
    needs = [[word] for word in variants[0].words]
    if len(variants) == 1:
        return _Prepared(rule | {"pattern": variants[0].pattern}, needs)
    any_variant = {"any": [{"pattern": variant.pattern} for variant in variants]}
    other_keys = {key: value for key, value in rule.items() if key != "pattern"}
    # Nest `any_variant` under `all`, because the rule may already have an `any` key.
    return _Prepared(other_keys | {"all": [any_variant, *rule.get("all", [])]}, needs)


def _regex_needs(regex: str) -> Needs:
    """Return the literals that a Rust regex needs, or [] if Python's regex parser might misread it."""
    if _RUST_REGEX_SYNTAX.search(regex):
        return []
    try:
        return regexes.needs(regex)
    except re.error:
        return []
