import json

import pytest

from tacitlint.core.errors import UserError
from tacitlint.llm.providers import claude
from tacitlint.llm.request import BadAnswer

RESULT = {"type": "result", "structured_output": {"sum": 2}}


def ask():
    return claude.ask("Add 1 and 1.", {"type": "object"}, "haiku")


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
