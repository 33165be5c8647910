"""`import`: lessons files as papercuts, and hookify rules as checks. Importing twice adds nothing."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import check_format, examples, load_checks
from tacitlint.papercuts import ids, log
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.store import Store, read_outside
from tacitlint.promote import check_file, scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.importers import hookify
from tacitlint.promote.lesson import Lesson
from tacitlint.rules import discover
from tacitlint.rules.wording import is_description

KNOWN, LEFT_OUT = "known", "left out"
# Where not all fit under the cap, rules go before descriptions.
_ORDERS = re.compile(r"(?i)\b(?:never|always|must|don.t|do not|avoid|instead)\b|, not `|禁止|必须|不要")


class Imported(NamedTuple):
    outcome: str  # "check", a lesson's state, "known" or "left out"
    name: str
    note: str = ""


def run(project: Project, paths: Sequence[str]) -> list[Imported]:
    names = [name for path in paths for name in markdown_files(path)]
    store = Store.of(project)
    imported: list[Imported] = []
    with store.locked():
        project.opt_in()
        for name in names:
            if hookify.is_rule_file(name):
                imported.append(_hookify_rule(project, name))
            else:
                imported += _lessons(project, store, name)
    return imported


def markdown_files(path: str) -> list[str]:
    """Return a file itself, or the markdown files under a folder."""
    if not os.path.exists(path):
        raise UserError(f"{path} does not exist.")
    if not os.path.isdir(path):
        return [path]
    found = [
        name
        for suffix in ("md", "mdc")
        for name in glob.glob(f"{glob.escape(path)}/**/*.{suffix}", recursive=True)
    ]
    return [name for name in sorted(found) if not os.path.islink(name)]


def _lessons(project: Project, store: Store, name: str) -> Iterator[Imported]:
    present = store.load()
    known = {ids.digest(" ".join([papercut.text, *papercut.paths])) for papercut in present}
    known |= {
        str(entry.get("digest"))
        for papercut in present
        for entry in store.log.events(papercut.id, log.IMPORTED)
    }
    papercuts = sorted(
        read_outside(project, name), key=lambda found: (-found.hits, not _ORDERS.search(found.text))
    )
    if not papercuts:
        yield Imported(LEFT_OUT, name, "no lessons were found in it")
    if descriptions := list(filter(_is_description, papercuts)):
        yield Imported(LEFT_OUT, name, f"descriptions are no lessons ({len(descriptions)})")
    for papercut in papercuts:
        digest = ids.digest(" ".join([papercut.text_in_context, *papercut.paths]))
        if digest in known:
            yield Imported(KNOWN, papercut.id)
        elif papercut not in descriptions:
            known.add(digest)
            folder = discover.folder_of(papercut.file) if project.relative(name) else ""
            paths = scope.under(folder, papercut.paths)
            added = store.add(
                papercut.text_in_context, paths, papercut.lesson.marker._replace(state=""), present
            )
            present.append(added)
            store.log.append(
                added.id, log.IMPORTED, f"import {os.path.basename(name)}", digest=digest, distinct="yes"
            )
            store.log.adopt(added.id, added.hits if added.hits > 1 else 0)
            yield Imported(added.state, added.id, added.file)


def _is_description(papercut: Papercut) -> bool:
    """True for a plain fact in a rules file. In a file of lessons, a fact is there because it was missed."""
    lesson = Lesson.of_papercut(papercut)
    return (
        discover.is_rules_file(papercut.file)
        and not lesson.is_counted
        and is_description(lesson.text, lesson.titles)
    )


def _hookify_rule(project: Project, name: str) -> Imported:
    try:
        title, table = hookify.to_table(files.read_text(name))
        slug = re.sub(r"[^a-z0-9]+", "-", (title or os.path.basename(name).split(".")[1]).lower()).strip("-")
        check_id = slug[:60] or ids.digest(title)
        file = load_checks.files_by_id(project).get(check_id, f"{project.checks}/{check_id}.toml")
        text = check_file.render(table)
        if failures := examples.failures(check_format.load(file, text.encode("utf-8", "replace"))):
            raise Decline(f"as a check it {failures[0]}")
    except (Decline, UserError) as reason:
        return Imported(LEFT_OUT, name, str(reason))
    if not os.path.exists(project.path(file)):
        files.write_text(project.path(file), text)
        return Imported("check", check_id, file)
    if files.read_text(project.path(file)) == text:
        return Imported(KNOWN, check_id)
    return Imported(LEFT_OUT, name, f"{file} exists and says something else")
