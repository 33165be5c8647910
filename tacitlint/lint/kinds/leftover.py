"""A name that the change stops defining and that still stands somewhere."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core.change import Change
from tacitlint.core.schema import TEXTS, Key, Table
from tacitlint.lint.check import WHOLE_CHANGE, Check
from tacitlint.lint.kinds import Compiled, Hit, unless
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import definitions, trees
from tacitlint.lint.syntax.languages import GRAMMAR_OF_SUFFIX

KEYS = {
    "also": Key(TEXTS, "Other files to look in, beside code and comments.", choices=("docs", "config")),
    **unless.KEYS,
}

_OTHER_FILES = {
    "docs": (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc"),
    "config": (".yaml", ".yml", ".toml", ".json", ".ini", ".cfg", ".conf", ".xml", ".properties"),
}
# Old names belong in a history, and other people's code has names of its own.
_NOT_OURS_TO_RENAME = re.compile(
    r"(?:^|/)(?:(?:vendor|third_party|node_modules|_*fixtures?_*|testdata|migrations|dist)/"
    r"|(?:changelog|changes|history|news)(?:\.(?:md|rst|txt))?$)|\.min\.js$",
    re.IGNORECASE,
)
_FAMILY = {"tsx": "javascript", "typescript": "javascript", "cpp": "c", "kotlin": "java", "scala": "java"}
_SHARES_NAMES_IN_FOLDER = ("go", "java", "csharp", "c", "swift")


class _Removed(NamedTuple):
    name: str
    owner: str
    source: Source


def compile(table: Table) -> Compiled:
    return Compiled(table | unless.compile(table), judges=WHOLE_CHANGE)


def find_in_change(check: Check, change: Change) -> Iterator[tuple[Source, Hit]]:
    removed, written = _removed(check, change), _written_lines(change)
    _drop_relocated(removed, change, written)
    if not removed or change.tree is None:
        return
    other_files = tuple(suffix for name in check.spec["also"] for suffix in _OTHER_FILES[name])
    words = re.compile(r"\w+")
    places: dict[str, list[tuple[Source, Hit]]] = defaultdict(list)
    texts = change.tree.mentioning(
        removed, lambda own: GRAMMAR_OF_SUFFIX.get(own) in definitions.KINDS or own in other_files
    )
    for path in sorted(texts, key=lambda path: path not in written):  # a moved definition is found early
        names = removed.keys() & words.findall(texts[path])
        source = Source(path, texts[path]) if names else None
        if source is None or not (source.grammar in definitions.KINDS or path.endswith(other_files)):
            continue
        for name in names:
            uses = _uses(removed[name], source)
            if uses is None:
                del removed[name]
            elif check.covers(path) and not _NOT_OURS_TO_RENAME.search(path):
                places[name] += [(source, hit) for hit in uses if not _is_fresh_comment(source, hit, written)]
    for name in removed:
        yield from (place for place in places[name] if not unless.excuses(check.spec, *place))


def _removed(check: Check, change: Change) -> dict[str, _Removed]:
    removed = {}
    for file in change.files:
        before, after = Source(file.former_path, file.before or ""), Source(file.path, file.after or "")
        if before.grammar not in definitions.KINDS or not check.covers(before.path):
            continue
        if set(before.lines) - set(after.lines) and not _NOT_OURS_TO_RENAME.search(before.path):
            kept = {own.name for own in _definitions(after)}
            for name, owner in _definitions(before):
                if name not in kept and len(name) > 2 and not name.startswith("__"):
                    removed[name] = _Removed(name, owner, before)
    return removed


def _written_lines(change: Change) -> dict[str, set[str]]:
    """By path, the lines that stood nowhere in the change before."""
    old = {line.strip() for file in change.files for line in (file.before or "").split("\n")}
    return {
        file.path: {line.strip() for line in (file.after or "").split("\n")} - old for file in change.files
    }


def _drop_relocated(removed: dict[str, _Removed], change: Change, written: dict[str, set[str]]) -> None:
    """A name that the change newly gives a qualifier, or imports from a new place, comes from elsewhere now."""
    before = "\n".join(file.before or "" for file in change.files)
    for file in change.files if removed else ():
        for line in written[file.path]:
            for qualified, name in re.findall(r"(\w+(?:\.|::)(?=(\w+)))", line):
                if name in removed and qualified + name not in before:
                    del removed[name]


def _is_fresh_comment(source: Source, hit: Hit, written: dict[str, set[str]]) -> bool:
    """Whoever writes "formerly `old_name`" means it."""
    line = source.lines[source.position(hit.start)[0] - 1].strip()
    return line in written.get(source.path, ()) and source.region(hit.start) != "code"


def _definitions(source: Source) -> Iterator[definitions.Definition]:
    if source.grammar in definitions.KINDS:
        yield from definitions.find(source.tree(source.grammar), source.grammar)


def _uses(removed: _Removed, source: Source) -> list[Hit] | None:
    """None if the name is still defined here."""
    if any(not _is_home(module, removed, source) for module in _imported_from(removed.name, source)):
        return None
    hits = []
    detail = f"`{removed.name}` is no longer defined; it was in {removed.source.path}"
    is_compound = bool(re.search(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_+[^\W_]", removed.name))
    for found in re.finditer(rf"(?<![\w$]){removed.name}(?![\w$])", source.text):
        start, end = found.span()
        grammar = source.grammar if source.grammar in definitions.KINDS else None
        region = source.region(start) if grammar else "comments"
        lead = source.text[max(start - 80, 0) : start]
        qualifier = "".join(re.findall(r"(\w+|\))\s*(?:\??\.|::|->)$", lead))
        if grammar and region == "code":
            if _family(source) != _family(removed.source):
                continue
            if definitions.binds(list(trees.path_to(source.tree(grammar), start))[-1]):
                if is_compound or _is_meant(removed, qualifier, source):
                    return None
                continue
            is_use = _is_meant(removed, qualifier, source) or (
                is_compound and bool(removed.owner or not qualifier)
            )
        else:
            looks_like_code = lead.endswith("`") or source.text.startswith("()", end) or bool(qualifier)
            is_prose = region == "comments" or _is_docstring(source, start)
            is_tied = looks_like_code and _is_meant(removed, qualifier, source)
            is_use = is_prose and (is_tied or (is_compound and bool(removed.owner or not qualifier)))
        if is_use:
            hits.append(Hit(start, end, detail, is_token=True))
    return hits


def _is_meant(removed: _Removed, qualifier: str, source: Source) -> bool:
    """Whether a name here is tied to the removed definition by more than its spelling."""
    folder, is_same_file = posixpath.dirname(removed.source.path), source.path == removed.source.path
    if removed.owner:
        return qualifier == removed.owner or (
            is_same_file and qualifier in ("", "self", "this", "cls", "Self")
        )
    if qualifier:
        is_go_alias = re.search(rf'\b{re.escape(qualifier)} "[^"\n]*{re.escape(folder)}"', source.text)
        return qualifier in (_module(removed), posixpath.basename(folder)) or bool(is_go_alias)
    if _family(source) in _SHARES_NAMES_IN_FOLDER:
        return posixpath.dirname(source.path) == folder or _family(source) != "go"
    return is_same_file or bool(_imported_from(removed.name, source))


def _imported_from(name: str, source: Source) -> list[str]:
    """The modules that a file imports the name from."""
    forms = {
        "python": rf"(?m)^\s*from\s+(\S+)\s+import\s+(?:\([^)]*|.*)\b{name}\b",
        "javascript": rf"(?m)^\s*(?:import|export)\b[^;'\"()=]*\b{name}\b[^;'\"()=]*from\s*['\"]([^'\"]+)",
        "rust": rf"(?m)^\s*(?:pub )?use\s+([^;]*)\b{name}\b",
    }
    form = forms.get(_family(source) or "")
    return re.findall(form, source.text) if form else []


def _is_home(module: str, removed: _Removed, source: Source) -> bool:
    """Whether an import may mean the file of the definition, directly or through its package."""
    homes = {_module(removed), *removed.source.path.split("/")[:-1], "crate", "super", "index"}
    words = re.findall(r"[\w-]+", re.sub(r"\.[cm]?[jt]sx?$", "", module))
    is_local_python = _family(source) == "python" and module.startswith(".")
    return is_local_python or not words or bool(homes & set(words))


def _module(removed: _Removed) -> str:
    return posixpath.basename(removed.source.path).partition(".")[0]


def _family(source: Source) -> str | None:
    return _FAMILY.get(source.grammar or "", source.grammar)


def _is_docstring(source: Source, offset: int) -> bool:
    nodes = list(trees.path_to(source.tree("python"), offset)) if source.grammar == "python" else []
    return [node.kind() for node in nodes[-3:-1]] == ["expression_statement", "string"]
