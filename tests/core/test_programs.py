import sys

from tacitlint.core import programs


def add_program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#!/bin/sh\n")
    path.chmod(0o755)
    return str(path)


def test_a_program_in_the_working_directory_is_not_found(tmp_path, monkeypatch):
    add_program(tmp_path / "git")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".:")
    assert programs.find("git") is None


def test_on_windows_npms_batch_file_is_found_and_not_its_shell_script(tmp_path, monkeypatch):
    add_program(tmp_path / "codex")
    batch_file = add_program(tmp_path / "codex.cmd")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "win32")
    assert programs.find("codex") == batch_file


def test_on_windows_the_shell_is_found_beside_git(tmp_path, monkeypatch):
    add_program(tmp_path / "Git/cmd/git.exe")
    shell = add_program(tmp_path / "Git/bin/sh.exe")
    monkeypatch.setenv("PATH", str(tmp_path / "Git/cmd"))
    monkeypatch.setattr(sys, "platform", "win32")
    assert programs.find_sh() == shell
