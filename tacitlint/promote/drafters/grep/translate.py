"""Translate a `grep`, `rg` or `git grep` command into a `[grep]` check that finds the same."""

import os
import posixpath
import re

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import languages
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import text_regex
from tacitlint.promote.drafters.grep import command_line, posix_regex
from tacitlint.promote.drafters.grep.command_line import GrepCommand

_EXCLUDING_PATHSPEC = re.compile(r":(?:!|\^|\(exclude\))")
_TYPES_WITHOUT_GRAMMAR = ("toml", "vue", "xml")


def to_table(command: str, folder: str) -> Table:
    """Return the `paths` and `grep` keys of a check, for a command that would be run in `folder`."""
    grep = command_line.parse(command)
    spec: Table = {"regex": _regex(grep)}
    if _ignores_case(grep):
        spec["ignore_case"] = True
    if grep.has("-U", "--multiline"):
        spec["multiline"] = True
    return {"paths": _paths(grep, folder), "grep": spec}


def _ignores_case(grep: GrepCommand) -> bool:
    if grep.has("-i", "--ignore-case"):
        return True
    # Smart case ignores case unless a pattern has a capital. The `S` of `\S` does not count as one.
    has_capital = re.search(r"(?<!\\)[A-Z]", "".join(grep.patterns))
    return grep.has("-S", "--smart-case") and not has_capital


def _regex(grep: GrepCommand) -> str:
    """Return one Python regex for all the command's patterns, limited to whole lines by `-x` or words by `-w`."""
    regex = "|".join(_translate_pattern(pattern, grep) for pattern in grep.patterns)
    grouped = f"(?:{regex})" if "|" in regex else regex
    if grep.has("-x", "--line-regexp"):
        return f"^{grouped}$"
    if not grep.has("-w", "--word-regexp"):
        return regex
    # `\b` is easier to read, but is equivalent to `-w` only next to a word character.
    has_only_plain_words = re.fullmatch(r"\w+(\|\w+)*", regex)
    if has_only_plain_words:
        return rf"\b{grouped}\b"
    return rf"(?<!\w){grouped}(?!\w)"


def _translate_pattern(pattern: str, grep: GrepCommand) -> str:
    """Return one pattern as a Python regex, reading it in the syntax that the program and its flags select."""
    if grep.program == "fgrep" or grep.has("-F", "--fixed-strings"):
        return text_regex.escape(pattern)
    if grep.program == "rg" or grep.has("-P", "--perl-regexp"):
        return posix_regex.from_perl(pattern)
    extended = grep.program == "egrep" or grep.has("-E", "--extended-regexp")
    return posix_regex.from_posix(pattern, extended)


def _paths(grep: GrepCommand, folder: str) -> list[str]:
    """Return the globs of the files that the command searches, followed by a `!` glob for each exclusion.

    `grep x src --include='*.py' --exclude-dir=gen` gives `src/**/*.py` and `!gen/`. A search of every
    file gives only the exclusions.
    """
    names = _included_names(grep)
    excluded = _excluded_names(grep)
    if not grep.places:
        return names + [f"!{glob}" for glob in excluded]
    included = []
    for place in grep.places:
        if prefix := _EXCLUDING_PATHSPEC.match(place):  # as in `git grep x -- ':!tests/'`
            excluded_place = place[prefix.end() :]
            excluded += _place_globs(excluded_place, names=[], program=grep.program, folder=folder)
        else:
            included += _place_globs(place, names, grep.program, folder)
    if "**" in included:  # a check needs no glob to cover every file
        included = []
    return included + [f"!{glob}" for glob in excluded]


def _included_names(grep: GrepCommand) -> list[str]:
    """Return the globs to which the command's options limit the search."""
    names = grep.values("--include")
    names += [glob for glob in grep.values("-g", "--glob") if not glob.startswith("!")]
    names += [_type_glob(name) for name in grep.values("-t", "--type")]
    return names


def _excluded_names(grep: GrepCommand) -> list[str]:
    """Return the globs that the command's options leave out."""
    names = grep.values("--exclude")
    names += [f"{name.rstrip('/')}/" for name in grep.values("--exclude-dir")]
    names += [glob.removeprefix("!") for glob in grep.values("-g", "--glob") if glob.startswith("!")]
    names += [_type_glob(name) for name in grep.values("-T", "--type-not")]
    return names


def _place_globs(place: str, names: list[str], program: str, folder: str) -> list[str]:
    """Return the globs for one path operand, `place`, of a `program` that would be run in `folder`.

    If `place` is a folder, any globs in `names` limit its files: `src` and `*.py` give `src/**/*.py`. Raises
    Decline for a place outside the repository.
    """
    path = posixpath.normpath(place)
    if path.startswith(("/", "..", "~")):
        raise Decline(f"its grep looks at `{place}`, outside the repository")
    if path in (".", "*"):
        return names or ["**"]
    # In git's pathspecs, `*` also crosses folders, so `src/*.py` becomes `src/**/*.py`.
    if "*" in path and program == "git":
        return [re.sub(r"/\*(?!\*)", "/**/*", path, count=1)]

    is_folder = place.endswith("/") or os.path.isdir(os.path.join(folder, path))
    may_be_folder = is_folder or not languages.suffix(path)
    if names and may_be_folder:
        return [_in_folder(path, name) for name in names]
    if is_folder:
        return [f"{path}/**"]
    if "/" in path:
        return [path]
    return [f"/{path}"]  # without the slash, it would match that name at any depth


def _in_folder(folder: str, glob: str) -> str:
    """Limit a file-name glob to `folder`: `*.py` gives `src/**/*.py`. A glob such as `api/*.py` is unchanged."""
    if "/" in glob.removeprefix("**/"):
        return glob
    return f"{folder}/**/{glob}"


def _type_glob(name: str) -> str:
    """Return the glob for one of ripgrep's file types, such as `*.go` for "go". Raises Decline if it is unknown."""
    has_grammar = languages.canonical(name) in languages.GRAMMAR_OF_SUFFIX.values()
    if not has_grammar and name not in _TYPES_WITHOUT_GRAMMAR:
        raise Decline(f"its grep names the file type `{name}`, which is not known here. Use `-g '*.ext'`")
    suffixes = list(languages.grammar_by_suffix([name]))
    # tacitlint counts notebooks as Python, but ripgrep does not.
    extensions = [suffix.removeprefix(".") for suffix in suffixes if suffix != ".ipynb"]
    if len(extensions) == 1:
        return f"*.{extensions[0]}"
    return "*.{" + ",".join(extensions) + "}"
