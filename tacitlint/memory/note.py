"""A note, and its file format: markdown with a YAML header, as agents write their own memory files."""

import os
import re
from typing import Any, NamedTuple

from tacitlint.core import files, front_matter, redact
from tacitlint.core.errors import UserError
from tacitlint.core.settings import FORMAT_VERSION, require_known_version
from tacitlint.core.text import collapse_whitespace, replace_surrogates
from tacitlint.memory.folders import AUTO

TYPES = ("user", "feedback", "project", "reference")  # the most important first
DEFAULT_TYPE = "project"


def _label(name_pattern: str) -> str:
    """Return a regex for a label at the start of a line, in any case: `Why:`, `**Why:**` or `_Why_:`."""
    emphasis = "[*_]*"
    return rf"(?im)^[ \t*_]*(?:{name_pattern}){emphasis}[:：]{emphasis}"


_WHY_PARAGRAPH = re.compile(_label("why") + r"(?P<paragraph>(?:.+\n?)+)")
_HOW_LABEL = re.compile(_label("how to apply"))
_ANY_LABEL = re.compile(_label("why|how to apply"))


class NoteSummary(NamedTuple):
    """What a search result shows of a note."""

    type: str
    description: str
    why: str
    scope: str
    path: str


class Note(NamedTuple):
    name: str
    description: str
    type: str = DEFAULT_TYPE
    body: str = ""
    pinned: bool = False
    scope: str = ""  # one of the scopes in `folders`
    path: str = ""  # empty until the note is saved

    @property
    def why(self) -> str:
        """The paragraph that is labelled "Why", on one line, or "" if there is none."""
        match = _WHY_PARAGRAPH.search(self.body)
        if not match:
            return ""
        # "How to apply:" may follow with no blank line between, and is not part of the reason.
        reason, *_ = _HOW_LABEL.split(match["paragraph"])
        return collapse_whitespace(reason)

    @property
    def searchable_text(self) -> str:
        """The description and the body. The labels are left out, since they would make all notes alike."""
        body = _ANY_LABEL.sub("", self.body)
        return collapse_whitespace(f"{self.description}\n{body}")

    def summary(self) -> NoteSummary:
        return NoteSummary(self.type, self.description, self.why, self.scope, self.path)

    def render(self) -> str:
        """Return the text of the note's file."""
        metadata = {"type": self.type, "version": FORMAT_VERSION}
        if self.pinned:
            metadata["pinned"] = True
        header = {"name": self.name, "description": self.description, "metadata": metadata}
        return f"{front_matter.render(header)}\n{self.body}".rstrip() + "\n"


def draft_note(text: str, *, note_type: str, why: str, how: str, name: str, scope: str, pinned: bool) -> Note:
    """Return an unsaved note, whose description is the first line of `text`. Secrets are masked.

    `why` and `how` become labelled paragraphs of the body. Each may be "", and so may `name`.
    """
    text, why, how, name = (redact.mask_credentials(part) for part in (text, why, how, name))
    first_line, _, other_lines = replace_surrogates(text).strip().partition("\n")
    paragraphs = []
    if other_lines.strip():
        paragraphs.append(other_lines.strip())
    if why:
        paragraphs.append(f"**Why:** {why}")
    if how:
        paragraphs.append(f"**How to apply:** {how}")
    body = "\n\n".join(paragraphs)
    return Note(name, description=first_line.strip(), type=note_type, body=body, pinned=pinned, scope=scope)


def read_note(path: str, scope: str = "") -> Note:
    """Return the note in a file. Raise UserError if it is not UTF-8, or has a newer format.

    Any markdown file is a note. Without a header, it is named after the file and described by its first line.
    """
    _bom, text = files.split_bom(files.decode(files.read_bytes(path) or b"", path))
    header, body = _split_header(text.replace("\r\n", "\n").replace("\r", "\n"))
    is_written_by_agent = scope == AUTO
    if not is_written_by_agent:  # an agent may use `version` for something other than our format's version
        require_known_version(_metadata(header, "version"), path)
    first_line = body.partition("\n")[0].lstrip("# ")
    note_type = _metadata(header, "type")
    return Note(
        name=collapse_whitespace(str(header.get("name") or file_stem(path))),
        description=collapse_whitespace(str(header.get("description") or first_line)),
        type=note_type if note_type in TYPES else DEFAULT_TYPE,
        body=body,
        pinned=_metadata(header, "pinned") in ("true", "yes"),
        scope=scope,
        path=path,
    )


def file_stem(path: str) -> str:
    return os.path.basename(path).removesuffix(".md")


def _split_header(text: str) -> tuple[dict[str, Any], str]:
    """Return the header's fields and the body. A header that is not valid YAML counts as part of the body."""
    try:
        header = front_matter.read(text)
    except UserError:
        return {}, text.strip()
    _, body = front_matter.split(text)
    return header, body.strip()


def _metadata(header: dict[str, Any], key: str) -> str:
    """Return a header field in lower case, or "". It may be nested under `metadata`, or be a top-level key."""
    metadata = header.get("metadata")
    if isinstance(metadata, dict) and key in metadata:
        return str(metadata[key]).lower()
    return str(header.get(key, "")).lower()
