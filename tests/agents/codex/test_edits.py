"""Our result of a patch equals that of the real Codex, which was recorded."""

import json
from pathlib import Path

import pytest

from tacitlint.agents.codex.patches import read_edits
from tacitlint.agents.edits import EditFails

DATA = Path(__file__).parent / "data"
ROOT = "/home/dev/project"


def recorded(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def patched(texts, patch):
    """The text of each file after a patch."""
    files = {f"{ROOT}/{name}": text.encode(errors="surrogateescape") for name, text in texts.items()}
    try:
        for edit in read_edits(patch, ROOT):
            after = edit.rewrite(files.pop(edit.source_path, None))
            if after is not None:
                files[edit.path] = after
    except EditFails:
        return texts
    return {
        path.removeprefix(f"{ROOT}/"): data.decode(errors="surrogateescape") for path, data in files.items()
    }


@pytest.mark.parametrize("case", recorded("edits.json"), ids=lambda case: case["file"])
def test_a_patch_of_one_file(case):
    before = {} if case["before"] is None else {case["file"]: case["before"]}
    assert patched(before, case["call"]["input"]) == {case["file"]: case["after"]}


@pytest.mark.parametrize("case", recorded("unusual-edits.json"), ids=lambda case: case["name"])
def test_an_unusual_patch(case):
    assert patched(case["before"], case["patch"]) == case["after"]


def test_a_patch_may_name_its_environment():
    patch = "*** Begin Patch\n*** Environment ID: local\n*** Add File: a.py\n+x\n*** End Patch"
    assert patched({}, patch) == {"a.py": "x\n"}
