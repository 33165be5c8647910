"""The `fix` for a check whose lesson gives a drop-in replacement. When unsure, there is none."""

import builtins
import re
from typing import NamedTuple

from tacitlint.lint import examples
from tacitlint.lint.check import Check
from tacitlint.lint.fix import templates
from tacitlint.lint.syntax import languages, rules, trees
from tacitlint.papercuts import pairs
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.drafters.banned_text import ANY_RECEIVER
from tacitlint.promote.drafters.examples import nodes

_NAME = re.compile(r"(?:([\w.]*)\.)?(\w+)(?:(\()(?:[a-z]|value|\.\.\.|…)?\)|\[.*\]|<.*>)?")
_TAKES_ITS_PLACE = re.compile(r"(?i)` ?(?:→|->|=>) ?`|\brenamed\b|\bdrop-in\b|\breplace `[^`]*` with `|改名")


class _Name(NamedTuple):
    receiver: str
    last: str
    is_called: bool


def of(check: Check, lesson_text: str) -> str | None:
    """Return the `fix` for a check with one bad and one good example, if the good one can take the bad one's place."""
    if check.kind not in ("grep", "pattern", "python") or len(check.bad) != 1 or len(check.good) != 1:
        return None
    bad, good = check.bad[0], check.good[0]
    if not (isinstance(bad, str) and isinstance(good, str)):
        return None
    if check.kind == "pattern":
        return _from_shapes(check, bad, good)
    is_shown = pairs.find(lesson_text) is not None
    old, new = map(_name, _difference(bad, good) if is_shown else (bad, good))
    if not (old and new and good in lesson_text):
        return None
    shorter, longer = sorted((old.last.lower(), new.last.lower()), key=len)
    if len(shorter) < 3 or shorter not in longer:  # `logger` is used in another way than `print`
        return None
    # So is `toSorted` than `sort`: a function needs the lesson's word that it takes the other's place.
    is_type = old.last[0].isupper() and not (old.is_called or new.is_called or new.receiver)
    is_safe_twin = longer.replace(shorter, "").strip("_") == "safe"
    if not (is_shown or is_type or is_safe_twin or _TAKES_ITS_PLACE.search(lesson_text)):
        return None
    if check.kind != "python":
        return _for_text(check, bad, old, new)
    fix = _for_python(check, new)
    if fix and is_safe_twin:  # it lacks the options that made the other unsafe
        return f"{fix}(_)"
    return fix


def _name(code: str) -> _Name | None:
    found = _NAME.fullmatch(code)
    return _Name(found[1] or "", found[2], bool(found[3])) if found else None


def _difference(bad: str, good: str) -> tuple[str, str]:
    """The one dotted name in which two examples differ."""
    old, new = (re.findall(r"[\w.]+|\S", code) for code in (bad, good))
    differing = [(one, other) for one, other in zip(old, new, strict=False) if one != other]
    return differing[0] if len(old) == len(new) and len(differing) == 1 else ("", "")


def _for_python(check: Check, new: _Name) -> str | None:
    targets = check.spec["call"] + check.spec["name"]
    if len(targets) != 1 or check.spec["require_keyword"] or check.spec["forbid_keyword"]:
        return None
    module = targets[0].rpartition(".")[0]
    if new.receiver and f".{module}".endswith(f".{new.receiver}"):
        return f"{module}.{new.last}"
    return new.last if not new.receiver and module == "typing" and hasattr(builtins, new.last) else None


def _for_text(check: Check, bad: str, old: _Name, new: _Name) -> str | None:
    """Only for a regex that finds this one name and no longer one."""
    regex = check.spec["regex"]
    found = re.search(regex, bad)
    if not found or found[0].count(old.last) != 1 or "|" in regex.removeprefix(ANY_RECEIVER):
        return None
    if any(
        examples.catches(check, bad.replace(old.last, longer)) for longer in (f"x{old.last}", f"{old.last}x")
    ):
        return None
    fix = found[0].replace(old.last, new.last)
    if regex.startswith(ANY_RECEIVER):
        is_method = not new.receiver or vocabulary.is_placeholder(new.receiver)
        return rf"\g<1>{fix[1:]}" if is_method else None
    may_need_import = not old.receiver and (old.is_called or new.is_called)
    return fix if old.receiver == new.receiver and not may_need_import else None


def _from_shapes(check: Check, bad: str, good: str) -> str | None:
    """The good example with the metavariables put back, if it uses each once and brings no name of its own."""
    path, text = examples.flagged_files(check, bad)[0]
    grammar, wanted = check.grammars[languages.suffix(path)], text.replace(bad, good)
    config = check.spec["configs"][grammar]
    if [list(choice) for choice in config["rule"].get("any", [])] != [["pattern"]] or len(config["rule"]) > 1:
        return None  # a match may hold more than the example shows
    match, *others = trees.parse(text, grammar).find_all(config)
    before, after = text[: trees.span(match)[0]], text[trees.span(match)[1] :]
    if others or not (wanted.startswith(before) and wanted.endswith(after)):
        return None
    if _free_names(wanted, grammar) - _free_names(text, grammar):
        return None
    fix = wanted.removeprefix(before).removesuffix(after)
    names = dict.fromkeys(rules.METAVARIABLE.findall(str(config["rule"])))
    values = {name: templates.captured(name, match, text) or "" for name in names}
    for name in sorted(values, key=lambda name: -len(values[name])):
        fix, uses = re.subn(rf"(?<![\w$]){re.escape(values[name])}(?!\w)", name, fix)
        if not values[name] or uses != 1:
            return None
    return None if "\n" in fix else fix


def _free_names(code: str, grammar: str) -> set[str]:
    identifiers = filter(nodes.is_identifier, trees.walk(trees.parse(code, grammar)))
    return {node.text() for node in identifiers if not code[: trees.span(node)[0]].endswith(".")}
