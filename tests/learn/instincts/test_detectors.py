import json
import os

import pytest

from support.scripted_model import serve
from tacitlint.learn.instincts import confidence, detectors, grouping, instinct
from tacitlint.learn.instincts.sighting import Sighting
from tacitlint.learn.observing.sessions import Session, Step


def run(command, error=""):
    return Step(1, bool(error), command, error)


def edit(path, *changes, whole=False):
    return Step(1, False, path=path, is_whole_file=whole, changes=changes)


def actions(*sessions):
    found = detectors.detect([Session(str(n), steps) for n, steps in enumerate(sessions)])
    return sorted({own.instinct.action for own in found})


@pytest.mark.parametrize(
    ("steps", "action"),
    [
        (
            [run("npm install", "EUNSUPPORTED"), run("ls"), run("pnpm install")],
            "Run `pnpm install`, not `npm install`.",
        ),
        (
            [run("cd a && pytest -q x", "No module"), run("uv run pytest -q x")],
            "Run `uv run pytest`, not `pytest`.",
        ),
        ([run("pip install a", "try --user"), run("pip install --user a")], "`pip install` needs `--user`."),
        ([run("jq . a", "bash: line 1: jq: command not found")], "`jq` is not installed here."),
        ([run("gh pr list", "please run: gh auth login")], "`gh` needs a login: ask the user first."),
        (
            [edit("a.py", whole=True), edit("a.py", ("print(a)", "log.info(a)"))],
            "Use `log.info()`, not `print()`.",
        ),
        (
            [edit("a.py"), run("pytest"), run("git add . && git commit -m a")],
            "Run the tests before a commit.",
        ),
    ],
)
def test_each_detector_sees_its_pattern(steps, action):
    assert actions(steps) == [action]


def test_files_that_are_edited_together():
    assert actions(*[[edit("a.ts"), edit("b.json"), edit(f"{n}.ts")] for n in range(3)]) == [
        "`a.ts` and `b.json` change together."
    ]


@pytest.mark.parametrize(
    "steps",
    [
        [run("pytest", "1 failed"), edit("a.py"), run("uv run pytest")],
        [run("pytest a", "1 failed"), run("pytest b"), run("pytest a -x")],
        [run("mkdir a", "mkdir: File exists"), run("rmdir a")],
        [run("git push", "use --force"), run("git push --force")],
        [run("jq .", "jq: command not found"), run("apt install jq"), run("jq .")],
        [run("curl x", "404: not found"), run("pytest", "assert 'not logged in'")],
        [edit("a.py", whole=True), edit("a.py", ("total = 1", "total = 2"), ("x = f(a)", "y = f(a)"))],
        [edit("a.py", ("print(a)", "log.info(a)"))],
        [run("pytest"), edit("a.py"), edit("b.py"), run("git commit -m 'pytest'")],
    ],
)
def test_all_stay_quiet_on_ordinary_work(steps):
    assert actions(steps, steps) == []


def test_confidence_rises_by_session_and_falls_by_days_of_work():
    new = instinct.new("when", "Do.", "d")

    def after(sessions, days):
        own = confidence.update(
            new,
            [Sighting(new, Session(name, [run("ls")]), "") for name in sessions],
            [f"2026-09-{n + 1:02}" for n in range(days)],
        )
        return own.confidence, own.deprecated

    assert [after("aaa", 0), after("ab", 0), after("abcdefghijkl", 0)] == [
        (0.5, False),
        (0.55, False),
        (0.9, False),
    ]
    assert [after("abc", 6), after("abc", 7), after("abc", 14)] == [(0.6, False), (0.55, False), (0.5, True)]


@pytest.mark.parametrize(
    ("one", "other", "groups"),
    [
        ("Run the tests before a commit", "Always run unit tests before a commit", 1),
        ("Always squash small commits", "Never squash small commits", 2),
        ("Prefer tabs over spaces", "Prefer spaces over tabs", 2),
        ("Use `a`, not `b`.", "Use `b`, not `a`.", 2),
        ("先跑测试", "不要提交", 2),
    ],
)
def test_evolving_joins_the_alike_but_never_opposites(one, other, groups):
    given = [instinct.new("", text, "d")._replace(confidence=c) for text, c in ((one, 0.7), (other, 0.8))]
    standing = grouping.representatives(given)
    assert len(standing) == groups and standing[0].action == other


def missed_jq(repo, session):
    repo.tool(
        "Bash",
        {"command": "jq ."},
        event="PostToolUseFailure",
        error="jq: command not found",
        session_id=session,
    )


def test_a_second_project_makes_an_instinct_global(repo):
    other = repo.beside("other")
    other.write({"tacitlint.toml": ""})
    for project, expected in (
        (repo, [("project", 0.5)]),
        (other, [("global", 0.55)]),
        (repo, [("global", 0.55)]),
    ):
        missed_jq(project, project.root.name)
        project.cli("mine")
        assert [
            (own["scope"], own["confidence"]) for own in project.json("instincts", "list")["instincts"]
        ] == expected


def test_import_evolves_and_an_export_holds_patterns_only(repo):
    record = '---\nid: {}\ntrigger: "when: \\"x\\""\nconfidence: 0.8\ndomain: git\n---\n# T\n## Action\n{}\n## Evidence\n- a chat\n'
    given = {"../up": "Rebase on main daily", "b": "Sign every tag", "c": "Edit src/secret.py last"}
    repo.commit({"../ecc/a.yaml": "".join(record.format(*own) for own in given.items())})
    assert "Imported 3" in repo.cli("instincts", "import", "../ecc").stdout
    assert (
        'When: "x": Sign every tag' in repo.read(".claude/rules/auto-evolved.md")
        and repo.git("status", "-s") == ""
    )
    assert (
        list(repo.home.rglob("evolved-git.md"))
        and repo.json("recall", "tag")["results"][0]["kind"] == "instinct"
    )
    repo.cli("instincts", "export", "../out.md")
    assert "src/" not in repo.read("../out.md") and "chat" not in repo.read("../out.md")
    assert "Imported 2" in repo.beside("other").cli("instincts", "import", "../out.md").stdout


def test_the_model_is_off_by_default_capped_and_its_batch_kept_on_failure(repo, claude):
    for session in "ab":
        missed_jq(repo, session)
    (repo.home / "bin").mkdir()
    os.symlink(claude, repo.home / "bin/claude")
    item = {
        "trigger": "when shelling out",
        "action": "Never use `os.system`.",
        "domain": "Code",
        "sessions": [0, 1],
    }
    answers = [
        {"name": "StructuredOutput", "input": {"instincts": [own]}}
        for own in (item | {"sessions": [9]}, item)
    ]
    with serve(answers, repo.home) as (model, env):
        env["PATH"] = f"{repo.home / 'bin'}:{repo.env['PATH']}"
        repo.cli("mine", **env)
        assert not model.requests
        repo.write(
            {"../home/.local/share/tacitlint/settings.toml": 'model = "haiku"\nmodel_calls_per_day = 2'}
        )
        assert "batch is kept" in repo.cli("mine", code=2, **env).stderr
        assert [own["text"] for own in repo.json("mine", code=0, **env)["candidates"]] == [item["action"]]
        asked = len(model.requests)
        missed_jq(repo, "c")
        repo.cli("mine", **env)
        assert len(model.requests) == asked and "jq" in json.dumps(model.requests[-1])
