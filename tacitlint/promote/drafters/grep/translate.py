"""A `grep`, `rg` or `git grep` command as a `[grep]` check. It is parsed, and never run."""

import getopt
import os
import posixpath
import re
import shlex

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import languages
from tacitlint.papercuts import fields
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters.grep import posix_regex

_SHARED = "ignore-case word-regexp line-regexp fixed-strings regexp= line-number count quiet only-matching "
_SHARED += "files-with-matches with-filename no-filename context= after-context= before-context= max-count= "
_SHARED += "invert-match files-without-match file= text"
_GREP_LONG = "recursive extended-regexp basic-regexp perl-regexp include= exclude= exclude-dir= no-messages "
_GREP_LONG += "binary-files= cached untracked"
_RG_LONG = "glob= type= type-not= smart-case case-sensitive multiline pcre2 hidden no-heading no-ignore"
_GREP_OPTIONS = ("rRnHhIilLcoqsawxvEFGPe:f:A:B:C:m:", f"{_SHARED} {_GREP_LONG}".split())
_RG_OPTIONS = ("nNHIilcoqsSauwxvFPUe:f:g:t:T:A:B:C:m:", f"{_SHARED} {_RG_LONG}".split())
_NOT_A_BAN = {"-v", "--invert-match", "-L", "--files-without-match", "-f", "--file"}


def to_table(command: str, root: str) -> Table:
    """The `paths` and `grep` keys of a check."""
    start = fields.GREP.match(command)
    assert start
    program = start[1].split()[0]
    words = [re.sub(r"^--colou?r(=.*)?$", "-n", word) for word in _words(command[start.end() :])]
    try:
        pairs, operands = getopt.gnu_getopt(words, *(_RG_OPTIONS if program == "rg" else _GREP_OPTIONS))
    except getopt.GetoptError as error:
        raise Decline(f"its grep cannot be translated: {error}") from error
    flags = {flag for flag, _ in pairs}
    if unusable := flags & _NOT_A_BAN:
        raise Decline(f"its grep has `{min(unusable)}`, so its own pattern is not what it reports")
    patterns = _values(pairs, "-e", "--regexp") or operands[:1]
    if not all(patterns) or not patterns:
        raise Decline("its grep has no pattern")
    table: Table = {"regex": _regex(patterns, flags, program)}
    smart_case = flags & {"-S", "--smart-case"} and not re.search(r"(?<!\\)[A-Z]", "".join(patterns))
    if flags & {"-i", "--ignore-case"} or smart_case:
        table["ignore_case"] = True
    if flags & {"-U", "--multiline"}:
        table["multiline"] = True
    places = operands if flags & {"-e", "--regexp"} else operands[1:]
    return {"paths": _paths(places, pairs, program, root), "grep": table}


def _words(arguments: str) -> list[str]:
    arguments = re.sub(r"\\\n|\s2>\s*/dev/null", " ", arguments)
    live = re.sub(r"\\.|'[^']*'|\"(?:\\.|[^\"\\])*\"", lambda found: _live_part(found[0]), arguments)
    live = re.sub(r"\s#.*", "", live)
    if re.search(r"`|\$[({\w]", live):
        raise Decline("its grep has a substitution, and nothing from a lesson is ever run")
    if re.search(r"[|;&<>]", live):
        raise Decline("its grep is part of a pipeline or chain, and nothing from a lesson is ever run")
    try:
        words = shlex.split(re.sub(r"\s+#[^'\"]*$", "", arguments))
    except ValueError as error:
        raise Decline(f"its grep is not a whole command: {str(error).lower()}") from error
    return words


def _live_part(quoted: str) -> str:
    """What the shell still acts on inside quotes."""
    return "".join(re.findall(r"`|\$[({\w]", re.sub(r"\\.", "", quoted))) if quoted[0] == '"' else ""


def _values(pairs: list[tuple[str, str]], *names: str) -> list[str]:
    return [value for flag, value in pairs if flag in names]


def _regex(patterns: list[str], flags: set[str], program: str) -> str:
    if flags & {"-F", "--fixed-strings"} or program == "fgrep":
        translated = map(posix_regex.fixed, patterns)
    elif flags & {"-P", "--perl-regexp"} or program == "rg":
        translated = map(posix_regex.from_perl, patterns)
    else:
        extended = bool(flags & {"-E", "--extended-regexp"}) or program == "egrep"
        translated = map(posix_regex.from_posix, patterns, [extended] * len(patterns))
    regex = "|".join(translated)
    grouped = f"(?:{regex})" if "|" in regex else regex
    if flags & {"-x", "--line-regexp"}:
        return f"^{grouped}$"
    if flags & {"-w", "--word-regexp"}:
        return rf"\b{grouped}\b" if re.fullmatch(r"\w+(\|\w+)*", regex) else rf"(?<!\w){grouped}(?!\w)"
    return regex


def _paths(places: list[str], pairs: list[tuple[str, str]], program: str, root: str) -> list[str]:
    rg_globs = _values(pairs, "-g", "--glob")
    names = _values(pairs, "--include") + [glob for glob in rg_globs if not glob.startswith("!")]
    names += map(_type_glob, _values(pairs, "-t", "--type"))
    excluded = _values(pairs, "--exclude") + [
        f"{name.rstrip('/')}/" for name in _values(pairs, "--exclude-dir")
    ]
    excluded += [glob[1:] for glob in rg_globs if glob.startswith("!")]
    excluded += map(_type_glob, _values(pairs, "-T", "--type-not"))
    included = []
    for place in places:
        if magic := re.match(r":(?:!|\^|\(exclude\))", place):
            excluded.append(_place_globs(place[magic.end() :], [], program, root)[0])
        else:
            included += _place_globs(place, names, program, root)
    if "**" in included:
        included = []
    return (included if places else names) + [f"!{glob}" for glob in excluded]


def _place_globs(place: str, names: list[str], program: str, root: str) -> list[str]:
    path = posixpath.normpath(place)
    if path.startswith(("/", "..", "~")):
        raise Decline(f"its grep looks at `{place}`, outside the repository")
    if path in (".", "*"):
        return names or ["**"]
    if "*" in path and program == "git":  # in a pathspec, `*` also crosses folders
        return [re.sub(r"/\*(?!\*)", "/**/*", path, count=1)]
    is_folder = place.endswith("/") or os.path.isdir(os.path.join(root, path))
    if is_folder or (names and not languages.suffix(path)):
        return [name if "/" in name.removeprefix("**/") else f"{path}/**/{name}" for name in names] or [
            f"{path}/**"
        ]
    return [path if "/" in path else f"/{path}"]


def _type_glob(name: str) -> str:
    if languages.canonical(name) not in languages.GRAMMAR_OF_SUFFIX.values() and name not in (
        "toml",
        "vue",
        "xml",
    ):
        raise Decline(f"its grep names the file type `{name}`, which is not known here. Use `-g '*.ext'`")
    suffixes = [suffix[1:] for suffix in languages.grammars([name]) if suffix != ".ipynb"]
    return f"*.{suffixes[0]}" if len(suffixes) == 1 else f"*.{{{','.join(suffixes)}}}"
