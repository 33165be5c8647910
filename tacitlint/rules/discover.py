"""Find a repository's rules files, and follow their `@` imports."""

import os
import posixpath
import re
from dataclasses import dataclass, field

from tacitlint.core import files, globs, redact, rules_files
from tacitlint.core.diff import working_files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.stand_ins import is_stand_in
from tacitlint.core.text import replace_surrogates
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import front_matter_paths

_USUAL_SCOPE = globs.compile_scope(rules_files.USUAL_SOURCES)

_IMPORT = re.compile(
    r"""
    (?<![^\s(*_]) @        # at the start of a word, unlike in an email address
    ((?: \\[ ] | [^\s*] )+)  # the path, in which a space is escaped
    """,
    re.VERBOSE,
)
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_MARKDOWN_SUFFIXES = (".md", ".mdc", ".markdown")


@dataclass(frozen=True)
class RulesFile:
    path: str
    text: str
    folder: str  # the folder that its rules apply to, as "a/b/"; "" for the whole repository
    paths: tuple[str, ...]  # from its front matter, relative to `folder`


@dataclass
class Discovery:
    files: list[RulesFile] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # what was not followed, and why
    unreadable: dict[str, str] = field(default_factory=dict)  # the error for each path


def is_rules_file(path: str) -> bool:
    """True if agents read a file of this name as their instructions."""
    return globs.covers(_USUAL_SCOPE, path.replace(os.sep, "/"))


def may_be_imported(path: str) -> bool:
    """True if an `@` import may name this path: it is markdown, or has the name of a rules file."""
    return path.lower().endswith(_MARKDOWN_SUFFIXES) or is_rules_file(path)


def discover(project: Project) -> Discovery:
    """Read the project's rules files and everything that they import. Each file is read once.

    The rules files are those that the setting `sources` covers. Without that setting, they are the files with a
    usual name, such as AGENTS.md, that `exclude` does not cover.
    """
    tree = working_files(project)
    if project.settings.sources:  # a file listed in `sources` is read even if `exclude` covers it
        wanted = globs.compile_scope(project.settings.sources)
        paths = [path for path in tree if globs.covers(wanted, path)]
    else:
        excluded = globs.compile_scope(project.settings.exclude)
        paths = [path for path in tree if is_rules_file(path) and not globs.covers(excluded, path)]
    # git still lists a deleted file.
    paths = [path for path in paths if os.path.lexists(f"{project.root}/{path}")]
    # If two rules files import the same file, the imported rules apply to the folder of the first importer.
    # So put the outermost folders first.
    paths.sort(key=lambda path: (len(folder_of(path)), path.count("/"), path))
    return follow(project, paths, importable=set(tree))


def follow(project: Project, paths: list[str], importable: set[str] | None = None) -> Discovery:
    """Read `paths` and everything that they import. If `importable` is given, imports outside it are skipped."""
    reader = _Reader(project, paths, importable)
    for path in paths:
        reader.visit(path, folder_of(path), importers=())
    return reader.discovery


def folder_of(path: str) -> str:
    """Return the folder that a file's rules apply to, as "a/b/", or "" for the whole repository.

    A file that `is_rules_file` does not recognise applies to the whole repository, wherever it is.
    """
    if not is_rules_file(path):
        return ""
    # A file in an agent's own folder applies to the folder above: `web/.claude/rules/a.md` gives "web/".
    tool_folder = re.search(rules_files.TOOL_FOLDER, path)
    folder = path[: tool_folder.start()] if tool_folder else posixpath.dirname(path)
    return f"{folder}/" if folder else ""


def imports(text: str) -> list[str]:
    """Return the targets of a text's `@path` imports, ignoring code and HTML comments."""
    prose = fields.FENCE.sub("", text.replace("\r\n", "\n").removeprefix("\ufeff"))
    prose = _HTML_COMMENT.sub("", fields.CODE_SPAN.sub("", prose))
    targets = []
    for written in _IMPORT.findall(prose):
        without_anchor, _, _ = written.partition("#")
        without_punctuation = without_anchor.rstrip(".,;:!?)_。，")  # as at the end of "(see @a.md)."
        target = without_punctuation.replace("\\ ", " ")
        if target and target not in targets:
            targets.append(target)
    return targets


class _Reader:
    """Reads rules files and their imports, depth first, into a `Discovery`."""

    def __init__(self, project: Project, start_paths: list[str], importable: set[str] | None) -> None:
        self.discovery = Discovery()
        self._project = project
        self._start_paths = set(start_paths)  # the files that are read in their own right, imported or not
        self._importable = importable  # None if any file may be imported
        self._folders: dict[str, str] = {}  # the folder of each visited file's rules, by its real path

    def visit(self, path: str, folder: str, importers: tuple[str, ...]) -> None:
        """Read a file whose rules apply to `folder`, and then its imports. No file is read twice.

        `importers` is the chain of imports that led to `path`. The file, or why it was not read, goes into
        `discovery`.
        """
        real_path = self._real_path(path)
        if real_path is None:
            self.discovery.skipped.append(f"{path} leads outside the repository, so it was not read.")
            return
        if real_path in self._folders:
            # The file's rules keep the folder of the first visit. Warn if that leaves `folder` without them.
            first_folder = self._folders[real_path]
            is_covered_by_first_visit = folder.startswith(first_folder)
            if not is_covered_by_first_visit:
                self.discovery.skipped.append(
                    f"{real_path} counts once, for {first_folder}, and not for {folder or 'all'}."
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
            self._import(target, importer=rules_file, importers=(*importers, real_path))

    def _real_path(self, path: str) -> str | None:
        """Return where a path leads after links, or None if that is outside the repository's files."""
        try:
            return self._project.relative(os.path.realpath(self._project.path(path)))
        except UserError:  # `project.path` refuses a path that leads outside, or into `.git`
            return None

    def _read(self, path: str, folder: str) -> RulesFile:
        """Return a rules file. Raise a UserError that says why, if it cannot or must not be read."""
        # Rules may be sent to a model, and a link can lead to a file such as `.env`. A markdown file such
        # as `secrets.md` is assumed to discuss secrets and not to hold them, so it is read.
        if redact.names_secret_file(path) and not path.endswith(_MARKDOWN_SUFFIXES):
            raise UserError("its name is that of a file of secrets")
        text = files.read_source(self._project.path(path))
        if text is None:
            raise UserError("it is not a file, or is a broken link")
        if is_stand_in(text):  # a placeholder that `read_source` gives for a binary or huge file
            raise UserError("it has NUL bytes or is too large. Save it as UTF-8")
        # `read_source` hides bytes that are not UTF-8, whereas `read_text` turns each into a surrogate.
        exact_text = files.read_text(self._project.path(path))
        if exact_text != replace_surrogates(exact_text):
            raise UserError("it is not UTF-8. Save it as UTF-8")
        paths = tuple(front_matter_paths(text))
        if any(".." in glob.split("/") for glob in paths):
            raise UserError("`paths` in its front matter may not hold `..`")
        return RulesFile(path, text, folder, paths)

    def _import(self, target: str, importer: RulesFile, importers: tuple[str, ...]) -> None:
        """Follow one `@target`, or record why not."""
        path = posixpath.normpath(posixpath.join(posixpath.dirname(importer.path), target))
        # `real_path` is None for a target outside the repository. A `~` path always counts as outside.
        real_path = None if target.startswith("~") else self._real_path(path)
        has_importable_name = may_be_imported(path)
        if not has_importable_name and not self._names_a_file(target, real_path):
            return  # not an import, but something like `@alice` or `@types/node`
        if obstacle := self._obstacle(real_path, has_importable_name, importers):
            self.discovery.skipped.append(f"{importer.path} imports {target}, which {obstacle}.")
            return
        # Imported rules apply to the importer's folder, unless the file would be read even without the import.
        folder = folder_of(path) if path in self._start_paths else importer.folder
        self.visit(path, folder, importers)

    def _names_a_file(self, target: str, real_path: str | None) -> bool:
        """True if `@target` refers to a file, and not to a person or a package."""
        if real_path is None:  # paths outside the repository are never probed, so go by the spelling
            return target.startswith(("~/", "../", "/"))
        return os.path.isfile(self._project.path(real_path))

    def _obstacle(
        self, real_path: str | None, has_importable_name: bool, importers: tuple[str, ...]
    ) -> str | None:
        """Return why an import is not followed, to complete "A imports B, which …". Return None if it is followed."""
        if real_path is None:
            return "is outside the repository, so it was not read"
        if not has_importable_name:
            return "is not markdown, so it was not read"
        if real_path in importers:
            return "imports it in turn. Each was read once"
        if not os.path.exists(self._project.path(real_path)):
            return "does not exist"
        # `discover` passes all the working files as `importable`, so a file that is not among them is ignored.
        if self._importable is not None and real_path not in self._importable:
            return "git ignores, so it was not read"
        return None
