import jsonschema
import pytest

from tacitlint.core import schema
from tacitlint.core.errors import UserError
from tacitlint.core.schema import Key

VALUES = ["", "a", [], [""], ["a", "b"], ["a", 1], True, False, -1, 0, 1, 1.5, {}, {"a": 1}]
KEYS = {
    "name": Key(schema.TEXT, "What it is called.", required=True),
    "sides": Key(schema.TEXTS, "Where it applies.", choices=("left", "right")),
    "limit": Key(schema.COUNT, "How many.", 3),
}


@pytest.mark.parametrize("name", ["TEXT", "ANY_TEXT", "TEXTS", "FLAG", "COUNT", "TABLE"])
def test_a_type_accepts_what_its_json_schema_does(name):
    value_type = getattr(schema, name)
    validator = jsonschema.Draft202012Validator(value_type.json_schema)
    assert list(filter(value_type.accepts, VALUES)) == list(filter(validator.is_valid, VALUES))


def test_defaults_are_filled_in():
    assert schema.read_table({"name": "a"}, KEYS) == {"name": "a", "sides": [], "limit": 3}


def test_one_string_becomes_a_list():
    assert schema.read_table({"name": "a", "sides": "left"}, KEYS)["sides"] == ["left"]


@pytest.mark.parametrize(
    ("table", "error"),
    [
        pytest.param({}, "`t.name` is missing. Add it: What it is called.", id="missing"),
        pytest.param({"nmae": "a"}, "unknown key `t.nmae`. Did you mean `name`?", id="misspelt"),
        pytest.param({"zzz": "a"}, "Known: name, sides, limit.", id="unknown"),
        pytest.param({"name": 1}, "`t.name` must be a string that is not empty, not 1.", id="wrong type"),
        pytest.param({"name": "a", "sides": ["up"]}, "one of left, right, not 'up'.", id="wrong choice"),
    ],
)
def test_an_invalid_table(table, error):
    with pytest.raises(UserError) as raised:
        schema.read_table(table, KEYS, prefix="t.")
    assert error in str(raised.value)


@pytest.mark.parametrize(
    ("data", "remedy"),
    [
        pytest.param(b'a = "caf\xe9"', "Save it as UTF-8", id="not UTF-8"),
        pytest.param(rb'regex = "\d"', "Put a regex in 'single quotes'", id="backslash in double quotes"),
    ],
)
def test_invalid_toml_gets_a_remedy(data, remedy):
    with pytest.raises(UserError, match=remedy):
        schema.parse_toml(data)
