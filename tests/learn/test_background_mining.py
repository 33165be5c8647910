"""Mining as it runs by itself, when a session ends."""

import sys
import time

import pytest

from support.clients import claude_code


def eventually(condition):
    """Return whether the condition comes true within half a minute."""
    for _ in range(300):
        if condition():
            return True
        time.sleep(0.1)
    return False


def has_personal_file(repo, name):
    return any(repo.home.rglob(name))


def test_a_failure_shows_in_doctor(repo, fix_yaml_load):
    fix_yaml_load("one")
    repo.write({"papercuts/a.md": "- A. [hits: many]"})
    repo.hook("SessionEnd")

    assert eventually(lambda: has_personal_file(repo, "faults.jsonl"))
    assert not has_personal_file(repo, "cursor.jsonl")
    assert "Background mining" in repo.cli("doctor", code=None).stdout


def test_a_fix_in_two_sessions_of_the_real_client_ends_in_a_refusal(repo):
    repo.cli("init")
    for name, command in (("a.py", "ls"), ("b.py", "pwd")):
        mistake = f"os.system('{command}')"
        script = [
            claude_code.write(repo, name, f"import os\n{mistake}\n"),
            claude_code.edit(repo, name, mistake, f"subprocess.run(['{command}'])"),
        ]
        claude_code.session(repo, script)
        assert eventually(lambda: has_personal_file(repo, "cursor.jsonl"))
    assert eventually(lambda: repo.json("list")["papercuts"])

    (candidate,) = repo.json("list")["papercuts"]
    repo.cli("accept", candidate["id"])
    repo.cli("promote")

    told = claude_code.session(
        repo, [claude_code.write(repo, "c.py", "import os\nos.system(command)\n")]
    ).told
    assert f"error[{candidate['id']}]" in told
    assert not (repo.root / "c.py").exists()


def mine_as_in_the_background(repo):
    repo.run(sys.executable, "-m", "tacitlint.hook.background_jobs", "mining", repo.root, "claude", "")


@pytest.fixture
def without_settings(repo, fix_yaml_load):
    """A project that has only lessons, in which two sessions have made the same fix."""
    repo.commit({"tacitlint.toml": None, "papercuts/a.md": "- Be brief. [hits: 1]\n"})
    fix_yaml_load("one")
    fix_yaml_load("two")
    return repo


def test_no_settings_file_is_written(without_settings):
    mine_as_in_the_background(without_settings)
    assert without_settings.git("status", "--porcelain") == ""


def test_the_next_mine_offers_what_was_held_back(without_settings, mine):
    mine_as_in_the_background(without_settings)
    assert [candidate["hits"] for candidate in mine()] == [2]


def test_a_committed_candidate_is_not_rewritten(repo, fix_yaml_load, mine):
    fix_yaml_load("one")
    fix_yaml_load("two")
    mine()
    repo.git("add", "--force", "papercuts/candidates")
    repo.commit()
    fix_yaml_load("three")
    mine_as_in_the_background(repo)
    assert repo.git("status", "--porcelain") == ""
