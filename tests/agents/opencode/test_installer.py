"""What `init`, `uninstall` and `doctor` do for OpenCode."""

import json

import pytest

from support.repo import CHECKOUT
from tacitlint.agents.opencode.folders import PLUGIN_FILE

PLUGIN = (CHECKOUT / "tacitlint/agents/opencode/plugin.js").read_text(encoding="utf-8")
INIT = ("init", "--agent", "opencode", "--no-git-hooks")
COMMENTED_CONFIG = '{\n  // Ours.\n  "mcp": {\n    "docs": {"type": "local", "command": ["docs"]}\n  }\n}\n'


def diagnoses(repo, **env):
    """Return the status and text of what `doctor` says about OpenCode."""
    report = repo.json("doctor", **env)["results"]
    return [(row["status"], row["text"]) for row in report if "OpenCode" in row["text"]]


def test_the_wheel_has_the_plugin(repo, wheel_scripts):
    repo.run(wheel_scripts / "tacitlint", *INIT)
    assert repo.read(PLUGIN_FILE) == PLUGIN


def test_init_replaces_another_version(repo):
    repo.write({PLUGIN_FILE: "// An earlier one.\n"})
    repo.cli(*INIT)
    assert repo.read(PLUGIN_FILE) == PLUGIN


def test_a_config_is_a_sign_of_opencode(repo):
    repo.write({"opencode.json": "{}"})
    assert PLUGIN_FILE in repo.cli("init", "--dry-run").stdout


def test_the_server_joins_a_config_with_comments(repo):
    repo.write({"opencode.jsonc": COMMENTED_CONFIG})
    repo.cli(*INIT)
    config = json.loads(repo.read("opencode.jsonc").replace("// Ours.", "", 1))
    assert list(config["mcp"]) == ["docs", "tacitlint"]
    assert not (repo.root / "opencode.json").exists()


@pytest.mark.parametrize("config", [{}, {"opencode.jsonc": COMMENTED_CONFIG}], ids=["none", "commented"])
def test_uninstall_leaves_the_project_as_it_was(no_print, config):
    no_print.commit(config)
    no_print.cli(*INIT)
    no_print.cli("uninstall")
    assert no_print.git("status", "--porcelain") == ""


def test_the_projects_checks_skip_the_plugin(repo):
    repo.add_check("no-console", {"bad": ["console.x"], "good": ["x"], "grep": {"regex": r"console\."}})
    repo.stage({PLUGIN_FILE: PLUGIN, "a.js": "console.log(1)\n"})
    assert repo.found() == ["a.js:1"]


def test_doctor_probes_a_plugin_as_git_checks_it_out_on_windows(repo):
    repo.write({PLUGIN_FILE: PLUGIN.replace("\n", "\r\n")})
    assert diagnoses(repo) == [("ok", "OpenCode's hook refused a probe.")]


def test_doctor_reports_a_missing_plugin(repo):
    repo.cli(*INIT)
    repo.write({PLUGIN_FILE: None})
    assert diagnoses(repo) == [("failed", f"OpenCode's plugin {PLUGIN_FILE} is missing.")]


def test_doctor_reports_a_changed_plugin(repo):
    repo.write({PLUGIN_FILE: PLUGIN.replace("throw ", "")})
    assert diagnoses(repo) == [("failed", f"OpenCode's plugin {PLUGIN_FILE} was edited or is out of date.")]


def test_doctor_reports_that_plugins_are_switched_off(repo):
    repo.write({PLUGIN_FILE: PLUGIN})
    expected = ("failed", "OPENCODE_PURE is set, so OpenCode skips the project's plugins.")
    assert expected in diagnoses(repo, OPENCODE_PURE="1")
