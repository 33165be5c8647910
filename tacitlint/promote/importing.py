"""`import`: lessons files as papercuts, and hookify rules as checks. Importing twice adds nothing."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.errors import Problem
from tacitlint.core.project import Project
from tacitlint.lint import examples, loader
from tacitlint.lint.check import check_id
from tacitlint.papercuts import ids, log
from tacitlint.papercuts.store import Store, read_outside
from tacitlint.promote import check_file, hookify
from tacitlint.promote.draft import Decline

KNOWN, LEFT_OUT = "known", "left out"
# Where not all fit under the cap, rules go before descriptions.
_ORDERS = re.compile(r"(?i)\b(?:never|always|must|don.t|do not|avoid|instead)\b|, not `|禁止|必须|不要")


class Imported(NamedTuple):
    outcome: str  # "check", a lesson's state, "known" or "left out"
    name: str
    note: str = ""


def run(project: Project, paths: Sequence[str]) -> list[Imported]:
    names = []
    for path in paths:
        if not os.path.exists(path):
            raise Problem(f"{path} does not exist.")
        found = glob.glob(os.path.join(glob.escape(path), "**", "*.md"), recursive=True)
        names += (
            [name for name in sorted(found) if not os.path.islink(name)] if os.path.isdir(path) else [path]
        )
    store = Store.of(project)
    with store.locked():
        project.opt_in()
        return [
            own
            for name in names
            for own in (
                _rule(project, name) if hookify.is_rule_file(name) else _lessons(project, store, name)
            )
        ]


def _lessons(project: Project, store: Store, name: str) -> Iterator[Imported]:
    present = store.load()
    known = {ids.digest(" ".join([own.text, *own.paths])) for own in present}
    known |= {str(entry.get("digest")) for own in present for entry in store.log.events(own.id, log.IMPORTED)}
    papercuts = sorted(read_outside(project, name), key=lambda own: (-own.hits, not _ORDERS.search(own.text)))
    if not papercuts:
        yield Imported(LEFT_OUT, name, "no lessons were found in it")
    for papercut in papercuts:
        digest = ids.digest(" ".join([papercut.text_in_context, *papercut.paths]))
        if digest in known:
            yield Imported(KNOWN, papercut.id)
            continue
        known.add(digest)
        marker = papercut.lesson.marker._replace(state="")
        added = store.add(papercut.text_in_context, papercut.paths, marker, present)
        present.append(added)
        store.log.append(
            added.id, log.IMPORTED, f"import {os.path.basename(name)}", digest=digest, distinct="yes"
        )
        store.log.adopt(added.id, added.hits if added.hits > 1 else 0)
        yield Imported(added.state, added.id, added.file)


def _rule(project: Project, name: str) -> Iterator[Imported]:
    try:
        title, table = hookify.to_table(files.read_text(name))
        slug = re.sub(r"[^a-z0-9]+", "-", (title or os.path.basename(name).split(".")[1]).lower()).strip("-")[
            :60
        ]
        file, text = f"{project.checks}/{slug or ids.digest(title)}.toml", check_file.render(table)
        if failures := examples.failures(loader.load(file, text.encode("utf-8", "replace"))):
            raise Decline(f"as a check it {failures[0]}")
    except (Decline, Problem) as reason:
        yield Imported(LEFT_OUT, name, str(reason))
        return
    if not os.path.exists(project.path(file)):
        files.write_text(project.path(file), text)
        yield Imported("check", check_id(file), file)
    elif files.read_text(project.path(file)) == text:
        yield Imported(KNOWN, check_id(file))
    else:
        yield Imported(LEFT_OUT, name, f"{file} exists and says something else")
