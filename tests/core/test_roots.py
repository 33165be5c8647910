import ntpath
import types

import pytest

from tacitlint.core import roots


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        pytest.param("C:\\repo\\src\\a.py", "src/a.py", id="other case and slashes"),
        pytest.param("D:\\x.py", None, id="other drive"),
        pytest.param("C:\\repository\\x.py", None, id="longer name"),
    ],
)
def test_windows_paths_are_made_relative(monkeypatch, path, expected):
    monkeypatch.setattr(roots, "os", types.SimpleNamespace(path=ntpath))
    assert roots.relative_to("c:/repo", path) == expected


def test_outside_git_the_root_is_the_nearest_folder_with_settings(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/tacitlint.toml").touch()
    assert roots.find_root(str(tmp_path / "a/b/c.py")) == str(tmp_path / "a")


def test_a_git_root_wins_over_nearer_settings(bare_repo):
    bare_repo.write({"sub/tacitlint.toml": ""})
    assert roots.find_root(str(bare_repo.root / "sub/a.py")) == str(bare_repo.root)
