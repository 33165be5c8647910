import tomllib

from support.repo import DATA

RULES = "# Rules\n\n- Never use `os.system`.\n- Think before you write.\n"


def test_from_a_file_leaves_it_unchanged_and_a_dry_run_writes_nothing(bare_repo):
    bare_repo.commit({"RULES.md": RULES, "a.py": "import os\nos.system('a')\n"})
    shown = bare_repo.cli("promote", "--dry-run", "--from", "RULES.md").stdout
    assert "1 match in 1 file\n    a.py:2:1" in shown
    assert "It is pending: `tacitlint promote --draft` would settle it." in shown
    assert bare_repo.git("status", "--porcelain") == ""
    bare_repo.cli("promote", "--from", "RULES.md")
    assert bare_repo.git("status", "--porcelain") == "?? checks/\n?? tacitlint.toml"
    assert bare_repo.found() == ["a.py:2"]


def test_advice_keeps_its_reason_until_an_edit_reopens_it(repo):
    repo.write({"papercuts/a.md": "- Avoid `useMemo` for cheap values. [hits: 2, id: memo]\n"})
    repo.cli("promote")
    assert "advice" in repo.read("papercuts/a.md")
    assert "its wording takes a model to read" in repo.cli("explain", "memo").stdout
    assert "Nothing is due" in repo.cli("promote").stdout
    repo.write({"papercuts/a.md": repo.read("papercuts/a.md").replace(" for cheap values", "")})
    assert "promoted memo" in repo.cli("promote").stdout
    assert "[grep]" in repo.cli("explain", "memo").stdout


def test_a_check_that_would_have_stopped_many_commits_starts_as_a_warning(repo):
    for number in range(20):
        repo.commit({f"{number}.py": "os.system(a)" if number < 3 else ""})
    repo.write({"papercuts/a.md": "- Never use `os.system`. [hits: 2, id: shell]\n"})
    assert "would have stopped 3 of the last 20 commits" in repo.cli("promote").stdout
    assert tomllib.loads(repo.read("checks/shell.toml"))["severity"] == "warning"


def test_demote_keeps_the_wrong_block_as_an_example(no_print):
    assert no_print.try_write("cli.py", "x = 1\nprint(usage)\n").decision == "deny"
    assert "`print(usage)`" in no_print.cli("demote", "no-print", "--reason", "Usage text").stdout
    reply = no_print.try_write("cli.py", "print(usage)\n")
    assert reply.decision is None and not reply.notice and "warning" in reply.context
    no_print.cli("test")
    no_print.write(
        {"checks/no-print.toml": no_print.read("checks/no-print.toml").replace("warning", "error")}
    )
    assert no_print.try_write("cli.py", "print(usage)\n").decision is None
    assert "print(usage)" in no_print.cli("test", code=1).stdout


def test_try(bare_repo):
    bare_repo.write({"a.py": "f(1)\n# f(2)\n"})
    assert len(bare_repo.json("try", "--regex", r"f\(")["findings"]) == 2
    assert len(bare_repo.json("try", "-l", "python", "--pattern", "f($A)")["findings"]) == 1
    assert "function: identifier 'f'" in bare_repo.cli("try", "-l", "py", "--tree", "f(1)").stdout


def test_import_fills_the_backlog_and_adds_nothing_twice(repo):
    repo.write({"tacitlint.toml": "cap = 20\n"})
    assert "20 open, 4 backlog." in repo.cli("import", DATA / "lesson-files").stdout
    repo.commit()
    assert repo.cli("import", DATA / "lesson-files").stdout == "24 known.\n"
    assert repo.git("status", "--porcelain") == "" and len(repo.json("list")["papercuts"]) == 24


def test_hookify_rules_keep_their_meaning(repo):
    conditions = "conditions:\n  - field: file_path\n    pattern: \\.tsx?$\n  - field: new_text\n    operator: contains\n    pattern: as any"
    rules = {
        "rm": "event: bash\naction: block\npattern: rm\\s+-rf",
        "cast": f"event: file\n{conditions}",
        "stop": "event: stop\npattern: .*",
    }
    repo.write(
        {
            f".claude/hookify.{n}.local.md": f"---\nname: {n}\n{own}\n---\nNo: {n}.\n"
            for n, own in rules.items()
        }
    )
    shown = repo.cli("import", ".claude").stdout
    assert "2 check, 1 left out" in shown and "`stop` event" in shown
    assert repo.try_bash("echo RM  -rf").decision == "deny"
    assert "warning[cast]" in repo.try_write("src/a.tsx", "a as any").context
    assert repo.try_write("src/a.js", "a as any").answer == repo.try_write("a.ts", "a AS ANY").answer == {}


def test_draft_without_claude_says_so_and_loses_nothing(repo):
    repo.commit({"papercuts/a.md": "- Think. [hits: 2]\n"})
    assert "`claude` is not on PATH" in repo.cli("promote", "--draft", code=2).stderr
    assert repo.git("status", "--porcelain") == ""
