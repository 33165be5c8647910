"""Statements that ban something: "never `X`", "use `Y`, not `X`", "`X` → `Y`"."""

import re
from collections.abc import Iterator

from tacitlint.core.schema import Table
from tacitlint.promote import banned_code, banned_command, vocabulary
from tacitlint.promote.draft import Decline
from tacitlint.promote.setting import Setting, example_path, narrow
from tacitlint.promote.statements import cues, scope
from tacitlint.promote.statements.reading import Reading, Statement


def drafts(said: Reading, setting: Setting) -> Iterator[Table]:
    statements = list(said.find(cues.BANS)) or [
        own for own in said.find([cues.BANS_COMMAND]) if all(map(vocabulary.is_command, own.bad))
    ]
    pronoun = list(_banned_by_pronoun(said))
    statements = pronoun or statements or list(_banned_by_remedy(said)) or list(_banned_by_damage(said))
    if not statements:
        return
    first, good = statements[0], said.recommended()
    statements = [
        own for own in statements if scope.paths(said, own, setting) == scope.paths(said, first, setting)
    ]
    bad = list(dict.fromkeys(span for own in statements for span in own.bad))
    if set(bad) & set(good):
        raise Decline(f"it both bans and recommends `{min(set(bad) & set(good))}`")
    paths = scope.paths(said, first, setting)
    are_commands = vocabulary.are_commands(
        bad, is_run=bool(re.search(r"(?i)\brun", said.sentences[first.sentence]))
    )
    means_import = bool(cues.IMPORTS.search(said.text))
    for statement in statements:
        hosts = cues.FLAG_HOSTS.match(statement.tail) if all(map(vocabulary.is_flag, bad)) else None
        if hosts and all(map(vocabulary.is_command, said.unmask(hosts[0]))):
            statement = statement._replace(tail=statement.tail[hosts.end() :])
            bad = [f"{host} {flag}" for host in said.unmask(hosts[0]) for flag in bad]
        said.require_unconditional(statement, any_subject=are_commands)
    if cues.CALLS.search(said.sentences[first.sentence]) and not are_commands:
        bad = [f"{span}()" if span.isalpha() and span.islower() else span for span in bad]
    if all(map(vocabulary.is_place, bad)) and not are_commands:
        yield _misplaced(said, first, [setting.glob(span) for span in bad], paths)
    elif are_commands and not paths and not (means_import and " " not in "".join(bad)):
        # A command that the lesson shows around the banned one is the way to run it.
        wrapped = [span for span in said.spans if span not in bad and any(f" {own}" in span for own in bad)]
        yield from banned_command.tables(bad, list(dict.fromkeys(good + wrapped)), said.spans)
    elif are_commands and cues.RUNS.search(said.sentences[first.sentence]) and "bash" not in setting.named:
        raise Decline("a command check cannot be limited to a folder")
    else:
        for table in banned_code.tables(
            bad, good, setting, means_import, is_scoped=any(own[0] != "!" for own in paths)
        ):
            yield table | {"paths": paths}


def _banned_by_pronoun(said: Reading) -> Iterator[Statement]:
    for statement in said.find([cues.BANS_IT]):
        earlier = [*said.sentences[: statement.sentence], statement.head]
        recommended = said.recommended()
        subjects = [
            [s for s in said.unmask(own) if s not in recommended and not vocabulary.is_place(s)]
            for own in earlier
        ]
        nearest = next((own for own in reversed(subjects) if own), [])
        is_plural = re.search(
            r"(?i)\b(?:them|they|those|both|n?either)\b", said.sentences[statement.sentence]
        )
        if len(nearest) == 1 or (nearest and is_plural):
            yield statement._replace(bad=nearest + statement.bad)


def _banned_by_damage(said: Reading) -> Iterator[Statement]:
    for statement in said.find([cues.DAMAGED]) if not cues.CIRCUMSTANCES.search(said.text) else ():
        is_exact = all(vocabulary.is_command(own) and re.search(r" (?:-|\.$)", own) for own in statement.bad)
        if is_exact:
            yield statement._replace(tail="")


def _banned_by_remedy(said: Reading) -> Iterator[Statement]:
    """Only where the remedy is a variant of the harmful form, or is offered in its stead."""
    for remedy in said.find(cues.REMEDIES):
        harms = [own for own in said.find([cues.HARMS]) if own.sentence < remedy.sentence]
        if len(harms) != 1 or any(
            good.startswith(bad.removesuffix(")") + " ") for good in remedy.good for bad in harms[0].bad
        ):
            continue
        words = [set(re.findall(r"\w{3,}", " ".join(spans))) for spans in (harms[0].bad, remedy.good)]
        are_tags = all(own.startswith("<") for own in harms[0].bad + remedy.good[:1])
        if are_tags:  # the rest of the remedy says where its tag comes from
            remedy = remedy._replace(tail=re.sub(rf"^ from {cues.SPAN}", "", remedy.tail))
        if (
            words[0] & words[1]
            or are_tags
            or re.search(r"(?i)\b(?:always|everywhere|instead)\b", said.sentences[remedy.sentence])
        ):
            yield remedy._replace(bad=harms[0].bad)


def _misplaced(said: Reading, statement: Statement, globs: list[str], paths: list[str]) -> Table:
    if not re.search(
        r"(?i)\bcommit|提交|\bput\b|^\W*no\b|\bgit\b|\bcheck(?:ed)? in", said.sentences[statement.sentence]
    ):
        raise Decline("it names a file, but not a change to it that could be refused")
    covered = narrow(paths, globs)
    return {
        "paths": covered,
        "bad": [example_path(covered[0])],
        "good": ["README"],
        "path": {"misplaced": True},
    }
