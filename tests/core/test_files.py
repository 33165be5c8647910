import os
import resource
import stat

import pytest

from tacitlint.core import files, stand_ins
from tacitlint.core.errors import UserError


@pytest.mark.parametrize(
    ("data", "text"),
    [
        pytest.param(b"\xef\xbb\xbfa", "a", id="byte order mark"),
        pytest.param(b"caf\xe9", "caf\ufffd", id="not UTF-8"),
        pytest.param(b"a\0b", stand_ins.BINARY, id="binary"),
    ],
)
def test_source_text(data, text):
    assert files.source_text(data) == text


def test_read_source_does_not_follow_a_link(tmp_path):
    (tmp_path / "target").write_text("text")
    (tmp_path / "link").symlink_to("target")
    assert files.read_source(str(tmp_path / "link")) == ""


def test_text_that_is_written_back_keeps_every_byte(tmp_path):
    data = b"\xef\xbb\xbfcaf\xe9\r\nend"
    path = tmp_path / "a"
    path.write_bytes(data)
    files.write_text(str(path), files.read_text(str(path)))
    assert path.read_bytes() == data


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "script"
    path.touch()
    path.chmod(0o751)
    files.write_text(str(path), "new")
    assert stat.S_IMODE(path.stat().st_mode) == 0o751


def test_a_replaced_file_keeps_its_hard_links(tmp_path):
    (tmp_path / "a").write_text("the old text")
    (tmp_path / "b").hardlink_to(tmp_path / "a")
    files.write_text(str(tmp_path / "a"), "new")
    assert (tmp_path / "b").read_text() == "new"


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a file to someone else")
def test_a_replaced_file_keeps_its_owner(tmp_path):
    path = tmp_path / "a"
    path.touch()
    os.chown(path, 1234, 5678)
    files.write_text(str(path), "new")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_a_linked_file_stays_whole_if_there_is_no_room_for_its_new_text(tmp_path):
    path = tmp_path / "a"
    path.write_text("old")
    (tmp_path / "b").hardlink_to(path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            files.write_text(str(path), "a text of more than ten bytes")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "old"


def test_a_failed_write_leaves_no_temporary_file(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(IsADirectoryError):
        files.write_text(str(tmp_path / "folder"), "text")
    assert os.listdir(tmp_path) == ["folder"]


def test_a_line_is_not_joined_to_one_that_was_cut_short(tmp_path):
    path = tmp_path / "log"
    path.write_text("cut sho")
    files.append_line(str(path), "next")
    assert path.read_text() == "cut sho\nnext\n"


def test_lines_are_split_only_at_line_ends():
    assert files.split_lines("a\fb\r\nc\rd\ne") == ["a\fb\r\n", "c\r", "d\n", "e"]


@pytest.mark.parametrize("name", ["../outside", ".git/hooks/pre-commit", "sub/.GIT/config"])
def test_within_refuses_a_path_outside_the_files(tmp_path, name):
    with pytest.raises(UserError, match="leads outside"):
        files.safe_path(str(tmp_path), name)


def test_a_listing_is_sorted_and_has_nothing_hidden(tmp_path):
    for name in ["z.toml", "a.toml", "b.md", ".hidden.toml", "sub/y.toml"]:
        files.write_text(str(tmp_path / "checks" / name), "")
    assert list(files.listing(str(tmp_path), "checks", ".toml")) == ["checks/a.toml", "checks/z.toml"]
