"""Findings for a person, or for an agent."""

from tacitlint.core.finding import Finding, Verdict
from tacitlint.render.terminal import Paint, count, plain, safe, safe_line

_SHOWN_AROUND = 100  # characters of a long line on each side of the match's start


def place(finding: Finding) -> str:
    path = safe_line(finding.path)
    if finding.cell:
        return f"{path}:cell {finding.cell[0]}:{finding.cell[1]}:{finding.column}"
    return f"{path}:{finding.line}:{finding.column}" if path else "the command"


def finding(found: Finding, paint: Paint = plain, notes: tuple[tuple[str, str], ...] = ()) -> str:
    number = str(found.cell[1] if found.cell else found.line)
    margin, bar = " " * len(number), paint("|", "frame")
    lines = [
        paint(f"{found.severity}[{found.check}]", found.severity)
        + paint(f": {safe_line(found.message)}", "bold"),
        f"{margin}{paint('-->', 'frame')} {place(found)}",
    ]
    if found.source:
        shown, underline = _excerpt(found)
        lines += [f"{margin} {bar}", f"{paint(number, 'frame')} {bar} {shown}"]
        lines.append(f"{margin} {bar} {paint(underline, found.severity)}")
    for label, note in (("here", found.detail), ("why", found.why), ("fix", found.corrected), *notes):
        if note:
            lines.append(f"{margin} {paint('=', 'frame')} {label}: {safe_line(note)}")
    return "\n".join(lines)


def _excerpt(found: Finding) -> tuple[str, str]:
    start = found.column - 1
    end = found.end_column - 1 if found.end_line == found.line else len(found.source)
    first, last = max(start - _SHOWN_AROUND, 0), start + _SHOWN_AROUND
    text = safe(found.source[: last + 1])
    before = ("…" * bool(first) + text[first:start]).replace("\t", "    ")
    match = text[start : min(end, last)].replace("\t", "    ")
    after = text[min(end, last) : last].replace("\t", "    ") + "…" * (len(text) > last)
    return before + match + after, " " * _width(before) + "^" * max(_width(match), 1)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(char) else 1 + (east_asian_width(char) in "WF") for char in text)


def report(verdict: Verdict, scope: str, paint: Paint = plain) -> str:
    """`scope` says what counted, such as "new in the index"; "" for whole files."""
    return "\n\n".join(
        [*(finding(found, paint) for found in verdict.findings), summary(verdict, scope, paint)]
    )


def summary(verdict: Verdict, scope: str, paint: Paint = plain) -> str:
    errors = sum(found.blocks for found in verdict.findings)
    counts = [
        count(n, noun) for n, noun in ((errors, "error"), (len(verdict.findings) - errors, "warning")) if n
    ]
    result = f"Found {' and '.join(counts)}" if counts else "No findings"
    style = "error" if errors or verdict.problems else "warning" if counts else "good"
    remarks = [
        (
            sum(bool(own.edit and not own.cell) for own in verdict.findings),
            "`check --fix` can mend {}.",
            "finding",
        ),
        (len(verdict.waived), "{} waived.", "finding"),
        (verdict.binary, "{} skipped.", "binary file"),
        (verdict.need_change, "{} did not run, for lack of a change or command to judge.", "check"),
        (len(verdict.problems), "Incomplete: {}.", "problem"),
    ]
    ran = f"Ran {count(verdict.checks, 'check')} on {count(verdict.files, 'file')}."
    said = [form.format(count(number, noun)) for number, form, noun in remarks if number]
    return " ".join([paint(f"{result}{' ' * bool(scope)}{safe_line(scope)}.", style), ran, *said])
