"""Tell whether an edit of an agent's JSON settings affects our hooks in them, whichever shape the settings have."""

import json
from collections.abc import Iterator

from tacitlint.install.json_text import JsonText


def are_changed(before: str, after: str) -> bool:
    """True if an edit changes or removes a hook of ours, or may keep the agent from loading a file that has one.

    `before` and `after` are the texts of the settings file.
    """
    try:
        old = JsonText(before)
    except ValueError:  # the file was already invalid, so no hook in it ran
        return False
    old_entries = set(_our_entries(old.value, context=""))
    if not old_entries:
        return False
    try:
        new = JsonText(after)
    except ValueError:
        return True
    # Most agents reject a file with a comment or a trailing comma.
    if old.is_plain and not new.is_plain:
        return True
    return not old_entries.issubset(_our_entries(new.value, context=""))


def _our_entries(value: object, context: str) -> Iterator[str]:
    """Yield a string for each of our hooks in a JSON value, by which to compare the hook before and after an edit.

    Each string starts with `context`: the keys that lead to the hook, and the `matcher` (the filter on tools) of
    each enclosing object. So moving a hook to another event, or changing its matcher, changes the string.
    """
    if isinstance(value, list):
        for item in value:
            yield from _our_entries(item, context)
    elif isinstance(value, dict):
        if any(isinstance(item, str) and "tacitlint-hook" in item for item in value.values()):
            yield context + json.dumps(value, sort_keys=True)
        for key, item in value.items():
            yield from _our_entries(item, context + json.dumps([value.get("matcher"), key]))
