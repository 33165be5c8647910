"""What only the real OpenCode can show, beyond the contract that all clients keep."""

import json

import pytest

from support.clients import common, opencode
from support.scripted_model import history, serve
from tacitlint.agents.opencode.folders import PLUGIN_FILE

TODOS = {"severity": "reminder", "bad": ["TODO"], "good": ["x"], "grep": {"regex": "TODO"}}


@pytest.fixture
def repo(repo):
    repo.add_check("no-print", {"bad": ["print(1)"], "good": ["x"], "grep": {"regex": r"print\("}})
    repo.add_check("todos", TODOS)
    repo.write({"src/a.py": "a = 1\n"})
    repo.cli("init", "--agent", "opencode")
    repo.commit()
    return repo


def test_a_subagents_work_is_its_parents_and_two_plugins_double_nothing(repo):
    common.write_file(repo.home / ".config/opencode/plugins/tacitlint.js", repo.read(PLUGIN_FILE))
    task = {"description": "Help", "prompt": "DELEGATED", "subagent_type": "general"}
    script = {
        "": [
            opencode.write(repo, "parent.py", "# TODO\n"),
            {"name": "task", "input": task},
            "Done.",
            "I was sent back.",
        ],
        "DELEGATED": [
            opencode.write(repo, "bad.py", "print(1)\n"),
            opencode.write(repo, "child.py", "# TODO\n"),
            opencode.shell("echo 'print(2)' > shell.py"),
            "Helped.",
        ],
    }

    session = opencode.session(repo, script, cwd="src")

    told_subagent = [text for text in map(json.dumps, map(history, session.requests)) if "bad.py" in text][-1]
    assert "bad.py:1:1" in told_subagent
    assert told_subagent.count("reminder[todos]") == 1  # it has a context of its own
    assert "shell.py:1:1" not in told_subagent
    assert session.told.count("reminder[todos]") == 1
    assert session.told.partition('"Done."')[2].count("src/shell.py:1:1") == 1
    observed = [
        json.loads(line) for journal in repo.home.rglob("observations.jsonl") for line in journal.open()
    ]
    assert len({observation["session"] for observation in observed}) == 1
    assert [observation["tool"] for observation in observed].count("Write") == 2  # not the refused one


def test_a_run_has_the_skills_and_the_server_and_shows_the_user_its_findings(repo):
    patch = "*** Begin Patch\n*** Update File: src/a.py\n@@\n-a = 1\n+print(1)\n*** End Patch"
    script = [
        {"name": "apply_patch", "input": {"patchText": patch}},
        opencode.shell("echo 'print(2)' > shell.py"),
        "Done.",
    ]

    with serve(script) as model:
        env = opencode.configure(repo.home, model, "gpt-5.5")
        session = common.run([opencode.program(), "run"], repo, model, ".", "go", env)

    assert "src/a.py:1:1" in session.told
    assert "shell.py:1:1" in session.stderr
    assert "tacitlint-capture" in session.told
    assert any(tool["function"]["name"].startswith("tacitlint_") for tool in session.requests[-1]["tools"])
    assert repo.git("status", "--porcelain") == "?? shell.py"
