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


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("*** Update File:a\n@@\n-1\n+2", id="no space"),
        pytest.param("Prose\n*** Update File: a\n@@\n-1\n\\ No newline\n+2", id="stray lines"),
        pytest.param("*** Add File: a\n\n+2\n", id="empty lines"),
        pytest.param("*** Update File:\n*** Move to: b\n*** Add File: a\n+2", id="no path"),
    ],
)
def test_what_opencode_skips_in_a_patch_is_skipped(body):
    patch = f"Here it is:\n*** Begin Patch\n{body}\n*** End Patch\nDone."
    assert files_after("apply_patch", {"patchText": patch}, {"a": b"1\n"}) == {"a": b"2\n"}


@pytest.mark.parametrize(
    ("before", "old"),
    [
        pytest.param(b"if x:\n  total = 1\nend\n", "if x:\n  totel = 1\nend", id="typo"),
        pytest.param(b'say("a")\n', 'say(\\"a\\")', id="escapes"),
        pytest.param(b"a\nb\na\n\n", "a\n", id="repeated, once before a blank line"),
    ],
)
def test_a_match_that_only_a_looser_search_finds_is_left_open(before, old):
    with pytest.raises(EditUnsure):
        files_after("edit", {"filePath": "a", "oldString": old, "newString": "new"}, {"a": before})


def test_replacing_all_expands_dollars_as_javascript_does():
    arguments = {"filePath": "a", "oldString": "b", "newString": "[$$ $& $1 $` $']", "replaceAll": True}
    assert files_after("edit", arguments, {"a": b"abc"}) == {"a": b"a[$ b $1 a c]c"}


def test_a_patch_moves_deletes_and_adds_files():
    patch = (
        "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-1\n+2\n"
        "*** Delete File: c\n*** Add File: d\n+4\n*** End Patch"
    )
    after = files_after("apply_patch", {"patchText": patch}, {"a": b"1\n", "c": b"3\n"})
    assert after == {"a": None, "b": b"2\n", "c": None, "d": b"4\n"}
