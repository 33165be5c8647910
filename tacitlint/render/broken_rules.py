"""The table of the rules that have hits, for `list`, `report` and `sync`. A hit is one time that a rule was broken."""

from tacitlint.render.terminal import safe_line, shorten
from tacitlint.rules.broken_rule import BrokenRule

_MAX_ROWS = 20
_TEXT_WIDTH = 70


def as_lines(rules: list[BrokenRule]) -> list[str]:
    """Return a table of the first rules and their hits, or [] if there are no rules.

    Under each rule stand its checks. A rule with no check shows the command that may draft one.
    """
    if not rules:
        return []
    lines = ["Hits  Rule that was broken"]
    for rule in rules[:_MAX_ROWS]:
        lines.append(safe_line(f"{rule.hits:>4}  {rule.file}:{rule.line}  {shorten(rule.text, _TEXT_WIDTH)}"))
        if rule.checks:
            lines.append(safe_line(f"      checked by {', '.join(rule.checks)}"))
        else:
            lines.append(f"      no check: run `{rule.command}`")
    if len(rules) > _MAX_ROWS:
        lines.append(f"      and {len(rules) - _MAX_ROWS} more")
    return lines
