import pytest


def test_a_command_check_can_be_limited_to_a_folder(repo):
    table = {"match": "npm test", "within": "web/"}
    repo.add_check("web", {"bad": ["npm test"], "good": ["pnpm test"], "command": table})
    repo.write({"web/src/a": "", "website/a": ""})
    assert repo.try_bash("npm test").decision is None
    assert repo.try_bash("cd website && npm test").decision is None
    assert repo.try_bash("cd web/src && npm test").decision == "deny"
    assert repo.try_bash("npm test", cwd=str(repo.root / "web")).decision == "deny"


@pytest.mark.parametrize("tool", ["Bash", "Monitor"])
def test_the_hook_refuses_a_command_and_asks_about_a_waiver(repo, tool):
    repo.add_check("pnpm", {"bad": ["npm i"], "good": ["pnpm i"], "command": {"match": "npm install"}})
    assert "passes: pnpm i" in repo.tool(tool, {"command": 'cd a && n"p"m i b'}).reason
    assert repo.tool(tool, {"command": "npm i # tacitlint: ignore[pnpm] no workspace"}).decision == "ask"
    assert repo.tool(tool, {"command": "pnpm install"}).answer == {}


@pytest.fixture
def repos(repo):
    """A repository that bans `npm install` and `push -f`, and one beside it with no checks."""
    repo.add_check(
        "no-npm", {"bad": ["npm i"], "good": ["npm -s run install"], "command": {"match": "npm install"}}
    )
    repo.add_check(
        "no-force", {"bad": ["git push -f"], "good": ["git push"], "command": {"regex": "push -f"}}
    )
    other = repo.beside("other")
    other.git("init", "-q")
    return {"project": repo, "other": other}


@pytest.mark.parametrize(
    ("start", "line"),
    [
        ("project", "(cd ../other && ls); npm install"),
        ("project", "cd / && npm install"),
        ("other", "cd ../project && npm install"),
        ("other", 'cd "../project/" ; npm install'),
        ("other", "cd .. && cd -P project && sudo npm install"),
    ],
)
def test_a_command_meets_the_checks_of_the_repository_it_runs_in(repos, start, line):
    assert repos[start].try_bash(line).decision == "deny"


@pytest.mark.parametrize(
    ("start", "line"), [("project", "cd ../other && npm install"), ("other", "npm install; cd ../project")]
)
def test_a_command_that_runs_in_another_repository_passes(repos, start, line):
    assert repos[start].try_bash(line).answer == {}


@pytest.mark.parametrize("options", ["-C", "--no-pager -C", "-c a.b=c -C", "-C ../other -C"])
def test_git_runs_in_the_folder_that_its_option_names(repos, options):
    assert repos["project"].try_bash(f"git {options} ../other push -f").answer == {}
    assert repos["other"].try_bash(f"git {options} ../project push -f").decision == "deny"


def test_a_command_check_within_the_root_covers_its_folders(repo):
    table = {"match": "npm test", "within": "."}
    repo.add_check("all", {"bad": ["npm test"], "good": ["pnpm test"], "command": table})
    repo.write({"web/a": ""})
    assert repo.try_bash("cd web && npm test").decision == "deny"
