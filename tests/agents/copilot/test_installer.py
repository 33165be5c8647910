"""`init`, `uninstall` and `doctor` for Copilot."""

import json

import pytest

HOOKS = ".github/hooks/tacitlint.json"


@pytest.fixture
def installed(no_print):
    no_print.cli("init", "--agent", "copilot")
    return no_print


def trust(repo, *folders):
    """Write the CLI's own record of trust, which starts with a comment."""
    (repo.home / ".copilot").mkdir(exist_ok=True)
    config = json.dumps({"trustedFolders": list(map(str, folders))})
    (repo.home / ".copilot/config.json").write_text(f"// Managed automatically.\n{config}")


def test_doctor_passes_below_a_trusted_folder(installed):
    trust(installed, installed.root.parent)
    assert "Copilot's hook refused a probe." in installed.cli("doctor").stdout


def test_doctor_reports_an_untrusted_folder(installed):
    trust(installed, installed.root / "sub")
    assert "Copilot CLI does not trust this folder" in installed.cli("doctor", code=1).stdout


def test_doctor_reports_hooks_that_are_switched_off(installed):
    installed.write({".github/copilot/settings.local.json": '{"disableAllHooks": true}'})
    assert (
        "`disableAllHooks` in .github/copilot/settings.local.json" in installed.cli("doctor", code=1).stdout
    )


def test_doctor_reports_an_mcp_server_that_another_file_hides(installed):
    installed.write({".mcp.json": '{"mcpServers": {}}'})
    assert "Copilot CLI skips .github/mcp.json" in installed.cli("doctor").stdout


def test_the_mcp_server_joins_a_file_that_would_hide_copilots_own(no_print):
    no_print.write({".mcp.json": '{"mcpServers": {"db": {"command": "db"}}}'})
    no_print.cli("init", "--agent", "copilot")
    assert list(json.loads(no_print.read(".mcp.json"))["mcpServers"]) == ["db", "tacitlint"]


def test_uninstall_leaves_only_other_peoples_hooks(installed):
    installed.write({".github/hooks/theirs.json": "{}"})
    installed.cli("uninstall", "--agent", "copilot")
    assert [path.name for path in (installed.root / ".github").rglob("*.json")] == ["theirs.json"]


def test_a_missing_tacitlint_denies_nothing(installed):
    [hook] = json.loads(installed.read(HOOKS))["hooks"]["PreToolUse"]
    clone = installed.beside("clone")
    clone.git("init", "-q")
    assert clone.run("bash", "-c", hook["bash"], stdin="{}", PATH=clone.system).output == ""
