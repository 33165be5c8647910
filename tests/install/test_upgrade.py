"""What an earlier release's `init` installed must keep working after tacitlint is upgraded.

`data/installs/<version>/` holds the files that the release's `init` wrote in a fresh repository, with plain
git hooks and with the pre-commit framework. They are never edited. A leading dot is stored as `dot-`, so that
git can track them and no tool takes them for its settings, and `@SCRIPTS@` stands for the folder of the
installed executables.
"""

import json

import pytest

from support.repo import DATA, NO_PRINT, SCRIPTS

RELEASE = DATA / "installs/0.1.0"  # made by commit 22d6066
SKILL_ADDED_SINCE = ".claude/skills/tacitlint-sync/SKILL.md"


def released_files(variant):
    """Return the text of each file that the release wrote, by its path in the repository."""
    texts = {}
    for file in (RELEASE / variant).rglob("*"):
        if file.is_file():
            path = file.relative_to(RELEASE / variant).as_posix().replace("dot-", ".", 1)
            texts[path] = file.read_text().replace("@SCRIPTS@", SCRIPTS)
    return texts


@pytest.fixture(params=["plain", "pre-commit"])
def variant(request):
    return request.param


@pytest.fixture
def upgraded(bare_repo, variant):
    """A repository that the release installed its hooks in, with today's executables behind the links."""
    repo = bare_repo
    repo.write(released_files(variant))
    for hook in ("pre-commit", "pre-push"):
        (repo.root / ".git/hooks" / hook).chmod(0o755)
    for folder in ("papercuts", ".git/tacitlint"):
        (repo.root / folder).mkdir()
    for program in ("tacitlint", "tacitlint-hook"):
        (repo.root / ".git/tacitlint" / program).symlink_to(f"{SCRIPTS}/{program}")
    repo.add_check("no-print", NO_PRINT)
    repo.commit({"app.py": "log(1)\n"})
    return repo


def test_the_installed_hook_refuses_a_bad_write(upgraded):
    group = json.loads(upgraded.read(".claude/settings.json"))["hooks"]["PreToolUse"][0]
    assert "Write" in group["matcher"].split("|")
    payload = {
        "hook_event_name": "PreToolUse",
        "session_id": "one",
        "cwd": str(upgraded.root),
        "tool_name": "Write",
        "tool_input": {"file_path": str(upgraded.root / "bad.py"), "content": "print(1)\n"},
    }
    env = {"PATH": upgraded.system, "CLAUDE_PROJECT_DIR": str(upgraded.root)}
    hook = upgraded.run("sh", "-c", group["hooks"][0]["command"], stdin=json.dumps(payload), **env)
    answer = json.loads(hook.stdout)["hookSpecificOutput"]
    assert answer["permissionDecision"] == "deny"
    assert "error[no-print]" in answer["permissionDecisionReason"]


def test_the_installed_hook_refuses_a_bad_commit(upgraded):
    upgraded.stage({"bad.py": "print(1)\n"})
    commit = upgraded.run("git", "commit", "-m", "Bad", code=1, PATH=upgraded.system)
    assert "error[no-print]" in commit.output


def test_the_installed_hook_refuses_a_bad_push(upgraded):
    upgraded.git("init", "-q", "--bare", "-b", "main", "../remote.git")
    upgraded.git("remote", "add", "origin", "../remote.git")
    upgraded.git("push", "-qu", "origin", "main", PATH=upgraded.system)
    upgraded.commit({"bad.py": "print(1)\n"})
    assert "error[no-print]" in upgraded.run("git", "push", code=1, PATH=upgraded.system).output


def test_doctor_has_no_complaint(upgraded):
    diagnoses = upgraded.json("doctor", code=0)["results"]
    assert {diagnosis["status"] for diagnosis in diagnoses} == {"ok"}


def test_doctor_wants_an_upgrade_where_the_agent_can_use_powershell(upgraded):
    upgraded.write({"../bin/pwsh": ""})
    (upgraded.root / "../bin/pwsh").chmod(0o755)
    path = f"{upgraded.root.parent / 'bin'}:{upgraded.env['PATH']}"
    assert "missing or out of date" in upgraded.cli("doctor", code=1, PATH=path).stdout


def test_init_upgrades_the_hooks_to_those_of_a_fresh_installation(upgraded, variant):
    upgraded.cli("init")
    fresh = upgraded.beside("fresh")
    fresh.git("init", "-q")
    paths = [".claude/settings.json", ".claude/settings.local.json", ".git/hooks/pre-push"]
    if variant == "pre-commit":
        fresh.write({".pre-commit-config.yaml": "repos: []\n"})
        paths.append(".pre-commit-config.yaml")
    else:
        paths.append(".git/hooks/pre-commit")
    fresh.cli("init")
    for path in paths:
        assert upgraded.read(path) == fresh.read(path), path


def test_init_adds_the_new_skill(upgraded):
    assert f"Wrote the skill {SKILL_ADDED_SINCE}." in upgraded.cli("init").stdout


def test_init_updates_the_skills_that_the_user_has_not_edited(upgraded):
    upgraded.cli("init")
    assert "cannot start a subagent" in upgraded.read(".claude/skills/tacitlint-promote/SKILL.md")


def test_the_installed_hook_passes_on_a_branch_without_settings(upgraded):
    upgraded.git("switch", "-q", "--orphan", "gh-pages")
    upgraded.git("commit", "--allow-empty", "-m", "Publish", PRE_COMMIT_ALLOW_NO_CONFIG="1")


def test_uninstall_removes_everything(upgraded, variant):
    upgraded.cli("uninstall")
    remaining = {path for path in released_files(variant) if (upgraded.root / path).exists()}
    expected = {"tacitlint.toml", ".git/info/exclude"}
    if variant == "pre-commit":
        expected |= {".pre-commit-config.yaml", ".git/hooks/pre-commit"}  # these belong to the framework
        assert upgraded.read(".pre-commit-config.yaml") == "repos: []\n"
    assert remaining == expected
    assert list((upgraded.root / ".git/tacitlint").iterdir()) == []
