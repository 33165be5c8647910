import pytest

from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing import calls, journal
from tacitlint.learn.observing.backfill import backfill
from tacitlint.learn.observing.tool_call import ToolCall

CALL = ToolCall("id", "session", "shell", command="ls")
TIME = 1_700_000_000


class OneCall:
    """Transcripts that each hold the same call."""

    def finished_calls(self, project, path):
        yield CALL, TIME


@pytest.fixture
def project(tmp_path):
    return Project(str(tmp_path))


def test_a_call_in_two_transcripts_is_added_once(project):
    assert backfill(project, OneCall(), ["a", "b"]) == 1


def test_a_call_that_has_been_archived_is_not_added_again(project):
    jsonl.append(
        journal.archive_for_month(project, TIME), calls.observation(project, CALL, calls.RESULT, TIME)
    )
    assert backfill(project, OneCall(), ["a"]) == 0


def test_a_call_of_which_only_the_intent_was_observed_is_added(project):
    journal.append(project, [calls.observation(project, CALL, calls.INTENT, TIME)])
    assert backfill(project, OneCall(), ["a"]) == 1
