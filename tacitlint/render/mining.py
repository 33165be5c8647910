"""What a run of `mine` found, as text and as JSON."""

from typing import Any

from tacitlint.learn.mining.run import MiningResult
from tacitlint.render import candidates
from tacitlint.render.terminal import count


def as_json(result: MiningResult) -> dict[str, Any]:
    report = {
        "observations": result.observation_count,
        "instincts": result.instinct_count,
        "candidates": [candidates.as_json(candidate) for candidate in result.candidates.waiting],
        "problems": result.problems,
    }
    if result.candidates.queued_count:
        report["queued"] = result.candidates.queued_count
    return report


def as_lines(result: MiningResult) -> list[str]:
    """Return the candidates that wait for the user's decision, then the totals, and the commands to run next."""
    waiting = result.candidates.waiting
    queued_count = result.candidates.queued_count  # further candidates, which are not offered yet
    lines = []
    for candidate in waiting:
        lines += candidates.describe(candidate)
    observations = count(result.observation_count, "observation")
    instincts = count(result.instinct_count, "instinct")
    lines.append(f"Mined {observations}: {instincts}, {count(len(waiting), 'candidate')} waiting.")
    if queued_count:
        lines.append(f"{queued_count:,} more will follow as you decide on these and mine again.")
    if waiting:
        lines.append("Run `tacitlint accept ID` or `tacitlint dismiss ID`; `tacitlint explain ID` shows one.")
    if len(waiting) > 1:
        lines.append("With no ID, `tacitlint accept` goes through them all.")
    return lines
