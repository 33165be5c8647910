"""Unusual patches, with the results that the real Codex gave."""

import pytest

from support.agents import files_after, recorded_edits


@pytest.mark.parametrize("case", recorded_edits("codex", "unusual-edits.json"), ids=lambda case: case["name"])
def test_an_unusual_patch(case, tmp_path):
    assert files_after("codex", "apply_patch", case["patch"], case["before"], tmp_path) == case["after"]


def test_a_patch_may_name_its_environment(tmp_path):
    patch = "*** Begin Patch\n*** Environment ID: local\n*** Add File: a.py\n+x\n*** End Patch"
    assert files_after("codex", "apply_patch", patch, {}, tmp_path) == {"a.py": "x\n"}
