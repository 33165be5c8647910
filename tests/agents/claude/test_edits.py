import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.clients import claude_code
from tacitlint.agents.claude import edits

# The file's text, `old_string`, `new_string` and `replace_all`.
EDITS = [
    ("a\r\nb\r\nc\r\n", "a\nb", "x\ny", False),
    ("s = “hi there”\n", 's = "hi there"', 's = "bye now"', False),
    ("s = ‘a’\n", "'a'", "('it's', \"b\")", False),
    ("a\nb\nc\n", "b", "", False),
    ("ab\nab c\n", "ab", "", True),
    ("", "", "new\n", False),
    ("a $& a\n", "a", "$1\\1", True),
]
NOTEBOOK = '{"cells": [{"id": "a", "cell_type": "code", "source": "x"}]}'


def test_the_text_after_an_edit_is_what_the_real_client_writes(bare_repo):
    script = []
    for number, (text, old, new, replace_all) in enumerate(EDITS):
        bare_repo.write({f"{number}.txt": text})
        script.append(claude_code.read(bare_repo, f"{number}.txt"))
        script.append(claude_code.edit(bare_repo, f"{number}.txt", old, new, replace_all=replace_all))
    claude_code.session(bare_repo, script)
    for number, (text, old, new, replace_all) in enumerate(EDITS):
        call = {"old_string": old, "new_string": new, "replace_all": replace_all}
        assert edits.text_after("Edit", call, text) == bare_repo.read(f"{number}.txt").replace("\r\n", "\n")


@pytest.mark.parametrize(
    ("tool", "call", "before"),
    [
        pytest.param("Edit", {"old_string": "b", "new_string": "c"}, "a", id="no such text"),
        pytest.param("Edit", {"old_string": "", "new_string": "c"}, "a", id="creating a file that has text"),
        pytest.param("NotebookEdit", {"cell_id": "b", "new_source": "y"}, NOTEBOOK, id="no such cell"),
    ],
)
def test_a_call_that_the_client_rejects_leaves_no_text(tool, call, before):
    assert edits.text_after(tool, call, before) is None


@pytest.mark.parametrize("cell_id", ["a", "cell-0"])
def test_a_cell_is_named_by_its_id_or_its_number(cell_id):
    call = {"cell_id": cell_id, "edit_mode": "delete"}
    assert edits.text_after("NotebookEdit", call, NOTEBOOK) == '{"cells": []}'


TEXTS = st.text("ab \n\t\"'\\$&é🙂", max_size=12)


@given(TEXTS, TEXTS, TEXTS, TEXTS.filter(bool), st.booleans())
def test_an_edit_replaces_its_text_and_nothing_else(head, middle, tail, new, is_crlf):
    old = f"<{middle}>"
    before = f"{head}{old}{tail}{old}".replace("\n", "\r\n" if is_crlf else "\n")
    call = {"old_string": old, "new_string": new}
    assert edits.text_after("Edit", call, before) == f"{head}{new}{tail}{old}"
    assert edits.text_after("Edit", call | {"replace_all": True}, before) == f"{head}{new}{tail}{new}"
    assert edits.text_after("Edit", call | {"old_string": "<<"}, before) is None
