import shutil


def test_a_file_that_is_named_and_also_in_a_named_folder_counts_once(no_print):
    no_print.write({"src/a.py": "print(1)\n", "src2/b.py": "print(1)\n"})
    assert no_print.found("src", "src/a.py") == ["src/a.py:1"]


def test_a_path_outside_the_repository_is_an_error(no_print):
    assert "Run tacitlint in the repository that holds it" in no_print.cli("check", "..", code=2).stderr


def test_outside_git_every_file_is_checked(no_print):
    shutil.rmtree(no_print.root / ".git")
    no_print.write({"src/a.py": "print(1)\n"})
    assert no_print.found() == ["src/a.py:1"]
