"""Write the manifest that `fast_path` uses to tell that a call needs no reply.

A trigger is a cheap test that sends a call to the full path. Every reply that the full path can give to an
edit, a read or a command must have a trigger here. A trigger that fires without need only costs time, but a
missing trigger lets a mistake pass unnoticed.

A stamp is a file's size, times and inode. The manifest holds the stamp of each file that it was made from, and
is out of date once any of those stamps changes.
"""

import functools
import glob
import marshal
import os
import re
from collections.abc import Callable
from typing import TypeVar

import tacitlint
from tacitlint.advice import adviser, by_path, lessons, reminders
from tacitlint.agents.agent import Agent
from tacitlint.agents.all_agents import AGENT_BY_PAYLOAD_KEY, AGENTS, DEFAULT_AGENT
from tacitlint.core import files, globs
from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.core.settings import PYPROJECT_FILE
from tacitlint.gates.tamper.edits import GIT_HOOK_FILES
from tacitlint.hook import fast_path
from tacitlint.hook.fast_path import (
    AgentFacts,
    ChecklistTrigger,
    EditTrigger,
    FileFilter,
    Glob,
    Manifest,
    PathFilter,
    ReminderTrigger,
    Stamp,
    TextFilter,
)
from tacitlint.lint import check_paths, load_checks, regexes, unloaded_checks, waivers
from tacitlint.lint.check import COMMAND, FILE_CHANGE, STATE, Check, CheckSet
from tacitlint.lint.check_paths import ChecksFolder
from tacitlint.lint.prefilter import Needs, Tokens
from tacitlint.lint.syntax import languages

T = TypeVar("T")

_NO_NEEDS: Needs = []  # requires no literal, so every text passes
_ANY_PATH: PathFilter = [_NO_NEEDS]
_MAX_STAMPED_LESSONS = 50  # in one folder; each stamp costs every call a few microseconds


def write(path: str, root: str) -> None:
    """Write the manifest of the project at `root` to `path`.

    Nothing is written if a check or a lesson cannot be read, or if a source file has only just changed.
    """
    # Take the stamps first, so that a change made while the files are being read invalidates the manifest.
    stamps = _reliable_stamps(_source_paths(Project(root)))
    large_folders = _checksums_of_large_folders(Project(root))
    if stamps is None:  # a file has only just changed, so leave the manifest to a later call
        return
    project = Project(root)  # a new one, so that the settings are read after their stamp was taken
    all_checks = load_checks.load_all(project) if project.opted_in else CheckSet([])
    checks = load_checks.for_gates(all_checks)
    reminder_checks = load_checks.reminders_among(all_checks)
    known_lessons, lesson_problems = lessons.read(project)
    if checks.problems or lesson_problems:  # the full path must report them at every call
        return

    manifest = Manifest()
    manifest.stamps = stamps
    manifest.root = root
    manifest.checks_folder = project.checks_folder
    manifest.logs_calls = project.opted_in and project.git_dir is not None
    manifest.agents = {name: _agent_facts(agent) for name, agent in AGENTS.items()}
    manifest.agent_by_payload_key = AGENT_BY_PAYLOAD_KEY
    manifest.default_agent = DEFAULT_AGENT
    manifest.edit_triggers = _by_files(checks, _text_filter)
    if project.opted_in:
        manifest.edit_triggers += _guard_triggers(project)
    manifest.command_triggers = [_text_filter(check) for check in checks.judging(COMMAND).checks]
    manifest.file_reminders = _by_files(reminder_checks, _reminder_trigger)
    manifest.command_reminders = [
        (reminders.topic(check), _text_filter(check)) for check in reminder_checks.judging(COMMAND).checks
    ]
    # The lessons of a group all have the same scope, so the first one stands for the group.
    scopes = {key: _compile_scope(group[0].scope) for key, group in by_path.by_scope(known_lessons).items()}
    manifest.lesson_scopes = marshal.dumps(scopes)
    has_checklist = adviser.has_checklist(known_lessons)
    manifest.checklist = _checklist_trigger() if has_checklist else None
    manifest.commit_checklist = adviser.COMMIT_CHECKLIST if has_checklist else None
    manifest.large_folders = large_folders
    data = fast_path.encode_manifest(manifest)
    files.write_bytes(path, data, mode=files.PRIVATE, durable=False)


def _checksums_of_large_folders(project: Project) -> dict[str, str]:
    folders = filter(_is_large, _lesson_folders(project))
    return {folder: fast_path.folder_checksum(folder) for folder in folders}


def _agent_facts(agent: Agent) -> AgentFacts:
    return agent.payload_keys._asdict(), dict(agent.quick_actions), agent.repeats_hooks


def _by_files(checks: CheckSet, trigger_of: Callable[[Check], T]) -> list[tuple[FileFilter, list[T]]]:
    """Return `trigger_of(check)` for each check, in groups of the checks that look at the same files.

    Checks on a whole change, a command or a message are left out, since they cannot judge a single edit.
    """
    groups: dict[str, tuple[FileFilter, list[T]]] = {}
    for check in checks.judging(STATE, FILE_CHANGE).checks:
        file_filter = (check.suffixes, _path_filter(check.scope))
        _, triggers = groups.setdefault(repr(file_filter), (file_filter, []))  # lists cannot be keys
        triggers.append(trigger_of(check))
    return list(groups.values())


def _reminder_trigger(check: Check) -> ReminderTrigger:
    # A reminder that any edit of a file would trigger is given as early as the read of that file.
    is_due_at_read = check.judges == FILE_CHANGE and not check.ignores_modifications
    return reminders.topic(check), check.ignores_modifications, is_due_at_read, _text_filter(check)


def _checklist_trigger() -> ChecklistTrigger:
    suffixes = languages.GRAMMAR_OF_SUFFIX.items()
    code_suffixes = [suffix for suffix, grammar in suffixes if adviser.is_code_to_read(grammar)]
    document_suffixes = [suffix for suffix, grammar in suffixes if not adviser.is_code_to_edit(grammar)]
    return adviser.CODE_CHECKLIST, code_suffixes, document_suffixes


def _compile_scope(scope: globs.Scope) -> list[Glob]:
    return [(includes, literal, _compile_regex(regex)) for includes, literal, regex in scope]


@functools.cache  # equal regexes then share one bytes object, which `marshal` writes only once
def _compile_regex(regex: str) -> bytes:
    """Return the marshalled arguments with which `re.compile` would call `_sre.compile` for a glob's regex."""
    parsed = re._parser.parse(regex, re.DOTALL.value)  # type: ignore[attr-defined]
    code = re._compiler._code(parsed, re.DOTALL.value)  # type: ignore[attr-defined]
    flags = re.DOTALL.value | parsed.state.flags
    group_count = parsed.state.groups - 1
    # The pattern's text and the two tables of group names are left empty, since a search does not need them.
    return marshal.dumps((None, flags, [int(word) for word in code], group_count, {}, ()))


def _guard_triggers(project: Project) -> list[EditTrigger]:
    """Return the triggers for the edits that the tamper guard must see, and for every edit of a notebook.

    A notebook's code is JSON-escaped, so a text filter could miss a match in it.
    """
    path_parts = [f"{project.checks_folder}/", SETTINGS_FILE, PYPROJECT_FILE, *GIT_HOOK_FILES, ".ipynb"]
    # A check may be a symbolic link, and can then be edited at the link's target.
    path_parts += ChecksFolder(project).link_targets
    for agent in AGENTS.values():
        path_parts += agent.settings_files
    any_edit_of_those_files = _literal_trigger(in_path=_one_of(path_parts), in_text=_NO_NEEDS)
    waiver_in_any_file = _literal_trigger(in_path=_NO_NEEDS, in_text=_one_of([waivers.MARK]))
    return [any_edit_of_those_files, waiver_in_any_file]


def _literal_trigger(in_path: Needs, in_text: Needs) -> EditTrigger:
    """Return a trigger for the files, of any suffix, whose path and text hold the given literals."""
    suffixes: list[str] = []
    tokens: Tokens = []
    folds_case = False
    return (suffixes, [in_path]), [(in_text, tokens, folds_case)]


def _one_of(literals: list[str]) -> Needs:
    """Return the `Needs` that a text meets if it contains any of `literals`."""
    return [literals]


def _text_filter(check: Check) -> TextFilter:
    return check.needs, check.tokens, check.folds_case


def _path_filter(scope: globs.Scope) -> PathFilter:
    """Return a filter that every path in `scope` passes. Exclusions are ignored, so other paths may pass too."""
    if not scope:
        return _ANY_PATH
    # A scope has an entry for each glob. `needs` gives the literals that every match of its regex contains.
    return [regexes.needs(regex) for includes, _literal, regex in scope if includes]


def _source_paths(project: Project) -> list[str]:
    """Return every file and folder, present or not, whose change could change the manifest."""
    paths = [tacitlint.__file__]  # changes when tacitlint is upgraded
    paths.append(project.sparse_checkout_file)
    paths += [os.path.join(project.root, name) for name in (SETTINGS_FILE, PYPROJECT_FILE)]
    paths += _check_sources(project)
    # With no settings, `Project` chooses its folders by what `checks/` and `papercuts/` contain.
    paths += _folder_and_files(os.path.join(project.root, "checks"), check_paths.SUFFIX)
    paths.append(os.path.join(project.root, "papercuts"))
    for folder in _lesson_folders(project):
        paths += [folder] if _is_large(folder) else _folder_and_files(folder, ".md")
    return paths


def _lesson_folders(project: Project) -> list[str]:
    """Return the folders, present or not, of the project's lessons and the user's global ones."""
    stores = [(project.root, project.papercuts_folder), lessons.global_store()]
    return [os.path.join(root, name) for root, folder in stores for name in lessons.folders(folder)]


def _is_large(folder: str) -> bool:
    """True if a folder of lessons has so many entries that only the folder itself is stamped, and not each file.

    The folder's stamp changes when a file is added, removed or replaced. A lesson that is edited in place is
    noticed only at the next call on the full path, which is the next prompt at the latest. So advice may come late,
    but checks are not affected.
    """
    return os.path.isdir(folder) and len(os.listdir(folder)) > _MAX_STAMPED_LESSONS


def _check_sources(project: Project) -> list[str]:
    """Return the files and folders that decide which checks load, and whether any are reported as missing."""
    if not project.opted_in:  # no checks load, unless the index gains settings that a sparse checkout hides
        return [project.index_file] if project.may_be_sparse else []
    folder = ChecksFolder(project)
    names = [
        project.checks_folder,
        *folder.folders,
        *folder.check_files,
        *unloaded_checks.possibly_misnamed(folder),
    ]
    paths = [os.path.join(project.root, name) for name in names]
    if unloaded_checks.needs_index(project, folder):  # checks may be missing, which only git's index can tell
        paths.append(project.index_file)
    return paths


def _folder_and_files(folder: str, suffix: str) -> list[str]:
    """Return a folder and its files that end in `suffix`. The folder's stamp changes when a file is added to it."""
    return [folder, *glob.glob(f"{glob.escape(folder)}/*{suffix}")]


def _reliable_stamps(paths: list[str]) -> dict[str, Stamp] | None:
    """Return the stamp of each path, or None if one changed so recently that its stamp is not reliable.

    A second write within the same tick of the file system's clock could leave a stamp unchanged.
    """
    stamps = {path: fast_path.stamp_of(path) for path in paths}
    for path, stamp in stamps.items():
        if stamp is not None and files.reliable_stamp(os.stat(path)) is None:
            return None
    return stamps
