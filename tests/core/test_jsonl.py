import pytest

from tacitlint.core import jsonl
from tacitlint.core.errors import UserError


def test_damaged_lines_are_skipped(tmp_path):
    path = tmp_path / "log"
    path.write_text('\ufeff{"a": 1}\n<<<<<<< HEAD\n[1]\n{"cut\n{"a": 2}\n', encoding="utf-8")
    assert list(jsonl.read(str(path))) == [{"a": 1}, {"a": 2}]


def test_reading_can_resume_at_an_offset(tmp_path):
    path = tmp_path / "log"
    jsonl.append(str(path), {"a": 1})
    offset = path.stat().st_size
    jsonl.append(str(path), {"a": 2})
    assert list(jsonl.read(str(path), offset)) == [{"v": 1, "a": 2}]


def test_appending_nothing_creates_no_file(tmp_path):
    jsonl.append(str(tmp_path / "log"))
    assert not (tmp_path / "log").exists()


def test_a_wrongly_typed_line_is_skipped(tmp_path):
    path = tmp_path / "log"
    path.write_text('{"a": "1"}\n{}\n{"a": 2}\n{"a": 3, "b": []}\n')
    assert list(jsonl.read(str(path), types={"a": int, "b": str | None})) == [{"a": 2}]


def test_a_line_of_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "log"
    path.write_text('{"v": 2, "a": "changed its type"}\n')
    with pytest.raises(UserError, match="log: `version` is 2, which needs a newer tacitlint"):
        list(jsonl.read(str(path), types={"a": int}))


def test_a_file_of_a_newer_format_is_not_replaced(tmp_path):
    path = tmp_path / "log"
    path.write_text('{"v": 1}\n{"v": 2}\n')
    with pytest.raises(UserError, match="needs a newer tacitlint"):
        jsonl.replace(str(path), [{"a": 1}])
    assert path.read_text() == '{"v": 1}\n{"v": 2}\n'
