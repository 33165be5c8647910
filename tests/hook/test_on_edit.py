import json

import pytest

from support.repo import PROTECTED


def test_code_that_one_patch_moves_between_files_is_not_new(codex):
    codex.repo.commit({"a.py": "x = 1\nprint(1)\n"})
    reply = codex.patch("*** Add File: b.py", "+print(1)", "*** Update File: a.py", "@@", "-print(1)")
    assert reply.decision is None


def test_a_copy_is_new_though_the_patch_touches_the_original(codex):
    codex.repo.commit({"a.py": "x = 1\nprint(1)\n"})
    reply = codex.patch("*** Add File: b.py", "+print(1)", "*** Update File: a.py", "@@", "-x = 1", "+x = 2")
    assert "b.py:1:1" in reply.reason


@pytest.mark.parametrize("destination", ["b.txt", "../outside.txt"])
def test_a_protected_file_cannot_be_moved_away(codex, destination):
    codex.repo.add_check("protected", PROTECTED | {"paths": ["a.txt"], "bad": [{"a.txt": ""}]})
    codex.repo.commit({"a.txt": "a\n"})
    reply = codex.patch("*** Update File: a.txt", f"*** Move to: {destination}", "@@", "-a", "+b")
    assert "error[protected]" in reply.reason


def test_moving_a_file_over_the_hooks_needs_approval(codex):
    codex.repo.commit({".codex/hooks.json": '{"a": "tacitlint-hook"}\n', "other.json": "[]\n"})
    reply = codex.patch("*** Update File: other.json", "*** Move to: .codex/hooks.json", "@@", "-[]", "+{}")
    assert "switches tacitlint's hooks off" in reply.reason


def test_each_check_that_blocks_keeps_the_text_of_its_file(codex):
    codex.repo.add_check("no-todo", {"bad": ["TODO"], "good": ["done"], "grep": {"regex": "TODO"}})
    codex.patch("*** Add File: a.py", "+print(1)", "+first = 1", "*** Add File: b.txt", "+TODO", "+second")
    kept = {path.name: json.loads(path.read_text())["text"] for path in codex.repo.home.rglob("last-block/*")}
    assert kept == {"no-print": "print(1)\nfirst = 1\n", "no-todo": "TODO\nsecond\n"}


def test_appending_a_switch_to_an_agents_settings_needs_approval(codex):
    reply = codex.command("echo 'features.hooks = false' >> .codex/config.toml")
    assert "changes or removes .codex/config.toml" in reply.reason
