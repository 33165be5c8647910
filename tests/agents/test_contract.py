"""One set of checks gives one verdict in every real client, after a plain `init`."""

import pytest

from support.clients import claude_code, codex, copilot, gemini, opencode

CLIENTS = [
    claude_code,
    codex,
    gemini,
    copilot,
    opencode,
]

NO_TOUCH = {
    "message": "Do not make empty files.",
    "bad": ["touch a"],
    "good": ["ls"],
    "command": {"match": "touch"},
}
THREADS = {
    "severity": "reminder",
    "message": "Prefer a task group to a thread.",
    "bad": ["import threading\nthreading.Thread()"],
    "good": ["x = 1"],
    "python": {"call": "threading.Thread"},
}
THREAD = "import threading\nthreading.Thread()\n"


@pytest.mark.parametrize("client", CLIENTS, ids=lambda client: client.NAME)
def test_the_real_client_keeps_the_contract(no_print, client):
    repo = no_print
    repo.add_check("no-touch", NO_TOUCH)
    repo.add_check("threads", THREADS)
    repo.write({"clean.py": "a = 1\nb = 1\n", "old.py": "print(0)\nc = 1\n"})
    repo.cli("init", "--agent", client.NAME)
    repo.commit()
    script = [
        client.read(repo, "clean.py"),  # some clients edit only what they have read
        client.read(repo, "old.py"),
        client.write(repo, "new.py", "print(1)\n"),
        client.edit(repo, "clean.py", "b = 1", "print(2)"),
        client.shell("touch empty.txt"),
        client.edit(repo, "clean.py", "a = 1", "a = 2"),
        client.edit(repo, "old.py", "c = 1", "c = 2"),
        client.write(repo, "first.py", THREAD),
        client.write(repo, "second.py", THREAD),
        client.shell("echo 'print(3)' > shell.py"),
        client.shell("echo 'print(4)' > failed.py; false"),
        "Done.",
        "I was sent back.",
    ]

    told = client.session(repo, script).told

    in_the_turn, _, at_its_end = told.partition('"Done."')
    # The bad file, the bad edit and the bad command are refused with their reasons, and leave nothing.
    assert "new.py:1:1" in in_the_turn
    assert "clean.py:2:1" in in_the_turn
    assert in_the_turn.count("error[no-print]: Log, do not print.") == 2
    assert in_the_turn.count("error[no-touch]: Do not make empty files.") == 1
    assert not (repo.root / "new.py").exists()
    assert not (repo.root / "empty.txt").exists()
    # The good edit passes, and so does the one beside an old finding.
    assert repo.read("clean.py") == "a = 2\nb = 1\n"
    assert repo.read("old.py") == "print(0)\nc = 2\n"
    assert "old.py:1:1" not in told
    # A reminder stops nothing, and is given once.
    assert repo.read("first.py") == THREAD
    assert repo.read("second.py") == THREAD
    assert told.count("reminder[threads]: Prefer a task group to a thread.") == 1
    # What the shell wrote is raised at the end of the turn, even if the command then failed.
    assert "shell.py:1:1" in at_its_end
    assert "failed.py:1:1" in at_its_end
