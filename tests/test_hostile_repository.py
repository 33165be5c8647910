import json
import os

import pytest

from support.repo import KAFKA_LESSON, NO_PRINT

SECRET = "- Never call `outside_secret()`. [hits: 2]\n"
COMMANDS = [
    "init",
    "list",
    "promote --all",
    "capture --same-as kafka-lists --source x",
    "check --fix",
    "report --html",
]


def snapshot(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("place", ["../outside", ".git/info"])
@pytest.mark.parametrize(
    "link",
    [
        "papercuts", "checks", ".claude", ".claude/skills", "papercuts/log", "tacitlint.toml", "papercuts/b.md",
        "papercuts/log/x-2d711642.jsonl", "checks/kafka-lists.toml", ".claude/settings.json", "tacitlint-report.html",
        ".pre-commit-config.yaml", "a.py",
    ],
)  # fmt: skip
def test_no_link_leads_a_read_or_a_write_away(bare_repo, link, place):
    repo, away = bare_repo, bare_repo.root / place / "away"
    repo.write({f"{place}/away/file.md": SECRET})
    repo.write({"papercuts/a.md": KAFKA_LESSON} if link != "papercuts" else {"tacitlint.toml": ""})
    (repo.root / link).parent.mkdir(exist_ok=True)
    (repo.root / link).symlink_to(away / "file.md" if "." in link[2:] else away)
    before = snapshot(away)
    said = repo.run("sh", "-c", "; ".join(f"tacitlint {own}" for own in COMMANDS), code=None).output
    said += json.dumps(repo.try_write("b.py", "x = 1").answer)
    assert snapshot(away) == before and "outside_secret" not in said


@pytest.mark.parametrize(
    "setting", ['papercuts = "../x"', 'checks = "/tmp"', 'checks = "a/../.GIT/hooks"', 'model = "x"']
)
def test_no_setting_leads_away(bare_repo, setting):
    bare_repo.write({"tacitlint.toml": setting})
    assert f"`{setting.split()[0]}`" in bare_repo.cli("init", code=2).stderr


def test_nothing_in_a_repository_is_run(repo):
    run = f"open({str(repo.home / 'ran')!r}, 'w')"
    greps = ["grep -r x $(touch ~/ran)", "grep x . | tee ~/ran", "rg --pre ./tool x", "git grep -O./tool x"]
    lessons = "".join(f"- Never do thing {n}. `{grep}` must find nothing.\n" for n, grep in enumerate(greps))
    repo.write({"papercuts/a.md": lessons, "tool": "#!/bin/sh\ntouch ~/ran\n"})
    repo.write({"papercuts/b.md": f'---\npaths: !!python/object/apply:eval ["{run}"]\n---\n- Be brief.\n'})
    repo.write(dict.fromkeys(["tree_sitter_evil.py", "yaml.py", "tacitlint.py", "sitecustomize.py"], run))
    (repo.root / "tool").chmod(0o755)
    repo.add_check("query", {"bad": ["a"], "good": ["b"], "query": {"language": "evil", "match": "(a) @a"}})
    repo.add_check("fix", NO_PRINT | {"pattern": NO_PRINT["pattern"] | {"fix": run}})
    assert "no usable grammar for evil" in repo.cli("check", "--fix", code=2).stderr
    repo.cli("promote", "--all", code=None)
    repo.write({"papercuts/b.md": None})
    assert {own["state"] for own in repo.json("promote", "--all")["lessons"]} <= {"advice"}
    repo.try_write("a.py", "print(1)")
    assert not (repo.home / "ran").exists()


@pytest.mark.parametrize("name", ["../../x", "a/b", ".git", "-rf"])
def test_an_id_is_never_a_path(repo, name):
    repo.write({"papercuts/a.md": f"- Never call `eval()`. [hits: 2, id: {name}]\n"})
    assert "must be at most 64 ASCII letters" in repo.cli("promote", code=2).stderr
    assert not os.path.exists(repo.root / "checks")


def test_control_characters_never_reach_the_terminal(repo):
    evil = "\x1b]0;title\x07\x9b2J\u202e"
    repo.write(
        {
            "papercuts/a.md": f"- Never call `eval()` {evil}\n  Why: {evil}\n",
            f"{evil}.py": f"print(1)  # {evil}",
        }
    )
    check = 'message = {0}\nwhy = {0}\nbad = ["print"]\ngood = [{0}]\n[grep]\nregex = "print"\nfix = {0}\n'
    repo.write({"checks/evil.toml": check.format(json.dumps(evil)), f"checks/{evil}.toml": ""})
    repo.commit(message=evil)
    repo.cli("remember", evil)
    commands = [
        "check",
        "check --format github",
        "test",
        "backtest",
        "list",
        "promote --all --dry-run",
        "report",
    ]
    for command in [
        *commands,
        "explain evil",
        "audit",
        "doctor",
        "recall title",
        "memory list",
        "check --fix",
    ]:
        assert not set(repo.cli(*command.split(), code=None).output) & set("\x1b\x07\x9b\u202e"), command
