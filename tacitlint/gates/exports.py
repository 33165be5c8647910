"""The variables that a shell command passes on to later commands."""

from tacitlint.lint.syntax.shell import UNKNOWN, Command


def exported_by(command: Command) -> list[str]:
    """Return `NAME=value` for each variable that a command exports. After `export NAME`, the value is `UNKNOWN`."""
    flags = "".join(word for word in command.arguments if word.startswith("-"))
    if command.program == "export":
        exports = "n" not in flags  # `export -n` takes an export back
    else:
        exports = command.program in ("declare", "typeset", "local") and "x" in flags
    if not exports:
        return []
    variables = [word for word in command.arguments if not word.startswith("-")]
    return [word if "=" in word else f"{word}={UNKNOWN}" for word in variables]
