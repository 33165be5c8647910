"""Edit the text of a JSON object, and keep every byte that the edit does not concern.

The text may have comments, trailing commas, a byte order mark and CRLF. Removing what was added gives the
original text back. Positions come from ast-grep's syntax tree, and values from the `json` module.

A "container" is an object or a list. A "member" is a key with its value in an object, or an item in a list.
A "margin" is the indentation of a line.
"""

import json
import re
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from tacitlint.core import files

JsonObject = dict[str, Any]
Path = tuple[str | int, ...]  # the keys and indexes that lead from the top to a value

_DEFAULT_INDENT = "  "


class _Member(NamedTuple):
    """Where an object's key and value are, or an item of a list."""

    key: str | int  # in a list, the item's index
    start: int  # the position of the key; in a list, the same as `value_start`
    value_start: int
    end: int  # the position just after the value
    node: SgNode  # of the value


class JsonText:
    def __init__(self, text: str) -> None:
        """Raise ValueError unless the text holds one object, or nothing."""
        self._bom, text = files.split_bom(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        first_indent = re.search(r'\n([ \t]+)"', text)
        self._indent = first_indent[1] if first_indent else _DEFAULT_INDENT
        self._load(text)

    @property
    def text(self) -> str:
        """The text after the edits so far. It is "" if the top-level object has been removed."""
        return self._bom + self._text if self._text else ""

    @property
    def is_plain(self) -> bool:
        """Whether the text has neither comments nor trailing commas."""
        return self._text == self._plain

    def require_plain(self) -> None:
        """Raise ValueError if the text has a comment or a trailing comma."""
        lines = zip(self._text.split("\n"), self._plain.split("\n"), strict=True)
        for number, (line, plain_line) in enumerate(lines, start=1):
            if line != plain_line:
                raise ValueError(f"line {number} has a comment or a trailing comma, which the agent rejects")

    def get(self, path: Path) -> Any:
        """Return the value at `path`, or None if there is none."""
        value: Any = self.value
        try:
            for key in path:
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value

    def set(self, path: Path, value: object) -> None:
        """Set the value at `path`, and create any missing parent. Raise ValueError if a parent is not an object."""
        if not path:  # create the top-level object, after any comments
            self._load(self._text + self._render(value, "") + self._newline)
        elif member := self._find(path):
            if self.get(path) != value:
                self._splice(member.value_start, member.end, self._render(value, self._margin(member.start)))
        elif (parent := self._find(path[:-1])) is None:
            self.set(path[:-1], {path[-1]: value})
        elif parent.node.kind() == "object":
            self._insert(parent, f"{json.dumps(path[-1])}: ", value)
        else:
            raise ValueError(f"`{_dotted(path[:-1])}` must be an object")

    def append(self, path: Path, item: object) -> None:
        """Add an item to the list at `path`, or create the list. Raise ValueError if `path` holds another type."""
        member = self._find(path)
        if member is None:
            self.set(path, [item])
        elif member.node.kind() == "array":
            self._insert(member, "", item)
        else:
            raise ValueError(f"`{_dotted(path)}` must be a list")

    def remove(self, path: Path) -> None:
        """Remove the value at `path`, if there is one.

        A container that becomes empty is removed too, unless the user already had it as an empty container.
        """
        member = self._find(path)
        if member is None:
            return
        if path:
            self._cut(member)
            self._clean_up_if_empty(path[:-1])
        else:
            self._remove_top_level(member)

    def _remove_top_level(self, top: _Member) -> None:
        text_around = self._text[: top.start] + self._text[top.end :]
        if text_around.strip():  # the user's comments stay, and a file of only comments would be invalid
            self._splice(top.start, top.end, "{}")
        else:
            self._load("")

    def _clean_up_if_empty(self, path: Path) -> None:
        """Remove the container at `path` if it is empty. If it has the "was empty" mark, remove only the mark."""
        container = self._find(path)
        assert container is not None
        content_start = container.value_start + 1  # after the opening bracket
        content = self._text[content_start : container.end - 1]
        if content.strip():
            return
        mark = self._was_empty_mark(container)
        if content.startswith(mark):
            self._splice(content_start, content_start + len(mark), "")
        else:
            self.remove(path)

    def _load(self, text: str) -> None:
        """Make `text` the current text, and parse it. Raise ValueError unless it holds one object, or nothing."""
        self._text = text
        # Comments and trailing commas become spaces, so that a position means the same in all three texts.
        self._uncommented = _blank_comments(text)
        self._plain = _blank_trailing_commas(self._uncommented)
        self.value: JsonObject = json.loads(self._plain) if self._plain.strip() else {}
        if not isinstance(self.value, dict):
            raise ValueError("it must hold an object")

    def _splice(self, start: int, end: int, new_text: str) -> None:
        self._load(self._text[:start] + new_text + self._text[end:])

    def _find(self, path: Path) -> _Member | None:
        """Return the member at `path`, or None if there is none. The empty path gives the top-level object."""
        top = _parse(self._plain).find(kind="object")
        member = self._member("", top, top) if top else None
        for key in path:
            if member is None:
                break
            # Of two members with the same key, the last counts.
            member = {child.key: child for child in self._members(member)}.get(key)
        return member

    def _members(self, container: _Member) -> list[_Member]:
        # Brackets and commas are the unnamed nodes.
        nodes = [node for node in container.node.children() if node.is_named()]
        if container.node.kind() == "array":
            return [self._member(index, node, node) for index, node in enumerate(nodes)]
        members = []
        for pair in nodes:
            key, value = pair.field("key"), pair.field("value")
            if key and value:
                members.append(self._member(json.loads(self._plain[_span(key)]), pair, value))
        return members

    def _member(self, key: str | int, whole: SgNode, value: SgNode) -> _Member:
        return _Member(key, _span(whole).start, _span(value).start, _span(value).stop, value)

    def _insert(self, container: _Member, label: str, value: object) -> None:
        """Add a member at the end of a container. `label` is the member's key and colon, or "" in a list."""
        members = self._members(container)
        new_text = self._render_member(container, members, label, value)
        # Insert after the last thing before the closing bracket, which may be a comment.
        position = len(self._text[: container.end - 1].rstrip())
        if not members:
            has_comment = position > container.value_start + 1
            if not has_comment:  # a comment is enough to keep `remove` from deleting the container
                new_text += self._was_empty_mark(container)
            self._splice(position, position, new_text)
        elif self._comma_after(members[-1]) is not None:  # keep the style of a trailing comma
            self._splice(position, position, f"{new_text},")
        else:
            last_end = members[-1].end
            trailing_comments = self._text[last_end:position]
            self._splice(last_end, position, f",{trailing_comments}{new_text}")

    def _render_member(self, container: _Member, members: list[_Member], label: str, value: object) -> str:
        """Return the text of a new last member, with the white space before it, laid out like the other `members`."""
        is_on_one_line = "\n" not in self._text[container.value_start : container.end]
        if members and is_on_one_line:
            return f" {label}{json.dumps(value, ensure_ascii=False)}"

        if members and "\n" in self._text[container.value_start : members[-1].start]:
            margin = self._margin(members[-1].start)
        else:  # no member starts below the opening bracket's line, so there is no margin to copy
            margin = self._margin(container.value_start) + self._indent
        return f"{self._newline}{margin}{label}{self._render(value, margin)}"

    def _cut(self, member: _Member) -> None:
        """Delete a member, the white space before it, and the comma after it or else the comma before it."""
        text = self._text
        space_start = len(text[: member.start].rstrip())
        before, after = text[:space_start], text[member.end :]

        next_comma = self._comma_after(member)
        previous_comma = self._comma_before(member)
        if next_comma is not None:
            after = text[member.end : next_comma] + text[next_comma + 1 :]
        elif previous_comma is not None:
            before = text[:previous_comma] + text[previous_comma + 1 : space_start]

        rest_of_line = after.partition("\n")[0]
        if self._is_in_line_comment(space_start - 1) and rest_of_line.strip():
            # Keep the line break, or the rest of the member's line would become part of the `//` comment above.
            before += text[space_start : member.start]
        self._load(before + after)

    def _is_in_line_comment(self, position: int) -> bool:
        spans = [_span(comment) for comment in _parse(self._text).find_all(kind="comment")]
        return any(span.start <= position < span.stop and self._text[span].startswith("//") for span in spans)

    def _was_empty_mark(self, container: _Member) -> str:
        """Return the blank line that `_insert` leaves before the closing bracket of a container that was empty.

        This mark lets `remove` tell the user's own `"hooks": {}`, which must stay, from a container that we made.
        """
        return self._newline * 2 + self._margin(container.value_start)

    def _comma_after(self, member: _Member) -> int | None:
        """Return the position of the comma that follows a member, or None if there is none."""
        rest = self._uncommented[member.end :].lstrip()
        return len(self._text) - len(rest) if rest.startswith(",") else None

    def _comma_before(self, member: _Member) -> int | None:
        """Return the position of the comma that precedes a member, or None if there is none."""
        preceding = self._uncommented[: member.start].rstrip()
        return len(preceding) - 1 if preceding.endswith(",") else None

    def _margin(self, position: int) -> str:
        """Return the indentation of the line that holds `position`."""
        line = self._text[:position].rpartition("\n")[2]
        return line.removesuffix(line.lstrip(" \t"))

    def _render(self, value: object, margin: str) -> str:
        text = json.dumps(value, indent=self._indent, ensure_ascii=False)
        return text.replace("\n", self._newline + margin)


def _parse(text: str) -> SgNode:
    # The grammar rejects the plus sign in `1e+5`. Only positions are read from the tree, so a digit will do.
    return SgRoot(re.sub(r"(?<=[eE])\+", "0", text), "json").root()


def _span(node: SgNode) -> slice:
    return slice(node.range().start.index, node.range().end.index)


def _blank_comments(text: str) -> str:
    characters = list(text)
    for comment in _parse(text).find_all(kind="comment"):
        characters[_span(comment)] = re.sub(r"[^\r\n]", " ", text[_span(comment)])
    return "".join(characters)


def _blank_trailing_commas(text: str) -> str:
    """Replace each trailing comma, as in `[1, 2,]`, with a space. `text` must have no comments."""
    # The group `kept` matches what must not change: a string, which may hold `,]`, and a comma right after an
    # opening bracket, so that `[,]` stays invalid.
    pattern = r'(?P<kept>"(?:\\.|[^"\\])*"|[\[{]\s*,)|,(?=\s*[\]}])'
    return re.sub(pattern, lambda match: match["kept"] or " ", text)


def _dotted(path: Path) -> str:
    return ".".join(map(str, path))
