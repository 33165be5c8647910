"""Find the rules of an ast-grep project or of a lone rule file, with their tests and utilities.

A project is a config, usually sgconfig.yml, with the folders that it names. A lone rule file is in no project.
A utility is a named rule that other rules refer to with `matches`. A global utility has a file of its own.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table
from tacitlint.lint.syntax import languages
from tacitlint.lint.syntax.ast_grep_files import LanguageGlobs
from tacitlint.promote.importers.ast_grep import documents
from tacitlint.promote.importers.ast_grep.documents import value_of

_CONFIG_NAMES = ("sgconfig.yml", "sgconfig.yaml")
_SNAPSHOTS = "__snapshots__"


class Rule(NamedTuple):
    id: str
    repeat: int  # how many earlier rules of the set have the same id
    file: str
    document: Table


@dataclass
class RuleSet:
    file: str  # the sgconfig.yml, or the lone rule file
    config: Table = field(default_factory=dict)  # empty for a lone rule file
    language_globs: LanguageGlobs = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    utilities: dict[str, Table] = field(default_factory=dict)  # the documents of the global utilities, by id
    tests: list[Table] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # the reason, by file or folder


class Reader:
    """Reads each project once, however many of its files are named."""

    def __init__(self) -> None:
        self._projects: dict[str, RuleSet] = {}

    def read(self, path: str) -> RuleSet:
        """Return the project that a file configures or belongs to, or else the file's own rules.

        Raise a UserError if the file is neither a config nor a rule file.
        """
        file_documents = documents.read(path)
        if _is_config(path, file_documents):
            return self._project(path)
        lone = RuleSet(path)
        _add_rules(lone, path)
        if not lone.rules:
            raise UserError(f"{path} is empty.")
        if config_path := _config_above(path):
            project = self._project(config_path)
            if any(os.path.samefile(rule.file, path) for rule in project.rules):
                return project
        return lone

    def _project(self, config_path: str) -> RuleSet:
        real_path = os.path.realpath(config_path)
        if real_path not in self._projects:
            self._projects[real_path] = _read_project(config_path)
        return self._projects[real_path]


def _is_config(path: str, file_documents: list[Table]) -> bool:
    return os.path.basename(path) in _CONFIG_NAMES or any("ruleDirs" in each for each in file_documents)


def _config_above(path: str) -> str | None:
    """Return the nearest sgconfig.yml in a file's folder or above it, within its repository."""
    for folder in Path(path).resolve().parents:
        for name in _CONFIG_NAMES:
            if (folder / name).is_file():
                return os.path.relpath(folder / name)
        if (folder / ".git").exists():
            break
    return None


def _read_project(config_path: str) -> RuleSet:
    """Return the project of a config, with its rules, utilities and tests.

    Raise a UserError if the config is not valid. Problems with other files are recorded in `unreadable`.
    """
    config_documents = documents.read(config_path)
    config = config_documents[0] if config_documents else {}
    project = RuleSet(config_path, config)
    try:
        rule_folders = value_of(config, "ruleDirs", list)
        utility_folders = value_of(config, "utilDirs", list)
        test_configs = value_of(config, "testConfigs", list)
        project.language_globs = _language_globs(config)
    except UserError as error:
        raise UserError(f"{config_path}: {error}") from error
    if not rule_folders:
        raise UserError(f"{config_path} has no `ruleDirs`, so it has no rules to import.")
    test_folders = [each["testDir"] for each in test_configs if isinstance(each, dict) and "testDir" in each]

    for folder in rule_folders:
        if not os.path.exists(_beside(config_path, folder)):
            project.unreadable[str(folder)] = (
                f"{config_path}: the folder {folder} of `ruleDirs` does not exist."
            )
    for folders, add in [
        (rule_folders, _add_rules),
        (utility_folders, _add_utilities),
        (test_folders, _add_tests),
    ]:
        for file in dict.fromkeys(_files_in(config_path, folders)):  # two of the folders may overlap
            try:
                add(project, file)
            except UserError as error:
                project.unreadable[file] = str(error)
    return project


def _language_globs(config: Table) -> LanguageGlobs:
    """Return the config's `languageGlobs`, which give each language further files, with braces expanded.

    ast-grep matches these globs only against a file's name. So a leading `**/` is removed, and a glob that
    still has a slash is dropped.
    """
    written = value_of(config, "languageGlobs", dict)
    language_globs: LanguageGlobs = {}
    for language in written:
        name_globs = language_globs.setdefault(languages.canonical(language), [])
        for glob in value_of(written, language, list):
            for alternative in globs.expand_braces(str(glob)):
                name_glob = re.sub(r"^(?:\*\*/)+", "", alternative)
                if "/" not in name_glob:
                    name_globs.append(name_glob)
    return language_globs


def _beside(config_path: str, folder: object) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(config_path), str(folder)))


def _files_in(config_path: str, folders: list[object]) -> Iterator[str]:
    for folder in folders:
        yield from documents.files_under(_beside(config_path, folder))


def _add_rules(rule_set: RuleSet, file: str) -> None:
    """Add a file's rules to `rule_set`. If any document is not a rule, add none and raise a UserError.

    As in ast-grep, a rule with no `id` is named after the file, with a number if the file has several rules.
    """
    file_documents = documents.read(file)
    for document in file_documents:
        _require_rule(file, document)
    id_counts = Counter(rule.id for rule in rule_set.rules)
    stem = Path(file).stem
    for index, document in enumerate(file_documents):
        default_id = f"{stem}-{index}" if len(file_documents) > 1 else stem
        rule_id = str(document.get("id") or default_id)
        rule_set.rules.append(Rule(rule_id, repeat=id_counts[rule_id], file=file, document=document))
        id_counts[rule_id] += 1


def _require_rule(file: str, document: Table) -> None:
    """Raise a UserError, which says what the file seems to be, unless a document has the keys of a rule."""
    if "rule" in document and "language" in document:
        return
    if "valid" in document or "invalid" in document:
        reason = "it is a rule's test, which is imported with the project's sgconfig.yml"
    elif isinstance(document.get("rules"), list):
        reason = "it has a list of `rules`, like semgrep's files, which cannot be imported"
    else:
        reason = "a rule has the keys `language` and `rule`, and a project's config has `ruleDirs`"
    raise UserError(f"{file} is not an ast-grep rule file: {reason}.")


def _add_utilities(rule_set: RuleSet, file: str) -> None:
    for document in documents.read(file):
        rule_set.utilities[str(document.get("id"))] = document


def _add_tests(rule_set: RuleSet, file: str) -> None:
    holds_expected_output = _SNAPSHOTS in Path(file).parts  # as recorded by `ast-grep test`
    if not holds_expected_output:
        rule_set.tests += documents.read(file)
