import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.checks import compiled
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.lint.syntax import shell


def flags(table, line):
    check = compiled({"command": table})
    verdict = Engine().judge_command(CheckSet([check]), line)
    assert not verdict.problems
    return bool(verdict.findings)


@pytest.mark.parametrize(
    "line",
    [
        "a && git push --force", "a; git push -f | b", "(cd a && git push -uf origin x)", "X=1 git push --force",
        "env -u A B=1 git push -f", "sudo -u me git push -f", "bash -lc 'cd a; git push -f'", "/usr/bin/git push -f",
        "git -C . push origin main --force", "echo $(git push -f)", "if a; then git push -f; fi", '"git" pu\\sh -f',
        "timeout 9 git push >log -f", "eval git push -f", "cat <<E\n$(git push -f)\nE", "git push \\\n -f",
    ],
)  # fmt: skip
def test_seen_through(line):
    assert flags({"match": "git push --force"}, line)


@pytest.mark.parametrize(
    "line",
    [
        "git push --force-with-lease", "echo git push --force", "git commit -m 'git push --force'", "git push; rm -f a",
        "cat <<'E'\ngit push -f\nE", "# git push -f", "git -C push fetch -f", "git stash push -f", "git push -- -f",
        "command -v git push -f", "git push -o -f",
    ],
)  # fmt: skip
def test_not_that_command(line):
    assert not flags({"match": "git push --force"}, line)


@pytest.mark.parametrize(
    ("table", "bad", "good"),
    [
        ({"match": "rm -rf"}, "rm a -f -R", "rm -r a"),
        ({"match": "rm -rf /"}, "rm -fr /", "rm -rf /tmp/a"),
        ({"match": "pip install"}, "python3 -m pip -q install a", "pip show install"),
        ({"match": "pip install"}, "pip3 install a", "pipx install a"),
        ({"match": "jest"}, "npx -y jest@29", "npm i jest"),
        ({"match": "pytest", "unless": "uv run"}, "pytest -q", "uv run pytest -q"),
        ({"match": "vitest", "require": "run|--run"}, "pnpm exec vitest a", "vitest --run"),
        ({"match": "vitest", "require": "run"}, "vitest", "vitest --version"),
        ({"match": "make test | tail"}, "make test 2>&1 | tee a | tail -1", "make test; tail a"),
        ({"match": "npm install|add ... moment"}, "npm i a moment", "npm i a"),
        (
            {"match": "kubectl --context=prod"},
            "kubectl get po --context prod",
            "kubectl --context=dev get po",
        ),
        (
            {"match": "kubectl --context=prod"},
            "kubectl --context=prod get po",
            "kubectl --context=dev get prod",
        ),
        ({"match": "kubectl --namespace=prod|live"}, "kubectl -nlive get po", "kubectl -n dev get live"),
        (
            {"match": "cargo --release|--profile=release"},
            "cargo b --profile release",
            "cargo b --profile dev",
        ),
        ({"match": "pnpm test --"}, "pnpm test -- a.ts", "pnpm test a.ts"),
        ({"match": "pnpm test -- --watch"}, "pnpm test -- -u --watch", "pnpm test --watch -- -u"),
        ({"match": "git checkout -- ."}, "git checkout HEAD -- .", "git checkout -- a.py"),
        (
            {"match": "dotnet test", "require": "-- --filter"},
            "dotnet test --filter a",
            "dotnet test -- --filter a",
        ),
        (
            {"match": "go build", "require": "CGO_ENABLED=0"},
            "CGO_ENABLED=1 go build",
            "CGO_ENABLED=0 go build",
        ),
        ({"match": "uv run", "require": "--frozen|UV_FROZEN=*"}, "uv run a", "env UV_FROZEN=1 uv run a"),
        ({"match": "ruff", "require": "--output-format=json"}, "ruff json", "ruff --output-format json"),
        ({"match": "HUSKY=0 git"}, "HUSKY=0 git commit", "git commit"),
        ({"match": "* --no-verify"}, "git am --no-verify", "grep -e --no-verify a"),
        ({"match": "find -delete"}, "find . -delete", "find . -name delete"),
    ],
)
def test_forms(table, bad, good):
    assert flags(table, bad) and not flags(table, good)


@given(
    st.lists(
        st.text(st.characters(codec="utf-8", min_codepoint=32, exclude_categories=["C", "Z"]) | st.just(" ")),
        max_size=5,
    )
)
def test_quoted_words_come_back_as_they_went_in(words):
    (command,) = shell.commands("tool " + " ".join("'" + word.replace("'", "'\\''") + "'" for word in words))
    assert command.layers == [["tool", *words]]
    assert [own.layers[0][0] for own in shell.commands(f"echo {shlex.quote('a; ' + ' '.join(words))}")] == [
        "echo"
    ]


@pytest.mark.parametrize("tool", ["Bash", "Monitor"])
def test_the_hook_refuses_a_command_and_asks_about_a_waiver(repo, tool):
    repo.add_check("pnpm", {"bad": ["npm i"], "good": ["pnpm i"], "command": {"match": "npm install"}})
    assert "passes: pnpm i" in repo.tool(tool, {"command": 'cd a && n"p"m i b'}).reason
    assert repo.tool(tool, {"command": "npm i # tacitlint: ignore[pnpm] no workspace"}).decision == "ask"
    assert repo.tool(tool, {"command": "pnpm install"}).answer == {}


def test_a_command_meets_the_checks_of_the_repository_it_runs_in(repo):
    repo.add_check(
        "no-npm", {"bad": ["npm i"], "good": ["npm -s run install"], "command": {"match": "npm install"}}
    )
    other = repo.beside("other")
    other.git("init", "-q")
    assert repo.try_bash("cd ../other && npm install").answer == {}
    assert repo.try_bash("(cd ../other && ls); npm install").decision == "deny"
    assert repo.try_bash("cd / && npm install").decision == "deny"
    assert other.try_bash("cd ../project && npm install").decision == "deny"
    assert other.try_bash("npm install; cd ../project").answer == {}
    for line in ('cd "../project/" ; npm install', "cd .. && cd -P project && sudo npm install"):
        assert other.try_bash(line).decision == "deny"
    repo.add_check(
        "no-force", {"bad": ["git push -f"], "good": ["git push"], "command": {"regex": "push -f"}}
    )
    for options in ("-C", "--no-pager -C", "-c a.b=c -C", "-C ../other -C"):
        assert repo.try_bash(f"git {options} ../other push -f").answer == {}
        assert other.try_bash(f"git {options} ../project push -f").decision == "deny"
