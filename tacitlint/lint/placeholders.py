"""Good examples for a check whose lesson names no alternative. They help to prove it, but are no advice."""

COMMAND = "true"
TEXT = "_"
ECHO = "echo "  # in front of the banned command, which is then only mentioned
_CODE = "fine()"  # in checks that version 1 drafted


def is_placeholder(example: str, is_command: bool) -> bool:
    if is_command:
        return example == COMMAND or example.startswith(ECHO)
    return example in (TEXT, _CODE)
