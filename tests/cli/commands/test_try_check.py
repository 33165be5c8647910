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
