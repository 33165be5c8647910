"""Whose work a change is."""

import json
import time
from datetime import UTC, datetime

import pytest

from support.repo import PROTECTED, WITH_VALIDATOR

WRITE_FINDING = "echo 'print(1)' > a.py"
LONG_AGO = "2020-01-01T00:00:00"


def prompt(repo, session_id="one"):
    assert repo.hook("UserPromptSubmit", prompt="Go on.", session_id=session_id).notice == ""


def stop(repo, session_id="one", **payload):
    return repo.hook("Stop", session_id=session_id, **payload)


def user_writes(repo, files):
    time.sleep(0.02)  # a tick of the clock that stamps files
    repo.write(files)


@pytest.fixture
def turn(no_print):
    prompt(no_print)
    return no_print


def test_a_shell_call_is_answered_for(turn):
    turn.agent_runs(WRITE_FINDING)
    assert "a.py:1:1" in stop(turn).reason


def test_a_subagents_call_is_answered_for(turn):
    turn.agent_runs(WRITE_FINDING, agent_id="helper")
    assert "a.py:1:1" in stop(turn).reason


def test_a_session_that_only_read_is_not_blamed(turn):
    turn.tool("Read", {"file_path": "tacitlint.toml"})
    user_writes(turn, {"a.py": "print(1)\n"})
    assert stop(turn).answer == {}


def test_a_session_whose_transcript_has_no_call_is_not_blamed(turn, tmp_path):
    transcript = tmp_path / "transcript.jsonl"
    transcript.write_text(json.dumps({"message": {"content": "Hello."}}) + "\n")
    user_writes(turn, {"a.py": "print(1)\n"})
    assert stop(turn, transcript_path=str(transcript)).answer == {}


def test_the_users_edit_between_two_shell_calls_is_theirs(turn):
    turn.agent_runs("ls")
    user_writes(turn, {"a.py": "print(1)\n"})
    turn.agent_runs("ls")
    assert stop(turn).answer == {}


def test_the_users_edit_of_a_file_that_the_agent_wrote_is_theirs(turn):
    turn.agent_writes("a.py", "x = 1\n")
    user_writes(turn, {"a.py": "x = 1\nprint(x)\n"})
    assert stop(turn).answer == {}


def test_the_users_edit_stays_theirs_when_the_agent_edits_the_file_again(turn):
    turn.agent_writes("a.py", "x = 1\n")
    user_writes(turn, {"a.py": "x = 1\nprint(x)\n"})
    turn.agent_writes("a.py", "x = 2\nprint(x)\n")
    assert stop(turn).answer == {}


@pytest.mark.parametrize("editor", ["one", "two"], ids=["by the same session", "by another"])
def test_a_later_edit_does_not_hide_what_the_shell_wrote(turn, editor):
    turn.agent_runs(WRITE_FINDING)
    turn.agent_writes("a.py", "print(1)\nx = 1\n", session_id=editor)
    assert "a.py:1:1" in stop(turn).reason


def test_a_refused_call_ends_when_the_transcript_says(turn, tmp_path):
    turn.hook("PreToolUse", tool_name="Bash", tool_input={"command": "make"}, tool_use_id="refused")
    result = {"type": "tool_result", "tool_use_id": "refused", "is_error": True}
    transcript = tmp_path / "transcript.jsonl"
    transcript.write_text(
        json.dumps({"message": {"content": [result]}, "timestamp": datetime.now(UTC).isoformat()})
    )
    user_writes(turn, {"a.py": "print(1)\n"})
    assert stop(turn, transcript_path=str(transcript)).answer == {}


def test_another_sessions_work_is_not_ours_even_during_our_call(turn):
    prompt(turn, "two")
    turn.try_bash("make test")
    turn.agent_runs(WRITE_FINDING, session_id="two")
    assert stop(turn).answer == {}
    assert "a.py:1:1" in stop(turn, "two").reason


def test_a_session_in_another_repository_does_not_take_the_blame(turn):
    other = turn.beside("other")
    other.git("init", "-q")
    other.write({"tacitlint.toml": ""})
    turn.try_bash("./generate")
    other.try_bash("make test", session_id="two")
    turn.write({"a.py": "print(1)\n"})
    assert "a.py:1:1" in stop(turn).reason


@pytest.fixture
def with_partners(repo):
    repo.add_check("partners", WITH_VALIDATOR)
    repo.commit({"PayHandler.cs": "a", "PayValidator.cs": "a"})
    prompt(repo)
    return repo


def test_another_sessions_half_done_change_is_not_ours(with_partners):
    prompt(with_partners, "two")
    with_partners.agent_writes("PayHandler.cs", "b", session_id="two")
    assert stop(with_partners).answer == {}
    assert "PayHandler.cs" in stop(with_partners, "two").reason


def test_a_partner_counts_whoever_changed_it(with_partners):
    with_partners.agent_writes("PayHandler.cs", "b")
    user_writes(with_partners, {"PayValidator.cs": "b"})
    assert stop(with_partners).answer == {}


def test_an_interrupted_turn_is_reviewed_with_the_next(turn):
    turn.agent_runs(WRITE_FINDING)
    user_writes(turn, {"users.py": "print(2)\n"})
    prompt(turn)
    turn.agent_runs("echo 'x = 1' >> users.py")
    reason = stop(turn).reason
    assert "a.py:1:1" in reason
    assert "users.py" not in reason


def test_a_commit_of_an_interrupted_turn_is_reviewed_with_the_next(turn):
    turn.write({"ship.sh": f"{WRITE_FINDING}; git add a.py; git commit -qm Add"})
    turn.agent_runs("sh ship.sh")
    prompt(turn)
    assert "a.py:1:1" in stop(turn).reason


def test_a_reviewed_turn_is_not_reviewed_again(turn):
    turn.agent_runs(WRITE_FINDING)
    stop(turn)
    prompt(turn)
    turn.agent_runs("echo 'x = 1' >> a.py")
    assert stop(turn).answer == {}


def test_a_command_in_the_background_counts_until_the_turn_ends(turn):
    turn.agent_runs("true", tool_response={"backgroundTaskId": "a"})
    prompt(turn)
    turn.write({"a.py": "print(1)\n"})
    assert "a.py:1:1" in stop(turn).reason


def test_an_mcp_tool_is_answered_for(turn):
    turn.agent_runs("ls")
    user_writes(turn, {"a.py": "print(1)\n"})
    turn.tool("mcp__files__write", {"path": "a.py"}, event="PostToolUse", duration_ms=60_000)
    assert "a.py:1:1" in stop(turn).reason


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(["git worktree add -q ../w", "echo 'print(1)' > ../w/a.py"], id="by its path"),
        pytest.param(["git worktree add -q ../w", f"cd ../w && {WRITE_FINDING}"], id="entered"),
        pytest.param(
            ["git worktree add -qb w '../a b'", f"cd '../a b' && {WRITE_FINDING}"], id="with a space"
        ),
        pytest.param([f"git worktree add -q ../w && cd ../w && {WRITE_FINDING}"], id="made in the same call"),
    ],
)
def test_work_in_another_worktree_is_answered_for(turn, lines):
    for line in lines:
        turn.agent_runs(line)
    assert "a.py:1:1" in stop(turn).reason


def test_what_another_worktree_already_held_is_not_the_sessions(turn):
    turn.git("worktree", "add", "-q", "../w")
    turn.write({"../w/a.py": "print(1)\n"})
    turn.agent_runs("echo 'x = 1' >> ../w/a.py")
    assert stop(turn).answer == {}


def test_the_findings_in_a_fresh_copy_of_a_repository_are_named_and_not_blamed(no_print):
    no_print.write({"users.py": "print(0)\n"})
    prompt(no_print)
    no_print.agent_runs("cp -r . ../copy")
    reply = stop(no_print)
    assert reply.decision is None
    assert "cannot tell whose these uncommitted findings are: no-print at users.py:1:1" in reply.notice


def test_a_commit_that_is_merged_from_a_removed_worktree_is_answered_for(turn):
    turn.write({"../ship.sh": f"{WRITE_FINDING}; git add a.py; git commit -qm Add"})
    turn.agent_runs("git worktree add -q ../w")
    turn.agent_runs("sh ../ship.sh", cwd="../w", agent_id="helper")
    turn.agent_runs("git merge -q w && git worktree remove ../w")
    assert "a.py:1:1" in stop(turn).reason


@pytest.mark.parametrize(
    "script",
    ["git commit -qm Add", "git commit -qm Add; git push -q", "git commit -q --amend --no-edit"],
    ids=["committed", "pushed", "amended"],
)
def test_a_commit_is_answered_for_without_the_old_findings(pushed, script):
    pushed.write({"../ship.sh": f"{WRITE_FINDING}; git add a.py; {script}"})
    prompt(pushed)
    pushed.agent_runs("sh ../ship.sh")
    reason = stop(pushed).reason
    assert "a.py:1:1" in reason
    assert "old.py" not in reason


def test_undoing_a_commit_adds_no_finding(pushed):
    prompt(pushed)
    pushed.agent_runs("git reset -q HEAD~1 && echo 'x = 1' >> old.py")
    assert stop(pushed).answer == {}


@pytest.mark.parametrize(
    "line",
    [
        "rm vendor/a.c",
        "rm -r vendor",
        "echo b > vendor/a.c",
        "mv lib vendor/lib",
        "printf '\\0b' > vendor/logo",
    ],
)
def test_a_change_to_a_protected_file_is_answered_for(repo, line):
    repo.add_check("protected", PROTECTED)
    repo.commit({"vendor/a.c": "a", "vendor/logo": "\0a", "lib/b.c": "b"})
    prompt(repo)
    repo.agent_runs(line)
    assert "this path is protected" in stop(repo).reason


@pytest.fixture
def protected(repo):
    repo.add_check("protected", PROTECTED)
    repo.stage({"vendor/a.c": "a"})
    repo.git("commit", "-qm", "Add", "--date", LONG_AGO)
    return repo


def test_the_users_deletion_is_theirs(protected):
    prompt(protected)
    protected.agent_runs("ls")
    user_writes(protected, {"vendor/a.c": None})
    assert stop(protected).answer == {}


def test_a_deletion_is_answered_for_after_an_edit_in_the_same_folder(repo):
    repo.add_check("protected", PROTECTED | {"paths": ["vendor/*.c"]})
    repo.commit({"vendor/a.c": "a"})
    prompt(repo)
    repo.agent_runs("rm vendor/a.c")
    repo.agent_writes("vendor/README", "Gone.")
    assert "vendor/a.c" in stop(repo).reason


def test_the_users_change_stays_theirs_through_a_stash(protected):
    protected.write({"vendor/a.c": "b"})
    prompt(protected)
    protected.agent_runs("git stash -q && git stash pop -q")
    assert stop(protected).answer == {}


@pytest.mark.parametrize(
    "line", ["git checkout topic -- vendor", "git checkout -q topic && git rebase -q main"]
)
def test_what_git_brings_from_a_branch_is_not_the_sessions(protected, line):
    protected.git("checkout", "-qb", "topic")
    protected.stage({"vendor/a.c": "b"})
    protected.git("commit", "-qm", "Change", "--date", LONG_AGO)
    protected.git("checkout", "-q", "main")
    protected.commit({"other": ""})
    prompt(protected)
    protected.agent_runs(line)
    assert stop(protected).answer == {}


def test_a_filtered_file_that_was_only_checked_out_has_not_changed(protected):
    protected.git("config", "filter.rot.clean", "tr a-z b-za")
    protected.commit({".gitattributes": "vendor/* filter=rot", "vendor/a.c": "xy"})
    prompt(protected)
    protected.agent_runs("touch -d tomorrow vendor/a.c")
    assert stop(protected).answer == {}


def test_a_conflict_does_not_make_an_old_finding_new(pushed):
    pushed.git("config", "merge.conflictStyle", "diff3")
    pushed.git("checkout", "-qb", "topic")
    pushed.commit({"old.py": "print(0); y = 1\n"})
    pushed.git("checkout", "-q", "main")
    pushed.commit({"old.py": "print(0); y = 2\n"})
    prompt(pushed)
    pushed.agent_runs("git merge topic || true")
    assert stop(pushed).answer == {}
