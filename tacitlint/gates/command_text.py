"""What can be told about a shell line without parsing it.

The hook's fast path asks the same questions as the gates, so this module imports nothing.
"""

_WITHOUT_QUOTES = str.maketrans("", "", "'\"\\")


def unquoted(line: str) -> str:
    """Return a line without quotes, backslashes and line continuations.

    A substring search then finds a word however it is quoted: `git "com"mit` becomes `git commit`.
    """
    return line.replace("\\\n", "").translate(_WITHOUT_QUOTES)


def may_commit_or_push(line: str) -> bool:
    text = unquoted(line)
    return "git" in text and ("commit" in text or "push" in text)


def may_commit_or_read_review(line: str) -> bool:
    """Return True if a line may make a commit, or read review comments with GitHub's `gh` or GitLab's `glab`."""
    return "commit" in line or "gh " in line or "glab " in line


def may_tamper(line: str, cwd: str, checks_folder: str) -> bool:
    """Return True if a line mentions tacitlint or the checks folder, so that the tamper guard must parse it.

    A `cwd` in the checks folder counts too. The word "tacitlint" covers the command, the settings file, the
    skip variable and the trailer.
    """
    return "tacitlint" in line.lower() or checks_folder in line or checks_folder in cwd


def directories_entered(line: str) -> list[str] | None:
    """Return the directories that a line changes to, or None if the line must be parsed to know them.

    Only two forms are recognised: a line that changes no directory, and `cd DIR && …` with no other change.
    """
    # `-C` is the flag with which programs such as git and make change their directory.
    directory_changes = line.count("cd ") + line.count("pushd ") + line.count(" -C ")
    if directory_changes == 0:
        return []
    match line.split(maxsplit=3):
        case ["cd", directory, "&&", *_] if directory_changes == 1:
            return [directory.strip("'\"")]
        case _:
            return None
