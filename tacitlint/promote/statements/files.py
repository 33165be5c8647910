"""Statements about files: those that change together, are protected or have a naming scheme."""

import os
import re
from collections.abc import Iterator

from tacitlint.core.schema import Table
from tacitlint.promote import vocabulary
from tacitlint.promote.draft import Decline
from tacitlint.promote.setting import Setting, example_path, narrow
from tacitlint.promote.statements import cues, scope
from tacitlint.promote.statements.reading import Reading


def drafts(said: Reading, setting: Setting) -> Iterator[Table]:
    yield from _changing_together(said, setting)
    for own in [*said.find(cues.PROTECTS), *said.as_one_sentence().find(cues.PROTECTS)]:
        if all(map(vocabulary.is_place, own.thing)):
            said.require_unconditional(own._replace(tail=re.split(r"\. ", own.tail)[0]))
            yield _protected([setting.glob(thing) for thing in own.thing], said, setting)
    for own in said.find([cues.NAMED]):
        if all(map(vocabulary.is_place, own.place)):
            said.require_unconditional(own._replace(head=""))
            yield _named(scope.paths(said, own._replace(place=[]), setting), own.part[0])
    for own in said.find([cues.STRAY]) if cues.HOME.search(said.text) else ():
        if all("*" in name for name in own.thing) and all(map(vocabulary.is_place, own.thing + own.place)):
            said.require_unconditional(own._replace(head="", tail=""))
            paths = narrow(list(map(setting.glob, own.place)), own.thing)
            yield {
                "paths": paths,
                "bad": [example_path(paths[0])],
                "good": ["README"],
                "path": {"misplaced": True},
            }
    if cues.SEARCH_AFTER_RENAME.search(said.text):
        yield {"leftover": {}}


def _changing_together(said: Reading, setting: Setting) -> Iterator[Table]:
    for number, sentence in enumerate(said.sentences):
        lists = [own for own in said.find([cues.PLACES]) if own.sentence == number]
        rule = re.split(r"\b(?:otherwise|or else|because|or the)\b|不然|否则|否則", sentence)[0]
        places = [[setting.glob(span) for span in own.place] for own in lists]
        if not (lists and all(vocabulary.is_place(span) for own in lists for span in own.place)):
            continue
        if not cues.CHANGES.search(rule) or cues.NOT_AN_EDIT.search(rule):
            continue
        said.require_no_hedge()
        if len(places) == 1 and len(places[0]) > 1 and cues.TOGETHER.search(rule):
            yield _together(places[0], places[0], every=True)
        elif len(places) == 2 and cues.THEN.search(rule):
            # "Update `B` whenever `A` changes" names the partner first.
            is_reversed = re.search(
                r"(?i)\b(?:when(?:ever)?|if|after|every time|with (?:any|every))\b",
                lists[1].head[len(lists[0].head) :],
            )
            trigger = lists[bool(is_reversed)]
            if cues.NARROWS_CHANGE.search(trigger.head):
                raise Decline("it is about some changes to the file, and a check would see them all")
            yield _together(places[bool(is_reversed)], places[not is_reversed], every=False)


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
    numbers = r"N{3,}|(?:YYYY|MM|DD|HH|mm|[Ss]{2}(?<=mm..))+"
    for piece in re.split(rf"(<[^>]*>|\{{[^}}]*\}}|\*|{numbers}|title|slug|description|name)", scheme):
        is_number = re.fullmatch(rf"<(?:n|num\w*|timestamp)>|{numbers}", piece)
        is_text = piece[:1] in ("<", "{", "*") or piece in ("title", "slug", "description", "name")
        regex += r"\d+" if is_number else ".+" if is_text else re.escape(piece)
        example += "1" if is_number else "a" if is_text else piece
    folder, suffix = re.sub(r"\*\.\w+$", "**", folders[0]), os.path.splitext(example)[1]
    bad, good = (example_path(folder, name) for name in (f"misnamed{suffix}", example))
    return {"paths": [*folders, "!README*"], "bad": [bad], "good": [good], "path": {"name": regex}}
