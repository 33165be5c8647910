"""The index, searched by BM25 alone."""

import os
from pathlib import Path

import pytest


def recalled_names(repo, query):
    return [result["name"] for result in repo.json("recall", query, code=0)["results"]]


@pytest.fixture
def note_path(repo):
    return Path(repo.json("remember", "About cats", "--name", "pets", code=0)["path"])


@pytest.fixture
def index_path(repo, note_path):
    repo.cli("recall", "cats")
    (path,) = repo.home.rglob("*.sqlite")
    return path


def test_without_a_model_the_result_says_so(repo, note_path):
    report = repo.json("recall", "cats")
    assert report["embedder"] == "bm25"
    assert report["notice"] == "BM25 alone: no model is set up. Run `tacitlint memory setup`."
    assert report["results"][0]["cosine"] is None


def test_without_a_model_doctor_says_so(repo, note_path):
    assert "Recall is BM25 alone" in repo.cli("doctor", code=None).stdout


@pytest.mark.parametrize(
    ("query", "expected_names"),
    [
        pytest.param("cat", ["pets"], id="another form of the word"),
        pytest.param('fix: "cats" AND (NEAR* -^', ["pets"], id="FTS5 syntax"),
        pytest.param("about", ["pets"], id="only a stop word"),
        pytest.param("about dogs", [], id="a stop word beside another"),
        pytest.param("cats \udcff", ["pets"], id="not UTF-8"),
        pytest.param("?!", [], id="no word"),
    ],
)
def test_any_query_is_read_as_words(repo, note_path, query, expected_names):
    assert recalled_names(repo, query) == expected_names


def test_a_chinese_word_is_found_inside_a_sentence(repo):
    repo.cli("remember", "上传文件要校验真实类型", "--name", "upload")
    assert recalled_names(repo, "校验") == ["upload"]


def test_an_edit_is_picked_up_even_with_the_same_size_and_time(repo, note_path, index_path):
    before = note_path.stat()
    note_path.write_text(note_path.read_text().replace("cats", "dogs"))
    os.utime(note_path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert recalled_names(repo, "cats") == []
    assert recalled_names(repo, "dogs") == ["pets"]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"junk" * 999, id="not a database"),
        pytest.param(lambda data: data[:5000], id="cut short"),
    ],
)
def test_a_damaged_index_is_rebuilt(repo, index_path, damage):
    sound_index = index_path.read_bytes()
    index_path.write_bytes(damage(sound_index))
    assert recalled_names(repo, "cats") == ["pets"]
    assert index_path.stat().st_size == len(sound_index)


def test_an_index_that_cannot_be_stored_is_built_in_memory(repo, index_path):
    index_path.unlink()
    index_path.mkdir()
    assert recalled_names(repo, "cats") == ["pets"]
