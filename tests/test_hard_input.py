import json
import os

import pytest

from support.repo import KAFKA_LESSON, NO_PRINT

NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": "print(0)"}, {"cell_type": "code", "source": ["x = 1\n", "print(x)"]}]})  # fmt: skip


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("bom.py", b"\xef\xbb\xbfprint(1)\r\n", 1),
        ("old-mac.py", b"x = 1\rprint(1)\r", 2),
        ("latin.py", b"# caf\xe9\nif x:\n\tprint('\xe9')\n", 3),
        ("a dir/模块 é.py", b"print(1)", 1),
        ('-quote"and\nnewline*.py', b"print(1)", 1),
        ("script", b"#!/usr/bin/env python3\nprint(1)\n", 2),
        ("book.ipynb", NOTEBOOK.encode(), 2),
    ],
)
def test_a_file_as_people_save_it_is_found_at_every_gate(no_print, name, content, line):
    no_print.stage({name: content})
    assert no_print.found() == no_print.found("--staged") == [f"{name}:{line}"]
    no_print.commit()
    assert no_print.found("--from-ref", "HEAD~") == [f"{name}:{line}"]
    assert no_print.try_write(f"copy/{name}", content.decode("utf-8", "replace")).decision == "deny"


def test_a_name_that_is_not_utf8(no_print):
    no_print.stage({os.fsdecode(b"caf\xe9.py"): "print(1)"})
    for form in ("text", "json", "sarif", "github"):
        assert "caf" in no_print.cli("check", "--staged", "--format", form, code=1).stdout


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("wide.py", "print(1)".encode("utf-16"), "Save it as UTF-8"), ("cut.ipynb", NOTEBOOK[:50], "not a valid notebook")],
)  # fmt: skip
def test_what_cannot_be_read_is_named(no_print, name, content, cause):
    no_print.stage({name: content})
    for arguments in ((), ("--staged",)):
        said = no_print.cli("check", *arguments, code=2).stderr
        assert name in said and cause in said


def test_links_submodules_and_binaries_hold_no_findings(no_print):
    no_print.add_check("no-word", {"bad": ["print"], "good": ["log"], "grep": {"regex": "print"}})
    other = no_print.beside("other")
    other.git("init", "-q")
    other.commit({"a.py": "print(1)"})
    no_print.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../other", "sub.py")
    for name, target in {"file.py": "../other/a.py", "folder": "../other", "loop.py": "loop.py"}.items():
        (no_print.root / name).symlink_to(target)
    no_print.stage({"image.png": b"\x89PNG\0print"})
    os.mkfifo(no_print.root / "pipe.py")
    for arguments in ((), ("--staged",)):
        report = no_print.json("check", *arguments, code=0)
        assert (report["findings"], report["binary_files"]) == ([], 1)


def test_a_merge_in_progress(no_print):
    no_print.commit({"a.py": "x = 0\n"})
    no_print.git("switch", "-qc", "side")
    no_print.commit({"a.py": "x = 1\n", "theirs.py": "print(1)\n"})
    no_print.git("switch", "-q", "main")
    no_print.commit({"a.py": "x = 2\n"})
    no_print.git("merge", "side", code=1)
    assert "a.py has unresolved conflicts" in no_print.cli("check", "--staged", code=2).stderr
    assert no_print.found() == ["theirs.py:1"]
    assert no_print.try_write("a.py", "print(3)\n").decision == "deny"
    no_print.stage({"a.py": "print(3)\n"})
    assert no_print.found("--staged") == ["a.py:1"]


@pytest.mark.parametrize(
    "command",
    ["check", "check --staged", "check --fix", "backtest", "report", "mine --history", "recall x", "audit", "init"],
)  # fmt: skip
def test_a_repository_with_no_commits(repo, command):
    repo.add_check("no-print", NO_PRINT)
    assert repo.cli(*command.split()).output


@pytest.fixture
def full_disk(no_print):
    """Run a command that can write no byte to any file."""

    def run(*argv, **options):
        return no_print.run("sh", "-c", 'ulimit -f 0; exec "$@"', "-", *argv, **options)

    return run


def test_a_full_disk_loses_nothing_and_enforcement_goes_on(no_print, full_disk):
    no_print.add_check("log", NO_PRINT | {"pattern": NO_PRINT["pattern"] | {"fix": "log($$$A)"}})
    no_print.commit({"papercuts/a.md": KAFKA_LESSON, "old.py": "print(0)\n"})
    for command in (
        ["capture", "--same-as", "kafka-lists"],
        ["promote"],
        ["check", "--fix"],
        ["remember", "x"],
    ):
        assert "File too large" in full_disk("tacitlint", *command, code=2).stderr
    assert no_print.git("diff") == "" and not list(no_print.root.rglob("*.tmp"))
    no_print.stage({"a.py": "print(1)\n"})
    assert "a.py:1" in full_disk("tacitlint", "check", "--staged", code=1).stdout
    call = {"file_path": str(no_print.root / "b.py"), "content": "print(1)"}
    payload = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": call})
    assert '"deny"' in full_disk("tacitlint-hook", stdin=payload).stdout


def test_a_home_that_cannot_be_written_stops_no_gate(no_print):
    no_print.env["TACITLINT_HOME"] = str(no_print.root / "tacitlint.toml/home")
    no_print.hook("SessionStart")
    no_print.stage({"a.py": "print(1)\n"})
    assert no_print.found() == no_print.found("--staged") == ["a.py:1"]
    assert no_print.try_write("b.py", "print(1)").decision == "deny"
    assert no_print.try_bash("git commit -m x").decision == "deny"
    assert no_print.hook("Stop").answer


def test_a_line_cut_short_costs_only_itself(no_print):
    lesson = no_print.json("capture", "Be brief.", "--source", "pr 1")["id"]
    no_print.try_write("a.py", "print(1)")
    no_print.tool("Bash", {"command": "ls"}, event="PostToolUse")
    for file in [*no_print.root.rglob("*.jsonl"), *no_print.home.rglob("*.jsonl")]:
        file.write_bytes(file.read_bytes() + b'[]\n{"v": 1}\n{"v": 1, "id": "\xe4\xb8')
    assert no_print.json("capture", "--same-as", lesson, "--source", "pr 1")["hits"] == 1
    no_print.try_write("a.py", "print(2)")
    assert no_print.json("report")["gates"] == {"write": 2}
    assert no_print.json("mine")["observations"] == 1 and no_print.cli("audit")


KILL_AT_WRITE = """
import os, sys
from tacitlint import cli
replace, left = os.replace, [int(sys.argv.pop(1))]
def counted(source, target):
    left[0] -= "/cache/" not in target
    if left[0] < 0:
        os.kill(os.getpid(), 9)
    replace(source, target)
os.replace = counted
cli.main()
"""


def test_a_miner_killed_at_any_write_ends_with_the_same_result(repo):
    for session in ("one", "two"):
        edit = {
            "file_path": str(repo.root / "a.py"),
            "old_string": "yaml.load(f)",
            "new_string": "yaml.safe_load(f)",
        }
        repo.tool("Edit", edit, event="PostToolUse", session_id=session)
    kills = 0
    while repo.run("python", "-c", KILL_AT_WRITE, kills, "mine", code=None).returncode:
        kills += 1
    assert kills > 1 and [own["hits"] for own in repo.json("mine")["candidates"]] == [2]


def test_checks_that_are_not_where_they_run_are_named(no_print):
    no_print.commit({"d/a.py": ""})
    no_print.git("sparse-checkout", "set", "d")
    assert "git sparse-checkout add checks" in no_print.cli("check", "--staged", code=2).stderr


def test_a_range_for_a_ref_and_a_glob_that_makes_no_regex(no_print):
    assert "is not a commit here" in no_print.cli("check", "--from-ref", "HEAD..main", code=2).stderr
    no_print.add_check("bad-glob", NO_PRINT | {"paths": "a[({name}]"})
    assert "is not a valid glob" in no_print.cli("check", code=2).stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", 'a = """\nfoo\n"""\n'),
        ("a.xml", '<a\n  foo="1"/>\n'),
        ("a.html", '<a\n  foo="1"></a>\n'),
        ("a.php", "<h1>Hi</h1>\n<?php foo(); ?>\n"),
        ("Dockerfile", "RUN cat <<EOF\nfoo\nEOF\n"),
        ("a.js", "// eslint-disable-next-line\nfoo()\n"),
        ("a.py", "#!/usr/bin/foo\nx = 1\n"),
        ("a.sh", "cat <<EOF\nfoo\nEOF\n"),
        ("a.md", "---\nfoo: 1\n---\n```\nfoo\n```\n"),
    ],
)
def test_no_waiver_is_written_where_it_would_not_be_a_comment(repo, name, text):
    repo.add_check("foo", {"bad": ["foo"], "good": ["bar"], "grep": {"regex": "foo"}})
    repo.write({name: text, "b.md": "Text\n\nfoo\n", "b.toml": "a = 1\nfoo = 2\n"})
    assert "Wrote 2 waivers" in repo.cli("check", "--waive-existing", "foo", code=1).stderr
    assert repo.read(name) == text
