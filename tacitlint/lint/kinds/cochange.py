"""A file that changed while its partner did not."""

import re
from collections.abc import Iterator

from tacitlint.core import globs
from tacitlint.core.change import Change, FileChange
from tacitlint.core.schema import FLAG, TEXT, TEXTS, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import WHOLE_CHANGE, Check
from tacitlint.lint.kinds import Compiled, Hit
from tacitlint.lint.source import Source

KEYS = {
    "with": Key(TEXTS, "Globs of the partners. `{name}` is what it matched in `paths`.", required=True),
    "all": Key(FLAG, "Every partner must change. By default one is enough.", False),
    "if_exists": Key(FLAG, "Ask only for a partner that exists.", False),
    "when": Key(TEXT, "A regex: only a change that adds or removes a line with it counts."),
}


def compile(table: Table) -> Compiled:
    regexes.validate(table["when"] or "", "when")
    globs.compile_scope(table["with"])
    return Compiled(table, judges=WHOLE_CHANGE, reads_text=False)


def find_in_change(check: Check, change: Change) -> Iterator[tuple[Source, Hit]]:
    spec = check.spec
    changed = {path for file in change.files for path in (file.path, file.former_path)}
    for file in change.files:
        if not check.covers(file.path) or not _counts(file, spec["when"]):
            continue
        stems = check.stems(file.path)
        partners = {
            glob: globs.compile_scope([glob]) for glob in (globs.fill(own, stems) for own in spec["with"])
        }
        # A file is no partner of itself, so files that go together can share one list.
        partners = {
            g: scope for g, scope in partners.items() if "*" in g or not globs.covers(scope, file.path)
        }
        missing = [
            g
            for g, scope in partners.items()
            if not any(globs.covers(scope, p) for p in changed - {file.path})
        ]
        if len(missing) < len(partners) and not spec["all"]:
            continue
        if missing and change.tree and (spec["if_exists"] or file.after is None):
            present = change.tree.paths()
            missing = [
                glob for glob in missing if any(globs.covers(partners[glob], path) for path in present)
            ]
        if missing:
            detail = f"it changed, and {(' and ' if spec['all'] else ' or ').join(missing)} did not"
            yield Source(file.path, ""), Hit(detail=detail)


def _counts(file: FileChange, when: str | None) -> bool:
    """A move or a change of white space alone asks nothing of a partner."""
    before, after = file.before or "", file.after or ""
    if when:
        lines = {line.strip() for line in before.split("\n")} ^ {line.strip() for line in after.split("\n")}
        return any(re.search(when, line) for line in lines)
    is_opaque = file.before is None or file.after is None or after.startswith("\0")
    return is_opaque or "".join(before.split()) != "".join(after.split())
