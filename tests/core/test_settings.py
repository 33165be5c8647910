import pytest

from tacitlint.core import settings
from tacitlint.core.errors import UserError


@pytest.mark.parametrize(
    ("sources", "file"),
    [
        pytest.param(
            {"tacitlint.toml": b"", "pyproject.toml": b"[tool.tacitlint]"}, "tacitlint.toml", id="both"
        ),
        pytest.param({"pyproject.toml": b"[tool.tacitlint]"}, "pyproject.toml", id="pyproject"),
        pytest.param({"pyproject.toml": b"[tool.ruff]"}, None, id="pyproject with other tools"),
        pytest.param({"pyproject.toml": b"[project]"}, None, id="pyproject with no tools"),
    ],
)
def test_which_file_holds_the_settings(sources, file):
    assert settings.parse_shared(sources).file == file


def test_a_folder_is_normalized():
    assert settings.parse_shared({"tacitlint.toml": rb"checks = '.\lint\checks\'"}).checks == "lint/checks"


def test_requires_must_be_a_version_range():
    with pytest.raises(UserError, match=r"^tacitlint\.toml: `requires` must be a version range"):
        settings.parse_shared({"tacitlint.toml": b"requires = 'latest'"})


def test_an_error_in_the_personal_settings_names_their_file():
    with pytest.raises(UserError, match=r"^settings\.toml: `observe` must be true or false"):
        settings.parse_personal("settings.toml", b"observe = 'no'")
