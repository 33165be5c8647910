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
    statements = _statements(said)
    if not statements:
        return
    first, good, sentence = statements[0], said.recommended(), said.sentences[statements[0].sentence]
    paths = scope.paths(said, first, setting)
    statements = [_with_host(own, said) for own in statements if scope.paths(said, own, setting) == paths]
    bad = list(dict.fromkeys(span for own in statements for span in own.bad))
    if set(bad) & set(good):
        raise Decline(f"it both bans and recommends `{min(set(bad) & set(good))}`")
    are_commands = vocabulary.are_commands(bad, is_run=bool(re.search(r"(?i)\brun", sentence)))
    is_arrow = re.search("→|->|=>", sentence[len(first.head) : len(first.head) + 6])
    if are_commands and is_arrow and first.good and " " in bad[0] and not _are_variants(bad, first.good):
        raise Decline('its arrow may mean "and then"')
    for statement in statements:
        said.require_unconditional(statement, any_subject=are_commands)
    if cues.CALLS.search(sentence) and not are_commands:
        bad = [f"{span}()" if span.isalpha() and span.islower() else span for span in bad]
    means_import, is_scoped = bool(cues.IMPORTS.search(said.text)), any(own[0] != "!" for own in paths)
    if all(map(vocabulary.is_place, bad)) and not are_commands:
        yield _misplaced(said, first, [setting.glob(span) for span in bad], paths)
    elif are_commands and not paths and not (means_import and " " not in "".join(bad)):
        # A command that the lesson shows around the banned one is the way to run it.
        wrapped = [span for span in said.spans if span not in bad and any(f" {own}" in span for own in bad)]
        yield from banned_command.tables(bad, list(dict.fromkeys(good + wrapped)), said.spans)
    elif are_commands and cues.RUNS.search(sentence) and "bash" not in setting.named:
        raise Decline("a command check cannot be limited to a folder")
    else:
        for table in banned_code.tables(bad, good, setting, means_import, is_scoped):
            yield table | {"paths": paths}


def _statements(said: Reading) -> list[Statement]:
    """Of the surest kind that the lesson has."""
    return (
        list(_banned_by_pronoun(said))
        or list(said.find(cues.BANS))
        or [own for own in said.find([cues.BANS_COMMAND]) if all(map(vocabulary.is_command, own.bad))]
        or list(_banned_by_remedy(said))
        or list(_banned_by_damage(said))
    )


def _with_host(statement: Statement, said: Reading) -> Statement:
    """Never pass `--flag` to `command`: the two together are banned."""
    found = cues.FLAG_HOSTS.match(statement.tail)
    hosts = said.unmask(found[0]) if found else []
    if not (found and all(map(vocabulary.is_flag, statement.bad)) and all(map(vocabulary.is_command, hosts))):
        return statement
    bad = [f"{host} {flag}" for host in hosts for flag in statement.bad]
    return statement._replace(bad=bad, tail=statement.tail[found.end() :])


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
        if cues.FAILS.search(harms[0].tail):  # how to get past a failure is no ban on what failed
            continue
        are_tags = all(own.startswith("<") for own in harms[0].bad + remedy.good[:1])
        if are_tags:  # the rest of the remedy says where its tag comes from
            remedy = remedy._replace(tail=re.sub(rf"^ from {cues.SPAN}", "", remedy.tail))
        if (
            _are_variants(harms[0].bad, remedy.good)
            or are_tags
            or re.search(r"(?i)\b(?:always|everywhere|instead)\b", said.sentences[remedy.sentence])
        ):
            yield remedy._replace(bad=harms[0].bad)


def _are_variants(bad: list[str], good: list[str]) -> bool:
    """They share a word, and not just their program or receiver."""
    words = [
        {word for span in own for word in re.findall(r"\w{3,}", re.sub(r"^\w+[ .]", "", span))}
        for own in (bad, good)
    ]
    return bool(words[0] & words[1])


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
