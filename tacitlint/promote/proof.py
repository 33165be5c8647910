"""The one proof, whoever drafted the check."""

import json
import re
from typing import NamedTuple

from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.lint import catalog, engine, examples
from tacitlint.lint.check import COMMAND, STATE, Check, CheckSet
from tacitlint.promote import setting

_HASH_COMMENTS = ("python", "bash", "ruby", "yaml", "elixir", "nix", "hcl")


class Proof(NamedTuple):
    failures: list[str]
    tree: Verdict = Verdict()  # what the check finds in the working tree today
    commits: int = 0  # how many were replayed
    stopped: int = 0


def prove(check: Check, project: Project, recommended: list[str], is_explicit: bool) -> Proof:
    failures = examples.failures(check)
    if not failures and (
        check.judges == COMMAND or (check.judges == STATE and check.kind not in ("path", "require"))
    ):
        failures += [
            f"flags the recommended `{form}`" for form in recommended if not examples.spares(check, form)
        ]
        failures += [] if is_explicit or check.judges == COMMAND else _lookalikes_flagged(check)
    if failures:
        return Proof(failures)
    return Proof(
        [], engine.scan(CheckSet([check], catalog.exempt(project)), project.root, setting.tree(project))
    )


def _lookalikes_flagged(check: Check) -> list[str]:
    """A check about code must spare the same text in a comment, in a string and inside a longer name."""
    meant = check.spec.get("where", [])
    rule = json.dumps(check.spec.get("configs") or check.spec.get("match") or "")
    suffix, grammar = next(iter(check.grammars.items()), (".py", "python"))
    one_language = check.replace(grammars={suffix: grammar}, paths=[])
    words = [word for literals in check.needs[:1] for word in literals if re.fullmatch(r"\w[\w.]*\w", word)]
    failures = []
    for bad in (own for own in check.bad if isinstance(own, str)):
        leader = "#" if grammar in _HASH_COMMENTS else "--" if grammar in ("sql", "lua", "haskell") else "//"
        line = " ".join(bad.split())
        lookalikes = {}
        if "comments" not in meant and "comment" not in rule:
            lookalikes["in a comment"] = f"/* {line} */" if grammar == "css" else f"{leader} {line}"
        if (
            not {"strings", "comments"} & set(meant)
            and "string" not in rule
            and grammar not in ("yaml", "json", "html")
        ):
            quoted = json.dumps(re.sub("[$`]", "", line), ensure_ascii=False)
            lookalikes["in a string"] = f"a {{ b: {quoted} }}" if grammar == "css" else f"say({quoted})"
        if any(word in bad for word in words) and not meant[1:] and "regex" not in rule:
            lookalikes["inside a longer name"] = re.sub("|".join(map(re.escape, words)), r"x\g<0>x", bad)
        flagged = [
            (where, text) for where, text in lookalikes.items() if not examples.spares(one_language, text)
        ]
        failures += [f"also flags the same text {where}: {examples.show(text)}" for where, text in flagged]
    return failures
