"""Work out the files that `apply_patch` will leave, exactly as Codex does.

A patch has a part for each file, and a part that updates a file has hunks. A hunk's old lines are its context
and removed lines, and its new lines are its context and added lines. Its anchor is the text after `@@`: a line
of the file that comes somewhere before the old lines.
"""

import os
import re
from collections import defaultdict
from functools import partial

from tacitlint.agents import patch
from tacitlint.agents.edits import EditFails, FileEdit
from tacitlint.agents.text import encode, with_lf

# If the session has several machines, an `Environment ID` line follows the patch's first line (group 1).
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
    """Return a patch's edits. Raise MalformedPatch if the text is not a patch.

    Return no edits if the patch names a file twice, since Codex rejects such a patch.
    """
    text = re.sub(_ENVIRONMENT_LINE, r"\1", patch_text, count=1)
    text = with_lf(text)  # Codex drops up to two CRs from a line's end: one goes here, one in `patch.parse`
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
    """Return a file's bytes after its part of the patch, or None if the file is deleted.

    Raise EditFails if the file to update or delete is missing or not UTF-8, or if a hunk does not apply.
    """
    if part.action == "add":  # Codex overwrites an existing file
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
    """Return None, which deletes the file. Raise EditFails if its part of the patch does not apply."""
    _rewrite(part, before)


def _apply_hunks(text: str, hunks: list[patch.Hunk]) -> str:
    """Return `text` after the hunks. Raise EditFails if there are none, or if one is empty or does not match.

    Unchanged lines keep their line endings. Added lines get the ending of the file's first line.
    """
    if not hunks or not all(hunk.lines for hunk in hunks):  # two `@@` in a row make an empty hunk
        raise EditFails
    # The split gives [line, ending, line, ending, ..., the text after the last ending].
    *lines_and_endings, unended_line = re.split(r"(\r\n|\r|\n)", text)
    lines, endings = lines_and_endings[0::2], lines_and_endings[1::2]
    newline = endings[0] if endings else "\n"
    if unended_line:  # Codex adds the missing final newline
        lines.append(unended_line)
        endings.append(newline)

    removed_indexes, added_before = _locate_changes(lines, hunks)
    result = []
    for index, line in enumerate(lines):
        result += [added + newline for added in added_before[index]]
        if index not in removed_indexes:
            result.append(line + endings[index])
    result += [added + newline for added in added_before[len(lines)]]  # at the end of the file
    return "".join(result)


def _locate_changes(lines: list[str], hunks: list[patch.Hunk]) -> tuple[set[int], dict[int, list[str]]]:
    """Return the indexes of the lines to remove, and the lines to add before each index.

    Raise EditFails if a hunk's anchor or old lines are not found.
    """
    removed_indexes: set[int] = set()
    added_before: dict[int, list[str]] = defaultdict(list)
    cursor = 0  # an index in `lines`; each hunk is searched for after the previous hunk
    for hunk in hunks:
        if hunk.anchor:
            cursor = _find(lines, [hunk.anchor], cursor) + 1
        # A hunk that only adds lines goes to the end of the file, whatever its anchor.
        if not hunk.old_lines():
            added_before[len(lines)] += hunk.new_lines()
            continue
        cursor, hunk_lines = _match_hunk(lines, hunk, cursor)
        insert_at = cursor  # just after the latest context line, or else at the start of the hunk
        for line in hunk_lines:
            if line.kind == "added":
                added_before[insert_at].append(line.text)
            elif line.kind == "removed":
                removed_indexes.add(cursor)
                cursor += 1
            else:  # context
                cursor += 1
                insert_at = cursor
    return removed_indexes, added_before


def _match_hunk(lines: list[str], hunk: patch.Hunk, start: int) -> tuple[int, list[patch.Line]]:
    """Return the index from `start` on at which a hunk matches, and the hunk's lines to apply there.

    A hunk that does not match is tried again without its final empty line, which may only stand for the file's
    final newline. Raise EditFails if it still does not match.
    """
    try:
        return _find(lines, hunk.old_lines(), start, hunk.is_at_end_of_file), hunk.lines
    except EditFails:
        shorter = _without_final_empty_line(hunk)
        return _find(lines, shorter.old_lines(), start, hunk.is_at_end_of_file), shorter.lines


def _without_final_empty_line(hunk: patch.Hunk) -> patch.Hunk:
    """Return a hunk without its last old line, which must be empty. Raise EditFails if that line is not empty.

    If the last new line is empty, it is dropped too.
    """
    *old_lines, last_old_line = hunk.old_lines()
    if last_old_line:
        raise EditFails
    new_lines = hunk.new_lines()
    if new_lines and not new_lines[-1]:
        new_lines.pop()

    # Keep the head of the hunk: everything up to the last context line that is still in both shortened lists.
    head = hunk
    while head.lines:
        ends_with_context = head.lines[-1].kind not in ("added", "removed")
        fits = len(head.old_lines()) <= len(old_lines) and len(head.new_lines()) <= len(new_lines)
        if ends_with_context and fits:
            break
        head = head._replace(lines=head.lines[:-1])

    # After the head, remove the remaining old lines and add the remaining new lines.
    removed = [patch.Line("removed", text) for text in old_lines[len(head.old_lines()) :]]
    added = [patch.Line("added", text) for text in new_lines[len(head.new_lines()) :]]
    return hunk._replace(lines=head.lines + removed + added)


def _find(lines: list[str], wanted: list[str], start: int, must_end_file: bool = False) -> int:
    """Return the index from `start` on at which `wanted` matches. Raise EditFails if there is no match.

    The strictest of `_COMPARED_FORMS` that matches anywhere is used, and its first match wins.
    """
    if not wanted:
        return start
    if must_end_file:
        start = max(start, len(lines) - len(wanted))
    index = patch.find_lines(lines, wanted, start, _COMPARED_FORMS)
    if index is None:
        raise EditFails
    return index
