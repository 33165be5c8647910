import pytest

from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing import journal, sessions

DAY = 86400


@pytest.fixture
def project(tmp_path):
    return Project(str(tmp_path))


def record(command, time=1, session="one"):
    return {
        "id": command,
        "session": session,
        "time": time,
        "phase": "result",
        "tool": "Bash",
        "outcome": "ok",
        "input": {"command": command},
    }


def commands_of(batch):
    return [[step.command for step in session.steps] for session in batch.sessions]


def test_sessions_and_steps_are_in_the_order_of_time(project):
    journal.append(project, [record("c", time=3), record("a", time=1), record("b", time=2, session="two")])
    assert commands_of(sessions.read(project, {})) == [["b"], ["a", "c"]]


def test_a_call_in_both_the_live_file_and_an_archive_counts_once(project):
    journal.append(project, [record("a")])
    jsonl.append(journal.archive_for_month(project, 1), record("a"))
    assert commands_of(sessions.read(project, {})) == [["a"]]


@pytest.mark.parametrize(
    "fields",
    [
        pytest.param({"phase": "intent"}, id="unfinished"),
        pytest.param({"time": 1e300}, id="impossible time"),
        pytest.param({"input": None}, id="no input"),
    ],
)
def test_an_unusable_record_is_skipped(project, fields):
    journal.append(project, [record("a") | fields, record("b")])
    assert commands_of(sessions.read(project, {})) == [["b"]]


def test_an_archive_is_read_from_where_the_last_read_ended(project):
    jsonl.append(journal.archive_for_month(project, 1), record("a"))
    offsets = sessions.read(project, {}).archive_offsets
    jsonl.append(journal.archive_for_month(project, 1), record("b"))
    assert commands_of(sessions.read(project, offsets)) == [["b"]]


def test_an_archive_that_has_shrunk_is_read_from_its_start(project):
    jsonl.append(journal.archive_for_month(project, 1), record("a"))
    assert commands_of(sessions.read(project, {"1970-01.jsonl": 10_000})) == [["a"]]


def test_the_work_days_are_those_with_a_step(project):
    journal.append(project, [record("a", time=1), record("b", time=2), record("c", time=2 * DAY)])
    assert sessions.read(project, {}).work_days() == ["1970-01-01", "1970-01-03"]
