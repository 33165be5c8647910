"""Tell whether an edit of an agent's JSON settings affects our hooks in them, whichever shape the settings have."""

import json
from collections.abc import Iterator

from tacitlint.install.json_text import JsonText


def are_changed(before: str, after: str) -> bool:
    """True if a hook of ours in `before` differs in `after`, or if the agent may no longer load the file."""
    try:
        old = JsonText(before)
    except ValueError:  # none of its hooks ran
        return False
    old_entries = set(_our_entries(old.value, context=""))
    if not old_entries:
        return False
    try:
        new = JsonText(after)
    except ValueError:
        return True
    gains_comments = old.is_plain and not new.is_plain  # which most agents reject
    return gains_comments or not old_entries.issubset(_our_entries(new.value, context=""))


def _our_entries(value: object, context: str) -> Iterator[str]:
    """Yield each of our hooks as a text, together with the keys that lead to it and any matcher on the way."""
    if isinstance(value, list):
        for item in value:
            yield from _our_entries(item, context)
    elif isinstance(value, dict):
        if any(isinstance(item, str) and "tacitlint-hook" in item for item in value.values()):
            yield context + json.dumps(value, sort_keys=True)
        for key, item in value.items():
            yield from _our_entries(item, context + json.dumps([value.get("matcher"), key]))
