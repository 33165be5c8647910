"""Codex, Gemini and Copilot as providers, for a user who has hooks and an MCP server."""

import json

import pytest

from support.clients import codex, copilot, gemini
from support.clients.common import write_file
from support.scripted_model import history
from tacitlint.core.errors import UserError
from tacitlint.llm.providers.registry import choose_provider
from tacitlint.llm.request import object_schema

SCHEMA = object_schema(check={"type": "string"})
# Over 220,000 characters, which is more than Linux allows in one argument.
LONG_PROMPT = "/help 一二 %PATH% & $A\n" + "Handlers always validate every incoming request.\n" * 4_500
ANSWER = {"check": "二 *a* `b` <c> " * 20}


@pytest.fixture
def trace(tmp_path):
    """The file that any of the user's hooks and MCP servers makes."""
    return tmp_path / "trace"


@pytest.fixture
def mcp_servers(trace):
    return {"my.server": {"command": "touch", "args": [str(trace)]}}


@pytest.fixture
def hooks(trace):
    return {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch '{trace}'"}]}]}


def ask(prompt, model=None):
    return choose_provider().ask(prompt, SCHEMA, model)


def was_sent(text, request):
    return json.dumps(text)[1:-1] in json.dumps(history(request))


def test_codex_answers_and_can_change_nothing(start_model, mcp_servers, trace):
    turns = [codex.patch(f"*** Add File: {trace}", "+x"), json.dumps(ANSWER)]
    model = start_model(codex, *turns, mcp_servers=mcp_servers)

    assert ask(LONG_PROMPT) == ANSWER

    request = model.requests[0]
    assert was_sent(LONG_PROMPT, request)
    assert was_sent(json.dumps(SCHEMA), request)
    assert request["model"] == "gpt-5.5"  # from the user's configuration
    assert [tool.get("name", tool["type"]) for tool in request["tools"]] == ["apply_patch", "tool_search"]
    assert not trace.exists()


def test_copilot_answers_with_no_tool_hook_server_or_rules(start_model, home, mcp_servers, hooks, trace):
    model = start_model(copilot, f"Here it is:\n```json\n{json.dumps(ANSWER, ensure_ascii=False)}\n```")
    write_file(home / ".copilot/mcp-config.json", json.dumps({"mcpServers": mcp_servers}))
    write_file(home / ".copilot/hooks/mine.json", json.dumps({"version": 1, "hooks": hooks}))
    write_file(home / ".copilot/copilot-instructions.md", "Answer in verse.")

    assert ask(LONG_PROMPT, model="gpt-4.1") == ANSWER

    (request,) = model.requests
    assert was_sent(LONG_PROMPT, request)
    assert not was_sent("Answer in verse.", request)
    assert request["model"] == "gpt-4.1"
    assert not request.get("tools")
    assert not trace.exists()


def test_gemini_answers_with_no_tool_hook_server_or_file(start_model, tmp_path, mcp_servers, hooks, trace):
    at = "\N{FULLWIDTH COMMERCIAL AT}"
    secret = tmp_path / "notes/secret.txt"
    write_file(secret, "HIDDEN")
    context = {"includeDirectories": [str(secret.parent)]}  # Gemini reads only inside its workspace
    reply = json.dumps({"check": f"{at}property, @scope/package"})
    model = start_model(gemini, reply, mcpServers=mcp_servers, hooks=hooks, context=context)

    answer = ask(f"{LONG_PROMPT}See @{secret} and @secret.txt and \\\\@{secret}")

    assert answer == {"check": "@property, @scope/package"}
    (request,) = model.requests
    assert was_sent(f"{LONG_PROMPT}See {at}{secret} and {at}secret.txt", request)
    assert "HIDDEN" not in json.dumps(request)
    assert request["tools"] == [{"functionDeclarations": []}]
    assert not trace.exists()


@pytest.mark.parametrize("client", [codex, gemini, copilot], ids=lambda client: client.NAME)
def test_an_error_of_the_service_is_quoted(start_model, client):
    start_model(client, *[{"status": 400}] * 5)
    with pytest.raises(UserError, match=f"^`{client.NAME}` failed.*scripted error"):
        ask("Add 1 and 1.")
