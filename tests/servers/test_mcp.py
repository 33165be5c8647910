"""The MCP server, through the SDK's client and through Claude Code."""

import json
import shutil
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from support.clients import claude_code
from support.repo import NO_PRINT, SCRIPTS, Repo


class Tools:
    """Calls the tools of a running server."""

    def __init__(self, portal, session):
        self._portal = portal
        self._session = session

    def call(self, tool, /, **arguments):
        """Return the JSON of a call that must succeed."""
        result = self._portal.call(self._session.call_tool, tool, arguments)
        assert not result.is_error, result.content[0].text
        return json.loads(result.content[0].text)

    def error(self, tool, /, **arguments):
        """Return the message of a call that must fail."""
        result = self._portal.call(self._session.call_tool, tool, arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def serve(repo, **env):
    server = StdioServerParameters(
        command=f"{SCRIPTS}/tacitlint", args=["mcp"], env=repo.env | env, cwd=repo.root
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as session:
        yield Tools(portal, session)


@pytest.fixture(scope="module")
def served_repo(tmp_path_factory, system):
    folder = tmp_path_factory.mktemp("mcp")
    repo = Repo(folder / "project", folder / "home", system)
    repo.git("init", "-q", "-b", "main")
    repo.add_check("no-print", NO_PRINT)
    repo.commit({"tacitlint.toml": "version = 1\n"})
    return repo


@pytest.fixture(scope="module")
def running_server(served_repo):
    """One server for all the tests, since it is slow to start."""
    with serve(served_repo) as tools:
        yield tools


@pytest.fixture
def tools(running_server, served_repo):
    """The server, with no notes and no lessons."""
    shutil.rmtree(served_repo.home / ".local", ignore_errors=True)
    served_repo.git("clean", "-fdq")
    return running_server


@pytest.fixture
def with_notes(tools):
    tools.call("remember_many", notes=[{"text": "Dogs bark"}, {"text": "Cows moo", "type": "reference"}])
    return tools


def test_a_remembered_note_can_be_read_whole(tools):
    assert tools.call("remember", text="Cats purr", why="Joy.") == {"name": "cats-purr"}
    assert tools.call("get_note", name="cats-purr")["body"] == "**Why:** Joy."


def test_remember_many_saves_nothing_if_one_note_is_empty(tools):
    assert "no text" in tools.error("remember_many", notes=[{"text": "Dogs bark"}, {"text": " "}])
    assert tools.call("list_notes")["total"] == 0


def test_recall_finds_a_note(with_notes):
    assert with_notes.call("recall", query="dog")["results"][0]["name"] == "dogs-bark"


def test_list_notes_filters_by_type(with_notes):
    assert with_notes.call("list_notes", type="reference") == {
        "total": 1,
        "notes": [{"name": "cows-moo", "type": "reference", "scope": "project", "description": "Cows moo"}],
    }


def test_list_notes_counts_those_beyond_the_limit(with_notes):
    listing = with_notes.call("list_notes", limit=1)
    assert listing["total"] == 2
    assert len(listing["notes"]) == 1


def test_forget_archives_a_note(with_notes):
    assert with_notes.call("forget", name="dogs-bark")["archived"].endswith("/archive/dogs-bark.md")
    assert with_notes.call("list_notes")["total"] == 1


def test_compact_keeps_fresh_notes(with_notes):
    assert with_notes.call("compact")["archived"] == []


def test_status_counts_the_notes_by_type(with_notes):
    assert with_notes.call("status")["notes"] == {"project": 1, "reference": 1}


def test_classify_finds_a_captured_lesson(tools):
    captured = tools.call("capture", text="Close every file.")
    assert tools.call("classify", text="This file is never closed")["results"][0]["name"] == captured["id"]


def test_capture_counts_a_hit_on_a_known_lesson(tools):
    captured = tools.call("capture", text="Close every file.", source="review 1")
    assert captured["hits"] == 1
    assert tools.call("capture", same_as=captured["id"], source="review 2")["hits"] == 2


def test_capture_names_the_nearest_known_lessons(tools):
    known = tools.call("capture", text="Close every file.")
    assert tools.call("capture", text="Read a file as UTF-8.")["nearest"] == [known["id"]]


def test_check_file_reports_findings_and_writes_nothing(tools, served_repo):
    report = tools.call("check_file", path="a.py", content="print(1)")
    assert [finding["check"] for finding in report["findings"]] == ["no-print"]
    assert not (served_repo.root / "a.py").exists()


def test_check_file_refuses_a_path_outside_the_project(tools):
    assert "is outside" in tools.error("check_file", path="../secret", content="")


def test_the_project_is_the_one_that_the_agent_names(repo):
    repo.cli("remember", "Cats purr")
    with serve(repo.beside("elsewhere"), CLAUDE_PROJECT_DIR=str(repo.root)) as tools:
        assert tools.call("list_notes")["total"] == 1


def test_the_plugin_declares_the_server_to_the_real_client(repo, published):
    repo.cli("remember", "Cats purr", "--name", "feline")
    tool = "mcp__plugin_tacitlint_tacitlint__recall"
    wait_for_server = claude_code.shell("sleep 3")
    script = [wait_for_server, {"name": tool, "input": {"query": "cats"}}]
    told = claude_code.session(repo, script, "--plugin-dir", str(published), "--allowedTools", tool).told
    assert "feline" in told
    assert "embedder" in told
