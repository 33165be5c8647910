"""What can be told about a shell line without parsing it.

The hook's fast path asks the same questions as the gates, so this module imports nothing.
"""

_WITHOUT_QUOTES = str.maketrans("", "", "'\"\\")
_SEPARATORS_AS_SPACES = str.maketrans(dict.fromkeys(";&|()`/", " "))  # with `/`, `/bin/rm` has the word `rm`

# Parts of the commands, variables and git settings that skip a check or switch the hooks off.
# `-section` is for `git config --remove-section core`, which unsets `core.hooksPath` without naming it.
_NAMES_OF_SWITCHES = ("tacitlint", "husky", "lefthook", "pre-commit", "pre_commit", "hookspath", "-section")
# These can reach a guarded file without naming it, as `rm -rf *` does.
_WORDS_THAT_AFFECT_WHOLE_FOLDERS = (
    "rm",
    "mv",
    "cp",
    "rsync",
    "chmod",
    "-delete",
    "checkout",
    "restore",
    # PowerShell's names for the first three
    *("remove-item", "ri", "del", "erase", "rd", "rmdir"),
    *("move-item", "mi", "move", "rename-item", "ren", "rni", "copy-item", "cpi", "copy"),
)
_PROGRAMS_THAT_WRITE_FILES = (
    *("sed", "gsed", "perl", "tee", "sponge", "truncate"),
    *("dd", "unlink", "shred", "ln", "install"),
    *("set-content", "add-content", "ac", "clear-content", "clc", "out-file", "tee-object"),  # PowerShell
    *("new-item", "ni"),
)
_REDIRECTS_TO_NO_FILE = (">&1", ">&2", ">&-", ">/dev/null")
# Parts of the names of settings and hooks, and what could stand for those names: `find`, or a glob's characters.
_SIGNS_OF_GUARDED_FILE = (".toml", ".json", ".git", "commit-msg", "pre-push", "find ", "*", "?", "[", "{")
# The shell's commands, and the long flags with which programs such as make and npm change their directory.
_SIGNS_OF_DIRECTORY_CHANGE = ("cd ", "pushd ", " --prefix", " --cwd", " --dir", " --chdir")


def unquoted(line: str) -> str:
    """Return a line without quotes, backslashes and line continuations.

    A substring search then finds a word however it is quoted: `git "com"mit` becomes `git commit`.
    """
    return line.replace("\\\n", "").translate(_WITHOUT_QUOTES)


def may_commit_or_push(line: str) -> bool:
    text = unquoted(line)
    return "git" in text and ("commit" in text or "push" in text)


def may_commit(line: str) -> bool:
    return "commit" in line


def may_commit_or_read_review(line: str) -> bool:
    return may_commit(line) or may_read_review(line)


def may_read_review(line: str) -> bool:
    """Return True if a line may read review comments with GitHub's `gh` or GitLab's `glab`."""
    return "gh " in line or "glab " in line


def may_waive(line: str) -> bool:
    """Return True if a line may hold a waiver comment or TACITLINT_SKIP."""
    return "tacitlint:" in line or "TACITLINT_SKIP" in line


def matters_after_running(line: str) -> bool:
    """Return True if the hook may have work to do after a line has run: giving advice, or logging a waiver."""
    return may_commit_or_read_review(line) or may_waive(line)


def may_tamper(line: str, cwd: str, checks_folder: str) -> bool:
    """Return True if a line may weaken the checks, the settings or the hooks. If not, it need not be parsed.

    The files that hold the checks, the settings and the hooks are called guarded files.
    """
    text = unquoted(line).lower()
    if any(name in text for name in _NAMES_OF_SWITCHES):
        return True
    if may_commit_or_push(line):  # a trailer that skips a check may be in a file, as with `git commit -F`
        return True
    words = set(text.translate(_SEPARATORS_AS_SPACES).split())
    if not words.isdisjoint(_WORDS_THAT_AFFECT_WHOLE_FOLDERS):
        return True
    redirects_into_file = text.count(">") > sum(text.count(redirect) for redirect in _REDIRECTS_TO_NO_FILE)
    if not redirects_into_file and words.isdisjoint(_PROGRAMS_THAT_WRITE_FILES):
        return False
    # The line writes some file, which matters only if that could be a guarded one.
    signs = (checks_folder.lower(), *_SIGNS_OF_GUARDED_FILE)
    return any(sign in text or sign in cwd.lower() for sign in signs)


def directories_entered(line: str) -> list[str] | None:
    """Return the directories that a line changes to, or None if the line must be parsed to know them.

    The result is [] if the line changes no directory, and [DIR] if its only change is a leading `cd DIR && …`
    or `git -C DIR …`.
    """
    text = unquoted(line).replace("\t", " ")
    directory_changes = sum(text.count(sign) for sign in _SIGNS_OF_DIRECTORY_CHANGE)
    directory_changes += _count_short_directory_flags(text.split())
    if directory_changes == 0:
        return []
    match line.split(maxsplit=3):
        case ["cd", directory, "&&", *_] | ["git", "-C", directory, *_] if directory_changes == 1:
            return [directory.strip("'\"")] if _is_plain_path(directory) else None
        case _:
            return None


def _count_short_directory_flags(words: list[str]) -> int:
    """Count the short flags that may change the directory: `-C`, as in `make -C web`, and the `-D` of `sudo`.

    A flag may be bundled with others or have its value attached, as in `-sCweb`.
    """
    short_flags = [word for word in words if word.startswith("-") and not word.startswith("--")]
    has_sudo = "sudo" in words
    return sum("C" in flag or (has_sudo and "D" in flag) for flag in short_flags)


def _is_plain_path(word: str) -> bool:
    """Return True if a word names a folder just as it is written, perhaps inside one pair of quotes.

    `~` is allowed, since the caller expands it. A leading `-` is not: it starts an option, or is `cd -`.
    """
    path = word.strip("'\"")
    if word not in (path, f"'{path}'", f'"{path}"'):  # a quote that stays open takes in the next word
        return False
    return not path.startswith("-") and all(letter.isalnum() or letter in "/._-~@" for letter in path)
