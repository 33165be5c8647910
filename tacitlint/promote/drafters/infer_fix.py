"""Infer a check's `fix` if its lesson gives a drop-in replacement. In doubt, no fix is given.

A "mined" check was drafted by a miner, and not from a lesson's wording. A "correction" is a bad example together
with the good example that should replace it.
"""

import builtins
import re
from typing import NamedTuple

from ast_grep_py import Config

from tacitlint.core.schema import Table
from tacitlint.lint import examples
from tacitlint.lint.check import Check
from tacitlint.lint.fix import rewrite, templates
from tacitlint.lint.kinds.pattern import single_pattern_config
from tacitlint.lint.syntax import languages, patterns, trees
from tacitlint.papercuts import fields, pairs
from tacitlint.promote.drafters import mined_block, vocabulary
from tacitlint.promote.drafters.banned_text import ANY_RECEIVER
from tacitlint.promote.drafters.examples import nodes
from tacitlint.promote.isolation import run_in_worker
from tacitlint.promote.proposal import Proposal

_NAME = re.compile(
    r"""
    (?: (?P<receiver>[\w.]*) \. )? (?P<last>\w+)
    (?: (?P<call>\() (?: [a-z] | value | \.\.\. | … )? \)   # a call with at most a placeholder
      | \[.*\] | <.*>                                       # or type arguments
    )?
    """,
    re.VERBOSE,
)
_SAYS_DROP_IN = re.compile(
    r"` ?(?:→|->|=>) ?`|\brenamed\b|\bdrop-in\b|\breplace `[^`]*` with `|改名", re.IGNORECASE
)
_PYTHON_IMPORT = re.compile(r"^(?:from \S+ )?import .*", re.MULTILINE)
_MIN_SHARED_LENGTH = 3


class _Name(NamedTuple):
    receiver: str  # "yaml" in `yaml.load()`
    last: str  # "load"
    is_called: bool


class _Rename(NamedTuple):
    old: _Name
    new: _Name

    @property
    def affix(self) -> str | None:
        """The extra part of the longer name, such as "safe_" for `load` and `safe_load`.

        None if the names are unrelated: neither contains the other, or the shorter has too few letters to tell.
        """
        shorter, longer = sorted((self.old.last.lower(), self.new.last.lower()), key=len)
        if len(shorter) < _MIN_SHARED_LENGTH or shorter not in longer:
            return None
        return longer.replace(shorter, "")

    @property
    def is_safe_twin(self) -> bool:
        """True if the names differ only by "safe", as `load` and `safe_load` do."""
        return self.affix is not None and self.affix.strip("_") == "safe"

    @property
    def is_of_type(self) -> bool:
        """True if the rename looks like that of a type, as from `List` to `list`.

        The old name is capitalised, the new one has no receiver, and neither is called.
        """
        if self.old.is_called or self.new.is_called or self.new.receiver:
            return False
        return self.old.last[0].isupper()


def for_proposal(proposal: Proposal) -> str | None:
    """Return a `fix` if the check's good example is a drop-in replacement for its bad one, or else None.

    A check with several bad or good examples gets no fix, unless it is mined. The caller must test the fix with
    `gives_good_examples`.
    """
    check, table = proposal.check, proposal.table
    if proposal.draft.origin == mined_block.ORIGIN:
        return _mined_fix(proposal)
    if len(check.bad) != 1 or len(check.good) != 1:
        return None
    bad, good = check.bad[0], check.good[0]
    if not isinstance(bad, str) or not isinstance(good, str):  # an example may also be a table of files
        return None
    lesson_text = proposal.lesson.text
    if check.kind == "pattern":
        return _pattern_fix(check, bad, good)
    if check.kind == "python" and (builtin := _builtin_for_typing_alias(table["python"], good, lesson_text)):
        return builtin
    rename = _find_rename(bad, good, lesson_text)
    if rename is None:
        return None
    if check.kind == "python":
        return _python_fix(table["python"], rename)
    if check.kind == "grep":
        return _grep_fix(check, table["grep"]["regex"], bad, rename)
    return None


def gives_good_examples(proposal: Proposal) -> bool:
    """True if the proposal's fix turns the bad example of each correction into the good one.

    The corrections are a mined check's examples, and the lesson's fenced pair. With none, the answer is True.
    """
    corrections = _mined_corrections(proposal) if proposal.draft.origin == mined_block.ORIGIN else []
    if pair := pairs.find(proposal.lesson.text):  # a bad and a good example in code fences
        corrections.append((pair.bad, pair.good))
    return all(_fix_turns_into(proposal.check, bad, good) for bad, good in corrections)


def _fix_turns_into(check: Check, bad: str, good: str) -> bool:
    """True if the check's fix turns `bad` into `good`, apart from white space, wherever the fix can be applied."""
    for path, text in examples.flagged_files(check, bad):
        fixed = rewrite.fix_text([check], path, text)
        if fixed.refusals:  # the fix was not applied, as when the example is only half a statement
            continue
        actual, expected = fixed.text, text.replace(bad, good)
        if check.kind == "python":  # the fix may add an import that the good example leaves out
            actual, expected = _PYTHON_IMPORT.sub("", actual), _PYTHON_IMPORT.sub("", expected)
        if _tokens(actual) != _tokens(expected):
            return False
    return True


def _tokens(code: str) -> list[str]:
    """Return the code's tokens. A dotted name counts as one."""
    return re.findall(r"[\w.]+|\S", code)


def _mined_corrections(proposal: Proposal) -> list[tuple[str, str]]:
    """Pair a mined check's first bad example with its first good one, the second with the second, and so on.

    Return [] if a bad example has no partner, or if either one of a pair is a table of files and not a string.
    """
    check = proposal.check
    corrections = [
        (bad, good)
        for bad, good in zip(check.bad, check.good, strict=False)
        if isinstance(bad, str) and isinstance(good, str)
    ]
    return corrections if len(corrections) == len(check.bad) else []


def _mined_fix(proposal: Proposal) -> str | None:
    """Return the `fix` for a mined check, or None.

    A fix is given only if the check is enforced, and its first correction calls a similarly named function of
    the same module, as `yaml.safe_load(f)` for `yaml.load(f)`. A function from elsewhere may need an import.
    """
    check, table = proposal.check, proposal.table
    corrections = _mined_corrections(proposal)
    if not corrections or not check.severity.is_enforced:
        return None
    bad, good = corrections[0]
    old, new = map(_parse_name, _only_differing_tokens(bad, good))
    if old is None or new is None or not old.receiver or old.receiver != new.receiver:
        return None
    rename = _Rename(old, new)
    # If the name is not called, the code around it may have had to change with it.
    starts_with_call = bad.startswith(f"{old.receiver}.{old.last}(")
    if rename.affix is None or not starts_with_call:
        return None
    if "python" in table:
        return _python_fix(table["python"], rename)
    # A check on a method of any object gets no fix, since some of those objects may lack the new method.
    if "grep" in table and not table["grep"]["regex"].startswith(ANY_RECEIVER):
        return _grep_fix(check, table["grep"]["regex"], bad, rename)
    return None


def _builtin_for_typing_alias(table: Table, good: str, lesson_text: str) -> str | None:
    """Return the builtin that replaces the `typing` alias that a `[python]` table bans, or None.

    For example, return "list" if the table bans `typing.List` and the lesson recommends `list` or `list[int]`.
    """
    banned_names = table.get("call", []) + table.get("name", [])
    new = _parse_name(good)
    is_from_lesson = good in lesson_text  # otherwise the drafter made the example up
    if len(banned_names) != 1 or new is None or not is_from_lesson:
        return None
    is_builtin = not new.receiver and hasattr(builtins, new.last)
    return new.last if is_builtin and banned_names[0].lower() == f"typing.{new.last}" else None


def _find_rename(bad: str, good: str, lesson_text: str) -> _Rename | None:
    """Return the old and the new name if the examples differ only in a name, and the new name is a drop-in.

    Otherwise return None.
    """
    if good not in lesson_text:  # the drafter made the good example up
        return None
    has_example_pair = pairs.find(lesson_text) is not None  # a bad and a good example in code fences
    if has_example_pair:  # fenced examples are whole pieces of code, so pick out the names
        bad, good = _only_differing_tokens(bad, good)
    old, new = _parse_name(bad), _parse_name(good)
    if old is None or new is None:
        return None
    if _shows_other_arguments(lesson_text, old, new):
        return None
    rename = _Rename(old, new)
    if rename.affix is None:  # unrelated names, such as `print` and `logger`, are used differently
        return None
    # Related names may be used differently too, as `sort` and `toSorted` are. So except for a type or a
    # "safe" variant, the lesson must show or say that one replaces the other.
    if rename.is_of_type or rename.is_safe_twin or has_example_pair or _SAYS_DROP_IN.search(lesson_text):
        return rename
    return None


def _shows_other_arguments(lesson_text: str, old: _Name, new: _Name) -> bool:
    """True if the lesson's code spans call the new function with arguments that they never give the old one.

    With `load(f)` and `load_all(f, strict)`, renaming alone would not give the recommended code.
    """

    def arguments_of(name: _Name) -> set[str]:
        call = re.compile(rf"\b{name.last}\((.+)\)")
        return {arguments for span in fields.code_spans(lesson_text) for arguments in call.findall(span)}

    return not arguments_of(new) <= arguments_of(old) | {"...", "…"}


def _parse_name(code: str) -> _Name | None:
    """Return the parts of a name such as `yaml.load(x)` or `List[int]`; None for any other code."""
    match = _NAME.fullmatch(code)
    if match is None:
        return None
    return _Name(receiver=match["receiver"] or "", last=match["last"], is_called=bool(match["call"]))


def _only_differing_tokens(bad: str, good: str) -> tuple[str, str]:
    """Return the bad and the good token if the examples differ in exactly one, or else ("", "").

    A dotted name counts as one token.
    """
    bad_tokens, good_tokens = _tokens(bad), _tokens(good)
    if len(bad_tokens) != len(good_tokens):
        return "", ""
    differing = [(old, new) for old, new in zip(bad_tokens, good_tokens, strict=True) if old != new]
    return differing[0] if len(differing) == 1 else ("", "")


def _python_fix(table: Table, rename: _Rename) -> str | None:
    """Return the `fix` for a `[python]` check that bans a single name, or else None.

    The new name must be written with a receiver, and that receiver must be the old name's module.
    """
    banned_names = table.get("call", []) + table.get("name", [])
    is_about_keyword = "require_keyword" in table or "forbid_keyword" in table  # no rename fixes that
    if len(banned_names) != 1 or is_about_keyword:
        return None
    module, _, _ = banned_names[0].rpartition(".")
    new = rename.new
    is_in_same_module = f".{module}".endswith(f".{new.receiver}")  # `path.join` is in `os.path`
    if not new.receiver or not is_in_same_module:
        return None
    fix = f"{module}.{new.last}"
    # `(_)` limits the fix to calls with one argument, because the safe variant lacks the original's unsafe
    # options.
    return f"{fix}(_)" if rename.is_safe_twin else fix


def _grep_fix(check: Check, regex: str, bad: str, rename: _Rename) -> str | None:
    """Return the `fix` for a `[grep]` check: the text that `regex` matches in `bad`, with the name replaced.

    Return None if that text would not be right for every match, or if the new name may need an import.
    """
    old, new = rename
    match = re.search(regex, bad)
    flagged_text = match[0] if match else ""
    if flagged_text.count(old.last) != 1:
        return None
    # One fix cannot suit several alternatives. The `|` in `ANY_RECEIVER` only chooses between `.` and `->`.
    if "|" in regex.removeprefix(ANY_RECEIVER):
        return None
    if _flags_longer_names(check, bad, old.last):
        return None
    fix = flagged_text.replace(old.last, new.last)
    if regex.startswith(ANY_RECEIVER):  # the regex matches a method of any object, as in `.load` or `->load`
        is_still_a_method = not new.receiver or vocabulary.stands_for_any_value(new.receiver)
        # `\g<1>` keeps the `.` or `->`.
        return r"\g<1>" + fix.removeprefix(".") if is_still_a_method else None
    if old.receiver != new.receiver:
        return None
    # A name with no receiver may need an import. `List` for `IList` does not: one import brings both.
    is_class_for_interface = old.last == f"I{new.last}"
    return fix if old.receiver or is_class_for_interface else None


def _flags_longer_names(check: Check, bad: str, name: str) -> bool:
    """True if a check on `load` also flags `xload` or `loadx`. A fix would then rewrite part of another name."""
    return any(examples.catches(check, bad.replace(name, longer)) for longer in (f"x{name}", f"{name}x"))


def _pattern_fix(check: Check, bad: str, good: str) -> str | None:
    """Return the `fix` for a `[pattern]` check, as a template with metavariables, or None."""
    # `bad_file` is the example with enough code around it to parse, in a language in which it is flagged.
    path, bad_file = examples.flagged_files(check, bad)[0]
    grammar = check.grammars[languages.suffix(path)]
    config = single_pattern_config(check, grammar)
    if config is None:  # not a single pattern, so it may match code that the example does not show
        return None
    good_file = bad_file.replace(bad, good)
    return run_in_worker(lambda: _fix_template(config, grammar, bad_file, good_file), subject="its example")


def _fix_template(config: Config, grammar: str, bad_file: str, good_file: str) -> str | None:
    """Return the code that replaces the match in `good_file`, with captured text turned into metavariables.

    With the pattern `parseInt($V1)`, the files `parseInt(raw)` and `parseInt(raw, 10)` give
    `parseInt($V1, 10)`. Return None if that would not be a safe one-line fix.
    """
    matches = trees.parse(bad_file, grammar).find_all(config)
    if len(matches) != 1:
        return None
    start, end = trees.span(matches[0])
    before, after = bad_file[:start], bad_file[end:]
    if not good_file.startswith(before) or not good_file.endswith(after):  # they differ outside the match too
        return None
    # A new name may need an import.
    if _non_member_names(good_file, grammar) - _non_member_names(bad_file, grammar):
        return None
    metavariables = patterns.METAVARIABLE.findall(str(config["rule"]))  # the rule holds just the one pattern
    captured = {name: templates.captured(name, matches[0], bad_file) or "" for name in metavariables}
    replacement = good_file.removeprefix(before).removesuffix(after)
    template = _put_back_metavariables(replacement, captured)
    return None if template is None or "\n" in template else template


def _put_back_metavariables(code: str, captured: dict[str, str]) -> str | None:
    """Return `code` with each captured text replaced by its metavariable; None unless each occurs exactly once.

    `captured` maps a metavariable, such as `$V1`, to its text. Only whole words are replaced.
    """
    longest_first = sorted(captured, key=lambda name: -len(captured[name]))  # one text may contain another
    for name in longest_first:
        code, uses = re.subn(rf"(?<![\w$]){re.escape(captured[name])}(?!\w)", name, code)
        if not captured[name] or uses != 1:
            return None
    return code


def _non_member_names(code: str, grammar: str) -> set[str]:
    """Return the identifiers in `code`, except those that follow a dot."""
    names = set()
    for identifier in filter(nodes.is_identifier, trees.walk(trees.parse(code, grammar))):
        start, _ = trees.span(identifier)
        if not code[:start].endswith("."):
            names.add(identifier.text())
    return names
