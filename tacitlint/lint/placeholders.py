"""Dummy `good` examples, for a check whose lesson names no alternative to what it bans.

They let the check be tested on its examples, but should not be shown to anyone as advice.
"""

COMMAND = "true"
TEXT = "_"
ECHO = "echo "  # put in front of the banned command, so that the command is printed and not run
_OLDER_TEXT = "fine()"  # stands for TEXT in checks that version 1 drafted


def is_placeholder(example: str, is_command: bool) -> bool:
    """True if a `good` example is a dummy. `is_command` says whether its check is on commands or on text."""
    if is_command:
        return example == COMMAND or example.startswith(ECHO)
    return example in (TEXT, _OLDER_TEXT)
