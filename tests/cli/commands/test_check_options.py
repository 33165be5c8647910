import pytest


@pytest.mark.parametrize(
    ("options", "error"),
    [
        pytest.param("--staged a.py", "Give only one of", id="two modes"),
        pytest.param("--staged --fix", "work on whole files", id="fix of the index"),
        pytest.param("--diff --format json", "takes no --format", id="patch as JSON"),
        pytest.param("--to-ref HEAD", "--to-ref needs --from-ref", id="range with no start"),
    ],
)
def test_options_that_do_not_go_together(repo, options, error):
    assert error in repo.cli("check", *options.split(), code=2).stderr
