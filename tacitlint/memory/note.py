"""One note, in the format of Claude Code's own memory files."""

import os
import re
from typing import NamedTuple

from tacitlint.core import files, front_matter
from tacitlint.core.errors import UserError
from tacitlint.core.settings import FORMAT_VERSION

TYPES = ("user", "feedback", "project", "reference")  # by priority
_LABEL = r"(?im)^[ \t*_]*({})[*_]*[:：][*_]*"


class Note(NamedTuple):
    name: str
    description: str
    type: str = "project"
    body: str = ""
    pinned: bool = False
    scope: str = ""  # "project", "global", or "auto" for Claude Code's own
    path: str = ""

    @property
    def why(self) -> str:
        found = re.search(_LABEL.format("why") + r"((?:.+\n?)+)", self.body)
        return " ".join(re.split(_LABEL.format("how to apply"), found[2])[0].split()) if found else ""

    @property
    def text(self) -> str:
        """What is searched. The labels would only make all notes alike."""
        return " ".join(
            f"{self.description}\n{re.sub(_LABEL.format('why|how to apply'), '', self.body)}".split()
        )

    def render(self) -> str:
        metadata = {"type": self.type, "version": FORMAT_VERSION} | ({"pinned": True} if self.pinned else {})
        header = {"name": self.name, "description": self.description, "metadata": metadata}
        return f"{front_matter.render(header)}\n{self.body}".rstrip() + "\n"


def read(path: str, scope: str = "") -> Note:
    """Any markdown is a note: what its header does not say comes from its name and its first line."""
    text = (files.read_bytes(path) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
    try:
        header, body = front_matter.read(text), front_matter.split(text)[1].strip()
    except UserError:
        header, body = {}, text.strip()
    fields = header | (header["metadata"] if isinstance(header.get("metadata"), dict) else {})
    kind = str(fields.get("type")).lower()
    return Note(
        name=" ".join(str(header.get("name") or os.path.basename(path).removesuffix(".md")).split()),
        description=" ".join(str(header.get("description") or body.partition("\n")[0].lstrip("# ")).split()),
        type=kind if kind in TYPES else "project",
        body=body,
        pinned=str(fields.get("pinned")).lower() in ("true", "yes"),
        scope=scope,
        path=path,
    )
