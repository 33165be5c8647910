import os

import pytest

BAD = {"bad.py": "print(1)\n"}


@pytest.fixture(params=["git hook", "pre-commit"])
def wired(pushed, request):
    if request.param == "git hook":
        pushed.cli("init")
    else:
        hook = (
            "{id: a, name: a, entry: tacitlint gate pre-commit-push, language: system, pass_filenames: false}"
        )
        pushed.commit({".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks: [{hook}]\n"})
        pushed.git("push")
        pushed.run("pre-commit", "install", "-t", "pre-push")
    return pushed


def refused(repo, *args):
    return "bad.py:1:1" in repo.run("git", "push", *args, code=1).output


def test_a_new_branch_a_deletion_and_a_root_commit(wired):
    wired.git("checkout", "-qb", "topic")
    wired.commit({"old.py": "print(0)\nx = 1\n"})
    wired.git("push", "origin", "topic")
    wired.commit(BAD)
    assert refused(wired, "origin", "topic")
    wired.git("push", "origin", ":topic")
    wired.git("checkout", "-q", "--orphan", "unrelated")
    wired.commit({"old.py": None})
    assert refused(wired, "origin", "unrelated")


def test_a_rebase_is_not_blamed_for_upstream(wired):
    wired.git("checkout", "-qb", "topic")
    wired.commit({"a.py": ""})
    wired.git("push", "origin", "topic")
    wired.git("checkout", "-q", "main")
    wired.commit(BAD)
    wired.git("push", "--no-verify")
    wired.git("rebase", "main", "topic")
    wired.git("push", "--force", "origin", "topic")


def test_a_remote_tip_that_we_do_not_have(wired):
    mate = wired.beside("mate")
    mate.git("clone", "-q", "../remote.git", ".")
    mate.commit({"theirs.py": ""})
    mate.git("push")
    wired.commit(BAD)
    assert refused(wired, "--force")
    wired.commit({"bad.py": None})
    wired.git("push", "--force")


def test_every_ref_is_checked_and_the_rest_of_the_hook_still_gets_them(pushed):
    pushed.write({".git/hooks/pre-push": "#!/bin/sh\ncat > .git/refs-seen\n"})
    os.chmod(pushed.root / ".git/hooks/pre-push", 0o755)
    pushed.cli("init")
    pushed.git("checkout", "-qb", "z")
    pushed.commit(BAD)
    pushed.git("checkout", "-q", "main")
    pushed.commit()
    assert refused(pushed, "origin", "main", "z")
    pushed.git("push", "origin", "main")
    assert pushed.read(".git/refs-seen").startswith("refs/heads/main ")
