"""Find a lesson's bad and good example: in two fences, one fence with comments, a diff or a suggestion.

A fence is a markdown code block. A label is text such as "Bad:" or "✅" that says which kind an example is.
"""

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
# A comment in any language, to the end of its line, such as `# bad` or `// good`.
_COMMENT = re.compile(rf"(?:^|\s){comments.ANY_OPENER}\s*(?P<text>.*)$")
_LABEL_LENGTH_LIMIT = 40  # a longer line above a fence is prose, even if it starts with "Do" or "Never"
_DIFF_HEADERS = ("@@", "---", "+++")


class Pair(NamedTuple):
    language: str  # as the fence names it
    bad: str
    good: str


def find(text: str) -> Pair | None:
    """Return the first bad and the first good example of a lesson, or None if it lacks either."""
    examples = _Examples()
    previous_end = 0
    for fence in fields.FENCE.finditer(text):
        text_above = text[previous_end : fence.start()].strip()
        line_above = text_above.split("\n")[-1]
        previous_end = fence.end()
        info_words = fence["info"].lower().split()  # what follows the opening backticks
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
        self._previous_code = ""  # of the latest fence that is neither a diff nor a suggestion

    def add_fence(self, language: str, code: str, line_above: str) -> None:
        """Sort one fence's code into the two sides. `line_above` may be its label, such as "Bad:"."""
        if language == "diff":
            self.bad.append(_side_of_diff(code, dropped_sign="+"))
            self.good.append(_side_of_diff(code, dropped_sign="-"))
        elif language == "suggestion":  # in a review on GitHub, the code that should replace the code above
            if not self.bad:  # then the fence above is the bad example, though it has no label
                self.bad.append(self._previous_code)
            self.good.append(code)
        else:
            self.language = language or self.language
            self._previous_code = code
            self._add_code(code, label=line_above if len(line_above) < _LABEL_LENGTH_LIMIT else "")

    def _add_code(self, code: str, label: str) -> None:
        """Add each line of `code` to the bad or the good side, according to its label.

        `label` is the line above the fence, and applies until a comment gives another label. A comment such as
        `# bad` on a line of its own labels the lines that follow. After code, the comment labels only its line.
        Unlabelled code is dropped, and so are lines that hold only a comment.
        """
        # A side is the list `self.bad` or `self.good`. Its last element is the example being collected.
        current_side = self._side_named_by(label)
        if current_side is not None:
            current_side.append("")  # starts a new example
        for line in code.split("\n"):
            comment = _COMMENT.search(line)
            before_comment = line[: comment.start()] if comment else line
            is_comment_only = comment is not None and not before_comment.strip()
            side_in_comment = self._side_named_by(comment["text"]) if comment else None
            if side_in_comment is None:  # the line has no label, so it continues the current example
                if current_side is not None and not is_comment_only:
                    current_side[-1] += line + "\n"
            elif is_comment_only:  # a line such as `# bad` starts a new example
                current_side = side_in_comment
                current_side.append("")
            else:  # a line such as `eval(text)  # bad` is a whole example
                side_in_comment.append(before_comment)

    def _side_named_by(self, text: str) -> list[str] | None:
        """Return `self.bad` or `self.good` if `text` starts with a label such as "Bad" or "✅", or else None."""
        label = _LABEL.match(text)
        if label is None:
            return None
        return self.bad if label["bad"] else self.good


def _side_of_diff(diff: str, dropped_sign: str) -> str:
    """Return a diff's old code by dropping its "+" lines, or its new code by dropping its "-" lines."""
    lines = [line for line in diff.split("\n") if not line.startswith((dropped_sign, *_DIFF_HEADERS))]
    return "\n".join(line[1:] for line in lines)  # without the column of signs


def _first_example(examples: list[str]) -> str:
    """Return the first example that is not blank, without its indentation, or ""."""
    return next((textwrap.dedent(code).strip() for code in examples if code.strip()), "")
