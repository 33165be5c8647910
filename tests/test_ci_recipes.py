"""The recipes in examples/ci judge a request's own commits, whatever the service checks out."""

import re

import pytest
import yaml

from support.repo import CHECKOUT

GITLAB_JOB = yaml.safe_load((CHECKOUT / "examples/ci/gitlab.yml").read_text())["tacitlint"]
GITHUB_WORKFLOW = yaml.safe_load((CHECKOUT / "examples/ci/github.yml").read_text())
GITHUB_JOB = GITHUB_WORKFLOW["jobs"]["check"]


@pytest.fixture
def commits(pushed):
    """The commits of a request that adds a finding in mine.py, while its target gains one in theirs.py."""
    fork_point = pushed.git("rev-parse", "HEAD")
    pushed.git("checkout", "-q", "--detach")
    source = pushed.commit({"mine.py": "print(1)\n"})
    pushed.git("push", "-q", "origin", "HEAD:refs/merge-requests/1/head")
    pushed.git("checkout", "-q", "main")
    target = pushed.commit({"theirs.py": "print(2)\n"})
    return {"fork point": fork_point, "source": source, "target": target}


def flagged_in_gitlab(repo, commits, source_sha):
    _install, *script = GITLAB_JOB["script"]
    variables = {
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": commits["fork point"],
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": source_sha,
    }
    return re.findall(r"--> (\S+?):", repo.run("sh", "-ec", "\n".join(script), code=1, **variables).stdout)


def test_a_gitlab_pipeline_on_the_source_branch(pushed, commits):
    pushed.git("checkout", "-q", commits["source"])
    assert flagged_in_gitlab(pushed, commits, source_sha="") == ["mine.py"]


def test_gitlabs_merged_results(pushed, commits):
    pushed.git("merge", "-q", "--no-edit", commits["source"])
    assert flagged_in_gitlab(pushed, commits, commits["source"]) == ["mine.py"]


def test_a_gitlab_merge_train_whose_clone_lacks_the_source_commit(pushed, commits):
    pushed.git("cherry-pick", commits["source"])
    pushed.git("reflog", "expire", "--expire=now", "--all")
    pushed.git("prune")
    assert flagged_in_gitlab(pushed, commits, commits["source"]) == ["mine.py"]


def flagged_in_github(repo, event):
    """Run the workflow's last step. `event` maps the names in its `${{ a || b }}` expressions to values."""
    variables = {
        name: next(event[key] for key in re.findall(r"github\.event\.(\S+)", expression) if key in event)
        for name, expression in GITHUB_JOB["env"].items()
        if "${{" in expression
    }
    log = repo.run("sh", "-ec", GITHUB_JOB["steps"][-1]["run"], code=1, **variables).stdout
    return re.findall("::error file=(.*?),", log)


def test_a_github_pull_request(pushed, commits):
    pushed.git("merge", "-q", "--no-edit", commits["source"])
    event = {"pull_request.base.sha": commits["target"], "pull_request.head.sha": commits["source"]}
    assert flagged_in_github(pushed, event) == ["mine.py"]


def test_githubs_merge_queue(pushed, commits):
    pushed.git("merge", "-q", "--no-edit", commits["source"])
    event = {
        "merge_group.base_sha": commits["target"],
        "merge_group.head_sha": pushed.git("rev-parse", "HEAD"),
    }
    assert flagged_in_github(pushed, event) == ["mine.py"]


def test_the_workflow_runs_in_a_merge_queue():
    triggers = GITHUB_WORKFLOW[True]  # PyYAML reads the key `on` as a boolean
    assert list(triggers) == ["pull_request", "merge_group"]
