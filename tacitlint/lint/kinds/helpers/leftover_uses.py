"""For `[leftover]`: which occurrences of a word in a file are uses of a removed definition.

No types are known, so this goes by qualifiers, imports, and how unusual the name is. A qualifier is the `a` of
`a.name`, `a::name` or `a->name`. Prose is a comment, a docstring, or a file that is not code.
"""

import posixpath
import re
from typing import NamedTuple

from tacitlint.lint.kinds.base import Hit
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import definitions, trees

# A family is a group of languages that can use each other's names. A grammar not listed is its own family.
_FAMILIES = {"tsx": "javascript", "typescript": "javascript", "cpp": "c", "kotlin": "java", "scala": "java"}
# In these families, a file may use another file's name without importing that name.
_NEEDS_NO_IMPORT = ("java", "csharp", "c", "swift")
# How code inside a class refers to the class's members. "" is no qualifier at all.
_SELF_QUALIFIERS = ("", "self", "this", "cls", "Self")
# Words that stand for an enclosing package in an import, as in Rust's `crate::a` or JavaScript's `./index`.
_PACKAGE_WORDS = ("crate", "super", "index")

# For each family, a regex for an import of `{name}`. Its group captures the module that is imported from.
_IMPORT_FORMS = {
    "python": r"^\s*from\s+(\S+)\s+import\s+(?:\([^)]*|.*)\b{name}\b",
    "javascript": r"""^\s*(?:import|export)\b[^;'"()=]*\b{name}\b[^;'"()=]*from\s*['"]([^'"]+)""",
    "rust": r"^\s*(?:pub )?use\s+([^;]*)\b{name}\b",
}
# A JavaScript or TypeScript suffix, such as `.js`, `.mts` or `.tsx`.
_SCRIPT_SUFFIX = re.compile(r"\.[cm]?[jt]sx?$")
# A name of several words, as in `fooBar`, `HTTPServer` or `foo_bar`.
_COMPOUND_NAME = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_+[^\W_]")
# At the end of a text: a word or a call, followed by `.`, `?.`, `::` or `->`.
_QUALIFIER = re.compile(r"(?P<qualifier>\w+|\))\s*(?:\??\.|::|->)$")
_QUALIFIER_REACH = 80  # how many characters before a name to search


class RemovedName(NamedTuple):
    """A name whose definition the change removed."""

    name: str
    owner: str  # the class or enum that it was a member of, or ""
    path: str  # of the file that defined it
    family: str | None  # of that file's language

    @property
    def module(self) -> str:
        """The defining file's name without any suffix: `utils` for `src/utils.py`."""
        return posixpath.basename(self.path).partition(".")[0]

    @property
    def is_compound(self) -> bool:
        """True for a name of several words, which something else is unlikely to have by chance."""
        return _COMPOUND_NAME.search(self.name) is not None


def family(source: Source) -> str | None:
    """Return a name shared by the languages whose files can use each other's definitions."""
    return _FAMILIES.get(source.grammar or "", source.grammar)


def find(removed: RemovedName, source: Source) -> list[Hit] | None:
    """Return a file's uses of the removed name.

    Return None if the name still exists: the file imports it from an unrelated module, or has a definition of
    it that is unlikely to be a coincidence.
    """
    modules = _imported_from(removed.name, source)
    if not all(_may_be_defining_module(module, removed, source) for module in modules):
        return None
    hits = []
    detail = f"`{removed.name}` is no longer defined; it was in {removed.path}"
    whole_word = rf"(?<![\w$]){removed.name}(?![\w$])"  # in JavaScript, `$` may be part of a name
    for match in re.finditer(whole_word, source.text):
        start, end = match.span()
        if not _is_code(source, start):
            is_use = _is_use_in_prose(removed, source, start, end)
        elif family(source) != removed.family:  # code in an unrelated language cannot use it
            is_use = False
        elif _is_being_defined(source, start):
            # The file defines the name. For a compound name such as `parse_config`, assume that the definition
            # has moved here. A plain word such as `parse` may be a coincidence, so it needs another link.
            if removed.is_compound or _is_linked(removed, _qualifier(source, start), source):
                return None
            is_use = False
        else:
            is_use = _is_use_in_code(removed, source, start)
        if is_use:
            hits.append(Hit(start, end, detail, is_identified_by_line=True))
    return hits


def _is_code(source: Source, offset: int) -> bool:
    """True in a program, outside its comments and strings."""
    return definitions.can_find_in(source.grammar) and source.region(offset) == "code"


def _is_being_defined(source: Source, offset: int) -> bool:
    """True if the word at an offset in code is being defined there."""
    return definitions.binds(source.node_at(offset))


def _is_use_in_code(removed: RemovedName, source: Source, start: int) -> bool:
    """True if the word at `start`, which is in code, refers to the removed definition."""
    qualifier = _qualifier(source, start)
    return _is_linked(removed, qualifier, source) or _is_known_by_spelling(removed, qualifier)


def _is_use_in_prose(removed: RemovedName, source: Source, start: int, end: int) -> bool:
    """True if a word outside code refers to the removed definition. A word in an ordinary string never does."""
    if not _is_prose(source, start):
        return False
    qualifier = _qualifier(source, start)
    # In prose, a name may be an ordinary word, unless it is written as `a.name`, in backticks or as `name()`.
    looks_like_code = qualifier or source.text.endswith("`", 0, start) or source.text.startswith("()", end)
    if looks_like_code and _is_linked(removed, qualifier, source):
        return True
    return _is_known_by_spelling(removed, qualifier)


def _is_prose(source: Source, offset: int) -> bool:
    """True in a comment, a docstring, or a file that is not code."""
    if not definitions.can_find_in(source.grammar) or source.region(offset) == "comments":
        return True
    if source.grammar != "python":
        return False
    *ancestors, _string_content = trees.path_to(source.tree("python"), offset)  # from the outside in
    # A docstring is a string that is a statement by itself.
    return [node.kind() for node in ancestors[-2:]] == ["expression_statement", "string"]


def _qualifier(source: Source, start: int) -> str:
    """Return the word that qualifies the name at `start`, as `a` does in `a.b`; ")" for a call; or ""."""
    match = _QUALIFIER.search(source.text[max(start - _QUALIFIER_REACH, 0) : start])
    return match["qualifier"] if match else ""


def _is_known_by_spelling(removed: RemovedName, qualifier: str) -> bool:
    """True if the name is distinctive enough to identify the definition by itself.

    Return False for a top-level name that has a qualifier here: `other.name` may belong to another module.
    """
    is_top_level = not removed.owner
    if is_top_level and qualifier:
        return False
    return removed.is_compound


def _is_linked(removed: RemovedName, qualifier: str, source: Source) -> bool:
    """True if more than spelling links an occurrence to the removed definition.

    The link may be its qualifier, an import, the same file or Go package, or a language that needs no import.
    """
    folder = posixpath.dirname(removed.path)
    is_same_file = source.path == removed.path
    if removed.owner:  # a member: `Owner.name` anywhere, or `self.name` in its own file
        return qualifier == removed.owner or (is_same_file and qualifier in _SELF_QUALIFIERS)
    if qualifier:  # `utils.name`, for a name from `utils.py` or from the folder `utils/`
        names_module_or_folder = qualifier in (removed.module, posixpath.basename(folder))
        return names_module_or_folder or _is_go_alias(qualifier, folder, source)
    if family(source) == "go":  # the files of a folder form one package, and share their names
        return posixpath.dirname(source.path) == folder
    if family(source) in _NEEDS_NO_IMPORT:
        return True
    return is_same_file or bool(_imported_from(removed.name, source))


def _is_go_alias(alias: str, folder: str, source: Source) -> bool:
    """True if the file imports the package in `folder` under this alias: `alias "example.com/folder"`."""
    return re.search(rf'\b{re.escape(alias)} "[^"\n]*/{re.escape(folder)}"', source.text) is not None


def _imported_from(name: str, source: Source) -> list[str]:
    """Return the modules that a file imports the name from."""
    form = _IMPORT_FORMS.get(family(source) or "")
    if form is None:
        return []
    return re.findall(form.format(name=name), source.text, re.MULTILINE)


def _may_be_defining_module(module: str, removed: RemovedName, source: Source) -> bool:
    """True if a module that `source` imports may be the file that defined the name, or a package around that file."""
    if family(source) == "python" and module.startswith("."):  # a relative import is not resolved here
        return True
    words = re.findall(r"[\w-]+", _SCRIPT_SUFFIX.sub("", module))  # `../lib/utils.js` gives `lib` and `utils`
    if not words:  # a path such as `..`
        return True
    folders = removed.path.split("/")[:-1]
    words_for_defining_module = {removed.module, *folders, *_PACKAGE_WORDS}
    return any(word in words_for_defining_module for word in words)
