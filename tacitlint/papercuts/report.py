"""What a user or an agent reports about one mistake, and the text of the lesson that this makes."""

from typing import NamedTuple

from tacitlint.core import redact
from tacitlint.lint.syntax import languages
from tacitlint.papercuts import fields, similarity


class Report(NamedTuple):
    text: str = ""
    why: str = ""  # the root cause
    kind: str = ""  # the class of mistake
    source: str = ""  # where the mistake was seen, such as a pull request
    paths: tuple[str, ...] = ()
    bad: str = ""
    good: str = ""
    language: str = ""  # of the examples

    def with_credentials_masked(self) -> "Report":
        """Return the report with secrets masked in the fields that go into the lesson, since lessons are committed.

        `source` is left as it is. It goes only to the log of hits, and is redacted there.
        """
        return self._replace(
            text=redact.mask_credentials(self.text),
            why=redact.mask_credentials(self.why),
            kind=redact.mask_credentials(self.kind),
            bad=redact.mask_credentials(self.bad),
            good=redact.mask_credentials(self.good),
        )

    def as_markdown(self) -> str:
        """Return the text of a new lesson."""
        parts = []
        if self.text.strip():
            parts.append(self.text.strip())
        if self.why:
            parts.append(f"Why: {self.why}")
        if self.kind:
            parts.append(f"Class: {self.kind}")
        if self.bad:
            parts.append(f"Bad:\n{self._fenced(self.bad)}")
        if self.good:
            parts.append(f"Good:\n{self._fenced(self.good)}")
        # A command-line argument may have bytes that are not valid UTF-8. They become "?".
        return "\n".join(parts).encode("utf-8", "replace").decode()

    def sharpens(self, lesson_text: str) -> bool:
        """True if the report's text says all that the lesson's first paragraph says, and more."""
        return similarity.sharpens(self.text, fields.first_paragraph(lesson_text))

    def merge_into(self, lesson_text: str, reword: bool) -> str | None:
        """Return `lesson_text` with the report's reason and examples added, where the lesson has none.

        With `reword`, the report's text also replaces the lesson's first paragraph. Return None if there is
        nothing to add and `reword` is not set.
        """
        additions = Report(paths=self.paths, language=self.language)  # these two only label the code fences
        has_reason = bool(fields.text_of(lesson_text, role=fields.WHY))
        if not has_reason:
            additions = additions._replace(why=self.why)
        has_examples = "```" in lesson_text
        if not has_examples:
            additions = additions._replace(bad=self.bad, good=self.good)
        added_text = additions.as_markdown()
        if not reword and not added_text:
            return None
        if reword:
            after_first_paragraph = lesson_text.removeprefix(fields.first_paragraph(lesson_text))
            lesson_text = self.text.strip() + after_first_paragraph
        return "\n".join(part for part in (lesson_text, added_text) if part)

    def _fenced(self, code: str) -> str:
        """Return code in a fence that is longer than any run of backticks inside it."""
        fence = "```"
        while fence in code:
            fence += "`"
        code = code.strip("\n")
        return f"{fence}{self.language or self._language_of_paths()}\n{code}\n{fence}"

    def _language_of_paths(self) -> str:
        """Return the language of the first glob in `paths` that has a known suffix, or ""."""
        for glob in self.paths:
            if language := languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(glob)):
                return language
        return ""
