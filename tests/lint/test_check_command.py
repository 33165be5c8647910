import json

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


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("checks/x.toml", 'message = "a"\nbad = [\n', "checks/x.toml: is not valid TOML"),
        ("checks/x.toml", 'mesage = "a"\n', "unknown key `mesage`. Did you mean `message`?"),
        ("checks/x.toml", 'message = "a"\n', "exactly one of [grep]"),
        ("checks/x.toml", 'message = "a"\n[grep]\nregex = "("\n', "`regex` is not a valid Python regex"),
        ("checks/x.toml", 'message = "a"\n[grep]\nregex = "a"\n', "`bad` is missing"),
        ("checks/x.toml", 'message = "a"\n[grep]\nregex = "a"\nbad = ["a"]\n', "Move it above"),
        ("checks/x.toml", 'message = "a"\nseverity = "fatal"\n', "must be one of error, warning, off"),
        ("checks/x.toml", "version = 2\nnew = 1\n", "needs a newer tacitlint"),
        ("tacitlint.toml", "exclude = 3\n", "tacitlint.toml: `exclude` must be a string or a list"),
        ("tacitlint.toml", 'requires = ">=99"\nnew = 1\n', "asks for tacitlint >=99"),
        ("tacitlint.toml", 'checks = "../x"\n', "inside the repository"),
    ],
)
def test_bad_input_names_the_file_the_key_and_the_remedy(repo, name, text, said):
    repo.write({name: text})
    assert said in repo.cli("check", code=2).stderr
    assert said in repo.try_write("a.py", "x").notice


def test_settings_may_stand_in_pyproject(no_print):
    settings = '[tool.tacitlint]\nexclude = ["{old,older}/"]\n'
    no_print.write(
        {"tacitlint.toml": None, "pyproject.toml": settings, "old/a.py": "print(1)", "b.py": "print(1)"}
    )
    assert no_print.found() == ["b.py:1"]


def test_a_check_that_fails_its_examples_cannot_block(repo):
    repo.add_check("wide", {"bad": ["IList"], "good": ["List"], "grep": {"regex": "List"}})
    repo.add_check("no-print", NO_PRINT)
    assert "FAIL wide\n     flags its good example `List`" in repo.cli("test", code=1).stdout
    repo.cli("test", "no-print")
    reply = repo.try_write("a.cs", "List a;")
    assert reply.decision is None and "cannot block" in reply.notice
    repo.cli("check", code=2)


def test_waive_existing_writes_comments_only_where_they_are_safe(repo):
    repo.add_check("x", {"bad": ["BAD"], "good": ["ok"], "grep": {"regex": "BAD"}})
    repo.write({"a.py": 'if a:\r\n    BAD\r\ns = """\r\nBAD"""\r\n', "b.tsx": "x = <a>\n  <BAD />\n</a>\n"})
    report = json.loads(repo.cli("check", "--waive-existing", "x", "--format", "json", code=1).stdout)
    assert [(finding["path"], finding["line"]) for finding in report["findings"]] == [("a.py", 5)]
    assert "\r\n    # tacitlint: ignore[x] was here before the check\r\n    BAD" in repo.read("a.py")
    assert "  {/* tacitlint: ignore[x] was here before the check */}\n" in repo.read("b.tsx")
