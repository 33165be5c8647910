"""OpenCode's rules for an edit, where no recorded edit shows them."""

import pytest

from support.agents import UNSURE, files_after


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("*** Update File:a\n@@\n-1\n+2", id="no space"),
        pytest.param("Prose\n*** Update File: a\n@@\n-1\n\\ No newline\n+2", id="stray lines"),
        pytest.param("*** Add File: a\n\n+2\n", id="empty lines"),
        pytest.param("*** Update File:\n*** Move to: b\n*** Add File: a\n+2", id="no path"),
    ],
)
def test_what_opencode_skips_in_a_patch_is_skipped(body, tmp_path):
    patch = f"Here it is:\n*** Begin Patch\n{body}\n*** End Patch\nDone."
    assert files_after("opencode", "apply_patch", {"patchText": patch}, {"a": "1\n"}, tmp_path) == {
        "a": "2\n"
    }


@pytest.mark.parametrize(
    ("before", "old"),
    [
        pytest.param("if x:\n  total = 1\nend\n", "if x:\n  totel = 1\nend", id="typo"),
        pytest.param('say("a")\n', 'say(\\"a\\")', id="escapes"),
        pytest.param("a\nb\na\n\n", "a\n", id="repeated, once before a blank line"),
    ],
)
def test_a_match_that_only_a_looser_search_finds_is_left_open(before, old, tmp_path):
    arguments = {"filePath": "a", "oldString": old, "newString": "new"}
    assert files_after("opencode", "edit", arguments, {"a": before}, tmp_path) == {"a": UNSURE}


def test_replacing_all_expands_dollars_as_javascript_does(tmp_path):
    arguments = {"filePath": "a", "oldString": "b", "newString": "[$$ $& $1 $` $']", "replaceAll": True}
    assert files_after("opencode", "edit", arguments, {"a": "abc"}, tmp_path) == {"a": "a[$ b $1 a c]c"}


def test_a_patch_moves_deletes_and_adds_files(tmp_path):
    patch = (
        "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-1\n+2\n"
        "*** Delete File: c\n*** Add File: d\n+4\n*** End Patch"
    )
    after = files_after("opencode", "apply_patch", {"patchText": patch}, {"a": "1\n", "c": "3\n"}, tmp_path)
    assert after == {"b": "2\n", "d": "4\n"}
