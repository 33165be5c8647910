"""Our entry under the real pre-commit framework, old and new, with hooks for other stages installed."""

import subprocess
import sys

import pytest

from support.repo import SCRIPTS

CONFIG_FILE = ".pre-commit-config.yaml"


@pytest.fixture(scope="module")
def old_scripts(tmp_path_factory):
    """The folder of the oldest supported pre-commit, which knows only the old names of the stages."""
    venv = tmp_path_factory.mktemp("old-pre-commit")
    subprocess.run([f"{SCRIPTS}/uv", "venv", "-q", "-p", sys.executable, venv], check=True)
    subprocess.run([f"{SCRIPTS}/uv", "pip", "install", "-q", "-p", venv, "pre-commit==2.17.0"], check=True)
    return venv / "bin"


@pytest.fixture
def with_old_framework(no_print, old_scripts):
    no_print.write({CONFIG_FILE: "repos: []\n"})
    no_print.cli("init", PATH=f"{old_scripts}:{no_print.env['PATH']}")
    return no_print


def test_an_old_framework_runs_the_entry(with_old_framework):
    with_old_framework.stage({"bad.py": "print(1)\n"})
    assert "error[no-print]" in with_old_framework.run("git", "commit", "-m", "Bad", code=1).output


def test_doctor_accepts_an_old_framework(with_old_framework):
    assert "(through pre-commit) refused a probe" in with_old_framework.cli("doctor").stdout


def test_doctor_reports_a_configuration_that_the_hooks_framework_rejects(with_old_framework):
    config = with_old_framework.read(CONFIG_FILE)
    with_old_framework.write({CONFIG_FILE: f"default_stages: [pre-commit]\n{config}"})
    assert "but got: 'pre-commit'" in with_old_framework.cli("doctor", code=1).stdout


@pytest.fixture
def installed(pushed):
    pushed.write({CONFIG_FILE: "repos: []\n"})
    pushed.cli("init")
    pushed.commit()
    return pushed


def test_a_commit_is_judged_once_although_there_are_hooks_for_its_message(installed):
    installed.run("pre-commit", "install", "-t", "commit-msg")
    installed.stage({"a.py": "x = 1\n"})
    assert installed.run("git", "commit", "-m", "Good").output.count("Ran 1 check") == 1


def test_a_checkout_is_not_judged(installed):
    installed.git("branch", "earlier")
    installed.commit({"bad.py": "print(1)\n"})
    installed.git("checkout", "-q", "earlier")
    installed.run("pre-commit", "install", "-t", "post-checkout")
    assert "Ran 1 check" not in installed.run("git", "checkout", "main").output


@pytest.mark.parametrize("options", [[], ["--overwrite"]], ids=["beside our hook", "in place of our hook"])
def test_a_push_is_judged_once_after_the_framework_installs_its_push_hook(installed, options):
    installed.run("pre-commit", "install", "-t", "pre-push", *options)
    installed.commit({"bad.py": "print(1)\n"})
    assert installed.run("git", "push", code=1).output.count("error[no-print]") == 1
    assert "warning" not in installed.cli("doctor").stdout


def test_doctor_reports_that_the_environment_skips_the_entry(installed):
    assert "switched off by the variable SKIP" in installed.cli("doctor", code=1, SKIP="a,tacitlint").stdout


def test_doctor_does_not_take_an_entry_that_checks_the_index_for_the_push_gate(no_print):
    entry = "{id: lint, name: lint, entry: tacitlint check --staged, language: system, pass_filenames: false}"
    no_print.write({CONFIG_FILE: f"repos: [{{repo: local, hooks: [{entry}]}}]\n"})
    no_print.run("pre-commit", "install", "-t", "pre-commit", "-t", "pre-push")
    no_print.cli("init", "--no-git-hooks")
    assert "warning The push gate is off" in no_print.cli("doctor").stdout


@pytest.mark.parametrize(
    "script",
    [
        pytest.param("true --config lint.json\npre-commit run\n", id="another tool's configuration"),
        pytest.param("true --config lint.json && pre-commit run\n", id="the same on one line"),
        pytest.param("pre-commit run && true --config lint.json\n", id="the same after it"),
        pytest.param("pre-commit run --config other.yaml\n", id="its own other configuration"),
        pytest.param("pre-commit run \\\n  --config other.yaml\n", id="the same on the next line"),
        pytest.param("pre-commit run -c other.yaml\n", id="the same with the short option"),
    ],
)
def test_a_commit_is_judged_once_if_the_teams_script_runs_the_framework(no_print, script):
    no_print.write({CONFIG_FILE: "repos: []\n", "other.yaml": "repos: []\n", "hooks/pre-commit": script})
    (no_print.root / "hooks/pre-commit").chmod(0o755)
    no_print.git("config", "core.hooksPath", "hooks")
    no_print.cli("init")
    no_print.git("add", "--all")
    assert no_print.run("git", "commit", "-m", "Good").output.count("Ran 1 check") == 1
