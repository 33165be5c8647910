import pytest

from tacitlint.llm.providers.prompting import parse_reply
from tacitlint.llm.request import BadAnswer


@pytest.mark.parametrize(
    "reply",
    [
        pytest.param(' {"a": [{"b": 1}]}\n', id="plain"),
        pytest.param('```json\r\n{"a": [{"b": 1}]}\r\n```', id="fenced"),
        pytest.param('[Note] Here:\n{"a": [{"b": 1}]}\n{That} is all.', id="amid prose"),
        pytest.param('{\n"a": [\n{"b": 1}\n]\n}', id="not indented"),
        pytest.param('{"a": []}\nNo, rather:\n{"a": [{"b": 1}]}', id="corrected"),
    ],
)
def test_the_answer_is_the_last_object_in_the_reply(reply):
    assert parse_reply(reply) == {"a": [{"b": 1}]}


@pytest.mark.parametrize(
    "reply",
    [
        pytest.param("It is two.", id="prose"),
        pytest.param("", id="empty"),
        pytest.param('{"a": [{"b": 1}', id="cut off"),
        pytest.param("[" * 100_000, id="nested too deeply"),
    ],
)
def test_a_reply_with_no_object_is_a_bad_answer(reply):
    with pytest.raises(BadAnswer, match="no valid JSON object"):
        parse_reply(reply)
