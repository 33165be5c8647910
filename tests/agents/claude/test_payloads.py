"""The contract with Claude Code, on payloads recorded from the real client."""

import json

import pytest

from support.repo import DATA
from tacitlint.agents import events
from tacitlint.agents.all_agents import AGENTS
from tacitlint.agents.edits import predict
from tacitlint.core.change import FileChange

CLAUDE = AGENTS["claude"]
RECORDED_ROOT = "/home/dev/project"
# The two `print_result` files are what `claude -p` prints, which no hook receives.
HOOK_PAYLOADS = sorted(
    path.stem for path in (DATA / "payloads").glob("*.json") if not path.stem.startswith("print_result")
)
# By the start of a payload's name. The first that fits counts.
EVENT_TYPES = {
    "pre_tool_use_agent": type(None),
    "pre_tool_use_read": events.BeforeRead,
    "pre_tool_use_bash": events.BeforeCommand,
    "pre_tool_use_subagent_bash": events.BeforeCommand,
    "pre_tool_use": events.BeforeEdit,
    "post_tool_use": events.AfterTool,
    "user_prompt_submit_task_notification": type(None),
    "user_prompt_submit": events.UserPrompt,
    "session_start": events.SessionStart,
    "session_end": events.SessionEnd,
    "stop_failure": type(None),
    "stop": events.TurnEnd,
    "": type(None),
}


def recorded(name, root=RECORDED_ROOT):
    text = (DATA / f"payloads/{name}.json").read_text(encoding="utf-8")
    return json.loads(text.replace(RECORDED_ROOT, str(root)))


def event_of(name, root=RECORDED_ROOT):
    return CLAUDE.read_event(recorded(name, root))


@pytest.mark.parametrize("name", HOOK_PAYLOADS)
def test_each_payload_is_read_as_its_kind_of_event(name):
    expected = next(kind for start, kind in EVENT_TYPES.items() if name.startswith(start))
    assert type(event_of(name)) is expected


@pytest.mark.parametrize("name", HOOK_PAYLOADS)
def test_in_a_project_with_no_checks_no_payload_gets_a_decision_or_a_notice(repo, name):
    payload = json.dumps(recorded(name, repo.root))
    done = repo.run("tacitlint-hook", "--answer", stdin=payload, TACITLINT_OBSERVE="0")
    reply = json.loads(done.stdout or "{}")
    if name == "user_prompt_submit":
        assert list(reply["hookSpecificOutput"]) == ["hookEventName", "additionalContext"]
    else:
        assert reply == {}


def test_the_origin_names_the_session_and_the_subagent():
    assert CLAUDE.read_origin(recorded("pre_tool_use_subagent_write")) == events.Origin(
        "PreToolUse", "40b418f8-d988-473e-b220-71706448ad60", "a585b4875816eb1e2", RECORDED_ROOT
    )


@pytest.mark.parametrize("source", ["startup", "resume", "clear", "fork", "compact"])
def test_only_one_kind_of_start_follows_a_compaction(source):
    assert event_of(f"session_start_{source}").is_after_compaction == (source == "compact")


@pytest.mark.parametrize(
    ("name", "after"),
    [
        pytest.param("write", "a = 1\nb = 1\nprint(a)\n", id="new file"),
        pytest.param("write_overwrite", "# Demo\n\nMore.\n", id="overwrite"),
        pytest.param("edit", "a = 1\nb = 1\nprint(b)\n", id="edit"),
        pytest.param("edit_create", "n = 1\n", id="edit that creates"),
        pytest.param("edit_crlf", "a = 5\nb = 6\nc = 3\n", id="CRLF"),
        pytest.param("edit_curly_quotes", "s = “bye now”\nt = 1\n", id="curly quotes"),
        pytest.param("edit_replace_all", "a = 2\nb = 2\nprint(b)\n", id="replace all"),
    ],
)
def test_an_edit_is_read_as_the_change_that_the_client_then_made(tmp_path, name, after):
    before = recorded(f"post_tool_use_{name}")["tool_response"]["originalFile"]
    event = event_of(f"pre_tool_use_{name}", tmp_path)
    (path,) = event.paths
    if before is not None:
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(before, encoding="utf-8")
    assert predict(event.edits).change.files == [FileChange(path, path, before, after)]


def test_a_notebook_edit_is_read_as_the_cells_that_the_client_then_wrote(tmp_path):
    response = recorded("post_tool_use_notebook_edit")["tool_response"]
    (tmp_path / "nb.ipynb").write_text(response["original_file"], encoding="utf-8")
    (file,) = predict(event_of("pre_tool_use_notebook_edit", tmp_path).edits).change.files
    assert json.loads(file.after) == json.loads(response["updated_file"])


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        pytest.param("bash", {"command": "echo out; echo err >&2", "error": None}, id="command"),
        pytest.param("failure_bash", {"error": "Exit code 1\nout\nboom"}, id="failed command"),
        pytest.param("edit", {"old_text": "print(a)", "new_text": "print(b)"}, id="edit"),
        pytest.param("write_overwrite", {"tool": "Write", "old_text": "# Demo\n"}, id="overwrite"),
        pytest.param("notebook_edit", {"old_text": "x = 1\n", "new_text": "x = 2"}, id="notebook"),
        pytest.param("read", {"file": f"{RECORDED_ROOT}/README.md", "new_text": None}, id="read"),
        pytest.param("agent", {"file": None, "command": None}, id="another tool"),
    ],
)
def test_a_finished_call_has_its_input_and_outcome(name, fields):
    call = event_of(f"post_tool_use_{name}").call
    assert {field: getattr(call, field) for field in fields} == fields
