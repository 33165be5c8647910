import json

import pytest

from tacitlint.llm.askers import ProviderAsker
from tacitlint.llm.request import Request, object_schema

SCHEMA = object_schema(sum={"type": "integer"})
REQUEST = Request("draft", "Add 1 and 1.", SCHEMA)

GOOD = json.dumps({"structured_output": {"sum": 2}})
INCOMPLETE = json.dumps({"structured_output": {}})
PROSE = json.dumps({"result": "It is two."})


@pytest.fixture
def reports():
    return []


@pytest.fixture
def asker(fake_claude, reports):
    return ProviderAsker("haiku", None, reports.append)


@pytest.mark.parametrize("bad", [pytest.param(PROSE, id="prose"), pytest.param(INCOMPLETE, id="incomplete")])
def test_a_bad_answer_is_asked_again(fake_claude, asker, bad):
    fake_claude.replies(bad, GOOD)
    assert asker.ask([REQUEST]) == {REQUEST.key: {"sum": 2}}


def test_the_model_is_told_what_was_wrong_with_its_answer(fake_claude, asker):
    fake_claude.replies(INCOMPLETE, GOOD)
    asker.ask([REQUEST])
    assert "'sum' is a required property" in fake_claude.prompts[1]


def test_a_bad_answer_is_named_to_the_user(fake_claude, asker, reports):
    fake_claude.replies(PROSE, GOOD)
    asker.ask([REQUEST])
    assert reports[-1].startswith(f"The answer to {REQUEST.key} was rejected")


def test_a_second_bad_answer_is_a_problem(fake_claude, asker):
    fake_claude.replies(INCOMPLETE, PROSE, GOOD)
    asker.ask([REQUEST])
    assert asker.problems == [
        f"`claude` gave no usable answer to {REQUEST.key}: it is prose, not the JSON that was asked for."
    ]


def test_a_later_run_asks_again_what_got_no_usable_answer(fake_claude, asker, reports):
    fake_claude.replies(INCOMPLETE, INCOMPLETE, GOOD)
    asker.ask([REQUEST])
    assert ProviderAsker("haiku", None, reports.append).ask([REQUEST]) == {REQUEST.key: {"sum": 2}}


def test_asking_again_counts_towards_the_cap(fake_claude, reports):
    fake_claude.replies(PROSE, GOOD)
    ProviderAsker("haiku", 1, reports.append).ask([REQUEST])
    assert fake_claude.prompts == ["Add 1 and 1."]


def test_after_a_failure_only_the_four_calls_under_way_can_fail_too(fake_claude, asker):
    fake_claude.replies(stderr="Please log in", code=1)
    asker.ask([Request("draft", f"Add 1 and {number}.", SCHEMA) for number in range(12)])
    assert 1 <= len(asker.problems) <= 4
