import asyncio
import json

from mcp import Client, StdioServerParameters

from support import client
from support.repo import SCRIPTS


def call_all(repo, calls):
    async def talk():
        server = StdioServerParameters(
            command=f"{SCRIPTS}/tacitlint", args=["mcp"], env=repo.env, cwd=repo.root
        )
        async with Client(server) as session:
            return [await session.call_tool(name, arguments) for name, arguments in calls]

    return [
        own.content[0].text if own.is_error else json.loads(own.content[0].text)
        for own in asyncio.run(talk())
    ]


def test_every_tool_through_the_sdks_client(no_print):
    answers = call_all(
        no_print,
        [
            ("remember", {"text": "Cats purr", "why": "Joy."}),
            ("remember_many", {"notes": [{"text": "Dogs bark"}, {"text": "Cows moo", "type": "reference"}]}),
            ("recall", {"query": "dog"}),
            ("get_note", {"name": "cats-purr"}),
            ("forget", {"name": "cats-purr"}),
            ("list_notes", {}),
            ("capture", {"text": "Close every file."}),
            ("classify", {"text": "This file is never closed"}),
            ("compact", {}),
            ("status", {}),
            ("check_file", {"path": "a.py", "content": "print(1)"}),
            ("check_file", {"path": "../secret", "content": ""}),
        ],
    )
    _, _, recalled, note, _, listed, captured, classified, compacted, status, checked, outside = answers
    assert (
        recalled["results"][0]["name"] == "dogs-bark"
        and note["body"] == "**Why:** Joy."
        and listed["total"] == 2
    )
    assert captured["hits"] == 1 and classified["results"][0]["name"] == captured["id"]
    assert compacted["archived"] == [] and status["notes"] == {"project": 1, "reference": 1}
    assert checked["findings"][0]["check"] == "no-print" and not (no_print.root / "a.py").exists()
    assert "is outside" in outside


def test_the_plugin_declares_the_server_to_the_real_client(repo, published, claude):
    repo.cli("remember", "Cats purr", "--name", "feline")
    tool = "mcp__plugin_tacitlint_tacitlint__recall"
    script = [client.bash("sleep 3"), {"name": tool, "input": {"query": "cats"}}]
    told = client.session(claude, repo, script, "--plugin-dir", str(published), "--allowedTools", tool)
    assert "feline" in told and "embedder" in told
