"""The gates under a hostile but legal configuration of git."""

import os

import pytest

HOSTILE_CONFIG = """
[color]
    ui = always
    grep = always
    diff = always
    status = always
[core]
    pager = false
    quotePath = true
    abbrev = 4
    splitIndex = true
[diff]
    external = false
    noprefix = true
    renames = false
    renameLimit = 1
    ignoreSubmodules = all
[format]
    pretty = fuller
[grep]
    lineNumber = true
    patternType = perl
    fullName = true
[i18n]
    logOutputEncoding = UTF-16
[log]
    showSignature = true
    showRoot = false
    decorate = full
    follow = true
[status]
    showUntrackedFiles = no
    branch = true
    showStash = true
    renames = copies
[submodule]
    recurse = true
"""
HOSTILE_VARIABLES = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_DIFF_OPTS": "-u9",
    "GIT_PAGER": "false",
    "LANGUAGE": "de",
}


@pytest.fixture
def hostile(pushed):
    """A repository with a submodule, in which a commit that is not pushed has two findings, one of them waived."""
    pushed.commit({"checks/leftover.toml": 'message = "Old name."\n[leftover]\n'})
    pushed.commit({"a.py": "def old_name(): 1\n", "ü.py": "old_name()\n"})
    pushed.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(pushed.root), "inner")
    pushed.commit()
    pushed.git("push")
    pushed.commit({"a.py": "print(1)\n"}, message="Über\n\nTacitlint-Ignore: no-print it is a script")
    (pushed.home / ".gitconfig").write_text(HOSTILE_CONFIG)
    pushed.env |= HOSTILE_VARIABLES
    return pushed


def test_a_range_is_judged(hostile):
    assert hostile.found("--from-ref", "origin/main") == ["ü.py:1"]


def test_the_index_is_judged(hostile):
    hostile.git("reset", "-q", "--no-recurse-submodules", "--soft", "HEAD~1")
    assert hostile.found("--staged") == ["a.py:1", "ü.py:1"]


def test_history_is_replayed(hostile):
    assert "Über" in hostile.cli("backtest").stdout


def test_the_agents_commit_is_judged(hostile):
    hostile.write({"b.py": "print(2)\n"})
    assert "b.py:1:1" in hostile.try_bash("git add b.py && git commit -m Add").reason


def test_a_turn_is_judged(hostile):
    hostile.hook("UserPromptSubmit", prompt="Go on.")
    hostile.agent_runs("mkdir new && echo 'print(2)' > new/é.py")
    assert "new/é.py:1:1" in hostile.hook("Stop").reason


def test_a_git_that_hangs_is_ended_and_named(no_print, tmp_path):
    no_print.write({"../bin/git": "#!/bin/sh\nexec sleep 60\n"})
    os.chmod(tmp_path / "bin/git", 0o755)
    path = f"{tmp_path / 'bin'}{os.pathsep}{no_print.env['PATH']}"
    done = no_print.cli("check", "--staged", code=2, PATH=path, TACITLINT_GIT_TIMEOUT="1")
    assert "did not end within 1 s. To allow more, set TACITLINT_GIT_TIMEOUT." in done.stderr


def test_a_time_out_that_is_no_number_is_named(no_print):
    done = no_print.cli("check", "--staged", code=2, TACITLINT_GIT_TIMEOUT="soon")
    assert "must be a whole number of seconds, not `soon`" in done.stderr
