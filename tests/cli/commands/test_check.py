import pytest

from support.repo import NO_PRINT


def test_text_output(repo):
    repo.add_check("no-print", {"why": "Stdout carries the protocol."} | NO_PRINT)
    repo.write({"src/a.py": "if 名:\n\t名 = print(名)\n", "b.py": ""})
    assert repo.cli("check", code=1).stdout == (
        "error[no-print]: Log, do not print.\n"
        " --> src/a.py:2:6\n"
        "  |\n"
        "2 |     名 = print(名)\n"
        "  |          ^^^^^^^^^\n"
        "  = why: Stdout carries the protocol.\n"
        "\n"
        "Found 1 error. Ran 1 check on 2 files.\n"
    )


def test_paths_are_relative_to_the_folder_and_ignored_files_are_left_out(no_print):
    no_print.write(
        {".gitignore": "gen/\n"} | dict.fromkeys(["src/a.py", "src/gen/b.py", "c.py"], "print(1)\n")
    )
    assert no_print.found() == ["c.py:1", "src/a.py:1"]
    assert no_print.found(".", cwd="src") == ["src/a.py:1"]
    assert no_print.found("gen/b.py", cwd="src") == ["src/gen/b.py:1"]
    assert "nope.py does not exist" in no_print.cli("check", "nope.py", code=2).stderr


def test_the_index_and_ranges_are_read_from_git_alone(no_print):
    no_print.stage({"a.py": "print(1)\n"})
    no_print.write({"a.py": "log(1)\n", "b.py": "print(2)\n"})
    assert no_print.found("--staged") == ["a.py:1"]
    no_print.git("commit", "-qm", "Add")
    assert no_print.found("--from-ref", "HEAD~") == ["a.py:1"]
    assert no_print.read("a.py") == "log(1)\n"
    assert "`nope` is not a commit" in no_print.cli("check", "--from-ref", "nope", code=2).stderr


def test_warnings_do_not_fail_and_lessons_do_not_trip_their_checks(repo):
    repo.add_check("todo", {"severity": "warning", "bad": ["XXX"], "good": ["x"], "grep": {"regex": "XXX"}})
    repo.write({"papercuts/a.md": "- No XXX.\n", "CLAUDE.md": "No XXX.\n", "a.txt": "XXX\n"})
    assert repo.found(code=0) == ["a.txt:1"]


def test_a_repository_that_has_not_opted_in_is_no_all_clear(bare_repo):
    assert "tacitlint init" in bare_repo.cli("check", code=2).stderr


def test_settings_may_stand_in_pyproject(no_print):
    settings = '[tool.tacitlint]\nexclude = ["{old,older}/"]\n'
    no_print.write(
        {"tacitlint.toml": None, "pyproject.toml": settings, "old/a.py": "print(1)", "b.py": "print(1)"}
    )
    assert no_print.found() == ["b.py:1"]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        pytest.param("--staged a.py", "Give only one of", id="two modes"),
        pytest.param("--staged --fix", "work on whole files", id="fix of the index"),
        pytest.param("--diff --format json", "takes no --format", id="patch as JSON"),
        pytest.param("--to-ref HEAD", "--to-ref needs --from-ref", id="range with no start"),
    ],
)
def test_options_that_do_not_go_together(repo, options, error):
    assert error in repo.cli("check", *options.split(), code=2).stderr
