"""A `[pattern]` with an `ast_grep` table: an imported rule, which finds and fixes just what ast-grep does.

tacitlint widens other patterns to match what their author meant, and adds parentheses to their fixes where
needed. An imported rule was developed against ast-grep, so either step would change the rule's meaning.
"""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Edit
from tacitlint.core.schema import TABLE, TEXT, TEXTS, Key, Table, read_table
from tacitlint.core.text import collapse_whitespace
from tacitlint.lint.check import Check
from tacitlint.lint.fix import ast_grep_templates
from tacitlint.lint.fix.replacement import Replacement
from tacitlint.lint.kinds.base import Compiled, Hit
from tacitlint.lint.kinds.helpers import unless
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import ast_grep_files, ast_grep_ignores, languages, rules, trees

_KEYS = {
    "id": Key(TEXT, "The rule's id, as `ast-grep-ignore` comments spell it.", required=True),
    "transform": Key(TABLE, "Metavariables that are made from others."),
    "language_globs": Key(TABLE, "For a language, globs of the names of its files.", {}),
    "expand_start": Key(TABLE, "A rule for the sibling at which the fix starts."),
    "expand_end": Key(TABLE, "A rule for the sibling at which the fix ends."),
}
_MAX_QUOTED_CHARACTERS = 200  # of a metavariable in a message


class Spec(unless.Spec):
    rule_id: str
    language: str
    language_globs: ast_grep_files.LanguageGlobs
    config: Table  # what `SgNode.find_all` takes
    metavariables: list[str]  # the names of those that the config defines
    fix: str | None
    expand_start: Table | None
    expand_end: Table | None


def compile_table(table: Table, config: Table) -> Compiled:
    """Compile a `[pattern]` table, whose `rule`, `constraints` and `utils` are given as an ast-grep `config`."""
    options = read_table(table["ast_grep"], _KEYS, prefix="pattern.ast_grep.")
    if len(table["language"]) > 1:
        raise UserError("with `ast_grep`, a pattern has just one `language`.")
    language = languages.canonical(table["language"][0])
    if options["transform"]:
        config = config | {"transform": options["transform"]}
    rules.validate(config, language)
    for sibling_rule in (options["expand_start"], options["expand_end"]):
        if sibling_rule:
            # It may have `stopBy`, which ast-grep accepts only inside a relation such as `precedes`.
            rules.validate({"rule": {"precedes": sibling_rule}, "utils": config.get("utils")}, language)

    language_globs = _read_language_globs(options["language_globs"])
    grammars = ast_grep_files.grammar_by_suffix(language, language_globs)
    if language not in grammars.values():
        raise UserError(f"the language globs give all {language} files to another language.")
    # The name of each `$NAME` that is written anywhere in the config.
    captured = [found["name"] for found in ast_grep_templates.METAVARIABLE.finditer(str(config))]
    spec = {
        "rule_id": options["id"],
        "language": language,
        "language_globs": language_globs,
        "config": config,
        "metavariables": sorted({*captured, *config.get("transform", {})}),
        "fix": table["fix"],
        "expand_start": options["expand_start"],
        "expand_end": options["expand_end"],
    }
    return Compiled(
        spec | unless.compile_keys(table),
        grammars=grammars,
        needs=rules.needs_of(config["rule"], language),
        folds_case=language == "php",  # its keywords ignore case
        is_imported_rule=True,
    )


def _read_language_globs(table: Table) -> ast_grep_files.LanguageGlobs:
    """Validate a `language_globs` table, and return its globs by each language's canonical name."""
    keys = dict.fromkeys(table, Key(TEXTS, "Globs of file names."))
    globs_by_name = read_table(table, keys, prefix="pattern.ast_grep.language_globs.")
    return {languages.canonical(name): globs for name, globs in globs_by_name.items()}


def find(check: Check, source: Source) -> Iterator[Hit]:
    """Yield a hit for every match, nested ones too, that no `ast-grep-ignore` comment covers."""
    spec: Spec = check.spec
    for root in ast_grep_files.roots(source, spec["language"], spec["language_globs"]):
        matches = root.find_all(spec["config"])  # type: ignore[call-overload]
        if not matches:
            continue
        ignored_lines = ast_grep_ignores.ignored_lines(root, source.text, spec["rule_id"])
        for match in matches:
            if match.range().start.line in ignored_lines:
                continue
            start, end = trees.span(match)
            message = _message(check.message, spec, match, source.text)
            hit = Hit(start, end, message=message, fix=_fix(spec, match, source.text))
            if not unless.allows(spec, source, hit):
                yield hit


def _message(template: str, spec: Spec, match: SgNode, text: str) -> str:
    """Return the check's message, with each metavariable replaced by the code that it captured.

    The code is put on one line, and cut short if long. A `$HOME` that the rule does not define stays as it is.
    """

    def replacement_for(metavariable: re.Match[str]) -> str:
        if metavariable["name"] not in spec["metavariables"]:
            return metavariable[0]
        code, _depth = ast_grep_templates.value_of(metavariable, match, text)
        line = collapse_whitespace(code)
        return line if len(line) <= _MAX_QUOTED_CHARACTERS else f"{line[:_MAX_QUOTED_CHARACTERS]}..."

    return ast_grep_templates.METAVARIABLE.sub(replacement_for, template)


def _fix(spec: Spec, match: SgNode, text: str) -> Replacement | None:
    """Return what replaces a match in a file's `text`, or None if there is no fix or it would change nothing."""
    if spec["fix"] is None:
        return None
    utils = spec["config"].get("utils", {})
    start, end = ast_grep_templates.replaced_span(match, spec["expand_start"], spec["expand_end"], utils)
    code = ast_grep_templates.fill(spec["fix"], match, text)
    if code == text[start:end]:
        return None
    return Replacement(Edit(start, end, code), is_of_node=True)
