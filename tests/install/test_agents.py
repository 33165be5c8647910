"""Which agents `init`, `uninstall` and `doctor` act on, and what the agents share."""

import json

import pytest

from tacitlint.agents.all_agents import AGENTS

CLAUDE, CURSOR, GEMINI = ".claude/settings.json", ".cursor/hooks.json", ".gemini/settings.json"
SHARED_SKILL = ".agents/skills/tacitlint-sync/SKILL.md"
EVERY_AGENT = [f"--agent={name}" for name in AGENTS]
THEIR_FILES = {
    CLAUDE: '\ufeff{\r\n\t"hooks": {}\r\n}\r\n',
    ".codex/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}',
    ".codex/config.toml": '# Ours.\nmodel = "x"\n',
    GEMINI: '{\n    // Ours.\n    "mcpServers": {"a": {"command": "a"}} /* end */\n}\n',
    ".mcp.json": "{}\n",
    CURSOR: '{\n  "version": 1,\n  "hooks": {\n    "stop": [{"command": "true"},],\n  },\n}\n',
    "opencode.jsonc": '{\n  "model": "x", // ours\n}',
}


def installed(repo):
    return {file for file in (CLAUDE, CURSOR, GEMINI) if (repo.root / file).exists()}


def test_init_sets_up_claude_and_the_agents_that_the_repository_shows_signs_of(repo):
    repo.write({"GEMINI.md": "", "AGENTS.md": ""})
    repo.cli("init")
    assert installed(repo) == {CLAUDE, GEMINI}


def test_with_names_init_sets_up_only_those(repo):
    repo.write({"GEMINI.md": ""})
    repo.cli("init", "--agent", "cursor")
    assert installed(repo) == {CURSOR}


@pytest.mark.parametrize("command", ["init", "uninstall"])
def test_an_unknown_name_lists_the_known_ones(repo, command):
    assert "'claude', 'codex'" in repo.cli(command, "--agent", "vi", code=2).stderr


def test_a_bad_file_of_the_last_agent_stops_init_before_it_writes(bare_repo):
    bare_repo.write({"opencode.json": "{oops"})
    assert "opencode.json is not valid JSON" in bare_repo.cli("init", *EVERY_AGENT, code=2).stderr
    assert bare_repo.git("status", "--porcelain") == "?? opencode.json"


@pytest.mark.parametrize("files", [{}, THEIR_FILES], ids=["no settings", "the team's settings"])
def test_uninstall_undoes_init_for_every_agent(no_print, files):
    no_print.commit(files)
    no_print.cli("init", *EVERY_AGENT)
    no_print.cli("uninstall")
    assert no_print.git("status", "--porcelain", "--ignored") == ""


def test_with_a_name_uninstall_keeps_the_other_agents_and_the_git_hooks(repo):
    repo.cli("init", "--agent", "cursor", "--agent", "gemini")
    repo.cli("uninstall", "--agent", "cursor")
    assert installed(repo) == {GEMINI}
    assert (repo.root / ".git/hooks/pre-commit").exists()
    assert (repo.root / ".git/tacitlint/tacitlint-hook").exists()


def test_shared_skills_are_written_once_and_go_with_the_last_agent_that_uses_them(repo):
    assert (
        repo.cli("init", "--agent", "cursor", "--agent", "gemini").stdout.count(f"skill {SHARED_SKILL}") == 1
    )
    repo.cli("uninstall", "--agent", "cursor")
    assert (repo.root / SHARED_SKILL).exists()
    repo.cli("uninstall", "--agent", "gemini")
    assert not (repo.root / ".agents").exists()


def test_skills_stay_for_an_agent_whose_folder_is_a_link_to_the_same_one(repo):
    repo.write({".agents/skills/theirs/SKILL.md": "", ".claude/settings.json": "{}"})
    (repo.root / ".claude/skills").symlink_to("../.agents/skills")
    repo.cli("init", "--agent", "claude", "--agent", "cursor")
    repo.cli("uninstall", "--agent", "cursor")
    assert (repo.root / SHARED_SKILL).exists()


def test_doctor_probes_the_installed_agent_and_only_warns_of_one_with_no_hooks(repo):
    repo.cli("init", "--agent", "cursor")
    repo.write({"GEMINI.md": ""})
    results = repo.json("doctor", code=0)["results"]
    assert results[0]["text"].startswith("Cursor's hook")
    assert "Claude Code" not in json.dumps(results)
    warnings = [result["remedy"] for result in results if result["status"] == "warning"]
    assert warnings == ["tacitlint init --agent gemini"]


def test_without_the_memory_extra_init_leaves_the_server_out_and_says_how_to_get_it(repo, wheel_scripts):
    output = repo.run(f"{wheel_scripts}/tacitlint", "init", *EVERY_AGENT).stdout
    assert output.count('pip install ".[memory]"') == 1
    assert "Added the MCP server" not in output
    assert "mcpServers" not in repo.read(GEMINI)
