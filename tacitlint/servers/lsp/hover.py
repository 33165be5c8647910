"""What a hover says about a finding: why its check exists, and where it came from."""

import re

from lsprotocol import types

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding
from tacitlint.core.project import Project
from tacitlint.lint.check import Check
from tacitlint.papercuts.log import Log, rule_id
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_origin, installed
from tacitlint.render.terminal import count, safe, safe_line
from tacitlint.servers.lsp.documents import Document

_MAX_LISTED_HITS = 5


def at(document: Document, position: types.Position, in_markdown: bool) -> types.Hover | None:
    """Return the hover for the findings at a position, or None if there are none.

    A hover has only one range, so it gets that of the finding which starts last.
    """
    review = document.review()
    if document.file is None:  # tested only now, since the review is what loads the file
        return None
    positions = document.positions()
    paragraphs = []
    ranges = []
    for finding in review.findings:
        extent = positions.range_of(finding)
        if extent.start <= position <= extent.end:
            lines = _describe(finding, is_old=finding in review.old)
            lines += _origin(document.file.project, document.file.check_of(finding))
            paragraphs.append(safe("\n".join(lines)))
            ranges.append(extent)
    if not paragraphs:
        return None
    text = "\n\n".join(dict.fromkeys(paragraphs))  # nested findings of one check can give the same paragraph
    return types.Hover(_as_text(text, in_markdown), range=ranges[-1])


def _describe(finding: Finding, is_old: bool) -> list[str]:
    lines = [f"{finding.severity}[{finding.check}]: {finding.message}"]
    if finding.detail:
        lines.append(f"Here: {finding.detail}")
    if finding.why:
        lines.append(f"Why: {finding.why}")
    if is_old:
        lines.append("This finding is old, so it does not block a commit.")
    return lines


def _origin(project: Project, check: Check) -> list[str]:
    """Return lines that name a check's file, and its papercut or rule with the times that it was hit."""
    lines = [f"Check: {check.file}"]
    try:
        lines += _history(project, check)
    except (UserError, OSError) as error:
        lines.append(f"Its history cannot be read: {error}")
    return lines


def _history(project: Project, check: Check) -> list[str]:
    """Return a line for the rule or papercut that a check came from, then its latest hits; [] if it has neither."""
    store = Store.of(project)
    if check.lessons_file:  # the check was drafted from a rule in this file
        lesson_id = rule_id(check.lesson_digest)
        hits = store.log.hits(lesson_id)
        title = f"Rule: {check.lessons_file}, {count(hits, 'hit')}" if hits else f"Rule: {check.lessons_file}"
        return [title, *_latest_hits(store.log, lesson_id)]
    for papercut in store.read().papercuts:
        if _is_check_of(project, store.log, papercut.id, check.id):
            title = f"Papercut: {papercut.place}, {count(papercut.hits, 'hit')}"
            return [title, *_latest_hits(store.log, papercut.id)]
    return []


def _is_check_of(project: Project, log: Log, lesson_id: str, check_id: str) -> bool:
    """True if the check belongs to the papercut whose id is `lesson_id`."""
    # `checks_of` is slow, since it reads the checks and the lock. So first rule out most papercuts by id: every
    # id that `checks_of` returns starts with one of these.
    id_prefixes = (lesson_id, *log.merged_ids(lesson_id), *log.mined_check_ids(lesson_id))
    if not check_id.startswith(id_prefixes):
        return False
    return check_id in check_origin.checks_of(project, installed.read(project), log, lesson_id)


def _latest_hits(log: Log, lesson_id: str) -> list[str]:
    hits = list(log.counted_hits(lesson_id).values())[-_MAX_LISTED_HITS:]
    return [f"  {hit.day}  {safe_line(hit.source)}".rstrip() for hit in hits]


def _as_text(text: str, in_markdown: bool) -> types.MarkupContent:
    """Return content that shows a text as it is, so that no link, image or tag in a check takes effect."""
    if not in_markdown:
        return types.MarkupContent(types.MarkupKind.PlainText, text)
    # Some editors render even plain text as Markdown, and others show escapes. A fenced block suits both.
    # The fence is longer than any run of backticks in the text, so that the text cannot close the block.
    longest_run = max((len(run) for run in re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")
