import re

import pytest

from tacitlint.lint import reference


def keys_under(heading):
    """The labels of the keys in one section of the text."""
    sections = re.split(r"\n(?! )", reference.as_text())
    (section,) = [section for section in sections if section.startswith(heading)]
    return {line.strip().partition(":")[0] for line in section.splitlines()[1:]}


def test_the_text_has_a_section_for_each_kind():
    kinds = "grep pattern query python command path require cochange leftover commit"
    assert re.findall(r"(?m)^\[(\w+)\] \S", reference.as_text()) == kinds.split()


@pytest.mark.parametrize(
    ("heading", "keys"),
    [
        pytest.param("[command]", {"match", "require", "unless", "within", "regex"}, id="none required"),
        pytest.param("[cochange]", {"with (required)", "all", "if_exists", "when"}, id="one required"),
    ],
)
def test_a_section_lists_its_kinds_keys(heading, keys):
    assert keys_under(heading) == keys


def test_the_message_is_a_required_top_level_key():
    assert "message (required)" in keys_under("Top-level keys")


def test_a_keys_choices_end_its_line():
    assert re.search(r"(?m)^  on: .* add \| modify \| delete$", reference.as_text())
