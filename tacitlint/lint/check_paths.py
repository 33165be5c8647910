"""Where a check is stored: `<checks folder>/**/<id>.toml`."""

import functools
import os
import posixpath
import re

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to

SUFFIX = ".toml"


class ChecksFolder:
    """What a project's checks folder holds, at any depth. Every path is from the project's root.

    Hidden files and folders are left out. A symlink is followed only if it stays inside the project. If the
    checks folder or a check file links to the outside, a UserError is raised. If a subfolder does, the problem
    is added to `link_problems`.
    """

    def __init__(self, project: Project) -> None:
        self.check_files: dict[str, os.DirEntry[str]] = {}  # by path, with those of subfolders last
        self.other_files: dict[str, os.DirEntry[str]] = {}
        self.folders: list[str] = []  # the checks folder too, if it exists
        self.empty_folders: list[str] = []
        self.link_targets: list[str] = []  # the real paths of the linked folders and check files
        self.link_problems: list[str] = []  # a sentence for each link that could not be followed
        self._project = project
        self._real_folders: set[str] = set()
        if os.path.lexists(os.path.join(project.root, project.checks_folder)):
            self._read_top_folder(project.checks_folder)

    def _read_top_folder(self, folder: str) -> None:
        path = self._project.path(folder)  # raises if the folder is a link to outside the project
        if os.path.isdir(path):
            self._read_folder(folder)
        elif not os.path.exists(path):  # a link whose target is missing
            self._add_broken_link(folder)

    def _read_folder(self, folder: str) -> None:
        """Record a folder and its files, and then read its subfolders."""
        real_path = os.path.realpath(os.path.join(self._project.root, folder))
        if real_path in self._real_folders:  # a link has led to the same folder again
            return
        self._real_folders.add(real_path)
        self.folders.append(folder)
        self._add_link_target(folder)
        visible = [entry for entry in os.scandir(real_path) if not entry.name.startswith(".")]
        entries = sorted(visible, key=lambda entry: entry.name)
        if not entries:
            self.empty_folders.append(folder)
        subfolders = []
        for entry in entries:
            name = f"{folder}/{entry.name}"
            if entry.is_symlink() and not os.path.exists(entry.path):
                self._add_broken_link(name)
            elif entry.is_dir():
                subfolders.append(name)
            elif entry.is_file():
                self._add_file(name, entry)
        for subfolder in subfolders:
            self._read_subfolder(subfolder, parent_real_path=real_path)

    def _read_subfolder(self, folder: str, parent_real_path: str) -> None:
        """Read a subfolder, unless it links to outside the project or to a folder that contains the link."""
        try:
            real_path = os.path.realpath(self._project.path(folder))
        except UserError as error:  # a link leads outside
            self.link_problems.append(str(error))
            return
        links_to_ancestor = relative_to(root=real_path, path=parent_real_path) is not None
        if links_to_ancestor:  # following a link to the root would make every TOML file a check
            return
        self._read_folder(folder)

    def _add_file(self, name: str, entry: os.DirEntry[str]) -> None:
        if name.endswith(SUFFIX):
            if entry.is_symlink():
                self._project.path(name)  # raises if the link leads outside
                self._add_link_target(name)
            self.check_files[name] = entry
        elif not entry.is_symlink():  # a link is skipped, since it may lead outside the project
            self.other_files[name] = entry

    def _add_link_target(self, name: str) -> None:
        """If a link puts a file or folder outside the checks folder, add its real path to `link_targets`.

        Nothing is added for a path that lies within one of the targets already listed.
        """
        # `relative` resolves links. It gives None only for a path outside the project.
        real_name = self._project.relative(os.path.join(self._project.root, name)) or name
        places = [self._project.checks_folder, *self.link_targets]
        if not any(is_within(real_name, place) for place in places):
            self.link_targets.append(real_name)

    def _add_broken_link(self, name: str) -> None:
        self.link_problems.append(f"{name} is a link to nothing. Restore what it leads to, or delete it.")


def is_valid_id(check_id: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*", check_id) is not None


def id_of(file: str) -> str:
    """Return the id of the check in a file, which is the file's name without the suffix."""
    return posixpath.basename(file).removesuffix(SUFFIX)


def default_file(project: Project, check_id: str) -> str:
    """Return where a new check is written, as a path from the project's root."""
    return f"{project.checks_folder}/{check_id}{SUFFIX}"


def file_of(project: Project, check_id: str) -> str:
    """Return the path of a check's existing file, or its `default_file` if there is none."""
    return files_by_id(project).get(check_id, default_file(project, check_id))


def is_check_file(project: Project, path: str) -> bool:
    """True if a path from the project's root is that of a check, whether or not the file exists.

    A check that is reached through a link has two such paths: the one in the checks folder, and the real one.
    A hidden path counts too, although `ChecksFolder` leaves it out.
    """
    if not path.endswith(SUFFIX):
        return False
    places = [project.checks_folder, *_link_targets(project)]
    return any(is_within(path, place) for place in places)


def is_within(path: str, place: str) -> bool:
    """True if `path` is the file or folder `place`, or lies below it."""
    return f"{path}/".startswith(f"{place}/")


def listing(project: Project) -> dict[str, os.DirEntry[str]]:
    """Return the check files, subfolders included, by their path from the project's root."""
    return ChecksFolder(project).check_files


def files_by_id(project: Project) -> dict[str, str]:
    """Return each check's file by id. If two files have the same id, the first in `listing` is used."""
    by_id: dict[str, str] = {}
    for file in listing(project):
        by_id.setdefault(id_of(file), file)
    return by_id


@functools.lru_cache(maxsize=1)  # a gate asks `is_check_file` about many paths of one project
def _link_targets(project: Project) -> list[str]:
    return ChecksFolder(project).link_targets
