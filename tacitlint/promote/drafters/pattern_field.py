"""A draft from a lesson's "Pattern" field, which holds a regex or an ast-grep pattern.

The pattern was written for another tool, and often by a model, so it needs the same evidence as any other draft.
An example that is made up from a pattern cannot show that it passes correct code. So the check blocks only if the
lesson has a bad and a good example of its own.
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
    """Yield the readings of the lesson's pattern, if it has one. Raises Decline if it cannot be made a check."""
    pattern = fields.search_pattern(lesson.text)
    if not pattern:
        return
    scope_globs = fields.scope_globs(lesson.text)
    if fields.text_of(lesson.text, fields.SCOPE) and not scope_globs:
        raise Decline("its Scope field takes a model to read", is_final=True)
    common: Table = {"paths": scope_globs}
    if fields.value_of(lesson.text, "severity").lower() not in _BLOCKING_SEVERITIES:
        common["severity"] = "warning"
    elif pairs.find(lesson.text) is None:
        common |= {"severity": "warning", "demoted": "Its lesson has no bad and good example to prove it on."}
    paths = scope.intersect(lesson.scope, scope.from_root(lesson.folder, scope_globs))

    if _is_for_ast_grep(pattern, lesson):
        kinds = [{"pattern": _ast_grep_table(pattern, paths, repository)}]
        made_up = _fill_metavariables(pattern)
    else:
        regex = posix_regex.from_perl(pattern)
        regexes.validate(regex, key="Pattern")
        made_up = run_in_worker(lambda: regexes.sample(regex), subject="its Pattern") or ""
        kinds = _grep_tables(regex, made_up)
    for kind in kinds:
        table = common | kind
        yield [Draft(table | _examples(table, made_up, paths, lesson), ORIGIN)]


def _is_for_ast_grep(pattern: str, lesson: Lesson) -> bool:
    if engine := fields.value_of(lesson.text, "engine").lower():
        return "ast" in engine
    return "\\" not in pattern and field_values.METAVARIABLE.search(pattern) is not None


def _grep_tables(regex: str, sample: str) -> list[Table]:
    """Return the checks that a regex may stand for: one on code alone, and one on all the text.

    Mere words, such as a model's name, mostly stand in strings. A check on code alone would never find them.
    """
    anywhere: Table = {"grep": {"regex": regex}}
    if not _PUNCTUATION_OF_CODE.search(sample):
        return [anywhere]
    return [{"grep": {"regex": regex, "where": "code"}}, anywhere]


def _ast_grep_table(pattern: str, paths: list[str], repository: Repository) -> Table:
    """Return the `[pattern]` table for code with metavariables, or for an ast-grep rule in YAML."""
    grammars = [_grammar(scope.example_path(glob)) for glob in scope.included(paths)]
    named = [grammar for grammar in dict.fromkeys(grammars) if grammar in PROGRAMMING_GRAMMARS]
    if not named and (main_grammar := repository.main_grammar(paths)):
        named = [main_grammar]
    if not named:
        raise Decline("the language of its Pattern is not known. Name the files in a Scope field")
    if not pattern.startswith("rule:"):
        return {"language": named, "match": pattern}
    try:
        config = yaml.safe_load(pattern)
    except yaml.YAMLError as error:
        raise Decline("its Pattern is not valid YAML") from error
    if not isinstance(config, dict):
        raise Decline("its Pattern is not an ast-grep rule")
    return {"language": named} | {
        key: config[key] for key in ("rule", "constraints", "utils") if key in config
    }


def _grammar(path: str) -> str | None:
    return languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path))


def _fill_metavariables(pattern: str) -> str:
    """Return code that an ast-grep pattern matches: `f($A, $$$REST)` gives `f(x, x)`."""
    return re.sub(r"\$\$\$[A-Z_0-9]*|\$[A-Z_][A-Z_0-9]*", "x", pattern)


def _examples(table: Table, made_up: str, paths: list[str], lesson: Lesson) -> Table:
    """Return the check's `bad` and `good` keys. The lesson's own examples are preferred to made-up ones.

    Raises Decline if the check catches none of them.
    """
    # Each example is given as a file, so that it is read in the language that the lesson is about.
    example_paths = [
        scope.example_path(glob, _example_name(table)) for glob in scope.included(paths) or ["**"]
    ]
    pair = pairs.find(lesson.text)
    recommended = lesson_examples.recommended(lesson)
    spans = [span for span in fields.code_spans(lesson.rule) if span not in recommended]
    candidates = [pair.bad] if pair else [code for part in [made_up, *spans] for code in _completions(part)]
    good = pair.good if pair else _UNRELATED_CODE

    for code, path in itertools.product(filter(None, candidates), example_paths):
        keys: Table = {"bad": [{path: code}], "good": [{path: good}]}
        check = check_format.compile_table("draft.toml", table | keys | {"message": ORIGIN, "paths": paths})
        if examples.catches(check, {path: code}) and _parses(code, path):
            return keys
    raise Decline("no real code that its Pattern matches could be made up. Add a bad and a good example")


def _example_name(table: Table) -> str:
    """Return a file name for the examples of a check whose globs name no type of file."""
    language = table["pattern"]["language"][0] if "pattern" in table else "python"
    return "example" + next(iter(languages.grammar_by_suffix([language])))


def _parses(code: str, path: str) -> bool:
    """True if the code parses in the language of `path`, or if there is no grammar to tell."""
    grammar = _grammar(path)
    if grammar is None or grammar not in languages.BUILT_IN:
        return True
    return run_in_worker(lambda: trees.is_code(code, grammar), subject="its Pattern's example")


def _completions(fragment: str) -> list[str]:
    """Return ways to make code of a fragment: `.trim(` may be `x.trim()`, and `a ==` may be `a == x`."""
    if not fragment:
        return []
    start = f"x{fragment}" if fragment.startswith(".") else fragment
    closed = _closed(start)
    return [closed, _closed(f"{start} x"), f"{closed} {{}}"]


def _closed(code: str) -> str:
    """Return code with its open quote and its open brackets closed."""
    closers: list[str] = []
    for character in code:
        if closers and character == closers[-1]:
            closers.pop()
        elif character in _CLOSERS and not (closers and closers[-1] in "'\""):
            closers.append(_CLOSERS[character])
    return code + "".join(reversed(closers))
