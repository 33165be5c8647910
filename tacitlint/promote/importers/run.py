"""`import`: lessons files as papercuts, and hookify and ast-grep rules as checks. Importing twice adds nothing."""

import os
import re
from collections.abc import Iterator, Sequence

from tacitlint.core import files, progress
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import check_format, check_paths, examples, load_checks
from tacitlint.papercuts import ids
from tacitlint.papercuts.log import Event
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.store import Occupancy, Store
from tacitlint.promote import check_file, outside, scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.importers import hookify, hookify_file, lessons_files
from tacitlint.promote.importers.ast_grep import documents
from tacitlint.promote.importers.ast_grep.install import Installer
from tacitlint.promote.importers.imported import CHECK, KNOWN, LEFT_OUT, LESSON, REFUSED, UPDATED, Imported
from tacitlint.promote.lesson import Lesson
from tacitlint.rules import discover

_MAX_ID_LENGTH = 60


def import_paths(
    project: Project, paths: Sequence[str], folder: str | None = None, dry_run: bool = False
) -> list[Imported]:
    """Import the files, and the markdown files in the folders. Return what became of each lesson or rule.

    `folder` is where ast-grep is run, from the project's root. With None it is guessed.
    """
    sources = outside.markdown_files(paths)
    store = Store.of(project)
    imported: list[Imported] = []
    with store.locked():
        lesson_importer = _LessonImporter(project, store, dry_run)
        ast_grep_installer = Installer(project, folder, dry_run)
        for source in progress.track(sources, total=len(sources), label="Importing"):
            if hookify_file.is_rule_file(source):
                imported.append(_import_hookify_rule(project, source, dry_run))
            elif source.lower().endswith(documents.SUFFIXES):
                imported += ast_grep_installer.import_file(source)
            else:
                imported += lesson_importer.import_file(source)
    for path in filter(os.path.isdir, paths):
        if not outside.markdown_files([path]):
            imported.append(Imported(LEFT_OUT, path, "it has no markdown file. Other files must be named"))
    if not dry_run and any(each.outcome in (CHECK, UPDATED) for each in imported):
        load_checks.load_all(project)  # tests and caches the new checks now, so that no hook has to wait
    return imported


class _LessonImporter:
    """Adds the lessons of one file after another to a store, which it reads only once."""

    def __init__(self, project: Project, store: Store, dry_run: bool) -> None:
        self._project = project
        self._dry_run = dry_run
        self._store = store
        stored = store.load()
        self._occupancy = Occupancy(stored)  # the ids in use, and how full the store is
        self._known_digests = _known_digests(store, stored)

    def import_file(self, source: str) -> Iterator[Imported]:
        """Add the lessons of the file `source` to the store, and yield what became of each.

        Lessons that the store already has are skipped. So are descriptions, which are plain facts in a rules
        file such as AGENTS.md. A lesson is written only when the iteration reaches it.
        """
        try:
            papercuts = sorted(lessons_files.read(self._project, source), key=_priority)
        except UserError as error:
            yield Imported(REFUSED, source, str(error))
            return
        if not papercuts:
            yield Imported(LEFT_OUT, source, "no lessons were found in it")
        description_ids = {papercut.id for papercut in papercuts if _is_description(papercut)}
        if description_ids:
            yield Imported(LEFT_OUT, source, f"descriptions are not lessons ({len(description_ids)})")

        for papercut in papercuts:
            # A lesson is stored with its context: under "Never:", "use tabs" becomes "Never use tabs".
            digest = _digest(papercut.text_in_context, papercut.paths)
            if digest in self._known_digests:
                yield Imported(KNOWN, papercut.id)
            elif papercut.id not in description_ids:
                self._known_digests.add(digest)
                yield self._import_lesson(papercut, source, digest)

    def _import_lesson(self, papercut: Papercut, source: str, digest: str) -> Imported:
        if self._dry_run:
            return Imported(LESSON, papercut.id, f"{source}:{papercut.line}")
        self._project.opt_in()  # writes the settings file, if there is none
        added = self._add(papercut, source)
        _log_import(self._store, added, source, digest)
        return Imported(outcome=added.state, name=added.id, note=added.file)

    def _add(self, papercut: Papercut, source: str) -> Papercut:
        """Write a lesson of the file `source` to a new file in the store, and return it as it is stored."""
        # The lessons of a rules file such as `web/AGENTS.md` stay limited to its folder.
        is_in_repository = bool(self._project.relative(source))
        # `papercut.file` is the same file as `source`, as a path from the repository's root.
        folder = discover.folder_of(papercut.file) if is_in_repository else ""
        paths = scope.from_root(folder, papercut.paths)
        # The marker is the lesson's `[hits: 3, promoted]`. Its state is cleared, since this store has no check of it.
        marker = papercut.as_written.marker._replace(state="")
        return self._store.add_next(papercut.text_in_context, paths, marker, self._occupancy)


def _digest(text: str, paths: list[str]) -> str:
    """Return the hash by which a lesson is recognised when it is imported again."""
    return ids.digest(" ".join([text, *paths]))


def _known_digests(store: Store, papercuts: list[Papercut]) -> set[str]:
    """Return the digests of the lessons that must not be imported again.

    A stored papercut may have been reworded, so both its current text and its text when imported count.
    """
    digests = set()
    for papercut in papercuts:
        digests.add(_digest(papercut.text, papercut.paths))
        digests.update(entry.digest for entry in store.log.history(papercut.id, Event.IMPORTED))
    for retired_id in store.log.removals:  # importing a file again must not bring back what was retired
        digests.update(entry.digest for entry in store.log.history(retired_id, Event.IMPORTED))
    return digests


def _priority(papercut: Papercut) -> tuple[int, bool]:
    """Return a sort key for importing: most hits first, and then instructions ("always …") before facts.

    This matters because the store has a cap on active papercuts. Once it is full, the rest go to its backlog.
    """
    is_mere_fact = not lessons_files.GIVES_AN_ORDER.search(papercut.text)
    return -papercut.hits, is_mere_fact


def _log_import(store: Store, papercut: Papercut, source: str, digest: str) -> None:
    """Log that a papercut was imported, and the hits that it came with."""
    log_source = f"import {os.path.basename(source)}"
    # `distinct` keeps the audit of the store from reporting the papercut as a duplicate of a similar one.
    store.log.append(papercut.id, Event.IMPORTED, log_source, digest=digest, distinct="yes")
    if papercut.hits > 1:  # 1 is also the default for a lesson with no counter, so it is not logged
        store.log.adopt(papercut.id, papercut.hits)  # raises the log's count of its hits to this


def _is_description(papercut: Papercut) -> bool:
    """True for a plain fact in a rules file, such as AGENTS.md.

    In any other file, such as a list of papercuts, a fact counts as a lesson: someone once got that fact wrong.
    """
    return discover.is_rules_file(papercut.file) and Lesson.of_papercut(papercut).is_description


def _import_hookify_rule(project: Project, source: str, dry_run: bool) -> Imported:
    """Write the hookify rule in the file `source` as a check, and return the outcome.

    Nothing is written if the rule cannot be translated, if the check fails its own examples, or if the
    check's file already exists.
    """
    try:
        rule = hookify_file.parse(files.decode(files.read_bytes(source) or b"", source))
        text = check_file.render(hookify.to_table(rule))
        check_id = _hookify_check_id(rule, source)
        file = check_paths.file_of(project, check_id)
        check = check_format.load(file, text.encode("utf-8", "replace"))
        failures = examples.failures(check)  # phrases such as "misses its bad example `x`"
    except (Decline, UserError) as reason:
        return Imported(LEFT_OUT, source, str(reason))
    if failures:
        return Imported(LEFT_OUT, source, f"as a check it {failures[0]}")
    path = project.path(file)
    if not os.path.exists(path):
        if not dry_run:
            project.opt_in()
            files.write_text(path, text)
        return Imported(CHECK, check_id, file)
    if files.read_text(path) == text:
        return Imported(KNOWN, check_id)
    return Imported(LEFT_OUT, source, f"{file} exists and says something else")


def _hookify_check_id(rule: hookify_file.Rule, source: str) -> str:
    """Return an id made from the rule's name, or else from the `<name>` in `hookify.<name>.local.md`."""
    name = rule.name or os.path.basename(source).split(".")[1]
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
    return slug[:_MAX_ID_LENGTH] or ids.digest(name)  # a name with no ASCII letter or digit leaves no slug
