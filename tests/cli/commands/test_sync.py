import pytest


@pytest.mark.parametrize("options", ["--draft", "--requests out"])
def test_check_does_not_go_with_a_model(repo, options):
    assert "--check asks no model" in repo.cli("sync", "--check", *options.split(), code=2).stderr
