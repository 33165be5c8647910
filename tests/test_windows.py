"""What differs on Windows and macOS, simulated. Paths are in `core/test_roots.py`."""

import os
import sys
import time
import types

import pytest

from tacitlint.core import call_log, files
from tacitlint.core.session import Session
from tacitlint.gates.stop.session_log import SessionLog
from tacitlint.lint import workers

WITHOUT_POSIX_CALLS = """
import os, signal
del os.fork, os.chown, os.sched_getaffinity
del signal.setitimer, signal.SIGPROF, signal.SIGVTALRM, signal.SIGKILL
"""
CLICK_AS_ON_WINDOWS = """
import os, types, click.core
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
"""


def run_at_start(repo, code):
    """Have every Python process of the repository's commands run `code` first."""
    repo.write({"../site/sitecustomize.py": code})
    repo.env["PYTHONPATH"] = str(repo.root.parent / "site")


def test_without_fork_and_timers_a_bad_write_is_refused(no_print):
    run_at_start(no_print, WITHOUT_POSIX_CALLS)
    assert no_print.try_write("a.py", "print(1)\n").decision == "deny"


def test_without_fork_and_chown_a_file_is_fixed(no_print):
    run_at_start(no_print, WITHOUT_POSIX_CALLS)
    pattern = {"language": "python", "match": "print($A)", "fix": "log($A)"}
    no_print.add_check("no-print", {"bad": ["print(x)"], "good": ["log(x)"], "pattern": pattern})
    no_print.write({"a.py": "print(1)\r\n"})
    no_print.cli("check", "--fix")
    assert no_print.read("a.py") == "log(1)\r\n"


def test_without_fork_a_job_that_raises_costs_only_itself(monkeypatch):
    monkeypatch.delattr(os, "fork")
    outcomes = [str(outcome) for _, outcome in workers.run(lambda number: 6 / number, [0, 2])]
    assert outcomes == ["ZeroDivisionError: division by zero", "3.0"]


def test_globs_and_variables_in_arguments_stay_text(no_print):
    run_at_start(no_print, CLICK_AS_ON_WINDOWS)
    no_print.write({"src/a.py": ""})
    no_print.cli("capture", "Never hard-code $HOME.", "--paths", "src/**")
    lessons = "".join(path.read_text() for path in (no_print.root / "papercuts").glob("*.md"))
    assert "Never hard-code $HOME." in lessons
    assert "src/**" in lessons


@pytest.mark.parametrize("refusals", [1, 3])
def test_a_file_is_replaced_once_another_process_has_closed_it(tmp_path, monkeypatch, refusals):
    errors = [PermissionError(13, "Access is denied")] * refusals
    replace = os.replace

    def replace_unless_open(source, target):
        if errors:
            raise errors.pop()
        replace(source, target)

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(os, "replace", replace_unless_open)
    files.write_text(str(tmp_path / "state"), "new", mode=files.PRIVATE)
    assert (tmp_path / "state").read_text() == "new"


def test_the_log_of_calls_is_not_written_in_text_mode(monkeypatch):
    write = os.write
    monkeypatch.setattr(os, "write", lambda file, data: write(file, data.replace(b"\n", b"\r\n")))
    session = Session("text mode")
    session.log(call_log.SHELL, "first", "/repo")
    session.log(call_log.SHELL, "second", "/repo")
    assert len(SessionLog(session.call_log_path).calls) == 2


def test_an_old_file_that_has_just_been_written_has_no_reliable_stamp(monkeypatch):
    now = 1_800_000_000_123_456_700
    status = types.SimpleNamespace(st_size=1, st_ino=1, st_ctime_ns=now - 10**12, st_mtime_ns=now)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(time, "time_ns", lambda: now)
    assert files.reliable_stamp(status) is None


def test_a_project_is_guarded_through_a_linked_folder_as_tmp_is_on_macos(no_print):
    link = no_print.root.parent / "link"
    link.symlink_to(no_print.root)
    call = {"file_path": str(link / "a.py"), "content": "print(1)\n"}
    assert no_print.tool("Write", call, cwd=str(link)).decision == "deny"
