"""Write a mined lesson as markdown."""

import re

from tacitlint.core import redact
from tacitlint.core.schema import Table
from tacitlint.learn.mining.tally import MinedLesson
from tacitlint.lint import kinds
from tacitlint.papercuts.report import Report
from tacitlint.promote.drafters import mined_block

_MAX_EXAMPLES = 5
_FENCE_MARK = re.compile(r"([`~])\1{2,}")  # ``` or ~~~, which would open a code block


def render(mined: MinedLesson) -> str:
    """Return the lesson's words, its example, and the check that its miner found, with secrets masked."""
    proposed = mined.proposed
    # A stranger may have written the text, and a `check` code block in a lesson is trusted as the user's own.
    # So shorten each code fence to one character, which opens no block.
    wording = _FENCE_MARK.sub(r"\1", proposed.text)
    report = Report(wording, bad=proposed.bad, good=proposed.good, language=proposed.language)
    parts = [report.with_credentials_masked().as_markdown()]
    if proposed.check:
        table = _with_examples_of_sources(proposed.check, mined)
        parts.append(mined_block.render(redact.in_strings(table, redact.mask_credentials)))
    return mined_block.with_wording_marked("\n".join(parts))


def _with_examples_of_sources(check: Table, mined: MinedLesson) -> Table:
    """Return the check with more examples, taken from the sessions, reviews or commits where the lesson was seen.

    The examples come in pairs: `good[i]` is the corrected form of `bad[i]`. A check that does not start with
    exactly one pair is returned unchanged, since its miner has already chosen the examples.
    """
    if not _has_one_pair(check):
        return check
    (kind,) = kinds.named_in(check)  # such as "grep"; `check[kind]` says what the check looks for
    checks_of_sources = [evidence.proposed.check for evidence in mined.sources.values()]
    pairs = []
    for other in [check, *checks_of_sources]:
        # A source in another programming language may have given the same lesson a different check.
        if other and other.get(kind) == check[kind] and _has_one_pair(other):
            pair = (other["bad"][0], other["good"][0])
            if pair not in pairs:
                pairs.append(pair)
    pairs = pairs[:_MAX_EXAMPLES]
    return check | {"bad": [bad for bad, _ in pairs], "good": [good for _, good in pairs]}


def _has_one_pair(check: Table) -> bool:
    return len(check.get("bad", [])) == len(check.get("good", [])) == 1
