"""The repository as drafters and the evidence see it."""

from collections import Counter
from functools import cached_property

from tacitlint.core import globs
from tacitlint.core.diff import working_files
from tacitlint.core.files import read_source_or_stand_in
from tacitlint.core.project import Project
from tacitlint.core.stand_ins import is_stand_in
from tacitlint.lint import load_checks
from tacitlint.lint.check import Check, CheckSet
from tacitlint.lint.syntax import languages

# The languages that a rule about code applies to if it names none.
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
PROGRAMMING_GRAMMARS = [*PROGRAMMING, "tsx"]
# The files of requests to a model, and the skills that `init` installs. They are hidden from the drafters,
# since writing one would otherwise change the next prompts, and so their cache keys.
_OUR_FILES = ["*.request.md", "*.answer.json", "*.rejected.json", "/.*/skills/tacitlint-*/"]


class Repository:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.exempt = load_checks.exempt_files(project)  # compiled globs of the files that no check looks at

    @cached_property
    def paths(self) -> list[str]:
        """The working tree's files, sorted, without our own and those that the settings exclude."""
        ours = globs.compile_scope([*_OUR_FILES, f"/{globs.escape(self.project.papercuts_folder)}/"])
        paths = sorted(working_files(self.project))
        return [
            path for path in paths if not globs.covers(self.exempt, path) and not globs.covers(ours, path)
        ]

    def covered_by(self, paths: list[str]) -> list[str]:
        """Return the files that the globs in `paths` cover, or all files if `paths` is empty."""
        compiled = globs.compile_scope(paths)
        return [path for path in self.paths if not paths or globs.covers(compiled, path)]

    def main_grammar(self, paths: list[str]) -> str | None:
        """Return the most common programming language among the files that the globs cover, or None."""
        grammars = (
            languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path)) for path in self.covered_by(paths)
        )
        counts = Counter(grammar for grammar in grammars if grammar in PROGRAMMING_GRAMMARS)
        return max(counts, key=lambda grammar: counts[grammar], default=None)

    def read(self, path: str) -> str:
        """Return a file's text, or "" if it is missing, unreadable, a link, binary or too large."""
        try:
            text = read_source_or_stand_in(f"{self.project.root}/{path}") or ""
        except OSError:
            return ""
        if is_stand_in(text):  # such as a binary file
            return ""
        return text.replace("\r\n", "\n")

    def check_set(self, checks: list[Check]) -> CheckSet:
        """Return the checks as a set that can be run, and that skips the `exempt` files."""
        return CheckSet(checks, self.exempt)
