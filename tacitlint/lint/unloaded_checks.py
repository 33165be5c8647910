"""Find the checks that a repository has but that do not load, so that their silence is not taken as an all-clear.

A check is out of reach if it is not where checks are looked for: it is behind a broken link, left out by a
sparse checkout, in a submodule that is not checked out, or in another folder than the settings name.

Most functions return a list of sentences for the user, which is empty if nothing is wrong.
"""

import os
import posixpath
import re
from typing import TYPE_CHECKING

from tacitlint.core import files, globs
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.lint import kinds
from tacitlint.lint.check_paths import SUFFIX, ChecksFolder, is_within
from tacitlint.lint.syntax import languages

if TYPE_CHECKING:
    from tacitlint.core.git import Git

# Every check has a message and its kind's table. The regexes also accept YAML and JSON, which do not load.
_MESSAGE_KEY = r'^[ \t]*message[ \t]*[=:]|"message"[ \t]*:'
_KIND = f"({'|'.join(kinds.NAMES)})"
_KIND_TABLE = "|".join(
    [
        rf"^[ \t]*\[{_KIND}[].]",  # `[grep]` or `[pattern.rule]`
        rf"^{_KIND}(\.\w+ *=| *= *\{{)",  # `grep.regex =` or `grep = {`
        rf"^{_KIND}:",  # YAML
        rf'"{_KIND}": *\{{',  # JSON
    ]
)

_DATA_GRAMMARS = ("yaml", "json")
_DOCUMENT_SUFFIXES = (".md", ".rst")  # a document may quote a check
# The endings of a file that an editor or a merge left behind, or that a person set aside on purpose.
_SET_ASIDE_ENDINGS = ("~", ".bak", ".orig", ".rej", ".old", ".off", ".disabled", ".example", ".sample")
_MAX_FILES_NAMED = 3


def problems(project: Project, folder: ChecksFolder) -> list[str]:
    """Return a sentence for each cause that keeps some of the repository's checks from loading."""
    found = _out_of_reach(project, folder) + _misnamed_files(folder)
    if not found and not folder.check_files:
        # Deleting a check is ordinary work. Report unstaged deletions only when no check is left at all.
        return missing_files(project, folder)
    return found


def require_in_reach(project: Project) -> None:
    """Raise a UserError if some checks are out of reach, so that a command does not mistake them for deleted."""
    if found := _out_of_reach(project, ChecksFolder(project)):
        raise UserError(" ".join(found))


def needs_index(project: Project, folder: ChecksFolder) -> bool:
    """True if `problems` has to ask git's index: the project is in git, and shows a sign of missing checks."""
    # An empty folder may be a submodule that is not checked out.
    has_sign = not folder.check_files or bool(folder.empty_folders) or project.may_be_sparse
    return has_sign and project.git_dir is not None


def possibly_misnamed(folder: ChecksFolder) -> list[str]:
    """Return the files of the checks folder that lack a check's suffix, and may yet be meant as checks.

    Code and documents are left out. YAML and JSON are kept, since a check may have been written in one by mistake.
    """
    ignored_endings: tuple[str, ...] = _DOCUMENT_SUFFIXES
    if folder.check_files:
        # Ignore a file like `a.toml.bak` only while some check loads. Otherwise it may be why nothing is checked.
        ignored_endings += _SET_ASIDE_ENDINGS
    paths = []
    for path in folder.other_files:
        grammar = languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path))
        is_code = grammar is not None and grammar not in _DATA_GRAMMARS
        if not is_code and not path.lower().endswith(ignored_endings):
            paths.append(path)
    return paths


def missing_files(project: Project, folder: ChecksFolder) -> list[str]:
    """Return a sentence that names the check files that were deleted, but are still in git's index, if any."""
    deleted = set(_absent_paths(project, folder)) - set(_sparse_paths(project, folder))
    missing = sorted(path for path in deleted if _may_hold_checks(path))
    if not missing:
        return []
    return [f"{_names_and_verb(missing)} not in the working tree. Run `git restore`, or stage the deletion."]


def _out_of_reach(project: Project, folder: ChecksFolder) -> list[str]:
    """Return a sentence for each broken link, sparse checkout, submodule or wrong setting that hides checks."""
    found = list(folder.link_problems)
    if needs_index(project, folder):
        found += _left_out_by_sparse_checkout(project, folder) + _empty_submodules(project, folder)
    if not found and not folder.check_files:
        return _checks_elsewhere(project)
    return found


def _left_out_by_sparse_checkout(project: Project, folder: ChecksFolder) -> list[str]:
    """Return a sentence if a sparse checkout has left out the settings or some checks."""
    if project.may_be_sparse and not project.settings.file and project.tracks_settings_file():
        return [
            f"{SETTINGS_FILE} is not in the working tree. Run `git sparse-checkout add /{SETTINGS_FILE}`."
        ]
    absent = [path for path in _sparse_paths(project, folder) if _may_hold_checks(path)]
    if not absent:
        return []
    places = " ".join([project.checks_folder, *folder.link_targets])
    return [f"{_names_and_verb(absent)} not in the working tree. Run `git sparse-checkout add {places}`."]


def _may_hold_checks(path: str) -> bool:
    """True for a check file, or a path with no suffix, which may be a submodule or a link to a folder."""
    _stem, suffix = posixpath.splitext(path)
    return suffix in (SUFFIX, "")


def _empty_submodules(project: Project, folder: ChecksFolder) -> list[str]:
    """Return a sentence for each submodule that the checks depend on and that is not checked out."""
    found = []
    for name in _tracked_paths(project, folder):
        path = os.path.join(project.root, name)
        # Git tracks a folder only if it is a submodule, which gets a `.git` when it is checked out.
        is_submodule = os.path.isdir(path) and not os.path.islink(path)
        if is_submodule and not os.path.exists(os.path.join(path, ".git")):
            found.append(
                f"the checks in the submodule {name} are not checked out. Run `git submodule update --init {name}`."
            )
    return found


def _sparse_paths(project: Project, folder: ChecksFolder) -> list[str]:
    """Return the tracked paths of the checks that are absent because a sparse checkout leaves them out."""
    absent = _absent_paths(project, folder)
    if not absent:  # saves running git
        return []
    cache_key = f"sparse {absent}"  # the answer is kept until git's index changes
    return project.ask_index(cache_key, lambda git: sorted(set(absent) & set(git.sparse_files())))


def _absent_paths(project: Project, folder: ChecksFolder) -> list[str]:
    """Return the paths of the checks that are in git's index, but not in the working tree."""
    tracked = _tracked_paths(project, folder)
    return [path for path in tracked if not os.path.lexists(os.path.join(project.root, path))]


def _tracked_paths(project: Project, folder: ChecksFolder) -> list[str]:
    """Return the paths in git's index that the checks depend on.

    These are the paths in the checks folder and in the targets of its links, except hidden ones, and any
    submodule or link that is a parent of those places.
    """
    if project.git_dir is None:
        return []
    places = [project.checks_folder, *folder.link_targets]

    def is_in_or_above(path: str, place: str) -> bool:
        if is_within(path, place):
            is_hidden = "/." in path.removeprefix(place)
            return not is_hidden
        # Git does not track plain folders, so a tracked parent of `place` is a submodule or a link.
        return is_within(place, path)

    def ask(git: "Git") -> list[str]:
        paths = dict.fromkeys(git.tracked_files())  # a file with a conflict is listed once for each side
        return [path for path in paths if any(is_in_or_above(path, place) for place in places)]

    cache_key = f"tracked paths of {places}"  # the answer is kept until git's index changes
    return project.ask_index(cache_key, ask)


def _checks_elsewhere(project: Project) -> list[str]:
    """Return a sentence if a file looks like a check and is not excluded. Call this when the checks folder has none.

    The settings may then name the wrong folder. This looks in `checks/`, and at the project's tracked TOML files.
    """
    in_usual_folder = files.listing(project.root, "checks", SUFFIX)  # includes untracked files
    paths = [path for path, file in in_usual_folder.items() if _looks_like_check(file.path)]
    if project.git_dir:
        paths += project.ask_index("tracked checks", _tracked_checks)
    # The cached answer may name a file that has been deleted since.
    paths = [path for path in paths if os.path.exists(os.path.join(project.root, path))]
    if not paths:  # saves compiling the globs, which needs a slow import
        return []
    excluded = globs.compile_scope(project.settings.exclude)
    stray_check = next((path for path in paths if not globs.covers(excluded, path)), None)
    if stray_check is None:
        return []
    return [
        f"no check was loaded from {project.checks_folder}/, but {stray_check} looks like one. Set `checks` in "
        f"{project.settings.file or SETTINGS_FILE} to its folder or, if it is not meant to run, add it to `exclude`."
    ]


def _tracked_checks(git: "Git") -> list[str]:
    """Return the tracked TOML files that look like checks. Skip a subfolder that has its own settings file.

    The files are read from the working tree, since in a partial clone git would fetch them over the network.
    """
    toml_files = [path for path in git.tracked_files() if path.endswith(SUFFIX)]
    subprojects = [posixpath.dirname(path) for path in toml_files if path.endswith(f"/{SETTINGS_FILE}")]
    return [
        path
        for path in toml_files
        if _looks_like_check(os.path.join(git.root, path))
        and not any(is_within(path, subproject) for subproject in subprojects)
    ]


def _misnamed_files(folder: ChecksFolder) -> list[str]:
    """Return a sentence for each file in the checks folder that looks like a check but has another suffix."""
    found = []
    for path in possibly_misnamed(folder):
        if _looks_like_check(folder.other_files[path].path):
            found.append(
                f"{path} looks like a check, but does not run: a check is a TOML file whose name ends in "
                f"`{SUFFIX}`. Rename it, or move it out of the folder."
            )
    return found


def _looks_like_check(path: str) -> bool:
    """True if a file has the keys that every check has. False if the file is missing or unreadable."""
    text = files.read_source_or_stand_in(path) or ""
    if "message" not in text:  # saves compiling the regexes
        return False
    return all(re.search(regex, text, re.MULTILINE) for regex in (_MESSAGE_KEY, _KIND_TABLE))


def _names_and_verb(paths: list[str]) -> str:
    """Return the start of a sentence about some files, such as "a is" or "a, b, c and 2 more are"."""
    named = ", ".join(paths[:_MAX_FILES_NAMED])
    if len(paths) > _MAX_FILES_NAMED:
        named += f" and {len(paths) - _MAX_FILES_NAMED} more"
    return f"{named} is" if len(paths) == 1 else f"{named} are"
