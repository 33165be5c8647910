"""The repository as drafters and the evidence see it."""

from collections import Counter
from functools import cached_property

from tacitlint.core import globs
from tacitlint.core.diff import working_files
from tacitlint.core.files import read_source
from tacitlint.core.project import Project
from tacitlint.lint import load_checks
from tacitlint.lint.check import Check, CheckSet
from tacitlint.lint.syntax import languages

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

# Were these seen, writing a request or running `init` would change the next request.
_OUR_FILES = ["*.request.md", "*.answer.json", "*.rejected.json", "/.claude/skills/tacitlint-*/"]


class Repository:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.exempt = load_checks.exempt(project)

    @cached_property
    def paths(self) -> list[str]:
        """The working tree's files, sorted, without our own and those that the settings exclude."""
        left_out = [
            self.exempt,
            globs.compile_scope([*_OUR_FILES, f"/{globs.escape(self.project.papercuts)}/"]),
        ]
        every = working_files(self.project)
        return sorted(path for path in every if not any(globs.covers(scope, path) for scope in left_out))

    def covered_by(self, paths: list[str]) -> list[str]:
        """Return the files that the globs cover; all for no globs."""
        compiled = globs.compile_scope(paths)
        return [path for path in self.paths if not paths or globs.covers(compiled, path)]

    def main_language(self, paths: list[str]) -> str | None:
        """Return the programming language that most of the covered files are in, if any is."""
        grammars = (
            languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path)) for path in self.covered_by(paths)
        )
        counts = Counter(grammar for grammar in grammars if grammar in (*PROGRAMMING, "tsx"))
        return counts.most_common(1)[0][0] if counts else None

    def read(self, path: str) -> str:
        """Return a file's text, or "" if it has none or cannot be read."""
        try:
            text = read_source(f"{self.project.root}/{path}") or ""
        except OSError:
            return ""
        return "" if text.startswith("\0") else text.replace("\r\n", "\n")

    def check_set(self, checks: list[Check]) -> CheckSet:
        return CheckSet(checks, self.exempt)
