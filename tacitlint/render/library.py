"""The library's checks, as text and as JSON."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from tacitlint.library.catalog import LibraryCheck


def as_lines(checks: Sequence[LibraryCheck], installed_ids: Collection[str]) -> list[str]:
    """Return a line for each check, under its topic. The topics stand in the order of their first checks."""
    checks_by_topic = defaultdict(list)
    for check in checks:
        checks_by_topic[check.topic].append(check)
    id_width = max((len(check.id) for check in checks), default=0)
    lines = []
    for topic, checks_of_topic in checks_by_topic.items():
        lines.append(topic)
        for check in checks_of_topic:
            lines.append(f"  {check.id:<{id_width}}  {check.rule}{_remarks(check, installed_ids)}")
    return lines


def as_json(checks: Sequence[LibraryCheck], installed_ids: Collection[str]) -> dict[str, Any]:
    rows = [
        {
            "id": check.id,
            "topic": check.topic,
            "rule": check.rule,
            "severity": check.severity,
            "languages": check.languages,
            "to_adapt": check.to_adapt,
            "installed": check.id in installed_ids,
        }
        for check in checks
    ]
    return {"library": rows}


def _remarks(check: LibraryCheck, installed_ids: Collection[str]) -> str:
    """Return a suffix such as " (warning, installed)", or "" if there is nothing to remark on."""
    remarks: list[str] = []
    if not check.severity.blocks:
        remarks.append(check.severity)
    if check.to_adapt:  # a project has to edit its copy of this check
        remarks.append("to adapt")
    if check.id in installed_ids:
        remarks.append("installed")
    return f" ({', '.join(remarks)})" if remarks else ""
