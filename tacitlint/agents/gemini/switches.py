"""The settings with which Gemini CLI switches hooks off."""

import json

from tacitlint.install.json_text import JsonText

HOOK_NAME = "tacitlint"  # Gemini CLI shows a hook by its name, and disables it by its name
ENABLED = ("hooksConfig", "enabled")
DISABLED_NAMES = ("hooksConfig", "disabled")

_PROGRAM = "tacitlint-hook"


def may_disable_hooks(text: str) -> bool:
    """Return True if the text of a settings file, or a shell line that writes one, may switch our hooks off."""
    try:
        settings = JsonText(text)
    except ValueError:  # not JSON, as with a shell line
        return "hooksConfig" in text
    # Parsing drops comments, so a hook that is commented out is in the text but not in the parsed settings.
    is_commented_out = text.count(_PROGRAM) > json.dumps(settings.value).count(_PROGRAM)
    return is_commented_out or settings.get(ENABLED) not in (None, True) or disables_ours(settings)


def disables_ours(settings: JsonText) -> bool:
    """Return True if the settings list our hooks among the disabled ones."""
    names = settings.get(DISABLED_NAMES)
    return isinstance(names, list) and HOOK_NAME in names
