"""What a kind of check proposes as a finding's fix, before it has been fitted into the file."""

from typing import NamedTuple

from tacitlint.core.finding import Edit


class Span(NamedTuple):
    """A range of characters. The end is exclusive."""

    start: int
    end: int

    @property
    def is_empty(self) -> bool:
        return self.start >= self.end

    def shifted(self, distance: int) -> "Span":
        return Span(self.start + distance, self.end + distance)

    def trimmed(self, text: str) -> "Span":
        """Return the span without the white space that it has at its ends in `text`."""
        start, end = self
        while start < end and text[start].isspace():
            start += 1
        while start < end and text[end - 1].isspace():
            end -= 1
        return Span(start, end)


class Capture(NamedTuple):
    """Code that a fix carries over from the match: a metavariable, or a group of a regex."""

    origin: Span  # in the file
    place: Span  # in the edit's text
    is_one_item: bool = False  # True for a `$A`, which stands for one node, unlike `$$$A` or a group


class Replacement(NamedTuple):
    """An edit as the check spells it, with no brackets added."""

    edit: Edit
    captures: tuple[Capture, ...] = ()
    # True if it replaces a syntax node by code. If not, it may start and end anywhere, as a regex's match does.
    is_of_node: bool = False
