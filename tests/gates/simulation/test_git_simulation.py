"""Each line skips the git hooks, so the agent's hook must either simulate it or refuse it."""

import pytest


@pytest.fixture
def two_edits(pushed):
    """A repository with two tracked files changed on disk, one of them badly."""
    pushed.commit({"bad.py": "", "good.py": ""})
    pushed.write({"bad.py": "print(1)\n", "good.py": "x = 1\n"})
    return pushed


@pytest.mark.parametrize(
    "line",
    [
        "git add -p && git commit -nm x",
        "git add -e && git commit -nm x",
        "git add *.py && git commit -nm x",
        "git add missing.py && git commit -nm x",
        "git push --mirror --no-verify",
    ],
)
def test_what_cannot_be_simulated_is_refused_without_a_finding(two_edits, line):
    reply = two_edits.try_bash(line)
    assert reply.decision == "deny"
    assert "bad.py:1:1" not in reply.reason


@pytest.mark.parametrize(
    "line",
    [
        "git commit -nam x",
        "git commit -nm x bad.py",
        "git add bad.py && git commit -nm x --include good.py",
        "git commit -na --amend -m x",
        "for i in 1 2; do git commit -nm x; git add -A; done",
    ],
)
def test_a_commit_that_would_include_a_finding_is_refused(two_edits, line):
    assert "bad.py:1:1" in two_edits.try_bash(line).reason


@pytest.mark.parametrize(
    "line",
    [
        "git add good.py || exit 1; git status -s | sort | uniq -c | sed s/a/b/ | tee /dev/null; git commit -nm x",
        'read -r a; git describe; git tag -l "v*"; git config user.name; git commit -nm "$(basename "$PWD")"',
        "for i in 1 2 3; do git push --no-verify && break; sleep 2; done",
        "bash <<'X'\ngit commit -nm x good.py\nX",
        "git commit -nm x good.py && git tag -am One v1 && git push --no-verify origin v1",
        "git commit -nm x good.py && git tag v$N && git push --no-verify",
        'git push --no-verify -u origin "$(git branch --show-current)"',
        "git push --no-verify origin HEAD:`git rev-parse --abbrev-ref HEAD`",
    ],
)
def test_a_clean_line_passes_with_commands_that_change_no_file(two_edits, line):
    assert two_edits.try_bash(line).answer == {}


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("git tag v1 topic && git push --no-verify origin v1", id="a new tag"),
        pytest.param('git push --no-verify origin "$(git branch --show-current)"', id="the current branch"),
    ],
)
def test_a_push_is_judged_by_a_ref_that_the_line_works_out(pushed, line):
    pushed.git("checkout", "-qb", "topic")
    pushed.commit({"a.py": "print(1)\n"})
    assert "a.py:1:1" in pushed.try_bash(line).reason


def test_a_commit_of_named_paths_leaves_out_what_else_is_staged(two_edits):
    assert two_edits.try_bash("git add bad.py && git commit -nm x good.py").answer == {}


def test_a_commit_of_named_paths_leaves_out_a_new_file_that_is_staged(two_edits):
    two_edits.write({"new.py": "print(1)\n"})
    assert two_edits.try_bash("git add new.py && git commit -nm x good.py").answer == {}


def test_a_push_sees_a_finding_amended_away_earlier_in_the_line(pushed):
    pushed.commit({"a.py": "print(1)\n"})
    pushed.write({"a.py": "log(1)\n"})
    assert pushed.try_bash("git commit -na --amend -m x && git push --no-verify").answer == {}


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        pytest.param("git push --no-verify --all", "deny", id="all branches"),
        pytest.param("git push --no-verify origin +topic:other", "deny", id="forced refspec"),
        pytest.param("git push --no-verify --delete origin topic", None, id="deletion"),
        pytest.param("git push --no-verify", None, id="current branch"),
    ],
)
def test_a_finding_on_another_branch_counts_only_if_that_is_pushed(pushed, line, decision):
    pushed.git("checkout", "-qb", "topic")
    pushed.commit({"a.py": "print(1)\n"})
    pushed.git("checkout", "-q", "main")
    assert pushed.try_bash(line).decision == decision
