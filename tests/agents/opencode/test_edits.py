"""We leave the same bytes as the real client, or abstain."""

import json
from pathlib import Path

import pytest

from tacitlint.agents.edits import EditFails, EditUnsure
from tacitlint.agents.opencode import payloads

PROJECT = "/home/dev/project"
RECORDED = json.loads((Path(__file__).parent / "data/edits.json").read_text(encoding="utf-8"))
UNSURE = ["regex"]  # it differs in whitespace within a line


def as_bytes(text):
    return None if text is None else text.encode("utf-8", "surrogateescape")


def files_after(tool, arguments, before):
    """Return the files, by name, that we expect after a call. `before` has those that there are."""
    payload = {"event": "tool.execute.before", "cwd": PROJECT, "tool": tool, "args": arguments}
    event = payloads.read_event(payload)
    after = dict(before)
    try:
        for edit in event.edits if event else []:
            source = Path(edit.source_path).name
            after[source] = None
            after[Path(edit.path).name] = edit.rewrite(before.get(source))
    except EditFails:
        return before
    return after


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: f"{case['call']['name']}-{case['file']}")
def test_a_recorded_edit_is_rebuilt(case):
    before = {case["file"]: as_bytes(case["before"])}
    try:
        after = files_after(case["call"]["name"], case["call"]["input"], before)
    except EditUnsure:
        after = "unsure"
    assert after == ("unsure" if case["file"] in UNSURE else {case["file"]: as_bytes(case["after"])})


def test_a_patch_moves_deletes_and_adds_files():
    patch = (
        "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-1\n+2\n"
        "*** Delete File: c\n*** Add File: d\n+4\n*** End Patch"
    )
    after = files_after("apply_patch", {"patchText": patch}, {"a": b"1\n", "c": b"3\n"})
    assert after == {"a": None, "b": b"2\n", "c": None, "d": b"4\n"}
