"""Export and import. The format is that of ECC's instincts: records of flat `key: value` lines, and markdown."""

import glob
import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tacitlint.core import files, redact
from tacitlint.core.errors import UserError
from tacitlint.learn.instincts import instinct
from tacitlint.learn.instincts.instinct import Instinct
from tacitlint.learn.observing.sessions import day

_PATH_OR_CODE = re.compile(r"[/\\(){}=<>@]|\w[._]\w|`\.|[a-z][A-Z]")


def is_pattern_only(own: Instinct) -> bool:
    text = f"{own.trigger} {own.action}"
    is_of_this_code = own.source == "statistics" and own.domain in ("code", "files")
    return not is_of_this_code and not _PATH_OR_CODE.search(text) and redact.redact(text) == text


def export(instincts: Sequence[Instinct]) -> str:
    return "\n".join(
        f"---\nid: {own.id}\ntrigger: {json.dumps(own.trigger, ensure_ascii=False)}\nconfidence: {own.confidence}\n"
        f"domain: {own.domain}\nversion: 1\n---\n\n## Action\n{own.action}\n"
        for own in instincts
    )


def read(path: str) -> list[Instinct]:
    if not os.path.exists(path):
        raise UserError(f"{path} does not exist.")
    inside = sorted(glob.glob(f"{glob.escape(path)}/**", recursive=True))
    names = (
        [own for own in inside if own.endswith((".md", ".yaml", ".yml"))] if os.path.isdir(path) else [path]
    )
    found = [
        own
        for name in names
        for own in _records((files.read_bytes(name) or b"").decode("utf-8-sig", "replace"))
    ]
    if not found:
        raise UserError(f"{path} holds no instinct: each starts with `---` and has an `id:` line.")
    return found


def _records(text: str) -> Iterator[Instinct]:
    parts = re.split(r"(?m)^---[ \t]*$", text.replace("\r\n", "\n"))
    for head, body in pairwise(parts[1:]):
        header = {key: _unquoted(value.strip()) for key, value in re.findall(r"(?m)^(\w+):(.*)", head)}
        if header.get("id"):
            own = instinct.from_record(header, body)
            yield own._replace(
                source="imported", observed_at=day(time.time()), sessions=(), idle_days=0, weighed_at=""
            )


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] != value[-1] or value[0] not in "\"'":
        return value
    return re.sub(r'\\(["\\])', r"\1", value[1:-1]) if value[0] == '"' else value[1:-1].replace("''", "'")
