"""The input of the drafting pipeline: a rule from a rules file, or a papercut."""

from dataclasses import asdict, dataclass

from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.promote import scope
from tacitlint.rules import wording
from tacitlint.rules.statements import Statement


@dataclass(frozen=True)
class Lesson(Statement):
    has_hit_counter: bool = False  # someone keeps a count of how often the lesson was disobeyed

    @classmethod
    def of_statement(cls, statement: Statement) -> "Lesson":
        return cls(**asdict(statement))

    @classmethod
    def of_papercut(cls, papercut: Papercut, folder: str = "") -> "Lesson":
        """Return a papercut as a lesson. `folder` is the folder that the lessons in its file apply to."""
        # The heading above the papercut, and any lines such as "Never use:" that introduce the list it is in.
        heading, lead_ins = papercut.as_written.titles
        return cls(
            text=papercut.text,
            file=papercut.file,
            line=papercut.line,
            end_line=papercut.end_line,
            headings=(heading,) if heading else (),
            lead_ins=lead_ins,
            folder=folder,
            paths=tuple(papercut.paths),
            has_hit_counter=papercut.has_hit_counter,
        )

    @property
    def is_description(self) -> bool:
        """True if the lesson clearly only describes how things are, and so is not a rule."""
        if self.has_hit_counter:  # a description cannot be disobeyed, so the lesson must be a rule
            return False
        return wording.is_description(self.text, self.titles)

    @property
    def rule(self) -> str:
        """The prose that says what to do: its "Rule:" field, or else its text before any field."""
        return fields.rule_text(self.text)

    @property
    def scope(self) -> list[str]:
        """The globs that the lesson applies to, from the repository's root. Empty for the whole repository."""
        return scope.from_root(self.folder, list(self.paths))
