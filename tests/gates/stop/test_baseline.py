"""What the Stop gate remembers of the uncommitted files, and what it leaves alone."""

import os

import pytest

from support.repo import HAS_HEADER, NO_PRINT, PROTECTED


def stop_after(repo, line):
    """Run a whole turn with one shell call, and return the reply at its end."""
    assert repo.hook("UserPromptSubmit", prompt="Go on.").notice == ""
    repo.agent_runs(line)
    return repo.hook("Stop")


def contents_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("sed -i '1i import os' users.py", id="shifted"),
        pytest.param("sed -i s/0/1/ users.py", id="edited"),
        pytest.param("mv users.py moved.py", id="moved"),
        pytest.param("git stash -qu && git stash pop -q", id="stashed and restored"),
    ],
)
def test_the_users_uncommitted_finding_stays_theirs(no_print, line):
    no_print.write({"users.py": "print(0)\n"})
    assert stop_after(no_print, line).answer == {}


@pytest.mark.parametrize(
    ("line", "place"),
    [("cp users.py copy.py", "copy.py:1:1"), ("echo 'print(0)' >> users.py", "users.py:2:1")],
)
def test_a_copy_of_the_users_finding_is_new(no_print, line, place):
    no_print.write({"users.py": "print(0)\n"})
    reason = stop_after(no_print, line).reason
    assert place in reason
    assert reason.count("error[") == 1


def test_a_moved_file_keeps_its_finding_about_the_whole_file(repo):
    repo.add_check("header", HAS_HEADER)
    repo.commit({"a.py": "x = 1\ny = 2\n"})
    assert stop_after(repo, "mv a.py b.py && echo 'z = 3' >> b.py").answer == {}


def test_a_check_that_the_user_weakened_is_not_reported(no_print):
    no_print.add_check("no-print", NO_PRINT | {"severity": "warning"})
    assert stop_after(no_print, "sed -i s/Log,/Please/ checks/no-print.toml").answer == {}


def test_a_check_that_came_in_mid_turn_does_not_blame_uncommitted_code(no_print):
    no_print.write({"users.py": "breakpoint()\n", "../new.toml": no_print.read("checks/no-print.toml")})
    reply = stop_after(no_print, "sed s/print/breakpoint/ ../new.toml > checks/new.toml; echo x >> users.py")
    assert reply.decision is None
    assert "users.py has findings of `new`, but its earlier text could not be checked" in reply.notice


def test_a_file_too_large_for_the_baseline_is_named_and_not_blamed(no_print):
    no_print.write({"big.py": "print(0)\n" + "#" * 3 * 2**20 + "\n"})
    reply = stop_after(no_print, "echo 'x = 1' >> big.py")
    assert reply.decision is None
    assert "big.py has findings of `no-print`" in reply.notice


def test_files_past_the_budget_of_a_turn_are_named(no_print):
    reply = stop_after(no_print, "truncate -s 17M big.py; echo 'print(1)' > a.py")
    assert "a.py:1:1" in reply.reason
    assert "1 of the files are left to the commit, such as big.py" in reply.notice


def test_no_text_of_a_file_is_kept(no_print):
    no_print.write({"users.py": "print('swordfish')\n", "data.bin": os.urandom(2**20)})
    stop_after(no_print, "ls")
    kept = b"".join(contents_under(no_print.home).values())
    assert b"swordfish" not in kept
    assert len(kept) < 2**16


def test_no_filter_or_hook_runs_and_nothing_is_written_under_git(no_print):
    no_print.commit({".gitattributes": "*.py filter=spy\n", "a.py": "x = 1\n"})
    spy = "touch ../spied; cat"
    no_print.write({".git/hooks/post-index-change": f"#!/bin/sh\n{spy}"})
    os.chmod(no_print.root / ".git/hooks/post-index-change", 0o755)
    for key, value in {"filter.spy.clean": spy, "core.fsmonitor": spy, "core.splitIndex": "true"}.items():
        no_print.git("config", key, value)
    no_print.hook("SessionStart")  # may link the installation
    git_folder = contents_under(no_print.root / ".git")
    assert "b.py:1:1" in stop_after(no_print, "echo 'x = 2' > a.py; echo 'print(1)' > b.py").reason
    assert not (no_print.root / "../spied").exists()
    assert contents_under(no_print.root / ".git") == git_folder


def test_a_file_in_lfs_that_was_only_touched_has_not_changed(repo, git_lfs):
    repo.git("lfs", "install")
    repo.git("lfs", "track", "vendor/*")
    repo.add_check("protected", PROTECTED)
    repo.commit({"vendor/model": "\0weights"})
    assert stop_after(repo, "touch -d tomorrow vendor/model").answer == {}


@pytest.mark.parametrize(
    "target", [pytest.param("gone", id="to nothing"), pytest.param(".", id="to a folder")]
)
def test_a_file_in_lfs_that_became_a_link_has_changed(repo, git_lfs, target):
    repo.git("lfs", "install")
    repo.git("lfs", "track", "vendor/*")
    repo.add_check("protected", PROTECTED)
    repo.commit({"vendor/model": "\0weights"})
    reply = stop_after(repo, f"ln -sf {target} vendor/model")
    assert "vendor/model" in reply.reason


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("mkfifo odd.py", id="pipe"),
        pytest.param("ln -s odd.py odd.py", id="link to itself"),
        pytest.param("git init -q nested && touch nested/b.py", id="repository with no commit"),
        pytest.param("mkdir -p .Git 'git~1' && touch .Git/b.py 'git~1/b.py'", id="name that git refuses"),
        pytest.param("echo 'x = 1' > $'odd\\n\\xff.py'", id="line end and a stray byte in the name"),
        pytest.param("rm old.py && mkdir old.py && touch old.py/b.py", id="file replaced by a folder"),
        pytest.param("printf 'x\\0' > odd.py", id="NUL bytes"),
    ],
)
def test_an_odd_file_does_not_hide_the_others(pushed, line):
    assert "a.py:1:1" in stop_after(pushed, f"{line}; echo 'print(1)' > a.py").reason


def test_what_a_killed_hook_or_git_left_behind_does_not_stop_the_review(no_print):
    no_print.hook("UserPromptSubmit", prompt="Go.")
    [log] = no_print.home.rglob("calls")
    log.write_bytes(log.read_bytes() + b"\nshell 17")  # an entry that was cut short
    no_print.write({".git/index.lock": ""})
    assert "a.py:1:1" in stop_after(no_print, "echo 'print(1)' > a.py").reason


def test_a_merge_with_conflicts_is_reviewed(pushed):
    pushed.git("checkout", "-qb", "topic")
    pushed.commit({"notes.txt": "theirs\n", "theirs.py": "print(2)\n"})
    pushed.git("checkout", "-q", "main")
    pushed.commit({"notes.txt": "ours\n"})
    reason = stop_after(pushed, "git merge topic; echo 'print(1)' > a.py").reason
    assert "a.py:1:1" in reason
    assert reason.count("error[") == 1
