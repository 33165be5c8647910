"""Transcripts that the real Codex wrote, cut down to their header and their tool calls."""

import json

import pytest

from support.agents import recorded_text
from tacitlint.agents.codex import transcripts
from tacitlint.core.project import Project


def save(repo, mode, root=None):
    """Put a transcript where Codex keeps it, as if the session had run in `root`."""
    text = recorded_text("codex", f"transcripts/{mode}.jsonl", root or repo.root)
    path = repo.home / f".codex/sessions/2026/01/02/rollout-{mode}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def calls(repo, mode):
    return [call for call, _ in transcripts.finished_calls(Project(str(repo.root)), str(save(repo, mode)))]


def end_of(path, part_of_input):
    """When the call with this in its input ended, or None."""
    lines = [json.loads(line)["payload"] for line in path.read_text(encoding="utf-8").splitlines()]
    [call] = [line for line in lines if part_of_input in line.get("arguments", line.get("input", ""))]
    return transcripts.end_times(str(path)).get(call["call_id"])


@pytest.mark.parametrize("mode", ["direct", "code-mode"])
def test_commands_have_their_outcome_unless_refused_or_killed(repo, mode):
    assert [(call.command, call.error) for call in calls(repo, mode) if call.command] == [
        ("echo oops; exit 3", "Exit code 3\noops\n"),
        ("sleep 1", None),
        ("sleep 2", None),
    ]


@pytest.mark.parametrize("mode", ["direct", "code-mode"])
def test_a_patch_is_a_call_for_each_file(repo, mode):
    assert [
        (call.tool, call.file, call.old_text, call.new_text) for call in calls(repo, mode) if call.file
    ] == [
        ("apply_patch", f"{repo.root}/moved.py", "a", "b"),
        ("Write", f"{repo.root}/new.py", "", "x = 1\n"),
    ]


def test_a_failed_mcp_tool_has_its_error(repo):
    call = calls(repo, "code-mode")[-1]
    assert (call.tool, call.other_input, call.error) == ("mcp__db__fail", {"table": "users"}, "no such table")


def test_a_failed_patch_has_an_end(repo):
    path = save(repo, "direct")
    assert end_of(path, "exit 3") < end_of(path, "missing") < end_of(path, "new.py")


def test_a_command_ends_with_its_process_and_not_with_its_call(repo):
    path = save(repo, "direct")
    assert end_of(path, "sleep 1") - end_of(path, "new.py") >= 1


def test_a_command_that_still_runs_has_no_end(repo):
    path = save(repo, "direct")
    *lines, _killed_at_the_end = path.read_text(encoding="utf-8").splitlines()
    path.write_text("\n".join(lines), encoding="utf-8")
    assert end_of(path, "sleep 60") is None


def test_only_the_projects_sessions_are_listed(repo, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(repo.home / ".codex"))
    ours = save(repo, "direct", root=repo.root / "sub")
    save(repo, "code-mode", root=f"{repo.root}-other")
    ours.with_name("rollout-empty.jsonl").touch()
    assert transcripts.paths(Project(str(repo.root))) == [str(ours)]
