"""Write an ast-grep project's rules as checks. A later import updates them, but never one that was edited.

A rule set is either a config (sgconfig.yml) with the rule files in the folders that it names, or a lone rule file.
"""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tacitlint.core import files, progress
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.schema import parse_toml
from tacitlint.lint import check_paths, load_checks
from tacitlint.lint.syntax import ast_grep_files, languages
from tacitlint.promote import check_file
from tacitlint.promote.draft import Decline
from tacitlint.promote.importers.ast_grep import rule_sets, translate
from tacitlint.promote.importers.ast_grep.names import UniqueNames
from tacitlint.promote.importers.ast_grep.rule_sets import Rule, RuleSet
from tacitlint.promote.importers.imported import CHECK, KNOWN, LEFT_OUT, NOTE, REFUSED, UPDATED, Imported

_MAX_ID_LENGTH = 100


class _Origin(NamedTuple):
    """What a check was imported from. It identifies the check, whatever its file is named later."""

    source: str  # the rule set's file, from the project's root
    rule_id: str


class Installer:
    """Imports one file after another. `folder` is where ast-grep is run, if the user has said so."""

    def __init__(self, project: Project, folder: str | None, dry_run: bool) -> None:
        self._project = project
        self._folder = folder
        self._dry_run = dry_run
        self._reader = rule_sets.Reader()
        self._files_by_origin = _imported_files(project)
        self._ids = UniqueNames(taken=check_paths.files_by_id(project))

    def import_file(self, path: str) -> Iterator[Imported]:
        """Import an ast-grep config or a rule file, and yield what became of each rule."""
        try:
            rule_set = self._reader.read(path)
        except UserError as error:
            yield Imported(REFUSED, path, str(error))
            return
        if os.path.samefile(path, rule_set.file):  # a config or a lone rule file: import the whole set
            rules = rule_set.rules
            yield from (Imported(REFUSED, file, reason) for file, reason in rule_set.unreadable.items())
            yield from self._notes_on_deleted_rules(rule_set)
        else:  # one of a config's rule files
            rules = [rule for rule in rule_set.rules if os.path.samefile(rule.file, path)]

        folder = self._folder
        if folder is None:
            folder = _guess_run_folder(self._project, rule_set)
            is_at_root = not posixpath.dirname(self._source(rule_set))
            if rule_set.config and not is_at_root:  # the guess may be wrong, so tell the user
                place = f"{folder}/" if folder else "the repository's root"
                yield Imported(NOTE, path, f"its rules apply from {place}. To change that, pass --folder")
        for rule in progress.track(rules, total=len(rules), label="Importing rules"):
            yield from self._import_rule(rule, rule_set, folder)

    def _source(self, rule_set: RuleSet) -> str:
        """Return the path of a rule set's file relative to the project's root, with `../` if it is outside."""
        path = self._project.relative(rule_set.file) or os.path.relpath(rule_set.file, self._project.root)
        return path.replace(os.sep, "/")

    def _notes_on_deleted_rules(self, rule_set: RuleSet) -> Iterator[Imported]:
        """Yield a note for each check of an earlier import whose rule is gone."""
        if rule_set.unreadable:  # a rule that seems to be gone may be in an unreadable file
            return
        source = self._source(rule_set)
        rule_ids = {rule.id for rule in rule_set.rules}
        for origin, check_files in self._files_by_origin.items():
            if origin.source == source and origin.rule_id not in rule_ids:
                yield Imported(
                    NOTE, origin.rule_id, f"the rule is gone, and {', '.join(check_files)} is kept"
                )

    def _import_rule(self, rule: Rule, rule_set: RuleSet, folder: str) -> Iterator[Imported]:
        """Write or update the check for a rule that runs in `folder`. Yield the outcome, and then any notes."""
        try:
            table, notes = translate.translate(rule, rule_set, folder)
        except (Decline, UserError) as reason:
            yield Imported(LEFT_OUT, rule.id, f"{rule.file}: {reason}")
            return
        origin = _Origin(self._source(rule_set), rule.id)
        text = check_file.render(table | {"source": origin.source}, check_file.IMPORT)
        # Several rules may share an id. The first of them has the first of these files, and so on.
        known_files = self._files_by_origin.setdefault(origin, [])
        if rule.repeat < len(known_files):
            imported = self._update(known_files[rule.repeat], text)
        else:
            new_file = check_paths.default_file(self._project, self._take_id(rule.id))
            known_files.append(new_file)
            imported = self._write(new_file, text, outcome=CHECK)
        yield imported
        if imported.outcome == CHECK and imported.name != rule.id:
            yield Imported(NOTE, imported.name, f"the rule's id `{rule.id}` is taken, or cannot name a file")
        yield from (Imported(NOTE, imported.name, note) for note in notes)

    def _take_id(self, rule_id: str) -> str:
        """Reserve and return an unused check id: the rule's id, made safe as a file name and numbered if taken."""
        stem = re.sub(r"[^\w.-]+", "-", rule_id)[:_MAX_ID_LENGTH].strip("-.") or "rule"
        return self._ids.take(stem)

    def _update(self, file: str, text: str) -> Imported:
        """Replace the check of an earlier import with `text`, unless the rule is unchanged or the file was edited."""
        check_id = check_paths.id_of(file)
        old_text = files.read_text(self._project.path(file))
        # The header has a digest of the check as it was imported, so equal headers mean an unchanged rule.
        if check_file.header_of(old_text) == check_file.header_of(text):
            return Imported(KNOWN, check_id)
        # There is no old text if a dry run has only planned the file.
        if old_text and not check_file.is_untouched(old_text, check_file.IMPORT):
            return Imported(
                LEFT_OUT, check_id, f"{file} was edited, so it is kept. Delete it to take the rule"
            )
        return self._write(file, text, outcome=UPDATED)

    def _write(self, file: str, text: str, outcome: str) -> Imported:
        if not self._dry_run:
            self._project.opt_in()
            files.write_text(self._project.path(file), text)
        return Imported(outcome, check_paths.id_of(file), file)


def _imported_files(project: Project) -> dict[_Origin, list[str]]:
    """Return the check files of earlier imports, by origin.

    If several rules share an id, their files are listed in the order in which they were imported.
    """
    files_by_origin: dict[_Origin, list[str]] = {}
    check_files = load_checks.read_by_id(project)
    # Sort by length first, so that `name-2` comes before `name-10`.
    for check_id in sorted(check_files, key=lambda check_id: (len(check_id), check_id)):
        with suppress(UserError, KeyError, TypeError):  # the file is broken, or is not an imported rule
            table = parse_toml(check_files[check_id].data)
            origin = _Origin(table["source"], table["pattern"]["ast_grep"]["id"])
            files_by_origin.setdefault(origin, []).append(check_files[check_id].path)
    return files_by_origin


def _guess_run_folder(project: Project, rule_set: RuleSet) -> str:
    """Return the folder in which ast-grep is probably run, or "" for the project's root.

    That is the config's folder if it holds code in the language of any rule, and otherwise the root.
    """
    config_path = project.relative(rule_set.file)
    if not rule_set.config or not config_path:  # a lone rule file, or a config outside the project
        return ""
    if config_path.startswith("."):  # any code in a folder such as `.ast-grep/` is only a sample
        return ""
    rule_languages = {languages.canonical(str(rule.document["language"])) for rule in rule_set.rules}
    rule_languages.discard("yaml")  # the config and the rules are YAML, and must not count as code
    for _folder, _subfolders, names in os.walk(os.path.dirname(os.path.abspath(rule_set.file))):
        if any(ast_grep_files.language_of(name, rule_set.language_globs) in rule_languages for name in names):
            return posixpath.dirname(config_path)
    return ""
