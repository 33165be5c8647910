"""What only the real Codex can show."""

import json

import tomlkit

from support.clients import codex, common
from support.scripted_model import serve


def listed_hooks(repo, **config):
    """The hooks that Codex finds in a project, as `/hooks` shows them."""
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(repo.root)]}},
    ]
    with serve([]) as model:
        env = codex.configure(repo.home, model, **config)
        with common.started([codex.program(), "app-server"], repo, ".", env) as server:
            print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
            reply = next(message for message in map(json.loads, server.stdout) if message.get("id") == 2)
    return reply["result"]["data"][0]["hooks"]


def test_doctor_accepts_the_trust_that_codex_records(no_print):
    no_print.write({".codex/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": ":"}]}]}}'})
    no_print.cli("init", "--agent", "codex")
    config = {"projects": {str(no_print.root): {"trust_level": "trusted"}}}
    state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in listed_hooks(no_print, **config)}
    common.write_file(no_print.home / ".codex/config.toml", tomlkit.dumps(config | {"hooks": {"state": state}}))

    assert "Codex trusts this project and our hooks." in no_print.cli("doctor").stdout


def test_a_session_in_a_subfolder_has_the_hooks_the_skills_and_the_server(no_print):
    no_print.cli("init", "--agent", "codex")
    no_print.commit({"sub/a.py": "x = 1\n"})
    late_write = codex.shell("sleep 1; echo 'print(2)' > late.py")
    late_write["input"]["yield_time_ms"] = 250  # the call returns before the file is written
    script = [
        codex.shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: new.py\n+print(1)\n*** End Patch\nEOF"),
        {"name": "list_mcp_resources", "input": {"server": "tacitlint"}},
        late_write,
        codex.patch("*** Update File: a.py", "-missing", "+x"),
        "Done.",
    ]
    session = codex.session(no_print, script, cwd="sub")
    assert "tacitlint-sync" in session.told
