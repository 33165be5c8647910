"""Find a lesson's bad and good example: in two fences, one fence with comments, a diff or a suggestion."""

import re
import textwrap
from typing import NamedTuple

from tacitlint.core import negation
from tacitlint.lint.syntax import comments
from tacitlint.papercuts import fields

_GOOD_LABEL = r"✅|✓|✔|\b(?:good|right|correct|do|instead|better|fixed|prefer(?:red)?)\b|正确|正確|正例|推荐"
# Text that starts by calling an example bad or good. "Before" and "After" count only if they stand alone.
_LABEL = re.compile(
    rf"[\s*_>-]*(?:(?P<bad>{negation.BAD_EXAMPLE_LABEL}|before\W*$)|(?P<good>{_GOOD_LABEL}|after\W*$))",
    re.IGNORECASE,
)
_COMMENT = re.compile(rf"(?:^|\s){comments.ANY_OPENER}\s*(?P<text>.*)$")
_LABEL_LENGTH_LIMIT = 40  # a longer line above a fence is prose, even if it starts with "Do" or "Never"
_DIFF_HEADERS = ("@@", "---", "+++")


class Pair(NamedTuple):
    language: str  # as the fence names it
    bad: str
    good: str


def find(text: str) -> Pair | None:
    """Return the first bad and the first good example of a lesson, if it has both."""
    examples = _Examples()
    previous_end = 0
    for fence in fields.FENCE.finditer(text):
        line_above = text[previous_end : fence.start()].strip().rpartition("\n")[2]
        previous_end = fence.end()
        info_words = fence["info"].lower().split()
        language = info_words[0] if info_words else ""
        examples.add_fence(language, textwrap.dedent(fence["code"]), line_above)
    bad = _first_example(examples.bad)
    good = _first_example(examples.good)
    return Pair(examples.language, bad, good) if bad and good else None


class _Examples:
    """Sorts the code in a lesson's fences into two sides: the lists of `bad` and of `good` examples."""

    def __init__(self) -> None:
        self.bad: list[str] = []
        self.good: list[str] = []
        self.language = ""
        self._previous_code = ""

    def add_fence(self, language: str, code: str, line_above: str) -> None:
        if language == "diff":
            self.bad.append(_side_of_diff(code, without="+"))
            self.good.append(_side_of_diff(code, without="-"))
        elif language == "suggestion":  # as in a review on GitHub: it replaces the code above it
            if not self.bad:
                self.bad.append(self._previous_code)
            self.good.append(code)
        else:
            self.language = language or self.language
            self._previous_code = code
            self._add_code(code, label=line_above if len(line_above) < _LABEL_LENGTH_LIMIT else "")

    def _add_code(self, code: str, label: str) -> None:
        """Add each line of `code` to the bad or the good side, according to its label.

        `label`, the line above the fence, applies from the first line. A comment such as `# bad` on a line
        of its own labels the lines that follow. After code, it labels only that line. Unlabelled code is
        dropped.
        """
        # `side` is `self.bad`, `self.good` or None. Appending "" to it starts a new example.
        side = self._side_named_by(label)
        if side is not None:
            side.append("")
        for line in code.split("\n"):
            comment = _COMMENT.search(line)
            line_code = line[: comment.start()] if comment else line
            is_comment_only = comment is not None and not line_code.strip()
            named_side = self._side_named_by(comment["text"]) if comment else None
            if named_side is None:
                if side is not None and not is_comment_only:
                    side[-1] += line + "\n"
            elif is_comment_only:
                side = named_side
                side.append("")
            else:
                named_side.append(line_code)

    def _side_named_by(self, text: str) -> list[str] | None:
        """Return `self.bad` or `self.good` if `text` starts with a label such as "Bad" or "✅", or else None."""
        label = _LABEL.match(text)
        if label is None:
            return None
        return self.bad if label["bad"] else self.good


def _side_of_diff(diff: str, without: str) -> str:
    """Return the code before a diff if `without` is "+", or the code after it if `without` is "-"."""
    lines = [line for line in diff.split("\n") if not line.startswith((without, *_DIFF_HEADERS))]
    return "\n".join(line[1:] for line in lines)


def _first_example(examples: list[str]) -> str:
    return next((textwrap.dedent(code).strip() for code in examples if code.strip()), "")
