"""`init` and `doctor` notice a job that runs the pre-commit framework on all files."""

import pytest

from tacitlint.core.project import Project
from tacitlint.install import all_files_jobs

CONFIG_FILE = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/lint.yml"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        pytest.param(WORKFLOW, "- run: pre-commit run --all-files", id="a step"),
        pytest.param(WORKFLOW, "- uses: pre-commit/action@v3.0.1", id="the action"),
        pytest.param(".gitlab-ci.yml", "script: uvx prek run -a", id="prek, and the short flag"),
        pytest.param("Makefile", "lint:\n\tpython -m pre_commit run \\\n\t  --all-files", id="on two lines"),
        pytest.param("noxfile.py", 'session.run("pre-commit", "run", "--all-files")', id="a list of words"),
        pytest.param(CONFIG_FILE, "ci: {autofix_prs: false}", id="pre-commit.ci"),
    ],
)
def test_a_job_is_found(repo, path, text):
    repo.write({path: text})
    assert len(all_files_jobs.diagnose(Project(str(repo.root)))) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        pytest.param(WORKFLOW, "- run: pre-commit run --from-ref main --to-ref HEAD", id="a range"),
        pytest.param(WORKFLOW, "# pre-commit run --all-files", id="a comment"),
        pytest.param(WORKFLOW, "- run: SKIP=tacitlint pre-commit run --all-files", id="skipped"),
        pytest.param(WORKFLOW, "- run: TACITLINT_BASE=main pre-commit run --all-files", id="with a base"),
        pytest.param("README.md", "Run `pre-commit run --all-files`.", id="a document"),
        pytest.param(CONFIG_FILE, "ci: {skip: [tacitlint]}", id="skipped on pre-commit.ci"),
    ],
)
def test_other_text_is_not_reported(repo, path, text):
    repo.write({path: text})
    assert all_files_jobs.diagnose(Project(str(repo.root))) == []


def test_init_and_doctor_name_the_job_and_the_remedy(repo):
    repo.write({CONFIG_FILE: "repos: []\n", WORKFLOW: "- run: pre-commit run --all-files"})
    for command in ("init", "doctor"):
        output = repo.cli(command).output
        assert f"{WORKFLOW} runs pre-commit with `--all-files`" in output
        assert "`SKIP=tacitlint`" in output
