"""A draft from a lesson's "Pattern" field, which holds a regex or an ast-grep pattern.

The pattern was written for another tool, and often by a model, so it needs the same evidence as any other draft.
An example that is made up from the pattern cannot show that the check passes correct code. So the check blocks only
if the lesson has a bad and a good example of its own.
"""

import itertools
import re
from collections.abc import Iterator

import yaml

from tacitlint.core.schema import Table
from tacitlint.lint import check_format, examples, regexes
from tacitlint.lint.syntax import languages, trees
from tacitlint.papercuts import field_values, fields, pairs
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.drafters.grep import posix_regex
from tacitlint.promote.evidence import lesson_examples
from tacitlint.promote.isolation import run_in_worker
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import PROGRAMMING_GRAMMARS, Repository

ORIGIN = "its Pattern field"

_BLOCKING_SEVERITIES = ("", "error", "critical", "blocker", "high")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "'": "'", '"': '"'}
_PUNCTUATION_OF_CODE = re.compile(r"[(\[{=;]|\w\.[A-Za-z]")
_UNRELATED_CODE = "x"  # the good example of a lesson that gives none


def drafts(lesson: Lesson, repository: Repository) -> Iterator[list[Draft]]:
    """Yield alternative drafts for the lesson's pattern, best first, each in a list of its own.

    Yields nothing if the lesson has no pattern. Raises Decline if the pattern cannot be made into a check.
    """
    pattern = fields.search_pattern(lesson.text)
    if not pattern:
        return
    scope_globs = fields.scope_globs(lesson.text)
    if fields.text_of(lesson.text, fields.SCOPE) and not scope_globs:
        raise Decline("its Scope field takes a model to read", is_final=True)
    # A draft's `paths` start at the lesson's folder. Finding its language and examples takes globs from the root.
    shared_keys: Table = {"paths": scope_globs} | _severity_keys(lesson)
    paths_from_root = scope.intersect(lesson.scope, scope.from_root(lesson.folder, scope_globs))

    if _is_for_ast_grep(pattern, lesson):
        alternatives = [{"pattern": _ast_grep_table(pattern, paths_from_root, repository)}]
        made_up_match = _fill_metavariables(pattern)
    else:
        regex = posix_regex.from_perl(pattern)
        regexes.validate(regex, key="Pattern")
        made_up_match = run_in_worker(lambda: regexes.sample(regex), subject="its Pattern") or ""
        alternatives = _grep_tables(regex, made_up_match)
    for alternative in alternatives:
        table = shared_keys | alternative
        yield [Draft(table | _examples(table, made_up_match, paths_from_root, lesson), ORIGIN)]


def _severity_keys(lesson: Lesson) -> Table:
    """Return the keys that make the check a warning, or {} if the check may block.

    It may block if the lesson has a bad and a good example, and its "Severity" field is absent or says
    something like "error".
    """
    if fields.value_of(lesson.text, "severity").lower() not in _BLOCKING_SEVERITIES:
        return {"severity": "warning"}
    if pairs.find(lesson.text) is None:
        return {"severity": "warning", "demoted": "Its lesson has no bad and good example to prove it on."}
    return {}


def _is_for_ast_grep(pattern: str, lesson: Lesson) -> bool:
    """True if the pattern is for ast-grep, and False if it is a regex.

    The lesson's "Engine" field decides. Without that field, look for a metavariable such as `$A` and no backslash.
    """
    if engine := fields.value_of(lesson.text, "engine").lower():
        return "ast" in engine
    return "\\" not in pattern and field_values.METAVARIABLE.search(pattern) is not None


def _grep_tables(regex: str, made_up_match: str) -> list[Table]:
    """Return the `[grep]` checks to try for a regex, best first. `made_up_match` is a text that the regex matches.

    If that text looks like code, first try a check that skips comments and strings, and then one on all the text.
    Plain words, such as the name of an AI model, are mostly found in strings, so they get only the second check.
    """
    anywhere: Table = {"grep": {"regex": regex}}
    if not _PUNCTUATION_OF_CODE.search(made_up_match):
        return [anywhere]
    return [{"grep": {"regex": regex, "where": "code"}}, anywhere]


def _ast_grep_table(pattern: str, paths: list[str], repository: Repository) -> Table:
    """Return the `[pattern]` table for code with metavariables, or for an ast-grep rule in YAML.

    Raises Decline if the language is unknown, or if the YAML does not parse as a mapping.
    """
    grammars = _grammars_in_scope(paths, repository)
    if not grammars:
        raise Decline("the language of its Pattern is not known. Name the files in a Scope field")
    if not pattern.startswith("rule:"):
        return {"language": grammars, "match": pattern}
    try:
        config = yaml.safe_load(pattern)
    except yaml.YAMLError as error:
        raise Decline("its Pattern is not valid YAML") from error
    if not isinstance(config, dict):
        raise Decline("its Pattern is not an ast-grep rule")
    rule_keys = {key: config[key] for key in ("rule", "constraints", "utils") if key in config}
    return {"language": grammars} | rule_keys


def _grammars_in_scope(paths: list[str], repository: Repository) -> list[str]:
    """Return the grammars of the programming languages that the globs in `paths` name, as `*.py` names Python.

    If the globs name none, return the most common grammar of the files that they cover; [] if they cover no code.
    """
    grammars = [_grammar(scope.example_path(glob)) for glob in scope.included(paths)]
    named = [grammar for grammar in dict.fromkeys(grammars) if grammar in PROGRAMMING_GRAMMARS]
    if named:
        return named
    main_grammar = repository.main_grammar(paths)
    return [main_grammar] if main_grammar else []


def _grammar(path: str) -> str | None:
    return languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path))


def _fill_metavariables(pattern: str) -> str:
    """Return code that an ast-grep pattern matches: `f($A, $$$REST)` gives `f(x, x)`."""
    return re.sub(r"\$\$\$[A-Z_0-9]*|\$[A-Z_][A-Z_0-9]*", "x", pattern)


def _examples(table: Table, made_up_match: str, paths: list[str], lesson: Lesson) -> Table:
    """Return the `bad` and `good` keys for the check in `table`, whose globs from the root are `paths`.

    Use the lesson's own bad and good example, if it has them. Otherwise try several guesses at a bad example.
    Raises Decline unless some bad example both parses and is caught by the check.
    """
    if pair := pairs.find(lesson.text):
        bad_candidates, good = [pair.bad], pair.good
    else:
        bad_candidates, good = _guess_bad_examples(made_up_match, lesson), _UNRELATED_CODE
    # Each example is given as a file, so that it is read in the language that the lesson is about.
    example_paths = [
        scope.example_path(glob, _example_name(table)) for glob in scope.included(paths) or ["**"]
    ]
    for code, path in itertools.product(filter(None, bad_candidates), example_paths):
        keys: Table = {"bad": [{path: code}], "good": [{path: good}]}
        # A check must have a message to compile. Any text will do.
        check = check_format.compile_table("draft.toml", table | keys | {"message": ORIGIN, "paths": paths})
        if examples.catches(check, {path: code}) and _parses(code, path):
            return keys
    raise Decline("no real code that its Pattern matches could be made up. Add a bad and a good example")


def _guess_bad_examples(made_up_match: str, lesson: Lesson) -> list[str]:
    """Return code that may break the rule: the made-up match, and the inline code that the rule does not recommend.

    These may be fragments, so each is completed in several ways.
    """
    recommended = lesson_examples.recommended(lesson)
    spans = [span for span in fields.code_spans(lesson.rule) if span not in recommended]
    return [code for fragment in [made_up_match, *spans] for code in _completions(fragment)]


def _example_name(table: Table) -> str:
    """Return a file name for the examples of a check whose globs name no type of file."""
    language = table["pattern"]["language"][0] if "pattern" in table else "python"
    suffixes = list(languages.grammar_by_suffix([language]))
    return f"example{suffixes[0]}"


def _parses(code: str, path: str) -> bool:
    """True if the code parses in the language of `path`, or if that language has no built-in grammar."""
    grammar = _grammar(path)
    if grammar is None or grammar not in languages.BUILT_IN:
        return True
    return run_in_worker(lambda: trees.is_code(code, grammar), subject="its Pattern's example")


def _completions(fragment: str) -> list[str]:
    """Return three guesses at complete code for a fragment, or [] for an empty fragment. Not all will parse."""
    if not fragment:
        return []
    code = f"x{fragment}" if fragment.startswith(".") else fragment
    return [
        _closed(code),  # `.trim(` gives `x.trim()`
        _closed(f"{code} x"),  # `a ==` gives `a == x`
        _closed(code) + " {}",  # `if (a` gives `if (a) {}`
    ]


def _closed(code: str) -> str:
    """Return code with its open quote and its open brackets closed: `f(["a` gives `f(["a"])`."""
    closers: list[str] = []  # innermost last
    for character in code:
        is_in_string = bool(closers) and closers[-1] in "'\""
        if closers and character == closers[-1]:
            closers.pop()
        elif character in _CLOSERS and not is_in_string:
            closers.append(_CLOSERS[character])
    return code + "".join(reversed(closers))
