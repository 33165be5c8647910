"""Edits that the real CLI has made. We get the same bytes, or abstain."""

import json
from pathlib import Path

import pytest

from tacitlint.agents.copilot import payloads
from tacitlint.agents.edits import EditFails, EditUnsure

DATA = Path(__file__).parent / "data"
RECORDED = json.loads((DATA / "edits.json").read_text(encoding="utf-8"))
UNUSUAL = json.loads((DATA / "unusual-edits.json").read_text(encoding="utf-8"))
# Each of these is inexact, or was rejected by the CLI.
ABSTAINED = {
    *("edit flex", "edit trail", "edit fuzzy", "edit curly", "edit create", "create d/e/f"),
    *("apply_patch curly", "apply_patch eofmiss", "apply_patch anchor2", "apply_patch unified"),
    "apply_patch exists",
}


def name(case):
    return f"{case['call']['name']} {case['file']}"


def encoded(text):
    return None if text is None else text.encode("utf-8", "surrogateescape")


def result(case, folder):
    """The bytes that we expect in the case's file."""
    arguments = json.loads(json.dumps(case["call"]["input"]).replace("/home/dev/project/", ""))
    payload = {
        "sessionId": "one",
        "cwd": str(folder),
        "toolName": case["call"]["name"],
        "toolArgs": arguments,
    }
    content = encoded(case["before"])
    try:
        for edit in payloads.read_event(payload).edits:
            if edit.path == str(folder / case["file"]):
                content = edit.rewrite(content)
    except EditFails:
        return encoded(case["before"])
    return content


@pytest.mark.parametrize(
    "case", [case for case in RECORDED if name(case) not in ABSTAINED] + UNUSUAL, ids=name
)
def test_our_bytes_are_the_clients(case, tmp_path):
    assert result(case, tmp_path) == encoded(case["after"])


@pytest.mark.parametrize("case", [case for case in RECORDED if name(case) in ABSTAINED], ids=name)
def test_we_abstain_where_the_result_is_not_certain(case, tmp_path):
    with pytest.raises(EditUnsure):
        result(case, tmp_path)


@pytest.mark.parametrize(
    ("before", "hunks"),
    [
        pytest.param("f\nx\n", "@@ f\n f\n-x\n+y", id="anchor repeated as context"),
        pytest.param("a\n)\nb\nf()\n", "@@\n-b\n+B\n@@\n a\n+n\n )", id="out of order, with a short hunk"),
        pytest.param("a\nb\n", "@@\n a \n-b", id="stray spaces in a hunk that shrinks"),
        pytest.param("x\n  a\n", "@@\n x\n-a\n+A", id="one indent for two"),
    ],
)
def test_we_abstain_from_patches_on_which_the_client_is_erratic(before, hunks, tmp_path):
    call = {"name": "apply_patch", "input": f"*** Begin Patch\n*** Update File: f\n{hunks}\n*** End Patch"}
    with pytest.raises(EditUnsure):
        result({"file": "f", "before": before, "call": call}, tmp_path)
