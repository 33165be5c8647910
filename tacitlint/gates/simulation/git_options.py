"""Read the words of a git command as git does.

Short options may be bundled and long ones abbreviated, `--no-x` takes back `--x`, and an optional value must be
attached: `-uno` is `--untracked-files=no`. Neither `argparse` nor `getopt` can be told all of that.
"""

from collections import deque
from typing import NamedTuple

from tacitlint.lint.shell import runners
from tacitlint.lint.shell.arguments import GIT_VALUE_FLAGS

# In the notation of `git rev-parse --parseopt`: `=` marks a required value, and `?` an optional one.
_OPTIONS_BY_VERB = {
    "add": """
        A,all chmod= e,edit f,force h,help i,interactive ignore-errors ignore-missing ignore-removal
        inter-hunk-context= n,dry-run N,intent-to-add p,patch pathspec-file-nul pathspec-from-file= refresh
        renormalize sparse u,update U,unified= v,verbose warn-embedded-repo
    """,
    "checkout": """
        b,create= B,force-create= conflict= d,detach f,force m,merge orphan= p,patch q,quiet t,track?
    """,
    "switch": """
        c,create= C,force-create= conflict= d,detach f,force m,merge orphan= q,quiet t,track?
    """,
    "commit": """
        a,all ahead-behind allow-empty allow-empty-message amend author= branch c,reedit-message=
        C,reuse-message= cleanup= date= dry-run e,edit F,file= fixup= h,help i,include inter-hunk-context=
        interactive long m,message= n,no-verify no-post-rewrite o,only p,patch pathspec-file-nul
        pathspec-from-file= porcelain q,quiet reset-author s,signoff S,gpg-sign? short squash= status
        t,template= trailer= u,untracked-files? U,unified= v,verbose z,null
    """,
    "config": """
        add all blob= bool comment= default= e,edit f,file= fixed-value get get-all get-regexp global h,help
        includes int l,list local name-only path remove-section rename-section replace-all show-origin
        show-scope system t,type= unset unset-all value= worktree z,null
    """,
    "push": """
        4,ipv4 6,ipv6 all atomic branches d,delete exec= f,force follow-tags force-if-includes
        force-with-lease? h,help mirror n,dry-run no-verify o,push-option= porcelain progress prune q,quiet
        receive-pack= recurse-submodules= repo= signed? tags thin u,set-upstream v,verbose
    """,
    "tag": """
        a,annotate cleanup= color? column? contains create-reflog d,delete e,edit F,file= f,force format=
        h,help i,ignore-case l,list m,message= merged n,lines? points-at s,sign sort= trailer= u,local-user=
        v,verify
    """,
}


class GitCall(NamedTuple):
    """One git command. Its options are known only for the verbs of `_OPTIONS_BY_VERB`."""

    global_options: list[str]  # the words before the verb, such as `-C dir`
    verb: str  # "" if there is none
    words: list[str]  # the words after the verb
    options: dict[str, list[str]]  # each option's values, by its long name; a switch has the value ""
    unknown_options: list[str]
    operands: list[str]

    def has(self, *names: str) -> bool:
        """Tell whether any of the options is given. `names` are long names without dashes."""
        return any(name in self.options for name in names)

    def values(self, *names: str) -> list[str]:
        """Return all the values that the options are given."""
        return [value for name in names for value in self.options.get(name, [])]


class _Option(NamedTuple):
    letter: str  # "" if it has only a long name
    name: str
    needs_value: bool
    takes_value: bool

    @property
    def negation(self) -> str:
        """The name that takes this option back: `no-all` for `all`, and `verify` for `no-verify`."""
        return self.name.removeprefix("no-") if self.name.startswith("no-") else f"no-{self.name}"


def parse(arguments: list[str]) -> GitCall:
    """Split the words that follow `git` into global options, the verb, and the verb's options and operands."""
    global_options = runners.leading_flags(arguments, GIT_VALUE_FLAGS)
    verb, *words = arguments[len(global_options) :] or [""]
    known = [_parse_notation(text) for text in _OPTIONS_BY_VERB.get(verb, "").split()]
    call = GitCall(global_options, verb, words, options={}, unknown_options=[], operands=[])
    remaining = deque(words)
    while remaining:
        word = remaining.popleft()
        if word in ("--", "--end-of-options"):
            call.operands.extend(remaining)
            break
        if word.startswith("--"):
            _read_long_option(word, known, remaining, call)
        elif word.startswith("-") and word != "-":
            _read_short_options(word, known, remaining, call)
        else:
            call.operands.append(word)
    return call


def _parse_notation(text: str) -> _Option:
    """Return the option that a word of `_OPTIONS_BY_VERB`, such as `m,message=`, describes."""
    letter, _, name = text.rstrip("=?").rpartition(",")
    return _Option(letter, name, needs_value=text.endswith("="), takes_value=text.endswith(("=", "?")))


def _read_long_option(word: str, known: list[_Option], remaining: deque[str], call: GitCall) -> None:
    """Add a word such as `--message=Fix` to `call`. A value that is not attached is taken from `remaining`.

    A negation such as `--no-all` removes the option from `call` instead.
    """
    written, equals, value = word.removeprefix("--").partition("=")
    option_by_spelling = {spelling: option for option in known for spelling in (option.name, option.negation)}
    if written in option_by_spelling:
        spellings = [written]
    else:
        spellings = [spelling for spelling in option_by_spelling if spelling.startswith(written)]
    if len(spellings) != 1:  # there is no such option, or the abbreviation fits several
        call.unknown_options.append(word)
        return

    option = option_by_spelling[spellings[0]]
    if spellings[0] == option.negation:
        call.options.pop(option.name, None)
        return
    if option.needs_value and not equals and remaining:
        value = remaining.popleft()
    call.options.setdefault(option.name, []).append(value)


def _read_short_options(word: str, known: list[_Option], remaining: deque[str], call: GitCall) -> None:
    """Add a word such as `-amFix` to `call`. A value that is not attached is taken from `remaining`."""
    option_by_letter = {option.letter: option for option in known}
    letters = word.removeprefix("-")
    while letters:
        option = option_by_letter.get(letters[0])
        if option is None:
            call.unknown_options.append(word)
            return
        if option.takes_value:  # the rest of the word is the value, as `Fix` is in `-mFix`
            value, letters = letters[1:], ""
        else:
            value, letters = "", letters[1:]
        if option.needs_value and not value and remaining:
            value = remaining.popleft()
        call.options.setdefault(option.name, []).append(value)
