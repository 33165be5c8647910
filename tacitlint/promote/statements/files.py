"""Statements about files: those that change together, are protected or have a naming scheme."""

import re
from collections.abc import Iterator

from tacitlint.core.schema import Table
from tacitlint.promote import vocabulary
from tacitlint.promote.setting import Setting, example_path
from tacitlint.promote.statements import cues
from tacitlint.promote.statements.reading import Reading, Statement


def drafts(said: Reading, setting: Setting) -> Iterator[Table]:
    def about_files(patterns: list[re.Pattern[str]]) -> Iterator[tuple[Statement, list[str], list[str]]]:
        for own in said.find(patterns):
            if all(map(vocabulary.is_place, own.thing + own.part + own.place)):
                yield own, list(map(setting.glob, own.thing or own.place)), list(map(setting.glob, own.part))

    for statement, things, _ in about_files(cues.CHANGE_TOGETHER):
        if len(things) > 1:
            said.require_unconditional(statement)
            yield _together(things, things, every=True)
    for statement, things, parts in about_files(cues.CHANGES_WITH):
        if not re.search(r"(?i)\b(?:never|not|don't|no)\b|不", said.sentences[statement.sentence]):
            said.require_unconditional(
                statement._replace(head="", tail=re.sub(r"(?i)as well|to match", "", statement.tail))
            )
            yield _together(things, parts, every=False)
    for own in [*said.find(cues.PROTECTS), *said.as_one_sentence().find(cues.PROTECTS)]:
        if all(map(vocabulary.is_place, own.thing)):
            said.require_unconditional(own._replace(tail=re.split(r"\. ", own.tail)[0]))
            yield _protected([setting.glob(thing) for thing in own.thing], said, setting)
    for statement, folders, _ in about_files([cues.NAMED]):
        said.require_unconditional(statement._replace(head=""))
        yield _named(folders, statement.part[0])
    if cues.SEARCH_AFTER_RENAME.search(said.text):
        yield {"leftover": {}}


def _together(paths: list[str], partners: list[str], every: bool) -> Table:
    changed = {example_path(glob): "changed" for glob in paths[:1] + partners}
    table = {"with": partners} | ({"all": True} if every and len(paths) > 2 else {})
    return {
        "paths": paths,
        "bad": [{example_path(paths[0]): "changed"}],
        "good": [changed],
        "cochange": table,
    }


def _protected(paths: list[str], said: Reading, setting: Setting) -> Table:
    """A generated file does change, by its generator: only an edit by hand is refused."""
    table = {"by_hand": True} if cues.BY_HAND.search(" ".join([said.text, *paths])) else {}
    excluded = [f"!{setting.glob(place)}" for place in said.exceptions()]
    return {"paths": paths + excluded, "bad": [example_path(paths[0])], "good": ["README"], "path": table}


def _named(folders: list[str], scheme: str) -> Table:
    """A scheme such as `V<number>__<description>.sql`."""
    regex = example = ""
    for piece in re.split(r"(<[^>]*>|\{[^}]*\}|\*|N{3,}|YYYY\w*?(?=[\W_]|$))", scheme):
        is_number = re.fullmatch(r"<(?:n|num\w*|timestamp)>|N{3,}|YYYY\w*", piece)
        is_text = piece[:1] in ("<", "{", "*") and piece
        regex += r"\d+" if is_number else ".+" if is_text else re.escape(piece)
        example += "1" if is_number else "a" if is_text else piece
    bad, good = (example_path(folders[0], name) for name in ("misnamed", example))
    return {"paths": [*folders, "!README*"], "bad": [bad], "good": [good], "path": {"name": regex}}
