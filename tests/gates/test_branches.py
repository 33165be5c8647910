"""Which branch counts for a check with `branches`, at each gate."""

import pytest

from support.repo import NO_PRINT, Repo
from tacitlint.core.project import Project
from tacitlint.gates import command
from tacitlint.gates.command_line import CommandLine
from tacitlint.install import git_hooks
from tacitlint.lint import load_checks

BAD = {"bad.py": "print(1)\n"}
NOT_ON_MAIN = {
    "branches": ["main"],
    "bad": ["git commit"],
    "good": ["git status"],
    "command": {"match": ["git commit", "git push"]},
}


@pytest.fixture
def project(repo):
    """A repository on `main`, with a check for `release/*`. It and its remote have the branch `release/1`."""
    repo.add_check("no-print", NO_PRINT | {"branches": ["release/*"]})
    repo.commit()
    repo.git("branch", "release/1")
    repo.git("init", "-q", "--bare", "-b", "main", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    repo.git("push", "-q", "origin", "main", "release/1")
    repo.write({".git/hooks/pre-push": git_hooks.script("pre-push")})
    (repo.root / ".git/hooks/pre-push").chmod(0o755)
    return repo


def severities(repo, *options, **env):
    return [finding["severity"] for finding in repo.json("check", *options, **env)["findings"]]


def test_an_edit_is_refused_after_a_switch_to_the_branch(project):
    for _ in range(2):  # the second call may take the fast path
        assert project.try_write("bad.py", "print(1)\n").answer == {}
    project.git("switch", "-q", "release/1")
    assert project.try_write("bad.py", "print(1)\n").decision == "deny"


def test_a_linked_worktree_has_a_separate_branch(project):
    project.git("worktree", "add", "-q", "../linked", "release/1")
    assert project.beside("linked").try_write("bad.py", "print(1)\n").decision == "deny"


@pytest.mark.parametrize(("branch", "decision"), [("main", None), ("release/1", "block")])
def test_stop_goes_by_the_branch(project, branch, decision):
    project.git("switch", "-q", branch)
    project.hook("UserPromptSubmit", prompt="Go")
    project.agent_runs("echo 'print(1)' > bad.py")
    assert project.hook("Stop").decision == decision


def test_cached_results_do_not_outlast_a_switch(project):
    project.commit(BAD)
    assert severities(project) == []
    project.git("switch", "-qc", "release/2")
    assert severities(project) == ["error"]


def test_an_unborn_branch_counts(repo):
    repo.add_check("no-print", NO_PRINT | {"branches": "main"})
    repo.stage(BAD)
    assert severities(repo, "--staged") == ["error"]


def test_a_rebase_counts_as_its_branch(project):
    project.git("switch", "-q", "release/1")
    project.commit()
    project.git("rebase", "--exec", "false", "main", code=1)
    project.stage(BAD)
    assert severities(project, "--staged") == ["error"]


def test_on_a_detached_head_the_check_warns_and_says_why(project):
    project.git("switch", "-q", "--detach")
    project.stage(BAD)
    heading = (
        "warning[no-print]: Log, do not print. (This applies on release/*, and the branch cannot be told.)"
    )
    assert project.cli("check", "--staged").stdout.splitlines()[0] == heading


def test_the_agents_commit_is_judged_on_the_branch_that_its_line_creates(project):
    project.stage(BAD)
    assert project.try_bash("git commit -m x").answer == {}
    assert project.try_bash("git switch -c release/2 && git commit -m x").decision == "deny"


def test_a_push_goes_by_its_destination_even_if_another_branch_has_the_commit(project):
    project.commit(BAD)
    project.git("push", "origin", "HEAD:topic")
    assert "error[no-print]" in project.git("push", "origin", "HEAD:release/1", code=1)


def test_what_a_rebase_takes_from_any_remote_branch_is_old(project):
    project.git("switch", "-q", "release/1")
    project.commit({"fix.txt": "a"})
    project.git("push", "origin", "release/1")
    project.git("switch", "-qc", "integration", "main")
    project.commit(BAD)
    project.git("push", "origin", "integration")
    project.git("rebase", "integration", "release/1")
    project.git("push", "-f", "origin", "release/1")
    assert project.git("rev-parse", "origin/release/1") == project.git("rev-parse", "HEAD")


def test_a_range_names_the_checks_that_its_branch_leaves_out(project):
    done = project.cli("check", "--from-ref", "HEAD", GITHUB_BASE_REF="main")
    assert done.stderr == "Not run, since the branch that counts is main: no-print.\n"


def test_what_a_branch_takes_from_main_is_old(project):
    project.commit(BAD)
    project.git("push", "origin", "main")
    assert "No findings" in project.git("push", "origin", "main:release/1")


@pytest.mark.parametrize(
    ("options", "env", "expected"),
    [
        pytest.param([], {"GITHUB_BASE_REF": "release/1"}, ["error"], id="a pull request's target"),
        pytest.param(
            [], {"GITHUB_BASE_REF": "main", "GITHUB_HEAD_REF": "release/1"}, [], id="not its source"
        ),
        pytest.param(
            [],
            {"GITHUB_REF": "refs/heads/gh-readonly-queue/release/1/pr-2-ab"},
            ["error"],
            id="a merge queue",
        ),
        pytest.param([], {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "release/1"}, ["error"], id="GitLab"),
        pytest.param(["--branch", "release/1"], {"GITHUB_BASE_REF": "main"}, ["error"], id="the flag"),
    ],
)
def test_the_branch_in_ci(project, options, env, expected):
    project.git("switch", "-q", "--detach")
    project.commit(BAD)
    assert severities(project, "--from-ref", "main", *options, **env) == expected


def test_a_range_with_no_branch_is_incomplete(project):
    project.git("switch", "-q", "--detach")
    assert "--branch NAME" in project.cli("check", "--from-ref", "main", code=2).stderr


def test_narrowing_the_branches_from_the_shell_is_reported(project):
    project.hook("UserPromptSubmit", prompt="Go")
    project.agent_runs("sed -i 's,release/[*],release/0,' checks/no-print.toml")
    assert "checks/no-print.toml" in project.hook("Stop").notice


@pytest.fixture(scope="module")
def guarded_main(tmp_path_factory, system):
    """A repository with the branch `topic`, which forbids commits and pushes on `main`."""
    folder = tmp_path_factory.mktemp("guarded")
    repo = Repo(folder / "project", folder / "home", system)
    repo.git("init", "-q", "-b", "main")
    repo.add_check("not-on-main", NOT_ON_MAIN)
    repo.commit({"tacitlint.toml": ""})
    repo.git("branch", "topic")
    repo.git("branch", "checks/new")
    repo.git("tag", "v1")
    return repo


@pytest.mark.parametrize(
    ("start", "line", "outcome"),
    [
        ("main", "git commit -m x", "refused"),
        ("main", "git push", "refused"),
        ("main", 'git push -u origin "$(git branch --show-current)"', "refused"),
        ("main", "git checkout checks && git commit", "refused"),
        ("main", "git checkout -- tacitlint.toml && git checkout . && git commit", "refused"),
        ("main", "git commit -m x && git switch topic", "refused"),
        ("main", "git checkout -qb new origin/main && git commit && git push -u origin HEAD", "passed"),
        ("main", "git branch new && git switch new && git commit", "passed"),
        ("main", "git branch -m new && git commit", "passed"),
        ("main", "git push origin topic", "passed"),
        ("main", "git push origin v1", "passed"),
        ("main", "git push --tags", "passed"),
        ("main", "git push origin --delete topic", "passed"),
        ("main", 'git switch -c "$NAME" && git commit', "named"),
        ("main", "gh pr checkout 1 && git commit", "named"),
        ("main", "git worktree add new && cd new && git commit", "named"),
        ("topic", "git commit -m x && git push", "passed"),
        ("topic", "git checkout main && git commit", "refused"),
        ("topic", "git push origin HEAD:main", "refused"),
        ("topic", "git push origin :main", "refused"),
        ("topic", "git push --all", "refused"),
        ("topic", "git checkout - && git commit", "named"),
        ("topic", "git push origin $BRANCH", "named"),
    ],
)
def test_the_branch_of_a_command(guarded_main, start, line, outcome):
    guarded_main.git("switch", "-q", start)
    project = Project(str(guarded_main.root))
    verdict = command.verdict_on(load_checks.load(project), project, CommandLine(line, project.root))
    assert (verdict.blocks, bool(verdict.problems)) == (outcome == "refused", outcome == "named")
