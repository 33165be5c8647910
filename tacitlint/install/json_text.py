"""Edit the text of a JSON object, and keep every byte that the edit does not concern.

The text may have comments, trailing commas, a byte order mark and CRLF. Removing what was added gives the
original text back. ast-grep's grammar says where things are, and `json` says what they mean.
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

    key: str | int
    start: int
    value_start: int
    end: int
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
        """The text as it is now. It is "" if a removal has left nothing of the user's."""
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
        """Give `path` a value, and make the objects that lead to it. Raise ValueError if one is no object."""
        if not path:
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
        """Add an item to the list at `path`, which is made if it is missing. Raise ValueError if it is no list."""
        member = self._find(path)
        if member is None:
            self.set(path, [item])
        elif member.node.kind() == "array":
            self._insert(member, "", item)
        else:
            raise ValueError(f"`{_dotted(path)}` must be a list")

    def remove(self, path: Path) -> None:
        """Remove the value at `path`, if there is one, and the lists and objects that were made only to hold it."""
        member = self._find(path)
        if member is None:
            return
        if not path:
            rest = self._text[: member.start] + self._text[member.end :]
            if rest.strip():  # comments, which need an object beside them
                self._splice(member.start, member.end, "{}")
            else:
                self._load("")
            return

        self._cut(member)
        parent = self._find(path[:-1])
        assert parent is not None
        inside = self._text[parent.value_start + 1 : parent.end - 1]
        if inside.strip():
            return
        mark = self._was_empty_mark(parent)
        if inside.startswith(mark):
            self._splice(parent.value_start + 1, parent.value_start + 1 + len(mark), "")
        else:
            self.remove(path[:-1])

    def _load(self, text: str) -> None:
        self._text = text
        # Both have spaces in place of what they lack, so a position means the same in all three texts.
        self._uncommented = _blank_comments(text)
        self._plain = _blank_trailing_commas(self._uncommented)
        self.value: JsonObject = json.loads(self._plain) if self._plain.strip() else {}
        if not isinstance(self.value, dict):
            raise ValueError("it must hold an object")

    def _splice(self, start: int, end: int, new_text: str) -> None:
        self._load(self._text[:start] + new_text + self._text[end:])

    def _find(self, path: Path) -> _Member | None:
        top = _parse(self._plain).find(kind="object")
        member = self._member("", top, top) if top else None
        for key in path:
            if member is None:
                break
            # Of two members with the same key, the last counts.
            member = {child.key: child for child in self._members(member)}.get(key)
        return member

    def _members(self, container: _Member) -> list[_Member]:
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
        """Add a last member, in the layout of the others. `label` is its key and colon, or "" in a list."""
        members = self._members(container)
        position = len(self._text[: container.end - 1].rstrip())  # after any comment on the last member
        if members and "\n" not in self._text[container.value_start : container.end]:
            new_text = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            margin = self._margin(container.value_start) + self._indent
            if members and "\n" in self._text[container.value_start : members[-1].start]:
                margin = self._margin(members[-1].start)
            new_text = f"{self._newline}{margin}{label}{self._render(value, margin)}"

        if not members:
            has_comment = position > container.value_start + 1
            self._splice(
                position, position, new_text if has_comment else new_text + self._was_empty_mark(container)
            )
        elif self._comma_after(members[-1]) is not None:
            self._splice(position, position, f"{new_text},")
        else:
            last_end = members[-1].end
            self._splice(last_end, position, f",{self._text[last_end:position]}{new_text}")

    def _cut(self, member: _Member) -> None:
        """Take a member out, with the space before it and one comma."""
        text = self._text
        start = len(text[: member.start].rstrip())
        comma = self._comma_after(member)
        before, after = text[:start], text[member.end :]
        if comma is not None:
            after = text[member.end : comma] + text[comma + 1 :]
        elif (previous := self._uncommented[:start].rstrip()).endswith(","):
            before = text[: len(previous) - 1] + text[len(previous) : start]

        if self._is_in_line_comment(start - 1) and after.partition("\n")[0].strip():
            before += text[start : member.start]  # or the comment would swallow the rest of the line
        self._load(before + after)

    def _is_in_line_comment(self, position: int) -> bool:
        spans = [_span(comment) for comment in _parse(self._text).find_all(kind="comment")]
        return any(span.start <= position < span.stop and self._text[span].startswith("//") for span in spans)

    def _was_empty_mark(self, container: _Member) -> str:
        """Return the blank line that ends a list or object which was empty before we added to it.

        By this, `remove` tells the user's empty `"hooks": {}`, which must stay, from one that we made.
        """
        return self._newline * 2 + self._margin(container.value_start)

    def _comma_after(self, member: _Member) -> int | None:
        rest = self._uncommented[member.end :].lstrip()
        return len(self._text) - len(rest) if rest.startswith(",") else None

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
    """Return a text that has no comments, with a space for each comma that follows a last member."""
    # Strings are matched too, so that a comma in one is passed over. So is the invalid `[,]`.
    pattern = r'(?P<kept>"(?:\\.|[^"\\])*"|[\[{]\s*,)|,(?=\s*[\]}])'
    return re.sub(pattern, lambda match: match["kept"] or " ", text)


def _dotted(path: Path) -> str:
    return ".".join(map(str, path))
