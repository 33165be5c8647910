import json
import ntpath

import pytest

from support import client
from support.repo import NO_PRINT
from tacitlint.agents.claude import edits
from tacitlint.core.project import relative_to


def test_write_and_both_edits_give_the_same_refusal(no_print):
    no_print.write({"a.py": "log(x)\n"})
    replies = [
        no_print.try_write("a.py", "print(x)\n"),
        no_print.try_edit("a.py", "log", "print"),
        no_print.try_edit("a.py", "log", "print", replace_all=True),
    ]
    assert {reply.decision for reply in replies} == {"deny"}
    (reason,) = {reply.reason for reply in replies}
    assert (
        "error[no-print]: Log, do not print." in reason
        and "a.py:1:1" in reason
        and "passes: log(x)" in reason
    )


def test_the_whole_file_is_judged(no_print):
    no_print.write({"a.py": '"""\nDOC\n"""\nprint(old)\n'})
    assert no_print.try_edit("a.py", "DOC", "print(x)").answer == {}


def test_a_warning_informs_and_a_broken_check_stops_no_other(no_print):
    no_print.add_check("soft", NO_PRINT | {"severity": "warning"})
    no_print.write({"checks/broken.toml": "["})
    reply = no_print.try_write("a.py", "print(1)")
    assert reply.decision == "deny" and "warning[soft]" in reply.context and "broken.toml" in reply.notice


def test_the_root_is_found_from_the_file(no_print, tmp_path):
    no_print.git("worktree", "add", "-q", tmp_path / "tree")
    assert no_print.try_write("src/x.py", "print(1)", cwd=str(tmp_path)).decision == "deny"
    assert no_print.try_write("../tree/x.py", "print(1)").decision == "deny"
    assert no_print.try_write("../outside.py", "print(1)").answer == {}


def test_ignored_files_other_tools_and_innocent_text_pass(no_print):
    no_print.write({".gitignore": "scratch/\n"})
    assert no_print.try_write("scratch/a.py", "print(1)").answer == {}
    assert no_print.try_write("README.md", "print(1)").answer == {}
    assert no_print.try_write("a.py", "# print(1)\npprint('print(1)')").answer == {}
    for tool in ("Read", "Grep", "Unknown"):
        assert (
            no_print.tool(tool, {"file_path": str(no_print.root / "a.py"), "content": "print(1)"}).decision
            is None
        )


def test_code_may_move_in_two_edits(no_print):
    no_print.commit({"a.py": "x = 1\nprint(old)\n"})
    assert no_print.try_edit("a.py", "print(old)", "").answer == {}
    no_print.write({"a.py": "x = 1\n"})
    assert no_print.try_write("b.py", "print(old)\n").answer == {}
    assert no_print.try_write("b.py", "print(new)\n").decision == "deny"


def test_notebooks_are_judged_by_their_code_cells(no_print):
    cells = [
        {"id": "m", "cell_type": "markdown", "source": []},
        {"id": "c", "cell_type": "code", "source": ["x"]},
    ]
    no_print.write({"n.ipynb": json.dumps({"cells": cells})})

    def change(**call):
        return no_print.tool("NotebookEdit", {"notebook_path": str(no_print.root / "n.ipynb"), **call})

    assert "n.ipynb:cell 2:2:1" in change(cell_id="c", new_source="y\nprint(1)").reason
    assert change(cell_id="m", new_source="print(1)").answer == {}
    assert "cell 1:1:1" in change(new_source="print(1)", edit_mode="insert", cell_type="code").reason


@pytest.mark.parametrize(("arguments", "stdin"), [(["--what"], "{}"), ([], ""), ([], "{"), ([], "[]")])
def test_a_hook_that_cannot_run_says_so_and_denies_nothing(repo, arguments, stdin):
    assert list(json.loads(repo.run("tacitlint-hook", *arguments, stdin=stdin).stdout)) == ["systemMessage"]


def test_windows_paths():
    assert relative_to("c:/repo", "C:\\repo\\src\\a.py", ntpath) == "src/a.py"
    assert relative_to("c:/repo", "D:\\x.py", ntpath) is None
    assert relative_to("c:/repo", "C:\\repository\\x.py", ntpath) is None


EDITS = [
    ("a\r\nb\r\nc\r\n", "a\nb", "x\ny", False),
    ("s = “hi there”\n", 's = "hi there"', 's = "bye now"', False),
    ("s = ‘a’\n", "'a'", "('it's', \"b\")", False),
    ("a\nb\nc\n", "b", "", False),
    ("ab\nab c\n", "ab", "", True),
    ("", "", "new\n", False),
    ("a $& a\n", "a", "$1\\1", True),
]


def test_replay_equals_the_real_client(bare_repo, claude):
    script = []
    for number, (text, old, new, replace_all) in enumerate(EDITS):
        bare_repo.write({f"{number}.txt": text})
        script.append(client.read(bare_repo, f"{number}.txt"))
        script.append(client.edit(bare_repo, f"{number}.txt", old, new, replace_all=replace_all))
    client.session(claude, bare_repo, script)
    for number, (text, old, new, replace_all) in enumerate(EDITS):
        call = {"old_string": old, "new_string": new, "replace_all": replace_all}
        assert edits.text_after("Edit", call, text) == bare_repo.read(f"{number}.txt").replace("\r\n", "\n")
