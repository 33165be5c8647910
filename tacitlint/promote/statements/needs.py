"""Statements that require a companion: "`X` needs `Z`"."""

import re
from collections.abc import Iterator

from tacitlint.core.schema import Table
from tacitlint.promote import banned_code, banned_command, vocabulary
from tacitlint.promote.draft import Decline
from tacitlint.promote.posix_regex import fixed
from tacitlint.promote.setting import Setting, example_path, narrow
from tacitlint.promote.statements import cues, scope
from tacitlint.promote.statements.reading import Reading, Statement

_KEYWORD = re.compile(r"([a-z_]+)(?: ?= ?(.*))?")
_ATTRIBUTE = re.compile(r'([a-z][\w-]*)(?:="([\w -]*)")?')


def drafts(said: Reading, setting: Setting) -> Iterator[Table]:
    for statement in said.find(cues.FILES_NEED):
        if not statement.thing and not any(map(vocabulary.is_place, statement.place)):
            continue
        said.require_unconditional(statement._replace(head=""))
        yield _in_each_file(said, statement, setting)
    for statement in said.find(cues.NEEDS_MORE):
        bare, whole = statement.thing[0], statement.good[0]
        if not statement.thing[1:] and (table := _longer(bare, whole, setting, bool(said.scope(statement)))):
            said.require_unconditional(statement._replace(tail=statement.tail.lstrip(")")))
            yield table | {"paths": scope.paths(said, statement, setting)}
    for statement in said.find(cues.NEEDS):
        things, (part, *more), paths = statement.thing, statement.part, scope.paths(said, statement, setting)
        if more:
            raise Decline("it names several companions, and not whether one is enough")
        if all(map(vocabulary.is_place, [*things, part])):
            if "sibling" in said.text or "next to" in statement.tail or "beside" in statement.tail:
                yield _sibling(narrow(paths, things), part)
            continue
        if statement.head + statement.tail == "" and " without " in said.text and not said.recommended():
            raise Decline("it describes what happens, and asks for nothing")
        if re.match(r"(?://|#) ?\w", part) and (
            above := re.match(r"(?: \w+){0,4} (?:above|before)(?: it)?", statement.tail)
        ):
            said.require_unconditional(statement._replace(tail=statement.tail[above.end() :]))
            yield _commented(things[0], part, setting) | {"paths": paths}
            continue
        said.require_unconditional(statement)
        is_argument = vocabulary.is_flag(part) or any(f"{own} {part}" in said.spans for own in things)
        if is_argument and vocabulary.are_commands(things, is_run=vocabulary.is_flag(part)) and not paths:
            bad = list(map(banned_command.without_placeholders, things))
            yield {"bad": bad, "good": [f"{bad[0]} {part}"], "command": {"match": bad, "require": part}}
        elif table := _attribute(things[0], part) or _keyword(things, part, setting):
            yield table | {"paths": paths}
        else:
            raise Decline(f"where `{part}` must stand cannot be told from its spelling")


def _longer(bare: str, whole: str, setting: Setting, is_scoped: bool) -> Table | None:
    """A directive or a phrase that must go on as the example does."""
    stem = bare.removesuffix("]")
    rest = (
        re.match(r"\s*(?:[:=(\[]|--|[A-Z]{2,}\b)", whole.removeprefix(stem))
        if whole.startswith(stem)
        else None
    )
    if not rest:
        return None
    comment = re.fullmatch(r"(#|//) ?(?!\[)(.+)", stem)
    grep: Table = {
        "regex": banned_code.token_regex(comment[2] if comment else stem)
        + rf"(?!\s*{fixed(rest[0].strip())})"
    }
    if comment:
        grep |= {"where": "comments", "language": ["python"] if comment[1] == "#" else setting.languages}
    elif stem.isupper() and is_scoped:
        grep |= {
            "where": ["code", "strings"],
            "ignore_case": True,
            "multiline": True,
            "language": ["sql", *setting.languages],
        }
    elif stem.startswith(("#[", "@")):
        grep |= {"where": "code", "language": ["rust"] if stem[0] == "#" else setting.languages}
    else:
        return None
    return {"bad": [bare], "good": [whole], "grep": grep}


def _commented(thing: str, comment: str, setting: Setting) -> Table:
    is_block = thing.isalpha()
    regex, example = banned_code.token_regex(thing) + r"\s*\{" * is_block, thing + " {}" * is_block
    grep = {"regex": regex, "where": "code", "language": setting.languages}
    mark = banned_code.token_regex(comment.lstrip("/# "))
    return {"bad": [example], "good": [f"{comment}\n{example}"], "grep": grep | {"unless_above": mark}}


def _keyword(things: list[str], part: str, setting: Setting) -> Table | None:
    keyword, names = _KEYWORD.fullmatch(part), [re.sub(r"\(.*\)$", "", thing) for thing in things]
    if not keyword or "python" not in setting.languages:
        return None
    calls = [setting.python_names(name) or _any_receiver(name) for name in names]
    if not all(calls) and "=" in part and all(re.fullmatch(r"[a-z]\w{3,}(\.\w+)+", name) for name in names):
        calls = [[name] for name in names]  # a module that we do not know, as the keyword's spelling tells
    if not all(calls) or ("=" not in part and any(own[0][0] == "*" for own in calls)):
        return None
    # Only a switch must have its very value: "utf8" will do for "utf-8".
    required = f"{keyword[1]}={keyword[2]}" if keyword[2] in ("True", "False") else keyword[1]
    written = [own[0].replace("*", "value") for own in calls]
    return {
        "bad": [f"{name}(a)" for name in written],
        "good": [f"{written[0]}(a, {keyword[1]}={keyword[2] or 'b'})"],
        "python": {"call": [call for own in calls for call in own], "require_keyword": required},
    }


def _any_receiver(name: str) -> list[str]:
    last = name.rpartition(".")[2]
    return [f"*.{last}"] if re.fullmatch(r"[\w.]+", name) and vocabulary.is_distinctive(last) else []


def _attribute(thing: str, part: str) -> Table | None:
    """A tag, or one with a given attribute, that lacks another attribute."""
    tag, given, wanted = (
        re.fullmatch(r"<([\w.]+) ?/?>", thing),
        _ATTRIBUTE.fullmatch(thing),
        _ATTRIBUTE.fullmatch(part.rstrip("=")),
    )
    if not wanted or not (tag or (given and given[2])):
        return None
    opening = tag[1] if tag else f"a {thing}"
    marks = (
        {"field": "name", "regex": f"^{re.escape(opening)}$"}
        if tag
        else {"regex": f"^{thing.replace(chr(34), '.')}$"}
    )
    rule = {
        "any": [{"kind": "jsx_opening_element"}, {"kind": "jsx_self_closing_element"}],
        "has": marks,
        "not": {"has": {"regex": rf"^{wanted[1]}(=|$)|^\{{\.\.\."}},  # a spread may bring it
    }
    good = f'<{opening} {wanted[1]}="{wanted[2] or "a"}" />'
    return {
        "bad": [f"<{opening} />"],
        "good": [good],
        "pattern": {"language": ["javascript", "tsx"], "rule": rule},
    }


def _sibling(paths: list[str], sibling: str) -> Table:
    file = example_path(paths[0])
    beside = "/".join([*file.split("/")[:-1], example_path(sibling)])
    return {
        "paths": paths,
        "bad": [{file: ""}],
        "good": [{file: "", beside: ""}],
        "path": {"sibling": sibling},
    }


def _in_each_file(said: Reading, statement: Statement, setting: Setting) -> Table:
    paths, part = scope.paths(said, statement, setting), statement.part[0]
    if not all(map(vocabulary.is_place, statement.place)) or vocabulary.is_place(part) or statement.part[1:]:
        raise Decline("it does not name one text that each file must hold")
    if not (statement.thing or setting.named or all("*." in glob for glob in paths)):
        raise Decline("it does not say which kind of file it means")
    # The variable in `defer rows.Close()` is the example's own.
    table: Table = {
        "regex": banned_code.token_regex(re.sub(r"^(?:defer |await )?[a-z]\w*(?=\.\w+\(\)$)", "", part))
    }
    trigger = f"{statement.thing[0].removesuffix('()')}()" if statement.thing else "a"
    if statement.thing:
        table["when"] = "|".join(
            banned_code.token_regex(own.removesuffix("()")) + r"\s*[(<]" for own in statement.thing
        )
    if part.isupper() or "sql" in setting.named:
        table["ignore_case"] = True
    if statement.thing or setting.named:
        table["language"] = setting.languages
    return {"paths": paths, "bad": [trigger], "good": [f"{part}\n{trigger}"], "require": table}
