import pytest

from tacitlint.core import front_matter
from tacitlint.core.errors import UserError


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        pytest.param("Body\n", {}, id="no header"),
        pytest.param("---\n# Title\n---\nBody\n", {}, id="a heading between rules"),
        pytest.param("\ufeff---\r\nhits: 2\r\n---\r\n", {"hits": "2"}, id="as saved on Windows"),
        pytest.param("---\npaths:\n  - *.py\n---\n", {"paths": ["*.py"]}, id="unquoted glob"),
        pytest.param("---\nabout: Don't: ever\n---\n", {"about": "Don't: ever"}, id="colon in a value"),
        pytest.param(
            "---\na: \"x\" or y\nb: 'x' too\nc: 'it''s' # kept\n---\n",
            {"a": '"x" or y', "b": "'x' too", "c": "it's"},
            id="quoted first words",
        ),
    ],
)
def test_read(text, fields):
    assert front_matter.read(text) == fields


def test_invalid_yaml_is_an_error_with_a_remedy():
    with pytest.raises(UserError, match=r"not valid YAML .* Put the value in quotes"):
        front_matter.read("---\npaths: [a\n---\n")


def test_split_stops_at_the_first_closing_line():
    assert front_matter.split("---\na: b\n---\nBody\n---\n") == ("---\na: b\n---\n", "Body\n---\n")


@pytest.mark.parametrize("fields", [{}, {"name": "名: it's", "paths": ["*.py"]}], ids=["none", "some"])
def test_rendered_fields_are_read_back(fields):
    assert front_matter.read(front_matter.render(fields)) == fields
