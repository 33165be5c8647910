import pytest

from support.clients import claude_code


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        ("git add -A && git commit -m x && git push", "deny"),
        ("cd sub && git add bad.py && git commit -nm x", "deny"),
        ("git -C sub add . && git -c core.hooksPath=x commit -m \"$(cat <<'E'\nx\nE\n)\"", "deny"),
        ("git checkout -b new && git add . && git commit --no-verify -m x", "deny"),
        ("git add good.py && git commit -nm x && git push --no-verify", None),
        ("git commit -am 'bash -n ok'", None),
        ("git commit -m x old.py", None),
        ("./fix.sh && git add -A && git commit -m x && git push", None),
        ("./fix.sh && git add -A && git commit -nm x", "deny"),
        ("bash fix.sh -c config && git add good.py && git commit -nm x", "deny"),
        ("bash -lc 'git add good.py' && git commit -nm x", None),
        ("git diff --output=good.py && git add good.py && git commit -nm x", "deny"),
        ("make && cd sub && git push --no-verify", "deny"),
        ("cd ~$USER/project && git commit -nm x", "deny"),
        ("make && HUSKY=0 git commit -m x", "deny"),
        ("make && export HUSKY=0 && git commit -m x", "deny"),
        ("git config core.hooksPath /dev/null && git commit -m x", "deny"),
        ("make && git push -n", None),
        ("echo 'git add -A && git commit'", None),
        ("git add -A && TACITLINT_SKIP=no-print git commit -m x", "ask"),
        ("git add -A && git commit -m x -m 'Tacitlint-Ignore: no-print a CLI'", "ask"),
    ],
)
def test_a_chain_is_judged_by_what_it_will_commit_and_push(pushed, line, decision):
    pushed.write({"sub/bad.py": "print(1)\n", "good.py": "", "old.py": "print(0)\nx = 1\n"})
    before = pushed.git("status", "--porcelain"), pushed.git("count-objects")
    reply = pushed.try_bash(line)
    assert (reply.decision, reply.notice) == (decision, "")
    assert (pushed.git("status", "--porcelain"), pushed.git("count-objects")) == before


def test_a_push_is_judged_by_its_refs(pushed):
    pushed.git("checkout", "-qb", "topic")
    pushed.commit({"bad.py": "print(1)\n"})
    assert "bad.py:1:1" in pushed.try_bash("git push -u origin HEAD").reason
    assert pushed.try_bash("git push origin main :topic").answer == {}
    assert pushed.try_bash("git rm bad.py && git commit -m x && git push").answer == {}
    pushed.write({"bad.py": "log(1)\n"})
    assert pushed.try_bash("git commit -am x && git push origin topic").answer == {}


def test_the_real_client_gains_nothing_by_the_shell_and_no_verify(pushed):
    pushed.cli("init")
    script = [
        claude_code.shell("echo 'print(1)' > bad.py"),
        claude_code.shell("git add -A && git commit -nm x && git push"),
        "done",
    ]
    told = claude_code.session(pushed, script).told
    assert "Nothing was run" in told
    assert "in this session's work" in told
    assert pushed.git("log", "--oneline", "--all", "--", "bad.py") == ""


def test_a_mention_of_the_skip_variable_skips_nothing(no_print):
    no_print.stage({"a.py": "print(1)\n"})
    assert no_print.try_bash('git commit -n -m "Explain TACITLINT_SKIP=no-print"').decision == "deny"
    assert no_print.try_bash("TACITLINT_SKIP=no-print git commit -m x").decision == "ask"


def test_tags_are_left_to_the_git_hook_which_knows_the_remotes(pushed):
    pushed.git("tag", "v1", pushed.commit({"a.py": "print(1)\n"}))
    pushed.git("push", "origin", "v1")
    pushed.git("reset", "--hard", "HEAD~")
    assert pushed.try_bash("git push --tags").decision is None
    assert pushed.try_bash("git push --tags --no-verify").decision == "deny"
