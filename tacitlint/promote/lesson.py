"""A lesson as the compiler sees it: a rule of a rules file, or a papercut."""

from dataclasses import dataclass

from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.promote import scope
from tacitlint.rules.statements import Statement


@dataclass(frozen=True)
class Lesson(Statement):
    is_counted: bool = False  # someone counts its hits, so it is no mere description

    @classmethod
    def of_statement(cls, statement: Statement) -> "Lesson":
        return cls(
            statement.text,
            statement.file,
            statement.line,
            statement.end_line,
            statement.headings,
            statement.lead_ins,
            statement.folder,
            statement.paths,
        )

    @classmethod
    def of_papercut(cls, papercut: Papercut, folder: str = "") -> "Lesson":
        found = papercut.lesson
        heading, _, lead_in = found.context.partition("\n")
        return cls(
            papercut.text,
            papercut.file,
            found.start + 1,
            found.end,
            headings=(heading,) if heading else (),
            lead_ins=(lead_in,) if lead_in else (),
            folder=folder,
            paths=tuple(papercut.paths),
            is_counted=bool(found.marker.last) or papercut.hits > 1,
        )

    @property
    def rule(self) -> str:
        """The prose that says what to do: its "Rule:" field, or else its text before any field."""
        return fields.text_of(self.text, fields.RULE) or fields.text_of(self.text, "")

    @property
    def titles(self) -> tuple[str, ...]:
        """Its headings and lead-ins, outermost first."""
        return (*self.headings, *self.lead_ins)

    @property
    def scope(self) -> list[str]:
        """The globs, from the repository's root, that its file gives it; none for the whole repository."""
        return scope.under(self.folder, list(self.paths))
