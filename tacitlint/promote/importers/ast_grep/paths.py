"""Translate a rule's `files` and `ignores` into a check's `paths`.

ast-grep's globs are not gitignore's. Each must match a file's whole path, a `*` matches `/` too, and a
folder's name does not stand for the files in it. A check's `paths` are read as in gitignore.

A glob is "dead" if ast-grep can match no file of the rule's language with it, as for `tests/`.
"""

import itertools
import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from tacitlint.core import globs
from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table
from tacitlint.lint.syntax import ast_grep_files
from tacitlint.promote.draft import Decline
from tacitlint.promote.importers.ast_grep.documents import value_of

# `{ts}` is just `ts` to ast-grep, but would be a named wildcard in a check.
_ONE_CHOICE = re.compile(r"(?<!\\)\{([^{},]*)\}")
_EMPTY_CHOICE = re.compile(r"(?<=[{,]),|,(?=\})")  # ast-grep drops it: `a{,x}` matches only `ax`
_HIDDEN_FOLDER = re.compile(r"(?:^|/)\.[^/]*/")  # as in `.github/*.yml`
_CLASS_OR_LETTER = re.compile(r"\[[^]]+\]|(?P<letter>[A-Za-z])")
_STARS = re.compile(r"(?<!\\)\*+")


class Paths(NamedTuple):
    globs: list[str]
    dead_globs: list[str]  # those of `files` that can match no file


def translate(rule: Table, folder: str, suffixes: Collection[str]) -> Paths:
    """Return the check's `paths` for a rule that runs in `folder`. `suffixes` are those of the rule's language.

    Raise Decline if the rule runs on no file.
    """
    prefix = f"/{globs.escape(folder)}/" if folder else "/"
    included, dead_files = _translate_all(value_of(rule, "files", list), suffixes)
    excluded, _dead_ignores = _translate_all(value_of(rule, "ignores", list), suffixes)
    if "files" in rule and not included:
        raise Decline(f"ast-grep runs it on no file: {why_dead(dead_files)}")
    if folder and not included:
        included = ["**"]

    # `ast-grep scan` skips hidden folders, so the check excludes them too. But a glob that names a hidden folder
    # is meant to match there. Such globs come after the exclusion, since a later glob overrides an earlier one.
    in_hidden_folders = [glob for glob in included if _HIDDEN_FOLDER.search(glob)]
    in_other_folders = [glob for glob in included if glob not in in_hidden_folders]
    paths = [_anchored(prefix, glob) for glob in in_other_folders]
    runs_on_every_file = not included
    if in_other_folders or runs_on_every_file:
        paths.append(f"!{_anchored(prefix, '**/.*/')}")
    paths += [_anchored(prefix, glob) for glob in in_hidden_folders]
    paths += [f"!{_anchored(prefix, glob)}" for glob in excluded]
    return Paths(paths, dead_files)


def why_dead(dead_globs: list[str]) -> str:
    """Return a phrase that says why these globs of `files` match no file. An empty list means `files: []`."""
    if not dead_globs:
        return "`files` is empty"
    names = ", ".join(f"`{glob}`" for glob in dead_globs)
    return f"{names} cannot match the whole path of any file in its language"


def _anchored(prefix: str, glob: str) -> str:
    """Return a glob that matches only from the folder `prefix`, which is "/" or such as "/web/"."""
    # A glob with a slash already matches from the root. But a leading `!` or `#` would have a special meaning.
    is_anchored_already = "/" in glob and not glob.startswith(("!", "#"))
    return glob if prefix == "/" and is_anchored_already else prefix + glob


def _translate_all(entries: list[object], suffixes: Collection[str]) -> tuple[list[str], list[str]]:
    """Translate the entries of `files` or `ignores`. Return the check's globs, and the dead globs as written.

    An entry is a glob, or a mapping such as `{glob: "*.ts", caseInsensitive: true}`.
    """
    translated, dead = [], []
    for entry in entries:
        options = entry if isinstance(entry, dict) else {"glob": entry}
        glob = options.get("glob")
        if not isinstance(glob, str):
            raise UserError(f"{entry!r} is not a glob.")
        alternatives = [each for each in _expand_braces(glob) if _may_match_a_file(each, suffixes)]
        if not alternatives:
            dead.append(glob)
        for alternative in alternatives:
            spelling = _in_any_case(alternative) if options.get("caseInsensitive") else alternative
            translated += _as_in_gitignore(spelling)
    return list(dict.fromkeys(translated)), dead


def _expand_braces(glob: str) -> list[str]:
    """Return a glob's alternatives as ast-grep reads them: `*.{js,ts,}` gives `*.js` and `*.ts`."""
    alternatives = globs.expand_braces(_EMPTY_CHOICE.sub("", glob))
    return [_ONE_CHOICE.sub(r"\1", alternative) for alternative in alternatives]


def _may_match_a_file(glob: str, suffixes: Collection[str]) -> bool:
    """True if, as ast-grep reads it, the glob may match a file that has one of the `suffixes`.

    The glob must match a file's whole path, so `./src/**`, `tests/` and `**/node_modules` match nothing.
    A glob that starts with `!` also counts as matching nothing, and not as an exclusion.
    """
    if glob.startswith("!") or {"", ".", ".."} & set(glob.split("/")):
        return False
    suffix = ast_grep_files.suffix_of_glob(posixpath.basename(glob))  # None if it can vary, as for `a.*`
    return suffix is None or suffix in suffixes


def _in_any_case(glob: str) -> str:
    """Return a glob that ignores case: `*.ts` gives `*.[tT][sS]`. A class such as `[ab]` is left as it is."""

    def both_cases(found: re.Match[str]) -> str:
        return f"[{found[0].lower()}{found[0].upper()}]" if found["letter"] else found[0]

    return _CLASS_OR_LETTER.sub(both_cases, glob)


def _as_in_gitignore(glob: str) -> list[str]:
    """Return gitignore globs that together match what an ast-grep glob does: `src/*.ts` gives `src/**/*.ts`."""
    *folders, name = glob.split("/")
    spellings_per_segment = [_spellings(folder, is_last=False) for folder in folders]
    spellings_per_segment.append(_spellings(name, is_last=True))
    joined = ("/".join(segments) for segments in itertools.product(*spellings_per_segment))
    return [re.sub(r"(?:\*\*/)+", "**/", each) for each in joined]  # `**/**/` is `**/`


def _spellings(segment: str, is_last: bool) -> list[str]:
    """Return the gitignore globs for one segment of an ast-grep glob, which is a part between slashes.

    ast-grep's `*` also matches slashes, and gitignore's does not. So `a*b` gives `a*b` and `a*/**/*b`.
    """
    if segment == "**" or (segment == "*" and is_last):
        return ["**"]
    text_before_stars, *texts_after_stars = _STARS.split(segment)
    spellings = [text_before_stars]
    for text in texts_after_stars:
        star_ends_segment = not text
        star_starts_segment = spellings == [""]
        if star_ends_segment and is_last:
            stars = ["*"]  # in gitignore, a glob that matches a folder also matches all the files below it
        elif star_ends_segment:
            stars = ["*/**"]
        elif star_starts_segment:
            stars = ["**/*"]
        else:
            stars = ["*", "*/**/*"]
        spellings = [start + star + text for start in spellings for star in stars]
    return spellings
