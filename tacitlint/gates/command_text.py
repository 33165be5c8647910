"""What can be told about a shell line without parsing it.

The hook's fast path asks the same questions as the gates, so this module imports nothing.
"""

_WITHOUT_QUOTES = str.maketrans("", "", "'\"\\")


def unquoted(line: str) -> str:
    """Return a line without its quotes, escapes and continuations, so that each word is whole in it."""
    return line.replace("\\\n", "").translate(_WITHOUT_QUOTES)


def may_commit_or_push(line: str) -> bool:
    text = unquoted(line)
    return "git" in text and ("commit" in text or "push" in text)


def may_commit_or_read_review(line: str) -> bool:
    return "commit" in line or "gh " in line or "glab " in line


def may_tamper(line: str, cwd: str, checks_folder: str) -> bool:
    """Return False if a line can neither skip a check nor change one or the settings."""
    return "tacitlint" in line.lower() or checks_folder in line or checks_folder in cwd


def directories_entered(line: str) -> list[str] | None:
    """Return the directories that a line changes to, or None if only a parse can tell."""
    changes = line.count("cd ") + line.count("pushd ") + line.count(" -C ")
    if changes == 0:
        return []
    match line.split(maxsplit=3):
        case ["cd", directory, "&&", *_] if changes == 1:
            return [directory.strip("'\"")]
        case _:
            return None
