from tacitlint.core import jsonl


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
