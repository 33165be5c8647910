"""What only the real Codex can show."""

import json

import tomlkit

from support.clients import codex, common
from support.scripted_model import serve

BAD_PATCH = "*** Begin Patch\n*** Add File: new.py\n+print(1)\n*** End Patch"


def from_script(tool, tool_input):
    return {"name": "exec", "input": f"text(await tools.{tool}({json.dumps(tool_input)}))"}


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
    no_print.write(
        {".codex/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": ":"}]}]}}'}
    )
    no_print.cli("init", "--agent", "codex")
    config = {"projects": {str(no_print.root): {"trust_level": "trusted"}}}
    state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in listed_hooks(no_print, **config)}
    common.write_file(
        no_print.home / ".codex/config.toml", tomlkit.dumps(config | {"hooks": {"state": state}})
    )

    assert "Codex trusts this project and our hooks." in no_print.cli("doctor").stdout


def test_a_session_that_starts_in_a_subfolder(no_print):
    no_print.cli("init", "--agent", "codex")
    no_print.commit({"sub/a.py": "x = 1\n"})
    late_write = codex.shell("sleep 1; echo 'print(2)' > late.py")
    late_write["input"]["yield_time_ms"] = 250  # the call returns before the file is written
    # In code mode, which is what most models use, the tools are called from JavaScript.
    script = [
        from_script("exec_command", {"cmd": f"apply_patch <<'EOF'\n{BAD_PATCH}\nEOF"}),
        from_script("list_mcp_resources", {"server": "tacitlint"}),  # it waits for the server to start
        {"name": "exec", "input": "text(ALL_TOOLS.map(tool => tool.name))"},
        from_script("exec_command", late_write["input"]),
        {"name": "exec", "input": "await new Promise(done => setTimeout(done, 4000))"},
        # While a command runs, the sandbox keeps an empty `.git` in the launch folder.
        from_script("exec_command", {"cmd": "sleep 30", "yield_time_ms": 250}),
        from_script("apply_patch", BAD_PATCH.replace("new.py", "meanwhile.py")),
        "Done.",
        "I was sent back.",
    ]

    told = codex.session(no_print, script, "--model", "gpt-6.3-astra", cwd="sub").told

    in_the_turn, _, at_its_end = told.partition('"Done."')
    assert "tacitlint-capture" in in_the_turn  # the skill
    assert "sub/new.py:1:1" in in_the_turn
    assert not (no_print.root / "sub/new.py").exists()
    assert "sub/meanwhile.py:1:1" in in_the_turn
    assert "mcp__tacitlint__check_file" in in_the_turn
    assert "sub/late.py:1:1" in at_its_end


def test_the_commands_of_the_skills_work_in_the_sandbox(no_print):
    """The user's folder and git's are read-only there."""
    no_print.commit({"AGENTS.md": "- Never use `eval(` in Python files.\n"})
    command = codex.shell("tacitlint capture 'Use `List`, not `IList`.' && tacitlint sync && touch finished")
    command["input"]["yield_time_ms"] = 30_000

    told = codex.session(no_print, [command, "Done."]).told

    assert (no_print.root / "finished").exists(), told[-1000:]
