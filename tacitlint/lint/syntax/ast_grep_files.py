"""Which files `ast-grep scan` reads in which language, and the code that it finds embedded in HTML.

Its suffixes are not quite ours: `typescript` leaves out .tsx, `python` has .bzl, and a `#!` line counts for nothing.
"""

import posixpath
import re
from fnmatch import fnmatchcase
from functools import lru_cache

from ast_grep_py import SgNode

from tacitlint.core.globs import expand_braces
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, trees

# sgconfig.yml's `languageGlobs`: for a language, globs of file names. They take precedence over suffixes.
LanguageGlobs = dict[str, list[str]]

_SUFFIXES = languages.BUILT_IN | {
    "bash": ".sh .bash .bats .cgi .command .env .fcgi .ksh .tmux .tool .zsh",
    "cpp": ".cpp .cc .cxx .c++ .hpp .hh .cu .ino",
    "hcl": ".hcl .nomad .tf .tfvars .workflow",
    "kotlin": ".kt .ktm .kts",
    "python": ".py .py3 .pyi .bzl .bazel",
    "ruby": ".rb .rbw .gemspec",
}
_LANGUAGE_OF_SUFFIX = {suffix: language for language, row in _SUFFIXES.items() for suffix in row.split()}

_EMBEDDED_IN_HTML = ("javascript", "typescript", "tsx", "css")
_DEFAULT_LANGUAGE_OF_ELEMENT = {"script_element": "javascript", "style_element": "css"}
_LANG_ATTRIBUTE = {"kind": "attribute", "has": {"kind": "attribute_name", "regex": "^lang$"}}


def language_of(path: str, language_globs: LanguageGlobs) -> str | None:
    """Return the language in which ast-grep reads a file, if any."""
    name = posixpath.basename(path)
    for language, globs in language_globs.items():
        if any(fnmatchcase(name, each) for glob in globs for each in expand_braces(glob)):
            return language
    return _LANGUAGE_OF_SUFFIX.get(posixpath.splitext(name)[1])


def hosts_of(language: str) -> list[str]:
    """Return the languages of the files that may hold code in `language`, starting with itself."""
    return [language, "html"] if language in _EMBEDDED_IN_HTML else [language]


def suffix_of_glob(glob: str) -> str | None:
    """Return the suffix of every name that a glob matches: "" for `BUILD`, and None for `Dockerfile.*`."""
    ending = glob.rpartition(".")[2]
    if re.search(r"[]*?]", ending):  # a wildcard: `*`, `?`, or the `]` that closes a set
        return None
    return languages.suffix(glob)


def grammar_by_suffix(language: str, language_globs: LanguageGlobs) -> dict[str, str]:
    """Return the grammar for each suffix of the files that may hold code in `language`.

    The language's usual suffix comes first. "css" gives `{".css": "css", …, ".html": "html", …}`.
    """
    grammars = {}
    for host in hosts_of(language):
        for suffix in _SUFFIXES[host].split():
            # `language_globs` may have given this suffix to another language.
            if language_of(f"file{suffix}", language_globs) == host:
                grammars[suffix] = host
        for glob in language_globs.get(host, []):
            for glob_suffix in map(suffix_of_glob, expand_braces(glob)):
                if glob_suffix is not None:
                    grammars.setdefault(glob_suffix, host)
    return grammars


def roots(source: Source, language: str, language_globs: LanguageGlobs) -> list[SgNode]:
    """Return the trees of a file's code in `language`. Their lines and offsets are those of the file.

    An empty file has no trees, since ast-grep skips it.
    """
    file_language = language_of(source.path, language_globs)
    if not source.text or file_language not in hosts_of(language):
        return []
    if file_language == language:
        return [source.tree(language)]
    return _embedded_roots(source, language)


@lru_cache(maxsize=len(_EMBEDDED_IN_HTML))  # so that a file is parsed once for all the checks
def _embedded_roots(html: Source, language: str) -> list[SgNode]:
    """Return a tree for each `<script>` or `<style>` of an HTML file that is in `language`."""
    embedded = []
    for element in html.tree("html").find_all(any=[{"kind": kind} for kind in _DEFAULT_LANGUAGE_OF_ELEMENT]):
        code = element.find(kind="raw_text")
        if code and _language_of_element(element) == language:
            start = trees.start_of(code)
            line, column = html.position(start)
            # Blanks stand for the text before the code, so that each node keeps its line, column and offset.
            padding = ("\n" * (line - 1) + " " * (column - 1)).rjust(start)
            embedded.append(trees.parse(padding + code.text(), language))
    return embedded


def _language_of_element(element: SgNode) -> str:
    """Return the language of a `<script>` or `<style>`: the one in its `lang` attribute, or else the default."""
    attribute = element.find({"rule": _LANG_ATTRIBUTE})  # type: ignore[call-overload]
    value = attribute and attribute.find(kind="attribute_value")
    if not value:
        return _DEFAULT_LANGUAGE_OF_ELEMENT[element.kind()]
    name = value.text()
    # `canonical` would turn "scss" into "css". But ast-grep reads only .scss files as CSS, not `lang="scss"`.
    return name if name == "scss" else languages.canonical(name)
