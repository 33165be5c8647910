import os

import pytest

from tacitlint.gates import push

BAD = {"bad.py": "print(1)\n"}
PRE_COMMIT_CONFIG = """\
repos:
- repo: local
  hooks:
  - {id: a, name: a, entry: tacitlint gate pre-commit-push, language: system, pass_filenames: false}
"""


@pytest.fixture(params=["git hook", "pre-commit"])
def installed(pushed, request):
    """A repository with a remote, and the push gate installed in one of the two ways."""
    if request.param == "git hook":
        pushed.cli("init")
    else:
        pushed.commit({".pre-commit-config.yaml": PRE_COMMIT_CONFIG})
        pushed.git("push")
        pushed.run("pre-commit", "install", "-t", "pre-push")
    return pushed


def assert_refused(repo, *args):
    assert "bad.py:1:1" in repo.run("git", "push", *args, code=1).output


def assert_accepted(repo, *args):
    repo.run("git", "push", *args, code=0)


def test_a_new_branch_is_not_blamed_for_old_findings(installed):
    installed.git("checkout", "-qb", "topic")
    installed.commit({"old.py": "print(0)\nx = 1\n"})
    assert_accepted(installed, "origin", "topic")


def test_a_new_finding_is_refused(installed):
    installed.commit(BAD)
    assert_refused(installed, "origin", "main")


def test_a_deletion_passes_whatever_the_local_branch_holds(installed):
    installed.git("checkout", "-qb", "topic")
    installed.git("push", "--no-verify", "origin", "topic")
    installed.commit(BAD)
    assert_accepted(installed, "origin", ":topic")


def test_a_root_commit_is_checked(installed):
    installed.git("checkout", "-q", "--orphan", "unrelated")
    installed.commit(BAD | {"old.py": None})
    assert_refused(installed, "origin", "unrelated")


def test_a_rebase_is_not_blamed_for_upstream(installed):
    installed.git("checkout", "-qb", "topic")
    installed.commit({"a.py": ""})
    installed.git("push", "origin", "topic")
    installed.git("checkout", "-q", "main")
    installed.commit(BAD)
    installed.git("push", "--no-verify")
    installed.git("rebase", "main", "topic")
    assert_accepted(installed, "--force", "origin", "topic")


def test_a_merge_is_not_blamed_for_upstream(installed):
    installed.git("checkout", "-qb", "topic")
    installed.commit({"a.py": ""})
    installed.git("push", "--no-verify", "origin", "topic")
    installed.git("checkout", "-q", "main")
    installed.commit(BAD)
    installed.git("push", "--no-verify")
    installed.git("checkout", "-q", "topic")
    installed.git("merge", "--no-verify", "main", "-m", "Merge")
    assert_accepted(installed, "origin", "topic")


def test_a_forced_push_over_a_tip_that_was_never_fetched_is_checked(installed):
    teammate = installed.beside("teammate")
    teammate.git("clone", "-q", "../remote.git", ".")
    teammate.commit({"theirs.py": ""})
    teammate.git("push")
    installed.commit(BAD)
    assert_refused(installed, "--force")
    installed.commit({"bad.py": None})
    assert_accepted(installed, "--force")


def test_every_pushed_ref_is_checked(pushed):
    pushed.cli("init")
    pushed.git("checkout", "-qb", "z")
    pushed.commit(BAD)
    pushed.git("checkout", "-q", "main")
    pushed.commit()
    assert_refused(pushed, "origin", "main", "z")


def test_an_earlier_hook_still_gets_the_refs(pushed):
    pushed.write({".git/hooks/pre-push": "#!/bin/sh\ncat > .git/refs-seen\n"})
    os.chmod(pushed.root / ".git/hooks/pre-push", 0o755)
    pushed.cli("init")
    pushed.commit()
    pushed.git("push", "origin", "main")
    assert pushed.read(".git/refs-seen").startswith("refs/heads/main ")


def test_a_local_ref_may_hold_spaces():
    stdin = "HEAD@{1 day ago} aaa refs/heads/main bbb\n\n"
    assert push.from_git_hook(stdin) == [push.Update(local="aaa", remote="bbb", ref="refs/heads/main")]
