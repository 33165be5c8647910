"""Work out the files that `apply_patch` will leave, exactly as Codex does."""

import os
import re
from collections import defaultdict
from functools import partial

from tacitlint.agents import patch
from tacitlint.agents.edits import EditFails, FileEdit
from tacitlint.agents.text import encode, with_lf

# It follows the patch's first line if the session has several machines.
_ENVIRONMENT_LINE = r"(\*\*\* Begin Patch\s*\n)\s*\*\*\* Environment ID:.*\n"
_TO_ASCII = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u201a\u201b", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f", '"')
    | dict.fromkeys("\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000", " ")
)
# The forms in which lines are compared, from the strictest to the loosest.
_COMPARED_FORMS: tuple[patch.LineForm, ...] = (
    str,
    str.rstrip,
    str.strip,
    lambda line: line.strip().translate(_TO_ASCII),
)


def read_edits(patch_text: str, cwd: str) -> list[FileEdit]:
    """Return a patch's edits, or none if Codex rejects it whatever the files hold. Raise MalformedPatch."""
    text = re.sub(_ENVIRONMENT_LINE, r"\1", patch_text, count=1)
    text = with_lf(text)  # the parser drops one more CR from each line, and so does Codex
    edits = [_read_edit(part, cwd) for part in patch.parse(text)]
    names_a_file_twice = len({edit.source_path for edit in edits}) < len(edits)
    return [] if names_a_file_twice else edits


def _read_edit(part: patch.FilePatch, cwd: str) -> FileEdit:
    edit = patch.file_edit(part, _rewrite, lambda path: os.path.normpath(os.path.join(cwd, path)))
    # A file that is moved onto itself is lost: Codex writes the new one and then removes the old one.
    if edit.former_path == edit.path:
        return FileEdit(edit.path, partial(_rewrite_and_remove, part))
    return edit


def _rewrite(part: patch.FilePatch, before: bytes | None) -> bytes | None:
    """Return a file's bytes after its part of the patch, or None if it is deleted. Raise EditFails."""
    if part.action == "add":  # it overwrites a file that is there
        return encode("".join(f"{line}\n" for line in part.added_lines))
    if before is None:
        raise EditFails
    try:
        text = before.decode()
    except UnicodeDecodeError as error:
        raise EditFails from error
    if part.action == "delete":
        return None
    return encode(_apply_hunks(text, part.hunks))


def _rewrite_and_remove(part: patch.FilePatch, before: bytes | None) -> None:
    _rewrite(part, before)  # it may raise


def _apply_hunks(text: str, hunks: list[patch.Hunk]) -> str:
    """Return `text` after the hunks. Lines that stay keep their bytes, and new ones get the file's first ending."""
    if not hunks or not all(hunk.lines for hunk in hunks):  # as with two `@@` in a row
        raise EditFails
    *parts, unended_line = re.split(r"(\r\n|\r|\n)", text)
    lines, endings = parts[0::2], parts[1::2]
    newline = endings[0] if endings else "\n"
    if unended_line:
        lines.append(unended_line)
        endings.append(newline)

    removed, added_before = _locate_changes(lines, hunks)
    result = []
    for index in range(len(lines) + 1):
        result += [line + newline for line in added_before[index]]
        if index < len(lines) and index not in removed:
            result.append(lines[index] + endings[index])
    return "".join(result)


def _locate_changes(lines: list[str], hunks: list[patch.Hunk]) -> tuple[set[int], dict[int, list[str]]]:
    """Return the indexes of the lines to remove, and the lines to add before each index. Raise EditFails."""
    removed: set[int] = set()
    added_before: dict[int, list[str]] = defaultdict(list)
    cursor = 0  # it only moves forward
    for hunk in hunks:
        if hunk.anchor:
            cursor = _find(lines, [hunk.anchor], cursor) + 1
        if not hunk.old_lines():  # such a hunk goes to the end of the file, whatever its anchor
            added_before[len(lines)] += hunk.new_lines()
            continue
        try:
            matched = hunk
            cursor = _find(lines, matched.old_lines(), cursor, hunk.is_at_end_of_file)
        except EditFails:
            matched = _without_final_empty_line(hunk)
            cursor = _find(lines, matched.old_lines(), cursor, hunk.is_at_end_of_file)
        # New lines go where the run of changed lines that they belong to begins.
        run_start = cursor
        for line in matched.lines:
            if line.kind == "added":
                added_before[run_start].append(line.text)
            elif line.kind == "removed":
                removed.add(cursor)
                cursor += 1
            else:
                cursor += 1
                run_start = cursor
    return removed, added_before


def _without_final_empty_line(hunk: patch.Hunk) -> patch.Hunk:
    """Return a hunk without the empty line that ends its old lines, and its new lines if one does.

    Such a line may only stand for the file's final newline. Raise EditFails if the old lines have none.
    """
    old_lines, new_lines = hunk.old_lines(), hunk.new_lines()
    if old_lines.pop():
        raise EditFails
    if new_lines[-1:] == [""]:
        new_lines.pop()
    # The lines up to the last context line that is left on both sides stay as they are. The rest is replaced.
    kept = hunk
    while kept.lines and (
        kept.lines[-1].kind in ("added", "removed")
        or len(kept.old_lines()) > len(old_lines)
        or len(kept.new_lines()) > len(new_lines)
    ):
        kept = kept._replace(lines=kept.lines[:-1])
    removed = [patch.Line("removed", text) for text in old_lines[len(kept.old_lines()) :]]
    added = [patch.Line("added", text) for text in new_lines[len(kept.new_lines()) :]]
    return hunk._replace(lines=kept.lines + removed + added)


def _find(lines: list[str], wanted: list[str], start: int, must_end_file: bool = False) -> int:
    """Return the first index from `start` on at which `wanted` matches, unique or not. Raise EditFails."""
    if not wanted:
        return start
    if must_end_file:
        start = max(start, len(lines) - len(wanted))
    index = patch.find_lines(lines, wanted, start, _COMPARED_FORMS)
    if index is None:
        raise EditFails
    return index
