"""Parse the `*** Begin Patch` format, which several agents use for edits. Each applies it by its own rules.

A patch has a "part" for each file, which starts with a header. This one has three parts:

*** Begin Patch
*** Add File: new.py
+text
*** Delete File: gone.py
*** Update File: old.py
*** Move to: moved.py
@@ def anchor():
 context
-removed
+added
*** End of File
*** End Patch
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import Literal, NamedTuple

from tacitlint.agents.edits import FileEdit

Action = Literal["add", "delete", "update"]
# An "empty" line lacks even the space that starts a context line. Not every agent takes it for context.
LineKind = Literal["context", "removed", "added", "empty"]
# Turns a line into what is compared, such as the line without its indentation.
LineForm = Callable[[str], str]

_BEGIN = "*** Begin Patch"
_END = "*** End Patch"
_MOVE = "*** Move to: "
_END_OF_FILE = "*** End of File"
_ACTIONS: dict[str, Action] = {
    "*** Add File: ": "add",
    "*** Delete File: ": "delete",
    "*** Update File: ": "update",
}
_LINE_KINDS: dict[str, LineKind] = {" ": "context", "-": "removed", "+": "added", "": "empty"}


class MalformedPatch(ValueError):
    """The text is not in the patch format."""


class Line(NamedTuple):
    kind: LineKind
    text: str  # without the leading mark and the line ending


class Hunk(NamedTuple):
    anchor: str | None  # the text after "@@ "; "" for a bare "@@", and None if the hunk has no such line
    lines: list[Line]  # empty if the next "@@" follows at once
    is_at_end_of_file: bool = False

    def old_lines(self) -> list[str]:
        """Return the lines that the hunk expects to find. An empty line counts as context."""
        return [line.text for line in self.lines if line.kind != "added"]

    def new_lines(self) -> list[str]:
        """Return the lines that the hunk leaves in their place. An empty line counts as context."""
        return [line.text for line in self.lines if line.kind != "removed"]


class FilePatch(NamedTuple):
    action: Action
    path: str  # as written, so it may be relative
    added_lines: list[str]  # for "add": the whole file
    hunks: list[Hunk]  # for "update"
    move_to: str = ""  # for "update"

    def old_text(self) -> str:
        """Return the old lines of all the hunks as one text."""
        return "\n".join(line for hunk in self.hunks for line in hunk.old_lines())

    def new_text(self) -> str:
        """Return the new lines of all the hunks as one text."""
        return "\n".join(line for hunk in self.hunks for line in hunk.new_lines())


# Applies one file's part of a patch by an agent's rules. It takes the file's old bytes and returns the new
# bytes. On either side, None means that there is no file.
Rewrite = Callable[[FilePatch, bytes | None], bytes | None]


def file_edit(part: FilePatch, rewrite: Rewrite, absolute: Callable[[str], str]) -> FileEdit:
    """Return one file's part of a patch as an edit. `absolute` resolves a path as the agent does."""
    if part.move_to:
        return FileEdit(absolute(part.move_to), partial(rewrite, part), former_path=absolute(part.path))
    return FileEdit(absolute(part.path), partial(rewrite, part))


def find_lines(lines: list[str], wanted: list[str], start: int, forms: Sequence[LineForm]) -> int | None:
    """Return the index in `lines`, from `start` on, where the run of lines `wanted` first occurs, or None.

    `forms` are ways to normalize a line before comparing, strictest first. A match in a stricter form wins over
    a match in a looser form, even if the looser match comes earlier in the file.
    """
    for form in forms:
        pattern = [form(line) for line in wanted]
        for index in range(start, len(lines) - len(wanted) + 1):
            if all(form(lines[index + offset]) == line for offset, line in enumerate(pattern)):
                return index
    return None


def parse(text: str) -> list[FilePatch]:
    """Return what a patch does to each file, in order. Raise MalformedPatch if the text is not a patch.

    CRLF, spaces around the markers, and a here-document around the patch are accepted.
    """
    sections: list[tuple[Action, str, list[str]]] = []
    action: Action | None = None
    for line in _lines_between_markers(text):
        # A header may be indented, except within an update, where a leading space marks a context line.
        header = _read_header(line.rstrip() if action == "update" else line.strip())
        if header:
            action, path = header
            body: list[str] = []  # filled by the lines that follow, up to the next header
            sections.append((action, path, body))
        elif action:
            body.append(line)
        else:
            raise MalformedPatch(f"expected a file's header, not {line!r}")
    return [_parse_file(*section) for section in sections]


def _lines_between_markers(text: str) -> list[str]:
    """Return the lines between `*** Begin Patch` and `*** End Patch`. Raise MalformedPatch for text outside."""
    lines = [line.removesuffix("\r") for line in text.strip().split("\n")]
    if lines[0] in ("<<EOF", "<<'EOF'", '<<"EOF"') and lines[-1].endswith("EOF"):  # a here-document
        lines = lines[1:-1]
    if len(lines) < 2 or lines[0].strip() != _BEGIN or lines[-1].strip() != _END:
        raise MalformedPatch(f"a patch starts with {_BEGIN!r} and ends with {_END!r}")
    # Models sometimes repeat the end marker. The body stops at the first one.
    body = list(takewhile(lambda line: line.rstrip() != _END, lines[1:-1]))
    lines_after_body = lines[1 + len(body) :]
    if any(line.strip() not in ("", _END) for line in lines_after_body):
        raise MalformedPatch(f"there is text after {_END!r}")
    return body


def _read_header(line: str) -> tuple[Action, str] | None:
    """Return the action and the path if the line starts a file's part of the patch."""
    for marker, action in _ACTIONS.items():
        if line.startswith(marker):
            return action, line.removeprefix(marker)
    return None


def _parse_file(action: Action, path: str, body: list[str]) -> FilePatch:
    """Parse one file's part of a patch. `body` is the lines below its header, and must be empty for a deletion."""
    if action == "update":
        move_to = ""
        if body and body[0].startswith(_MOVE):
            move_to, body = body[0].removeprefix(_MOVE).rstrip(), body[1:]
        return FilePatch(action, path, added_lines=[], hunks=_parse_hunks(body), move_to=move_to)
    for line in body:
        if action == "delete" or not line.startswith("+"):
            raise MalformedPatch(f"unexpected line for {path}: {line!r}")
    return FilePatch(action, path, added_lines=[line[1:] for line in body], hunks=[])


def _parse_hunks(body: list[str]) -> list[Hunk]:
    """Split the body of an update into hunks. Each starts at an `@@` line, which the first hunk may omit."""
    hunks: list[Hunk] = []
    for line in body:
        stripped = line.rstrip()
        if stripped == "@@" or stripped.startswith("@@ "):
            hunks.append(Hunk(anchor=stripped[len("@@ ") :], lines=[]))
        elif hunks and hunks[-1].is_at_end_of_file:
            if stripped:  # only blank lines may stand between `*** End of File` and the next hunk
                raise MalformedPatch(f"expected '@@' after {_END_OF_FILE!r}, not {line!r}")
        elif hunks and stripped == _END_OF_FILE:
            hunks[-1] = hunks[-1]._replace(is_at_end_of_file=True)
        elif kind := _LINE_KINDS.get(line[:1]):
            if not hunks:
                hunks.append(Hunk(anchor=None, lines=[]))
            hunks[-1].lines.append(Line(kind, line[1:]))
        else:
            raise MalformedPatch(f"a hunk's line starts with a space, '-' or '+', not {line!r}")
    return hunks
