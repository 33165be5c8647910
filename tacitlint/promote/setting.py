"""What surrounds a lesson: the languages it is about, and the tree that its places are in."""

import functools
import re

from tacitlint.core.diff import working_files
from tacitlint.core.project import Project
from tacitlint.lint.syntax import languages
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.promote import vocabulary

PROGRAMMING = [
    "python",
    "javascript",
    "typescript",
    "go",
    "rust",
    "java",
    "csharp",
    "kotlin",
    "ruby",
    "php",
    "swift",
    "c",
    "cpp",
    "dart",
    "elixir",
    "scala",
]
SCRIPTS = ["javascript", "typescript"]
TESTS = [
    "test/",
    "tests/",
    "__tests__/",
    "test_*.py",
    "*_test.*",
    "*.test.*",
    "*.spec.*",
    "*Test.*",
    "*Tests.*",
    "conftest.py",
]

_NAMES = {
    r"\b[Pp]ython\b|\bpy3|\bpandas\b|\bDjango\b": ["python"],
    r"\bTypeScript\b|\bJavaScript\b|\bReact\b": SCRIPTS,
    r"\bGo(?::| code| files)|\b[Ii]n Go\b|\b[Gg]olang\b": ["go"],
    r"\bRust\b": ["rust"],
    r"\bJava\b|\bSpring\b": ["java"],
    r"\bKotlin\b": ["kotlin"],
    r"\bRuby\b|\b[Rr]ails\b": ["ruby"],
    r"\bPHP\b|\bLaravel\b": ["php"],
    r"\bSQL (?:files?|scripts?)\b": ["sql"],
    r"C#|\.NET\b": ["csharp"],
    r"\b[Ss]hell scripts?\b|\b[Bb]ash\b|脚本": ["bash"],
}


@functools.cache
def tree(project: Project) -> list[str]:
    return working_files(project)


class Setting:
    def __init__(self, papercut: Papercut, project: Project) -> None:
        self._tree = tree(project)
        text = papercut.text_in_context
        prose = fields.CODE_SPAN.sub("", fields.FENCE.sub("", text))
        self.named = [own for name, listed in _NAMES.items() if re.search(name, prose) for own in listed]
        suffixes = set(map(languages.suffix, self._tree))
        self._present = [own for own in PROGRAMMING if suffixes & languages.grammars([own]).keys()]

    @property
    def languages(self) -> list[str]:
        """Those that the lesson names, or else the project's, or else any."""
        return list(dict.fromkeys(self.named)) or self._present or PROGRAMMING

    def python_names(self, name: str) -> list[str]:
        """The full names that a dotted name may have in Python; none if it does not look like Python."""
        root, _, rest = name.partition(".")
        is_gos = root in vocabulary.GO_PACKAGES and rest[:1].isupper()
        if "python" not in self.languages or is_gos or not re.fullmatch(r"\w+(\.\w+)*", name):
            return []
        if not rest:
            is_shared = name in vocabulary.SCRIPT_GLOBALS and self.languages != ["python"]
            return [name] if name in vocabulary.PYTHON_BUILTINS and not is_shared else []
        root = vocabulary.PYTHON_ALIASES.get(root, root)
        if root not in vocabulary.PYTHON_MODULES:
            return []
        return [f"{root}.{rest}", *[f"{root}.{name}"] * (root == "datetime" and "." not in rest)]

    def glob(self, place: str) -> str:
        """A place as a lesson names it. One that exists only further down is taken to mean that."""
        place = re.sub(r"<[^>]*>", "*", place.removeprefix("./"))
        if re.fullmatch(r"\.\w+", place) and (
            place in languages.GRAMMAR_OF_SUFFIX or place in (".vue", ".svelte")
        ):
            return f"*{place}"
        stem = place.partition("*")[0]
        is_deeper = "/" in stem and not any(path.startswith(stem) for path in self._tree)
        is_deeper = is_deeper and any(f"/{stem}" in path for path in self._tree)
        return "**/" * is_deeper + re.sub(r"[][]", r"\\\g<0>", place) + "**" * place.endswith("/")


def example_path(glob: str, name: str = "example.txt") -> str:
    """A path that a glob covers."""
    path = re.sub(r"\{([^,}]*)[^}]*\}", r"\1", glob.replace("**/", "").replace("\\", "")).lstrip("/")
    return (path.removesuffix("**") + name if path.endswith("**") else path).replace("*", "a")


def narrow(scope: list[str], own: list[str] | str) -> list[str]:
    """The globs `own` within `scope`. Where both name folders, `own` stands."""
    own = [own] if isinstance(own, str) else own
    names, excluded = [glob for glob in own if glob[0] != "!"], [glob for glob in own if glob[0] == "!"]
    folders = [glob.removesuffix("**") for glob in scope if glob.endswith(("/**", "/")) and glob[0] != "!"]
    if not names:
        return scope + excluded
    if not scope or any("/" in name for name in names):
        return own
    others = [glob for glob in scope if glob[0] == "!" or not glob.endswith(("/**", "/"))]
    return [f"{folder}**/{name}" for folder in folders for name in names] + others + excluded
