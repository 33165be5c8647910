"""Compile a `[pattern]` table into ast-grep configs, guarding against rules that silently match nothing."""

import re
from typing import Any

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table, suggestion
from tacitlint.lint import regexes
from tacitlint.lint.check import Needs
from tacitlint.lint.kinds import Compiled
from tacitlint.lint.prefilter import Token
from tacitlint.lint.syntax import languages, trees

METAVARIABLE = re.compile(r"\$\$\$[A-Z_][A-Z0-9_]*|\$\$\$|\$\$?[A-Z_][A-Z0-9_]*")
_MANY = r"\$\$\$[A-Z0-9_]*"
_RELATIONS = ("inside", "has", "precedes", "follows")
_RULE_KEYS = ["pattern", "kind", "regex", "nthChild", "range", "all", "any", "not", "matches", *_RELATIONS]
_PLACEHOLDER = "META"
_C_LIKE_CALLS = {"python", "javascript", "typescript", "tsx", "go", "java", "csharp", "rust"}


def compile(table: Table) -> Compiled:
    parts = [{"any": [{"pattern": text} for text in table["match"]]}] if table["match"] else []
    parts += [table["rule"]] if table["rule"] else []
    if not parts:
        raise UserError('`[pattern]` needs `match` or `rule`, such as `match = "console.log($$$A)"`.')
    rule = parts[0] if len(parts) == 1 else {"all": parts}
    extras = {key: table[key] for key in ("constraints", "utils") if table[key]}
    configs: Table = {}
    needs = []
    for name in table["language"]:
        if languages.canonical(name) not in languages.BUILT_IN:
            raise UserError(
                f"`language` {name!r} is not built into ast-grep. "
                f"{suggestion(name, list(languages.BUILT_IN))} Or use `[query]` or `[grep]`."
            )
        grammars = dict.fromkeys(languages.grammars([name]).values())
        errors = []
        for grammar in grammars:
            try:
                sound_rule, needed = _compile_rule(rule, grammar)
                configs[grammar] = _validated({"rule": sound_rule, **extras}, grammar)
                needs.append(needed)
            except UserError as error:
                errors.append(error)
        if len(errors) == len(grammars):  # JSX is fine for `typescript`, though only .tsx files have it
            raise errors[0]
    covered = {suffix: g for suffix, g in languages.grammars(table["language"]).items() if g in configs}
    return Compiled(
        {"configs": configs, "fix": None if table["fix"] is None else _template(table["fix"], configs)},
        grammars=covered,
        needs=needs[0] if all(own == needs[0] for own in needs) else regexes.either(needs),
        tokens=_tokens(rule) if configs.keys() <= _C_LIKE_CALLS else [],
        folds_case="php" in configs,  # its keywords have no case
    )


def _template(fix: str, configs: Table) -> list[str]:
    """Text and metavariables in turn."""
    parts = re.split(f"({METAVARIABLE.pattern})", fix)
    bound = {name for name in METAVARIABLE.findall(str(configs)) if name.lstrip("$")[:1] not in ("", "_")}
    for name in set(parts[1::2]) - bound:
        raise UserError(
            f"`fix` uses `{name}`, which the pattern does not capture. {suggestion(name, sorted(bound))}"
        )
    return parts


def _validated(config: Any, grammar: str) -> Any:
    try:
        trees.parse("", grammar).find(config)
    except Exception as error:  # ast-grep raises a bare Exception for a malformed rule
        lines = str(error).partition("Stack backtrace")[0].strip().splitlines()
        cause = re.sub(r"^\s*\d+: ", "", lines[-1]).strip()
        raise UserError(f"ast-grep rejects the pattern or rule for {grammar}: {cause}") from error
    return config


def _compile_rule(rule: Any, grammar: str, related: bool = False) -> tuple[Table, Needs]:
    """The rule with its patterns made to work, and the literals that any match needs."""
    if not isinstance(rule, dict):
        raise UserError(f"a rule must be a table, not {rule!r}.")
    known = _RULE_KEYS + (["stopBy", "field"] if related else [])
    result, needs = dict(rule), []
    for key, value in rule.items():
        if key not in known:  # ast-grep itself ignores a misspelt key inside a relation
            raise UserError(f"unknown key `{key}` in `rule`. {suggestion(key, known)}")
        if key in ("all", "any") and isinstance(value, list):
            compiled = [_compile_rule(item, grammar) for item in value]
            result[key], own = [item for item, _ in compiled], [needed for _, needed in compiled]
            needs += regexes.either(own) if key == "any" else [literals for n in own for literals in n]
        elif key in (*_RELATIONS, "not"):
            result[key], needed = _compile_rule(value, grammar, related=key != "not")
            needs += needed if key != "not" else []
        elif key == "regex" and isinstance(value, str):
            needs += _regex_needs(value)
    if isinstance(rule.get("pattern"), str):
        forms = [_compile_pattern(form, grammar) for form in _forms(rule["pattern"].strip())]
        needs += forms[0][1]
        if len(forms) == 1:
            result["pattern"] = forms[0][0]
        else:
            del result["pattern"]
            result["all"] = [{"any": [{"pattern": form} for form, _ in forms]}, *result.get("all", [])]
    return result, needs


def _forms(pattern: str) -> list[str]:
    """In `f($$$, x, $$$)` ast-grep demands both commas. People mean `x` in any position."""
    found = re.search(rf"({_MANY}\s*,\s*)((?:(?!\$\$\$).)+?)(\s*,\s*{_MANY})", pattern, re.DOTALL)
    if not found:
        return [pattern]
    start, end = pattern[: found.start()], pattern[found.end() :]
    return [start + left + found[2] + right + end for left in (found[1], "") for right in (found[3], "")]


def _compile_pattern(pattern: str, grammar: str) -> tuple[Any, Needs]:
    """Try the pattern on an instance of itself; give it a context if it fails without one."""
    sigil = "$" if grammar in ("php", "bash") else ""
    instance = METAVARIABLE.sub(sigil + _PLACEHOLDER, pattern)
    around = trees.setting(instance, grammar)
    node = trees.parse_fragment(instance, grammar)
    if around is None or node is None:
        # A metavariable may stand where no name can, so only open brackets are sure to be a mistake.
        bare = re.sub(r"\"[^\"]*\"|'[^']*'", "", pattern)
        if any(bare.count(left) != bare.count(right) for left, right in ("()", "[]", "{}")):
            raise UserError(
                f"the pattern `{pattern}` is not complete {grammar} code, so it would match nothing. "
                "Close its brackets, and write `$$$` for any arguments."
            )
        return pattern, []
    in_context = {"context": around[0] + pattern + around[1], "selector": node.kind()}
    for form in (pattern, in_context) if any(around) else (pattern,):
        if _finds(form, node):
            return form, _words(node) if node.text() == instance else []
    return pattern, []


def _finds(pattern: Any, node: SgNode) -> bool:
    try:
        return node.matches(pattern=pattern)
    except RuntimeError:
        return False


def _words(node: SgNode) -> Needs:
    leaves = [leaf for leaf in trees.walk(node) if leaf.is_leaf() and "comment" not in leaf.kind()]
    if any("comment" in inner.kind() for inner in trees.walk(node)):
        return []
    return [
        [leaf.text()] for leaf in leaves if re.fullmatch(r"\w+", leaf.text()) and "META" not in leaf.text()
    ]


def _regex_needs(regex: str) -> Needs:
    """A rule's regex is Rust's. Read it as Python's only where the two cannot differ."""
    if re.search(r"\\[<>pPxuU]|\\b\{|\[[^]]*\[|\(\?(?!:|m\))|\{\s|,\s", regex):
        return []
    try:
        return regexes.needs(regex)
    except re.error:
        return []


def _tokens(rule: Table) -> list[list[Token]]:
    """The names of the rule's own pattern that stand in a dotted name, in a call or as a last argument."""
    groups = [group for part in rule.get("all", []) for group in _tokens(part)]
    alternatives = [_tokens(part) for part in rule.get("any", [])]
    if alternatives and all(alternatives):
        groups += (
            alternatives[0]
            if len(alternatives) == 1
            else [[token for own in alternatives for token in own[0]]]
        )
    pattern = rule.get("pattern")
    if isinstance(pattern, str) and re.fullmatch(r"[\w$.,=() ]+", pattern, re.ASCII):
        found = re.findall(r"(?:(?<=\w)(\.)|(?<![\w$.]))([A-Za-z_]\w*)(?=([.(])|[ ,)]|$)", pattern)
        own = [token for token in found if token[0] or token[2]]
        if "$$" not in pattern:
            own += [(",", word, ")") for word in re.findall(r", ?([A-Za-z_]\w*)\)", pattern)]
        groups += [[token] for token in sorted(own, key=lambda token: -len(token[1]))]
    return groups
