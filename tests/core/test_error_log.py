import time

import pytest

from tacitlint.core import error_log, files, jsonl

pytestmark = pytest.mark.usefixtures("empty_home")

DAY = 24 * 60 * 60


def test_only_errors_of_the_last_week_are_returned():
    jsonl.append(error_log.path(), {"time": time.time() - 8 * DAY, "where": "Stop", "cause": "old"})
    error_log.record("Stop", "new")
    assert error_log.last_week() == [error_log.LoggedError("Stop", "new")]


def test_a_full_log_is_set_aside():
    files.write_text(error_log.path(), "x" * (2**20 + 1))
    error_log.record("Stop", "new")
    assert files.size(error_log.path()) < 100
    assert files.size(f"{error_log.path()}.old") > 2**20


def test_a_wrongly_typed_line_costs_only_itself():
    jsonl.append(error_log.path(), {"time": "x", "where": "Stop", "cause": "damaged"})
    error_log.record("Stop", "new")
    assert error_log.last_week() == [error_log.LoggedError("Stop", "new")]


def test_a_cause_is_redacted():
    error_log.record("Stop", "git failed for https://me:swordfish@host/r")
    assert error_log.last_week()[0].cause == "git failed for https://[redacted]@host/r"
