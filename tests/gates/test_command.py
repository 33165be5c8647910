import pytest

from support.repo import NO_PRINT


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


NO_NPM = {"bad": ["npm i"], "good": ["pnpm i"], "command": {"match": "npm install"}}


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        pytest.param("cd web | true; npm i", None, id="pipeline"),
        pytest.param("sh -c 'npm i; cd web; ls'", None, id="script that enters later"),
        pytest.param("sh -c 'npm i; cd web; npm i; cd ..; ls'", "deny", id="script that leaves later"),
    ],
)
def test_within_goes_by_the_folder_of_the_matching_command(repo, line, decision):
    repo.add_check("web", NO_NPM | {"command": {"match": "npm install", "within": "web"}})
    assert repo.try_bash(line).decision == decision


def test_an_unknown_folder_gets_a_notice_from_a_check_with_within(repo):
    repo.add_check("web", NO_NPM | {"command": {"match": "npm install", "within": "web"}})
    reply = repo.try_bash('cd web && cd "$DIR" && npm i')
    assert reply.decision is None
    assert reply.notice == "tacitlint: `web` was not applied: the command's folder cannot be told."


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        pytest.param('cd "$(git rev-parse --show-toplevel)" && npm i', None, id="root"),
        pytest.param("cd $(git rev-parse --show-toplevel)/web && npm i", "deny", id="below the root"),
        pytest.param('npm --prefix "`git rev-parse --show-toplevel`/web" i', "deny", id="in a flag"),
    ],
)
def test_the_root_of_the_repository_is_a_known_folder(repo, line, decision):
    repo.add_check("web", NO_NPM | {"command": {"match": "npm install", "within": "web"}})
    repo.write({"web/a": ""})
    reply = repo.try_bash(line, cwd=str(repo.root / "web"))
    assert reply.decision == decision
    assert not reply.notice


def require_of_vitest(repo, entry, good):
    repo.add_check(
        "once", {"bad": ["vitest"], "good": [good], "command": {"match": "vitest", "require": entry}}
    )


@pytest.mark.parametrize(
    ("entry", "good", "line"),
    [
        pytest.param("run|--run", "vitest run", "vitest $ARGS", id="word"),
        pytest.param("--mode=ci", "vitest --mode=ci", "vitest --mode=$MODE", id="value"),
        pytest.param("CI=1", "CI=1 vitest", "env $(cat .env) vitest", id="variable"),
    ],
)
def test_what_is_required_and_may_be_in_an_expansion_gets_a_notice(repo, entry, good, line):
    require_of_vitest(repo, entry, good)
    reply = repo.try_bash(line)
    assert reply.decision is None
    assert reply.notice == "tacitlint: `once` was not applied: the command's arguments cannot be told."


@pytest.mark.parametrize(
    ("entry", "good", "line"),
    [
        pytest.param("run|--run", "vitest run", 'vitest "src/$NAME.ts"', id="another word"),
        pytest.param("CI=1", "CI=1 vitest", "A=$B vitest $ARGS", id="another variable"),
    ],
)
def test_an_expansion_that_cannot_hold_what_is_required_is_refused(repo, entry, good, line):
    require_of_vitest(repo, entry, good)
    assert repo.try_bash(line).decision == "deny"


def test_an_unknown_folder_does_not_escape_a_check_of_the_whole_project(repo):
    repo.add_check("pnpm", NO_NPM)
    assert repo.try_bash('cd "$DIR" && npm i').decision == "deny"


def test_a_new_folder_belongs_to_the_repository_above_it(repos):
    assert repos["project"].try_bash("mkdir ../other/a && cd ../other/a && npm install").answer == {}


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        pytest.param("TACITLINT_SKIP=pnpm npm i", "ask", id="in front"),
        pytest.param("export TACITLINT_SKIP=a,pnpm; npm i", "ask", id="exported"),
        pytest.param("TACITLINT_SKIP=other npm i", "deny", id="another check"),
        pytest.param("TACITLINT_SKIP=pnpm ls; npm i", "deny", id="another command"),
    ],
)
def test_the_user_is_asked_about_a_skipped_check(repo, line, decision):
    repo.add_check("pnpm", NO_NPM)
    assert repo.try_bash(line).decision == decision


@pytest.mark.parametrize("line", ["npm i; (", "git commit -n; (", "npm i; git commit -n; ("])
def test_a_line_that_cannot_be_parsed_gets_one_notice_and_no_block(repo, line):
    repo.add_check("pnpm", NO_NPM)
    reply = repo.try_bash(line)
    assert reply.decision is None
    assert reply.notice == "tacitlint: the command was not checked: a `)` is missing."


def test_a_regex_needs_no_parse(repos):
    assert repos["project"].try_bash("git push -f; (").decision == "deny"


def test_a_check_whose_examples_are_not_quite_shell_still_holds(repo):
    repo.add_check("pnpm", NO_NPM | {"bad": ["npm install <name>"], "good": ["pnpm add (don't use npm)"]})
    assert repo.try_bash("npm i").decision == "deny"


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        pytest.param("$env:CI='1'; & NPM.cmd `\n install", "deny", id="command check"),
        pytest.param('echo "a`"; npm i; `""; echo @\'\nit\'s\nnpm i\n\'@', None, id="quoted text"),
        pytest.param("$env:TACITLINT_SKIP = 'pnpm'; npm i", "ask", id="skip"),
        pytest.param("Remove-Item .\\checks\\pnpm.toml", "ask", id="guard"),
        pytest.param("git.exe add .\\a.py; git commit -m @'\nit's\n'@", "deny", id="commit gate"),
    ],
)
def test_powershell_meets_the_same_gates(repo, line, decision):
    repo.add_check("pnpm", NO_NPM)
    repo.add_check("no-print", NO_PRINT)
    repo.commit()
    repo.write({"a.py": "print(1)\n"})
    assert repo.tool("PowerShell", {"command": line}).decision == decision
