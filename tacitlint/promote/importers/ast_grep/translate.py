"""Translate an ast-grep rule into a check that finds the same, and say what could not be carried over.

A language's "hosts" are the languages of the files that may hold its code: JavaScript is also found in HTML.
The project's `languageGlobs` assign further file names to a language, as `html: ["*.vue"]` does.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table
from tacitlint.core.severity import Severity
from tacitlint.lint import check_format, examples, workers
from tacitlint.lint.check import Check, Example
from tacitlint.lint.syntax import ast_grep_files, languages
from tacitlint.lint.syntax.ast_grep_files import LanguageGlobs
from tacitlint.promote.draft import Decline
from tacitlint.promote.importers.ast_grep import paths, utilities
from tacitlint.promote.importers.ast_grep.documents import value_of
from tacitlint.promote.importers.ast_grep.rule_sets import Rule, RuleSet

# As in ast-grep, only an error fails a run.
_SEVERITIES = {
    "error": Severity.ERROR,
    "warning": Severity.WARNING,
    "info": Severity.WARNING,
    "hint": Severity.WARNING,
    "off": Severity.OFF,
}


class Translation(NamedTuple):
    table: Table  # of the check's file
    notes: list[str]  # how the check differs from the rule


def translate(rule: Rule, rule_set: RuleSet, folder: str) -> Translation:
    """Return the check for a rule that runs in `folder`, with notes on how the two differ.

    The rule's tests become the check's examples, except for the tests that the check fails.

    Raise Decline if no check can find what the rule finds, and a UserError if the rule is not valid.
    """
    document = utilities.localize(rule.document, rule_set.utilities)
    language = _language(document, rule_set.config)
    language_globs = _relevant_globs(rule_set.language_globs, language)
    suffixes = ast_grep_files.grammar_by_suffix(language, language_globs).keys()
    scope = paths.translate(document, folder, suffixes)
    table: Table = {
        "message": str(document.get("message", "")).strip() or rule.id,
        "why": "\n".join(str(document[key]).strip() for key in ("note", "url") if key in document),
        "severity": _severity(document).value,
        "paths": scope.globs,
        "pattern": _pattern_table(document, rule.id, language, language_globs),
    }
    notes = list(_notes_on_unread_code(rule_set.config, language, language_globs))
    if scope.dead_globs:
        notes.append(f"as in ast-grep, {paths.why_dead(scope.dead_globs)}")
    if _uses_rewriters(document):
        notes.append("its `rewriters` and its fix are left out: only ast-grep's command can run rewriters")
    else:
        table["pattern"] = _with_fix(table["pattern"], document.get("fix"))

    tests = [test for test in rule_set.tests if str(test.get("id")) == rule.id]
    table["bad"] = [str(code) for test in tests for code in value_of(test, "invalid", list)]
    table["good"] = [str(code) for test in tests for code in value_of(test, "valid", list)]
    tested = _drop_failing_parts(table)
    return Translation(tested.table, notes + tested.notes)


def _language(document: Table, config: Table) -> str:
    name = str(document["language"])
    if name in value_of(config, "customLanguages", dict):
        raise Decline(
            f"`{name}` is a custom language, whose parser is a program that tacitlint will not load"
        )
    if languages.canonical(name) not in languages.BUILT_IN:
        raise Decline(f"`{name}` is not one of ast-grep's languages")
    return languages.canonical(name)


def _severity(document: Table) -> Severity:
    name = str(document.get("severity", "hint"))
    if name not in _SEVERITIES:
        raise UserError(f"`severity` must be one of {', '.join(_SEVERITIES)}, not {name!r}.")
    return _SEVERITIES[name]


def _relevant_globs(all_globs: LanguageGlobs, language: str) -> LanguageGlobs:
    """Return the project's `languageGlobs` that affect which files a rule in `language` reads.

    The globs of the language's hosts add files. Another language's glob matters only if it may take files
    away, as `tsx: ["*.ts"]` takes them from TypeScript.
    """
    hosts = ast_grep_files.hosts_of(language)
    usual_suffixes = ast_grep_files.grammar_by_suffix(language, language_globs={})
    relevant: LanguageGlobs = {}
    for name, globs in all_globs.items():
        if name in hosts:
            relevant[name] = globs
        else:  # a suffix of None means that the glob has no fixed suffix, and so may match a usual one
            relevant[name] = [
                glob for glob in globs if ast_grep_files.suffix_of_glob(glob) in (None, *usual_suffixes)
            ]
    return _without_empty_values(relevant)


def _notes_on_unread_code(config: Table, language: str, language_globs: LanguageGlobs) -> Iterator[str]:
    """Yield a note for each setting that makes ast-grep read code in `language` that a check does not read."""
    for host in ast_grep_files.hosts_of(language):
        for glob in language_globs.get(host, []):
            if ast_grep_files.suffix_of_glob(glob) is None:
                yield f"it does not read all the files of `{glob}` in `languageGlobs`, as that has no fixed suffix"
    # An injection tells ast-grep about code inside another language, such as CSS in a JavaScript string.
    for injection in value_of(config, "languageInjections", list):
        if not isinstance(injection, dict):
            raise UserError("each of `languageInjections` must be a mapping.")
        injected = injection.get("injected")
        names = injected if isinstance(injected, list) else [injected]
        if language in (languages.canonical(str(name)) for name in names):
            yield f"it does not read the {language} that `languageInjections` finds in {injection.get('hostLanguage')}"


def _pattern_table(document: Table, rule_id: str, language: str, language_globs: LanguageGlobs) -> Table:
    """Return the check's `[pattern]` table for a rule's document, without the fix."""
    transform = None if _uses_rewriters(document) else document.get("transform")
    options = {"id": rule_id, "transform": transform, "language_globs": language_globs}
    table = {
        "language": language,
        "rule": document["rule"],
        "constraints": document.get("constraints"),
        "utils": document["utils"],
        "ast_grep": _without_empty_values(options),
    }
    return _without_empty_values(table)


def _without_empty_values(table: Table) -> Table:
    return {key: value for key, value in table.items() if value}


def _uses_rewriters(document: Table) -> bool:
    """True if any step of the rule's `transform` is a `rewrite`."""
    return any(_is_rewrite(step) for step in value_of(document, "transform", dict).values())


def _is_rewrite(step: object) -> bool:
    """True for a step such as `{rewrite: {...}}`, or its short form, the string `rewrite($A, ...)`."""
    if isinstance(step, dict):
        return "rewrite" in step
    return str(step).lstrip().startswith("rewrite")


def _with_fix(pattern: Table, fix: object) -> Table:
    """Return the `[pattern]` table with a rule's `fix` added, if the rule has one.

    A fix is a string or a mapping with a `template`. From a list of fixes, take the first, as
    `ast-grep scan -U` does.
    """
    if isinstance(fix, list):
        fix = fix[0] if fix else None
    if fix is None:
        return pattern
    if not isinstance(fix, dict):
        return pattern | {"fix": str(fix)}
    if "template" not in fix:
        raise UserError("`fix` has no `template`.")
    expansions = {"expand_start": fix.get("expandStart"), "expand_end": fix.get("expandEnd")}
    return pattern | {
        "fix": str(fix["template"]),
        "ast_grep": pattern["ast_grep"] | _without_empty_values(expansions),
    }


@workers.batched
def _drop_failing_parts(table: Table) -> Translation:
    """Return the check's table without the examples that the check fails, and with a note on each omission.

    The fix is dropped too if it fails on a remaining bad example. If a failing example or fix were kept,
    every run would report the check as broken.
    """
    check = check_format.compile_table("rule.toml", table)  # the file name is a placeholder
    bad = [example for example in check.bad if examples.catches(check, example)]
    good = [example for example in check.good if examples.passes(check, example)]
    notes = list(_notes_on_dropped_examples(check, kept_bad=bad, kept_good=good))
    table = table | {"bad": bad, "good": good}
    # The check catches all of `bad`, so any failure here comes from the fix.
    if check.has_fix and (failures := examples.failures(check._replace(bad=bad, good=[]))):
        notes.append(f"its fix is left out, since it {failures[0]}")
        table["pattern"] = {key: value for key, value in table["pattern"].items() if key != "fix"}
    return Translation(table, notes)


def _notes_on_dropped_examples(
    check: Check, kept_bad: list[Example], kept_good: list[Example]
) -> Iterator[str]:
    for example in check.bad:
        if example not in kept_bad:
            yield f"the invalid test {examples.quote(example)} is left out, since a scan finds nothing in it"
    for example in check.good:
        if example not in kept_good:
            yield f"the valid test {examples.quote(example)} is left out, since a scan flags it"
