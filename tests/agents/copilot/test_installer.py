"""What `init` and `uninstall` do to Copilot's files."""

import json

import pytest

HOOKS = ".github/hooks/tacitlint.json"


@pytest.fixture
def installed(no_print):
    no_print.cli("init", "--agent", "copilot")
    return no_print


def test_the_mcp_server_joins_a_file_that_would_hide_the_usual_one(no_print):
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
