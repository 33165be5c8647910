import json
import os
from unittest import mock

import pytest

from support.clients import claude_code
from support.scripted_model import serve
from tacitlint.core.errors import UserError
from tacitlint.llm.providers import claude as provider
from tacitlint.llm.providers import process
from tacitlint.llm.request import BadAnswer

RESULT = {"type": "result", "structured_output": {"sum": 2}}


def ask():
    return provider.ask("Add 1 and 1.", {"type": "object"}, "haiku")


@pytest.mark.parametrize(
    "printed", [pytest.param(RESULT, id="plain"), pytest.param([{"type": "system"}, RESULT], id="verbose")]
)
def test_the_answer_is_the_structured_output(fake_claude, printed):
    fake_claude.replies(json.dumps(printed))
    assert ask() == {"sum": 2}


@pytest.mark.parametrize(
    ("stdout", "stderr", "cause"),
    [
        pytest.param("Starting", "unknown option\n", "unknown option", id="stderr comes first"),
        pytest.param("Please log in\n", "", "Please log in", id="text that is no JSON"),
        pytest.param("", "", "it printed nothing", id="silence"),
        pytest.param('[{"type": "system"}]', "", '[{"type": "system"}]', id="messages without a result"),
        pytest.param("", "x" * 1000, "x" * 300, id="long output is cut"),
    ],
)
def test_a_run_with_no_result_gives_its_exit_code_and_output(fake_claude, stdout, stderr, cause):
    fake_claude.replies(stdout, stderr=stderr, code=3)
    with pytest.raises(UserError) as failure:
        ask()
    assert str(failure.value) == f"`claude` failed with exit code 3: {cause}"


def test_prose_is_a_bad_answer(fake_claude):
    fake_claude.replies(json.dumps({"type": "result", "result": "It is two."}))
    with pytest.raises(BadAnswer, match="it is prose"):
        ask()


def test_a_program_that_cannot_be_started_is_named(fake_claude):
    fake_claude.replies("")
    fake_claude.program.write_text(f"#!{fake_claude.folder}/uninstalled-node\n")
    with pytest.raises(UserError, match="`claude` could not be started"):
        ask()


def test_a_client_that_hangs_is_stopped(fake_claude, monkeypatch):
    fake_claude.replies("")
    fake_claude.program.write_text("#!/bin/sh\nexec sleep 60\n")
    monkeypatch.setattr(process, "_TIMEOUT_SECONDS", 0.1)
    with pytest.raises(UserError, match=r"`claude` gave no answer within 0.1 s"):
        ask()


def test_the_real_client_is_understood_with_colour_and_logging_on(claude, system, tmp_path):
    settings = {"verbose": True, "env": {"ANTHROPIC_LOG": "debug", "FORCE_COLOR": "3", "LC_ALL": "C"}}
    with serve([{"name": "StructuredOutput", "input": {"sum": "二"}}]) as model:
        env = claude_code.configure(tmp_path, model)
        (tmp_path / ".claude/settings.json").write_text(json.dumps(settings))
        with mock.patch.dict(os.environ, env | {"PATH": f"{claude.parent}:{system}"}, clear=True):
            assert ask() == {"sum": "二"}
