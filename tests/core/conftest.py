import pytest


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    """A new folder for the caches and logs of the code that a test calls in this process."""
    folder = tmp_path / "tacitlint-home"
    monkeypatch.setenv("TACITLINT_HOME", str(folder))
    return folder
