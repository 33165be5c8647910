import pytest


@pytest.mark.parametrize(
    "options",
    [
        pytest.param(["--regex", r"print\("], id="regex"),
        pytest.param(["-l", "python", "--pattern", "print($A)"], id="pattern"),
        pytest.param(["-l", "python", "--query", "(call) @call"], id="query"),
    ],
)
def test_a_match_is_a_warning_even_where_tacitlint_is_not_set_up(bare_repo, options):
    bare_repo.write({"a.py": "x = 1\nprint(x)\n"})
    (finding,) = bare_repo.json("try", *options, code=0)["findings"]
    assert (finding["path"], finding["line"], finding["severity"]) == ("a.py", 2, "warning")


def test_tree_prints_the_syntax_of_a_snippet(bare_repo):
    assert "argument_list" in bare_repo.cli("try", "-l", "python", "--tree", "f(x)").stdout


@pytest.mark.parametrize(
    "options",
    [
        pytest.param([], id="nothing to try"),
        pytest.param(["--pattern", "a"], id="no language"),
        pytest.param(["-l", "python", "--regex", "a", "--pattern", "a"], id="two things to try"),
    ],
)
def test_wrong_options_are_a_usage_error(bare_repo, options):
    assert "Give --regex, or --language" in bare_repo.cli("try", *options, code=2).stderr


def test_a_regex_also_matches_in_comments_and_a_pattern_does_not(bare_repo):
    bare_repo.write({"a.py": "f(1)\n# f(2)\n"})
    assert len(bare_repo.json("try", "--regex", r"f\(")["findings"]) == 2
    assert len(bare_repo.json("try", "-l", "python", "--pattern", "f($A)")["findings"]) == 1


def test_tree_names_the_field_of_each_node(bare_repo):
    assert "function: identifier 'f'" in bare_repo.cli("try", "-l", "py", "--tree", "f(1)").stdout


def test_tree_works_for_a_language_that_only_patterns_know(bare_repo):
    assert bare_repo.cli("try", "-l", "ruby", "--tree", "42").stdout == "program\n  integer '42'\n"
