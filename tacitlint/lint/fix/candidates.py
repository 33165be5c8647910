"""One way to write a replacement: with brackets around some of its captures, around all of it, or neither."""

from typing import NamedTuple

from tacitlint.core.finding import Edit
from tacitlint.lint.fix.replacement import Capture, Replacement, Span
from tacitlint.lint.fix.sites import Site


class Brackets(NamedTuple):
    around_captures: frozenset[Capture] = frozenset()
    around_all: bool = False

    @property
    def pairs(self) -> int:
        """How many pairs of brackets these are."""
        return len(self.around_captures) + int(self.around_all)


class Candidate:
    """A replacement with some brackets. `places` says where each capture is in `edit.text`, brackets included.

    A capture is code that the fix carries over from the match. The `site` is the whole syntax nodes that the
    replacement changes. It is None if there is no shape to keep, as in a mere rename.
    """

    def __init__(
        self, replacement: Replacement, site: Site | None, brackets: Brackets, file_text: str
    ) -> None:
        self.replacement = replacement
        self.site = site
        self.brackets = brackets
        self.edit: Edit = replacement.edit
        self.places: dict[Capture, Span] = {}
        self._bracket_captures()
        if site and brackets.around_all:
            self._bracket_all(site.span, file_text)

    def _bracket_captures(self) -> None:
        """Put the chosen captures of `edit` in brackets, and note in `places` where each capture ends up."""
        text = self.edit.text
        added = 0  # how many characters the brackets around earlier captures have added
        for capture in self.replacement.captures:
            start, end = capture.place.shifted(added)
            if capture in self.brackets.around_captures:
                text = f"{text[:start]}({text[start:end]}){text[end:]}"
                end += len("()")
                added += len("()")
            self.places[capture] = Span(start, end)
        self.edit = self.edit._replace(text=text)

    def _bracket_all(self, site_span: Span, file_text: str) -> None:
        """Put brackets around the site, and move `places` to match.

        If the edit replaces only a part of the site, it grows to cover the whole site.
        """
        prefix = file_text[site_span.start : self.edit.start]
        suffix = file_text[self.edit.end : site_span.end]
        new_site_text = prefix + self.edit.text + suffix
        code = new_site_text.strip()  # white space at the ends stays outside the brackets
        self.edit = self.edit._replace(
            start=self.edit.start - len(prefix),
            end=self.edit.end + len(suffix),
            text=new_site_text.replace(code, f"({code})", 1),
        )
        self.places = {capture: place.shifted(len(prefix + "(")) for capture, place in self.places.items()}
