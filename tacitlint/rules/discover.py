"""Find a repository's rules files, and follow their `@` imports."""

import os
import posixpath
import re
from dataclasses import dataclass, field

from tacitlint.core import files, globs, redact
from tacitlint.core.diff import working_files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import front_matter_paths

USUAL_SOURCES = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "**/.claude/rules/**/*.md",
    "**/.cursor/rules/**/*.{md,mdc}",
    ".cursorrules",
    "**/.github/copilot-instructions.md",
    "**/.github/instructions/**/*.md",
]
_USUAL_SCOPE = globs.compile_scope(USUAL_SOURCES)

# A file in one of these speaks for the folder that holds them.
_TOOL_FOLDER = re.compile(r"(?:^|/)\.(?:claude/|gemini/|cursor/|github/(?:copilot-)?instructions)")
_IMPORT = re.compile(r"(?<![^\s(*_])@((?:\\ |[^\s*])+)")
_PROSE_SUFFIXES = (".md", ".mdc", ".markdown")


@dataclass(frozen=True)
class RulesFile:
    path: str
    text: str
    folder: str  # that its rules apply to, as "a/b/"; "" for the whole repository
    paths: tuple[str, ...]  # from its front matter, relative to `folder`


@dataclass
class Discovery:
    files: list[RulesFile] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # what was not followed, and why
    unreadable: dict[str, str] = field(default_factory=dict)  # the error for each path


def is_rules_file(path: str) -> bool:
    """True if agents read a file of this name as their instructions."""
    return globs.covers(_USUAL_SCOPE, path.replace(os.sep, "/"))


def discover(project: Project) -> Discovery:
    """Return every rules file once, however many ways lead to it."""
    tree = working_files(project)
    sources = project.settings["sources"]
    wanted = globs.compile_scope(sources or USUAL_SOURCES)
    excluded = globs.compile_scope([] if sources else project.settings["exclude"])
    found = [path for path in tree if globs.covers(wanted, path) and not globs.covers(excluded, path)]
    found.sort(key=lambda path: (len(folder_of(path)), path.count("/"), path))
    return follow(project, [path for path in found if os.path.lexists(f"{project.root}/{path}")], set(tree))


def follow(project: Project, paths: list[str], shared: set[str] | None = None) -> Discovery:
    """Return these files and all that they import. With `shared`, only those files may be imported."""
    reader = _Reader(project, paths, shared)
    for path in paths:
        reader.visit(path, folder_of(path), ())
    return reader.discovery


def folder_of(path: str) -> str:
    """Return the folder that a rules file speaks for. A file of another name speaks for the repository."""
    if not is_rules_file(path):
        return ""
    tool_folder = _TOOL_FOLDER.search(path)
    folder = path[: tool_folder.start()] if tool_folder else posixpath.dirname(path)
    return f"{folder}/" if folder else ""


def imports(text: str) -> list[str]:
    """Return the paths that stand after an `@`, outside code and comments."""
    prose = fields.FENCE.sub("", text.replace("\r\n", "\n").removeprefix("\ufeff"))
    prose = re.sub(r"(?s)<!--.*?-->", "", fields.CODE_SPAN.sub("", prose))
    targets = [target.partition("#")[0].rstrip(".,;:!?)_。，") for target in _IMPORT.findall(prose)]
    return list(dict.fromkeys(target.replace("\\ ", " ") for target in targets if target))


class _Reader:
    def __init__(self, project: Project, roots: list[str], shared: set[str] | None) -> None:
        self.discovery = Discovery()
        self._project = project
        self._roots = set(roots)
        self._shared = shared
        self._folders: dict[str, str] = {}  # of each file that was reached, by its real path

    def visit(self, path: str, folder: str, importers: tuple[str, ...]) -> None:
        real_path = self._real_path(path)
        if real_path is None:
            self.discovery.skipped.append(f"{path} leads outside the repository, so it was not read.")
            return
        if real_path in self._folders:
            if not folder.startswith(self._folders[real_path]):
                self.discovery.skipped.append(
                    f"{real_path} counts once, for {self._folders[real_path]}, and not for {folder or 'all'}."
                )
            return
        self._folders[real_path] = folder
        try:
            rules_file = self._read(real_path, folder)
        except (UserError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self.discovery.unreadable[real_path] = f"{real_path} could not be read: {cause}."
            return
        self.discovery.files.append(rules_file)
        for target in imports(rules_file.text):
            self._import(target, rules_file, (*importers, real_path))

    def _real_path(self, path: str) -> str | None:
        """Return where a path leads after links, or None if that is outside the repository's files."""
        try:
            return self._project.relative(os.path.realpath(self._project.path(path)))
        except UserError:
            return None

    def _read(self, path: str, folder: str) -> RulesFile:
        if redact.names_secret_file(path) and not path.endswith(_PROSE_SUFFIXES):
            raise UserError("its name is that of a file of secrets")
        text = files.read_source(self._project.path(path))
        if text is None:
            raise UserError("it is no file, or a link to one that is gone")
        if text.startswith("\0"):
            raise UserError("it has NUL bytes or is too large. Save it as UTF-8")
        paths = tuple(front_matter_paths(text))
        if any(".." in glob.split("/") for glob in paths):
            raise UserError("`paths` in its front matter may not hold `..`")
        return RulesFile(path, text, folder, paths)

    def _import(self, target: str, importer: RulesFile, importers: tuple[str, ...]) -> None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(importer.path), target))
        real_path = None if target.startswith("~") else self._real_path(path)
        is_prose = target.lower().endswith(_PROSE_SUFFIXES) or is_rules_file(path)
        if real_path is None and (is_prose or target.startswith(("~/", "../", "/"))):
            remark = "which is outside the repository, so it was not read"
        elif real_path is None or not (is_prose or os.path.isfile(self._project.path(real_path))):
            return  # a mention, or a package's name
        elif not is_prose:
            remark = "which is not markdown, so it was not read"
        elif real_path in importers:
            remark = "which imports it in turn. Each was read once"
        elif not os.path.exists(self._project.path(real_path)):
            remark = "which does not exist"
        elif self._shared is not None and real_path not in self._shared:
            remark = "which git ignores, so it was not read"
        else:
            # A nested rules file keeps to its folder, whoever imports it.
            self.visit(path, folder_of(path) if path in self._roots else importer.folder, importers)
            return
        self.discovery.skipped.append(f"{importer.path} imports {target}, {remark}.")
