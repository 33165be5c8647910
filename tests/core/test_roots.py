import ntpath
import os
import sys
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


def test_an_empty_git_folder_makes_no_root(bare_repo):
    (bare_repo.root / "sub/.git").mkdir(parents=True)
    assert roots.find_root(str(bare_repo.root / "sub/a.py")) == str(bare_repo.root)


def test_an_empty_git_file_makes_no_root(bare_repo):
    bare_repo.write({"sub/.git": ""})
    assert roots.find_root(str(bare_repo.root / "sub/a.py")) == str(bare_repo.root)


def test_a_git_root_wins_over_nearer_settings(bare_repo):
    bare_repo.write({"sub/tacitlint.toml": ""})
    assert roots.find_root(str(bare_repo.root / "sub/a.py")) == str(bare_repo.root)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        pytest.param("SRC/A.PY", "src/a.py", id="a file that exists"),
        pytest.param("Src/New/B.py", "src/New/B.py", id="a new file"),
    ],
)
def test_on_a_disk_that_ignores_case_a_path_gets_its_real_spelling(tmp_path, monkeypatch, path, expected):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.py").touch()
    lower_paths = {str(path).lower() for path in tmp_path.rglob("*")}
    monkeypatch.setattr(os.path, "lexists", lambda path: path.lower() in lower_paths)
    assert roots.relative_to(str(tmp_path), str(tmp_path / path)) == expected


@pytest.mark.parametrize("folders", [["src"], ["src", "SRC"]], ids=["new folder", "both folders"])
def test_on_a_disk_that_heeds_case_a_path_keeps_its_spelling(tmp_path, folders):
    for folder in folders:
        (tmp_path / folder).mkdir()
    assert roots.relative_to(str(tmp_path), str(tmp_path / "SRC/a.py")) == "SRC/a.py"


@pytest.mark.parametrize(
    ("platform", "expected"), [("darwin", "caf\u00e9/a.py"), ("linux", "cafe\u0301/a.py")]
)
def test_only_on_macos_a_decomposed_name_is_composed_as_git_does(tmp_path, monkeypatch, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    assert roots.relative_to(str(tmp_path), f"{tmp_path}/cafe\u0301/a.py") == expected


@pytest.mark.parametrize(
    ("platform", "path", "expected"),
    [
        ("win32", "/c/repo/src", "C:/repo/src"),
        ("win32", "/c:/repo", "C:/repo"),
        ("win32", "/d", "D:/"),
        ("win32", "/dev/null", "/dev/null"),
        ("win32", "a/b", "a/b"),
        ("linux", "/c/repo", "/c/repo"),
    ],
)
def test_only_on_windows_a_drive_after_a_slash_is_read(monkeypatch, platform, path, expected):
    monkeypatch.setattr(sys, "platform", platform)
    assert roots.native_path(path) == expected
