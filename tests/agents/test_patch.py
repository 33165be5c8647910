"""The parser of the `*** Begin Patch` format."""

import pytest

from tacitlint.agents.patch import FilePatch, Hunk, Line, MalformedPatch, parse

ADD = "*** Begin Patch\n*** Add File: a.py\n+x = 1\n+\n*** End Patch"


def hunks_of(body):
    [update] = parse(f"*** Begin Patch\n*** Update File: a.py\n{body}\n*** End Patch")
    return update.hunks


def test_files_come_in_order():
    patch = (
        "*** Begin Patch\n*** Add File: new.py\n+x\n*** Delete File: gone.py\n"
        "*** Update File: old.py\n*** Move to: moved.py\n@@\n-a\n*** End Patch"
    )
    assert parse(patch) == [
        FilePatch("add", "new.py", ["x"], []),
        FilePatch("delete", "gone.py", [], []),
        FilePatch("update", "old.py", [], [Hunk("", [Line("removed", "a")])], move_to="moved.py"),
    ]


def test_each_line_has_its_kind():
    [hunk] = hunks_of("@@\n a\n\n-b\n+c ")
    assert hunk.lines == [Line("context", "a"), Line("empty", ""), Line("removed", "b"), Line("added", "c ")]


def test_a_hunk_gives_both_of_its_sides():
    [hunk] = hunks_of("@@\n a\n\n-b\n+c")
    assert (hunk.old_lines(), hunk.new_lines()) == (["a", "", "b"], ["a", "", "c"])


def test_anchors_tell_a_missing_line_from_a_bare_one():
    hunks = hunks_of("-a\n@@\n-b\n@@ class A:\n@@     def f():\n-c")
    assert [hunk.anchor for hunk in hunks] == [None, "", "class A:", "    def f():"]


def test_the_end_of_file_mark_belongs_to_its_hunk():
    hunks = hunks_of("@@\n-a\n@@\n-b\n*** End of File\n")
    assert hunks == [
        Hunk("", [Line("removed", "a")]),
        Hunk("", [Line("removed", "b")], is_at_end_of_file=True),
    ]


@pytest.mark.parametrize("text", ["*** Add File: b.py", "@@ -1 +1 @@", "*** End of File", "a\x0cb\u2028c"])
def test_context_stays_context_whatever_it_holds(text):
    assert hunks_of(f"@@\n {text}") == [Hunk("", [Line("context", text)])]


@pytest.mark.parametrize(
    "patch",
    [
        pytest.param(ADD.replace("\n", "\r\n"), id="crlf"),
        pytest.param(f"<<'EOF'\n{ADD}\nEOF\n", id="here-document"),
        pytest.param(f"{ADD}\n\n*** End Patch", id="repeated end"),
        pytest.param("\n" + ADD.replace("***", "  ***").replace(".py", ".py ") + " \n", id="spaces"),
    ],
)
def test_harmless_slips_are_accepted(patch):
    assert parse(patch) == [FilePatch("add", "a.py", ["x = 1", ""], [])]


@pytest.mark.parametrize(
    "patch",
    [
        pytest.param("", id="empty"),
        pytest.param(ADD.removesuffix("*** End Patch"), id="no end"),
        pytest.param(f"{ADD}\n{ADD}", id="two patches"),
        pytest.param("*** Begin Patch\n+x\n*** End Patch", id="no header"),
        pytest.param(ADD.replace("+x", "x"), id="added line without a plus"),
        pytest.param(ADD.replace("Add", "Delete"), id="lines after a deletion"),
        pytest.param(ADD.replace("Add", "Update").replace("+x", "x"), id="hunk line without a mark"),
        pytest.param(
            ADD.replace("Add", "Update").replace("= 1", "\n*** End of File"), id="line after the end"
        ),
    ],
)
def test_other_text_is_malformed(patch):
    with pytest.raises(MalformedPatch):
        parse(patch)
