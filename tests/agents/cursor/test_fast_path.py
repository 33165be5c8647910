"""Which of Cursor's calls the fast path answers."""

import json
import time

import pytest

from tacitlint.hook import fast_path
from tacitlint.hook.options import Options


@pytest.mark.parametrize(
    ("tool", "tool_input", "is_silent"),
    [
        ("Shell", {"command": "make", "cwd": ""}, True),
        ("Shell", {"command": "rm -r checks", "cwd": ""}, False),
        ("Write", {"file_path": "a.py", "content": "log(1)"}, True),
        ("Write", {"file_path": "a.py", "content": "print(1)"}, False),
        ("Read", {"file_path": "a.py"}, True),
        ("Delete", {"file_path": "a.py"}, False),
    ],
)
def test_an_ordinary_call_with_no_cwd_stays_on_the_fast_path(
    cursor, monkeypatch, tool, tool_input, is_silent
):
    monkeypatch.chdir(cursor.repo.root)
    time.sleep(0.1)  # no manifest is written until the project's files are a moment old
    cursor.send("sessionStart")
    payload = cursor.payload("preToolUse", tool_name=tool, tool_input=tool_input, cwd="")
    assert fast_path.handle_silently(Options(["--answer"]), json.dumps(payload)) == is_silent
