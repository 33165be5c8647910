"""VS Code's edits, on payloads of the shape that its documentation and source give. None is recorded."""

import json

import pytest

from tacitlint.agents.copilot import payloads
from tacitlint.agents.edits import EditFails, EditUnsure

NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["old"]}]}).encode()


def event(tool, tool_input, name="PreToolUse"):
    payload = {"hook_event_name": name, "session_id": "one", "cwd": "/project", "tool_use_id": "call"}
    return payloads.read_event(payload | {"tool_name": tool, "tool_input": tool_input})


def result(call, before):
    [edit] = event(*call).edits
    return edit.rewrite(before)


def create(content, path="/project/f"):
    return "create_file", {"filePath": path, "content": content}


def replace(old, new):
    return "replace_string_in_file", {"filePath": "/project/f", "oldString": old, "newString": new}


def replace_several(*pairs):
    return "multi_replace_string_in_file", {"replacements": [replace(*pair)[1] for pair in pairs]}


def patch(text, action="Update"):
    return "apply_patch", {"input": f"*** Begin Patch\n*** {action} File: /project/f\n{text}*** End Patch"}


def edit_notebook(edit_type, cell_id):
    fields = {"editType": edit_type, "cellId": cell_id, "newCode": ["a", "b"], "language": "python"}
    return "edit_notebook_file", {"filePath": "/project/f.ipynb"} | fields


@pytest.mark.parametrize(
    ("call", "before", "after"),
    [
        pytest.param(create("a\n"), None, b"a\n", id="create"),
        pytest.param(create("a\n"), b"", b"a\n", id="create over an empty file"),
        pytest.param(replace("b", ""), b"a\nb\nc\n", b"a\n\nc\n", id="a deletion leaves its newline"),
        pytest.param(replace("", "a"), None, b"a", id="replace creates"),
        pytest.param(
            replace("a\nb", "c\nd"), b"\xef\xbb\xbfa\r\nb", b"\xef\xbb\xbfc\r\nd", id="BOM and CRLF"
        ),
        pytest.param(replace_several(("a", "b"), ("b", "c")), b"a b", b"b c", id="each sees the original"),
        pytest.param(patch("+a\n+b\n", "Add"), None, b"a\nb", id="add"),
        pytest.param(patch("", "Delete"), b"a", None, id="delete"),
        pytest.param(patch("@@ g\n-x\n+y\n"), b"f\r\nx\r\ng\r\nx\r\n", b"f\r\nx\r\ng\r\ny\r\n", id="anchor"),
        pytest.param(patch("@@\n-x\n+x\n+1\n@@\n-x\n+2\n"), b"x\nx\n", b"x\n1\n2\n", id="hunks in turn"),
        pytest.param(patch("@@\n-x\n+y\n*** End of File\n"), b"x\nx", b"x\ny", id="end of file"),
    ],
)
def test_an_exact_edit_is_predicted(call, before, after):
    assert result(call, before) == after


@pytest.mark.parametrize(("place", "sources"), [("TOP", ["a\nb", "old"]), ("BOTTOM", ["old", "a\nb"])])
def test_a_cell_is_inserted_at_either_end(place, sources):
    cells = json.loads(result(edit_notebook("insert", place), NOTEBOOK))["cells"]
    assert [cell["source"] for cell in cells] == sources


@pytest.mark.parametrize(
    ("call", "before"),
    [
        pytest.param(replace("b", "c"), b"a", id="no match"),
        pytest.param(replace("a", "c"), b"a a", id="two matches"),
        pytest.param(replace_several(("ab", "x"), ("bc", "y")), b"abc", id="overlap"),
        pytest.param(patch("@@\n-a\n+b\n"), b"  a\n", id="inexact hunk"),
        pytest.param(("insert_edit_into_file", {"filePath": "/project/f", "code": "b"}), b"a", id="merged"),
        pytest.param(create("<VSCode.Cell>", "/project/f.ipynb"), None, id="notebook as text"),
        pytest.param(edit_notebook("edit", "#VSC-1a2b3c4d"), NOTEBOOK, id="cell by id"),
    ],
)
def test_we_abstain_from_any_other_edit(call, before):
    with pytest.raises(EditUnsure):
        result(call, before)


def test_a_file_with_text_is_not_created_again():
    with pytest.raises(EditFails):
        result(create("a"), b"b")


def test_the_outcome_of_a_command_is_not_known():
    assert not event("run_in_terminal", {"command": "false"}, "PostToolUse").call.is_outcome_known


def test_a_command_may_go_on_in_the_background():
    assert event("run_in_terminal", {"command": "make", "isBackground": True}, "PostToolUse").is_still_running


def test_a_note_in_its_memory_is_no_edit():
    assert event("memory", {"command": "create", "path": "/memories/a.md", "file_text": "a"}) is None
