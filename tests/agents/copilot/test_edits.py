"""Unusual edits, with the results that the real CLI gave."""

import pytest

from support.agents import (
    UNSURE,
    files_after,
    recorded_edits,
    replay,
)


@pytest.mark.parametrize(
    "case", recorded_edits("copilot", "unusual-edits.json"), ids=lambda case: case["call"]["name"]
)
def test_an_unusual_edit(case, tmp_path):
    assert replay("copilot", case, tmp_path) == case["after"]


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
    patch = f"*** Begin Patch\n*** Update File: f\n{hunks}\n*** End Patch"
    assert files_after("copilot", "apply_patch", patch, {"f": before}, tmp_path) == {"f": UNSURE}
