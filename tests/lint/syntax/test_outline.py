import pytest

from tacitlint.core.errors import UserError
from tacitlint.lint.syntax import outline


def test_a_grammar_with_a_wheel_gives_the_names_of_fields():
    assert outline.render("f(é)", "python").splitlines() == [
        "module",
        "  expression_statement",
        "    call",
        "      function: identifier 'f'",
        "      arguments: argument_list",
        "        identifier 'é'",
    ]


def test_a_language_of_pattern_needs_no_wheel():
    assert outline.render("[1, [true]]", "json").splitlines() == [
        "document",
        "  array",
        "    number '1'",
        "    array",
        "      true 'true'",
    ]


def test_any_other_language_names_the_wheel_to_install():
    with pytest.raises(UserError, match="pip install tree-sitter-elm"):
        outline.render("a = 1", "elm")
