from tacitlint.lint import reference


def test_the_format_is_printed_as_text_even_where_tacitlint_is_not_set_up(bare_repo):
    assert bare_repo.cli("schema", "--format", "text").stdout == f"{reference.as_text()}\n"
