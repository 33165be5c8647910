"""Split the markdown body of an instinct's file into its action, its evidence and the rest."""

import re
from typing import NamedTuple

from tacitlint.papercuts.fields import FENCE

# A markdown heading. "##Action" and "##Evidence" count too, though they lack the space.
_HEADING = re.compile(r"^(?P<signs>#+)(?: +|(?=Action|Evidence))(?P<title>.*)$", re.MULTILINE)


class Sections(NamedTuple):
    action: str
    evidence: str
    details: str  # all other sections, with their headings


def split(body: str) -> Sections:
    """Return the parts of a body. If "Action" is missing or empty, the action is all that is not evidence."""
    evidence, body = _take_section(body, "Evidence")
    action, rest = _take_section(body, "Action")
    if not action.strip():
        action, rest = rest, ""
    return Sections(_as_prose(action), evidence, details=rest.strip())


def _take_section(body: str, name: str) -> tuple[str, str]:
    """Return the text of the first section with this name, subsections included, and the body without that section.

    If there is no such section, return "" and the whole body.
    """
    headings = outside_code(_HEADING, body)
    opening = next((heading for heading in headings if _is_named(heading, name)), None)
    if opening is None:
        return "", body
    # The section ends at the next heading that has as many `#` signs or fewer.
    later_headings = headings[headings.index(opening) + 1 :]
    ends = (heading.start() for heading in later_headings if len(heading["signs"]) <= len(opening["signs"]))
    end = next(ends, len(body))
    return body[opening.end() : end], body[: opening.start()] + body[end:]


def _is_named(heading: re.Match[str], name: str) -> bool:
    """True if a heading starts with the word `name`, as "## Action to take" starts with "Action".

    A top-level heading must be `name` alone, since "# Evidence before claims" is the title of a file.
    """
    if heading["signs"] == "#":
        return heading["title"].strip(": ") == name
    return re.match(rf"{name}\b", heading["title"]) is not None


def outside_code(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """Return the matches that do not start in a fenced block of code."""
    blocks = [range(*block.span()) for block in FENCE.finditer(text)]
    return [match for match in pattern.finditer(text) if not any(match.start() in block for block in blocks)]


def _as_prose(text: str) -> str:
    """Return markdown in a form that keeps its meaning when its lines are joined.

    A code block becomes inline code, and the heading "## Why" becomes "Why:". A text that is only a heading gets
    no colon.
    """
    text = FENCE.sub(_as_inline_code, text).strip()
    if title := _HEADING.fullmatch(text):
        return title["title"]
    return _HEADING.sub(r"\g<title>:", text)


def _as_inline_code(block: re.Match[str]) -> str:
    """Return each line of a code block as inline code. A line that has a backtick needs double backticks."""
    lines = [line.strip() for line in block["code"].split("\n") if line.strip()]
    return " ".join(f"`` {line} ``" if "`" in line else f"`{line}`" for line in lines)
