"""The real CLI, in the setups that the contract of all agents does not cover."""

import json

from support.clients import codex, copilot
from support.repo import DATA

THREADS = {
    "severity": "reminder",
    "message": "Prefer a task group.",
    "bad": ["Thread()"],
    "good": ["x = 1"],
    "grep": {"regex": "Thread"},
}


def delegate(prompt):
    task = {"description": "Work.", "prompt": prompt, "agent_type": "general-purpose", "name": "worker"}
    return {"name": "task", "input": task}


def test_claudes_settings_of_the_first_release_guard_patches_and_subagents(no_print):
    repo = no_print
    released = DATA / "installs/0.1.0/plain/dot-claude"
    repo.commit({f".claude/{path.name}": path.read_bytes() for path in released.glob("settings*.json")})
    script = {
        "INNER": [copilot.shell("echo 'print(2)' > shell.py"), "Written."],
        "OUTER": [delegate("INNER"), "Delegated."],
        "": [codex.write(repo, "new.py", "print(1)\n"), delegate("OUTER"), "Done.", "I was sent back."],
    }

    told = copilot.session(repo, script, **copilot.PATCH_MODEL).told

    in_the_turn, _, at_its_end = told.partition('"Done."')
    assert in_the_turn.count("new.py:1:1") == 1
    assert not (repo.root / "new.py").exists()
    assert at_its_end.count("shell.py:1:1") == 1


def test_with_three_files_of_hooks_all_is_said_once_and_the_skills_and_the_server_load(no_print):
    repo = no_print
    repo.add_check("threads", THREADS)
    repo.cli("init", "--agent", "claude", "--agent", "copilot")
    repo.commit()
    script = [
        copilot.write(repo, "threads.py", "Thread()\n"),
        {"name": "tacitlint-check_file", "input": {"path": "asked.py", "content": "print(1)\n"}},
        copilot.shell("echo 'print(2)' > shell.py"),
        "Done.",
        "I was sent back.",
    ]

    session = copilot.session(repo, script)

    in_the_turn, _, at_its_end = session.told.partition('"Done."')
    assert in_the_turn.count("reminder[threads]") == 1
    assert "Log, do not print." in in_the_turn  # from the MCP server
    assert "Tell the user" not in session.told
    assert at_its_end.count("shell.py:1:1") == 1
    assert json.dumps(session.requests[0]).count("<name>tacitlint-capture</name>") == 1
