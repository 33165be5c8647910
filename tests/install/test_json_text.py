"""Edits of JSON text that keep every other byte."""

import pytest

from tacitlint.install.json_text import JsonText

PATH = ("hooks", "Stop")
ITEM = {"command": 'echo "é"'}
TEXTS = {
    "one line": '{"a": 1}',
    "tabs, CRLF and a BOM": '\ufeff{\r\n\t"a": [1, 2]\r\n}\r\n',
    "comments": '// é😀\n{\n  /* "hooks": 1, */\n  "a": "http://b" // last\n  // more\n} // end',
    "a comment before the brace": '{\n  "a": 1 /* last */ }',
    "comments and CRLF": '{\r\n  "a": 1 // last\r\n}\r\n',
    "trailing commas": '{\n  "a": [1, ",]",],\n  "hooks": {"Stop": [1,],}, // last\n}\n',
    "a comma on its own line": '{\n  "a": 1\n  ,\n}',
    "trailing spaces": '{  \n  "a": 1  \n}  \n',
    "an empty object": "{}\n",
    "an empty object on two lines": "{\n}",
    "only a comment inside": "{\n  // nothing yet\n}",
    "empty hooks": '{\n  "hooks": {}\n}\n',
    "an empty list": '{"hooks": { "Stop": [ ] }}',
    "another's item": '{\n    "hooks": {\n        "Stop": [{\n            "a": 1\n        }]\n    }\n}',
    "an exponent and an escaped key": '{"a": 1e+5, "\\u0068ooks": {"b": [2E+1]}}',
    "a repeated key": '{"hooks": 1, "hooks": {"b": 2}}',
    "nothing": "",
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_an_item_is_added_last_and_the_other_values_stay(text):
    expected = JsonText(text).value
    expected.setdefault("hooks", {}).setdefault("Stop", []).append(ITEM)
    settings = JsonText(text)
    settings.append(PATH, ITEM)
    assert JsonText(settings.text).value == expected


@pytest.mark.parametrize("order", [1, -1], ids=["first in, first out", "last in, first out"])
@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_removing_what_was_added_gives_the_text_back(text, order):
    settings = JsonText(text)
    settings.append(PATH, ITEM)
    settings.set(("servers", "ours"), ITEM)
    added = [(*PATH, len(settings.get(PATH)) - 1), ("servers", "ours")]
    settings = JsonText(settings.text)
    for path in added[::order]:
        settings.remove(path)
    assert settings.text == text


def test_a_new_member_follows_the_layout_and_leaves_a_comment_with_its_line():
    settings = JsonText('{\r\n\t"a": 1 // about a\r\n}')
    settings.set(("b",), [2])
    assert settings.text == '{\r\n\t"a": 1, // about a\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}'


def test_a_value_is_replaced_in_place():
    settings = JsonText('{"a": [1, /* old */ 2, 3]}')
    settings.set(("a", 1), "new")
    assert settings.text == '{"a": [1, /* old */ "new", 3]}'


def test_a_removal_does_not_pull_the_next_member_into_a_comment():
    settings = JsonText('{ // note\n  "a": 1, "b": 2\n}')
    settings.remove(("a",))
    assert settings.value == {"b": 2}


@pytest.mark.parametrize(
    "text", ["{oops", '{"a": 1 "b": 2}', '{"a": [,]}', '{"a": 1,,}', "{} {}", "{/* }", "[]"]
)
def test_invalid_text_is_refused(text):
    with pytest.raises(ValueError, match=r"line 1|must hold an object"):
        JsonText(text)


def test_a_value_of_another_type_is_not_overwritten():
    with pytest.raises(ValueError, match="`hooks` must be an object"):
        JsonText('{"hooks": null}').append(PATH, ITEM)
