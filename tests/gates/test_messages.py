"""`[commit]` checks at commit-msg, at the agent's commit, at push and in CI."""

import json

import pytest

from support.repo import CONVENTIONAL
from tacitlint.install import git_hooks

SIGNED = {"bad": ["a"], "good": ["a\n\nSigned-off-by: A"], "commit": {"require": "^Signed-off-by: "}}
ONE_LINE = {"bad": ["a\n\nb"], "good": ["a"], "commit": {"one_line": True}}


@pytest.fixture
def project(repo):
    """A repository with a remote, and a check on subjects that its last message breaks."""
    repo.add_check("form", CONVENTIONAL)
    repo.commit(message="Old")
    repo.git("init", "-q", "--bare", "-b", "main", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    repo.git("push", "-qu", "origin", "main")
    return repo


def install_hook(repo, name, text=None):
    repo.write({f".git/hooks/{name}": text or git_hooks.script(name)})
    (repo.root / ".git/hooks" / name).chmod(0o755)


@pytest.fixture
def hooked(project):
    install_hook(project, "commit-msg")
    return project


def commit(repo, *options, code=0, **env):
    return repo.run("git", "commit", "-q", "--allow-empty", *options, code=code, **env).output


def flagged_subjects(repo, *options):
    findings = repo.json("check", "--from-ref", "origin/main", *options)["findings"]
    return [repo.git("log", "-1", "--format=%s", finding["commit"]) for finding in findings]


# The commit-msg hook


def test_the_hook_refuses_a_bad_message_and_shows_why(hooked):
    assert commit(hooked, "-m", "#12 Bad", code=1).splitlines() == [
        "error[form]: Do not.",
        " --> the commit's message",
        "  |",
        "1 | #12 Bad",
        "  | ^^^^^^^",
        r"  = here: the subject does not match `^(feat|fix): \S`",
        "",
        "Found 1 error in the message. Ran 1 check on 1 commit message.",
    ]


def test_the_hook_says_nothing_without_a_check_on_messages(no_print):
    install_hook(no_print, "commit-msg")
    assert commit(no_print, "-m", "Anything") == ""


@pytest.mark.parametrize("comment_char", ["#", ";", "auto"])
def test_the_editors_comments_and_diff_are_no_part_of_the_message(hooked, comment_char):
    hooked.add_check("form", ONE_LINE)
    hooked.stage()
    hooked.git("config", "core.commentChar", comment_char)
    subject = "#12 Fix" if comment_char != "#" else "Fix"
    assert "No findings" in commit(hooked, "-vem", subject, GIT_EDITOR="true")


def test_comments_that_the_command_has_git_drop_are_no_wrong_block(hooked):
    assert "No findings" in commit(hooked, "--cleanup=strip", "-m", "# A comment\nfix: it")


def test_an_old_message_may_be_amended(hooked):
    assert "was not judged" in commit(hooked, "--amend", "--no-edit")


def test_a_merge_may_have_any_message(hooked):
    hooked.git("switch", "-qc", "topic")
    hooked.commit()
    hooked.git("switch", "-q", "main")
    assert "was not judged" in hooked.run("git", "merge", "--no-ff", "-m", "Catch up", "topic").output
    assert "was not judged" in commit(hooked, "--amend", "-m", "Catch up again")


def test_a_trailer_with_a_reason_skips_the_check(hooked):
    assert "1 finding waived" in commit(hooked, "-m", "Bad", "-m", "Tacitlint-Ignore: form it is imported")


def test_a_block_is_logged_so_that_demote_keeps_the_message(hooked):
    commit(hooked, "-m", "Release it", "-m", "Now.", code=1)
    hooked.cli("demote", "form")
    assert "Release it" in hooked.read("checks/form.toml")


def test_a_missing_file_is_an_error(project):
    assert "gone.txt does not exist" in project.cli("gate", "commit-msg", "gone.txt", code=2).stderr


# The agent's commit


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("git commit -m \"$(cat <<'EOF'\nBad\n\nfix: it\nEOF\n)\"", id="a substitution"),
        pytest.param("git commit -F - <<'EOF'\nBad\nEOF", id="a here-document"),
        pytest.param("echo Bad | git commit -F -", id="a pipe"),
        pytest.param("git add -A && git commit -F bad.txt", id="a file"),
        pytest.param("git commit -m Old", id="the last commit's, without amending it"),
        pytest.param("make && git commit --no-verify -am Bad", id="files that cannot be foreseen"),
    ],
)
def test_the_agents_bad_message_is_refused(project, line):
    project.write({"bad.txt": "Bad\r\n"})
    assert "error[form]" in project.try_bash(line).reason


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("git commit -m 'fix: it' && git push", id="a good message"),
        pytest.param("git commit --amend --no-edit && git push -f", id="an old message"),
        pytest.param("git commit --fixup HEAD", id="a generated message"),
        pytest.param("git merge --no-commit topic && git commit -m 'Catch up'", id="a merge"),
    ],
)
def test_the_agents_commit_passes(project, line):
    assert project.try_bash(line).answer == {}


@pytest.mark.parametrize(
    "line",
    [
        pytest.param('git commit -m "$TEXT" && git push', id="a variable"),
        pytest.param('git commit -m "$(git branch --show-current): it"', id="the branch's name"),
        pytest.param("echo 'fix: it' > ../text && git commit -F ../text", id="a file that the line rewrites"),
        pytest.param("{ echo 'fix: it'; echo More; } | git commit -F -", id="several commands' output"),
    ],
)
def test_a_message_that_the_line_does_not_tell_is_named_and_not_refused(project, line):
    project.write({"../text": "Bad"})
    reply = project.try_bash(line)
    assert reply.decision is None
    assert "message is left to the git hooks" in reply.notice


def test_an_untold_message_is_refused_if_the_line_also_skips_the_hooks(project):
    assert project.try_bash('git commit --no-verify -m "$TEXT"').decision == "deny"


def test_the_agents_sign_off_counts(project):
    project.add_check("form", SIGNED)
    assert project.try_bash("git commit -sm Fix").answer == {}


def test_a_message_that_a_hook_may_complete_is_left_to_git(project):
    install_hook(project, "prepare-commit-msg", "#!/bin/sh\n")
    assert "hook may change it" in project.try_bash("git commit -m Bad").notice


def test_a_reminder_is_told_at_the_agents_commit(project):
    project.add_check("form", CONVENTIONAL | {"severity": "reminder"})
    assert "reminder[form]" in project.try_bash("git commit -m Bad").context


def test_the_user_is_asked_before_the_hook_is_removed(hooked):
    assert hooked.try_bash("rm .git/hooks/commit-msg").decision == "ask"


# Push and CI


def test_a_push_names_only_the_new_commit_with_a_bad_message(project):
    install_hook(project, "pre-push")
    bad = project.commit(message="Bad")
    project.commit(message="fix: it")
    lines = project.run("git", "push", code=1).stdout.splitlines()
    assert [line for line in lines if "-->" in line] == [f" --> the message of commit {bad[:9]}"]


def test_a_forced_push_may_keep_a_message_that_the_remote_has(project):
    project.commit(message="Bad")
    project.git("push")
    install_hook(project, "pre-push")
    project.stage({"a.txt": ""})
    commit(project, "--amend", "--no-edit")
    assert "No findings" in project.git("push", "--force")


def test_messages_older_than_the_check_pass(project):
    commit(project, "-m", "fix: unsigned", "--date=2020-01-01")
    project.add_check("signed", SIGNED)
    project.commit(message="fix: unsigned too")
    project.commit(message="fix: unsigned and new")
    assert flagged_subjects(project) == ["fix: unsigned and new", "fix: unsigned too"]


def test_bots_and_the_authors_of_merged_commits_are_not_judged(project):
    project.git("switch", "-qc", "side")
    commit(project, "-m", "Theirs", "--author", "Other <other@example.com>")
    commit(project, "-m", "Mine on the side")
    project.git("switch", "-q", "main")
    commit(project, "-m", "Bump", "--author", "dependabot[bot] <bot@example.com>")
    project.git("merge", "-q", "-m", "Catch up", "side")
    assert flagged_subjects(project) == ["Mine on the side"]


def test_the_request_behind_the_hosts_merge_commit_is_judged(project):
    project.git("switch", "-qc", "request")
    commit(project, "-m", "Bad", "--author", "Other <other@example.com>")
    project.git("switch", "-q", "--detach", "main")
    project.git("merge", "-q", "--no-ff", "-m", "Made by the host", "request")
    assert flagged_subjects(project) == ["Bad"]


def test_an_annotation_names_the_commit_and_no_file(project):
    bad = project.commit(message="Bad")
    shown = project.cli("check", "--from-ref", "origin/main", "--format", "github", code=1).stdout
    assert shown.startswith(f"::error title=form::the message of commit {bad[:9]}: [form] Do not.")


def test_sarif_names_the_commit(project):
    bad = project.commit(message="Bad")
    report = project.cli("check", "--from-ref", "origin/main", "--format", "sarif", code=1).stdout
    (result,) = json.loads(report)["runs"][0]["results"]
    assert result["message"]["text"].endswith(f"In the message of commit {bad}.")


def test_backtest_replays_messages(project):
    project.commit(message="fix: it")
    old = project.git("rev-parse", "HEAD~")
    assert project.json("backtest")["checks"] == [{"check": "form", "blocked": [old]}]


def test_try_searches_messages(project):
    second = project.commit(message="fix: it\n\nOld too")
    findings = project.json("try", "--regex", "^Old", "--commits", "1")["findings"]
    assert [(finding["commit"], finding["line"]) for finding in findings] == [(second, 3)]
