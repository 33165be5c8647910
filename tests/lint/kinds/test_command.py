import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.checks import compiled
from tacitlint.lint import check_format
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine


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
        "bash -euo pipefail -c 'git push -f'", "sh -c -e 'git push -f'", "PATH+=:/opt/bin git push -f",
        "bash +x -c 'git push -f'", "bash +o posix -c 'git push -f'",
        "timeout 9 git push >log -f", "eval git push -f", "cat <<E\n$(git push -f)\nE", "git push \\\n -f",
    ],
)  # fmt: skip
def test_a_command_is_found_through_its_wrappers(line):
    assert flags({"match": "git push --force"}, line)


@pytest.mark.parametrize(
    "line",
    [
        "git push --force-with-lease", "echo git push --force", "git commit -m 'git push --force'", "git push; rm -f a",
        "cat <<'E'\ngit push -f\nE", "# git push -f", "git -C push fetch -f", "git stash push -f", "git push -- -f",
        "command -v git push -f", "git push -o -f", "bash deploy.sh -c 'git push -f'",
    ],
)  # fmt: skip
def test_a_line_that_only_looks_like_the_command_passes(line):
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
        ({"match": "npm test", "require": "MODE=test|ci"}, "MODE=dev npm test", "MODE=ci npm test"),
        ({"match": "ruff", "require": "--output-format=json"}, "ruff json", "ruff --output-format json"),
        ({"match": "pytest"}, "python -W ignore -m pytest", "python run.py -m pytest"),
        ({"match": "pip install"}, "python -mpip -q install a", "python -mtool -m pip install"),
        ({"match": "pytest"}, "python -um pytest", "python -Ximporttime pytest"),
        ({"match": "HUSKY=0 git"}, "HUSKY=0 git commit", "git commit"),
        ({"match": "* --no-verify"}, "git am --no-verify", "grep -e --no-verify a"),
        ({"match": "git commit --no-verify"}, "git commit -u -n", "git commit -uno"),
        ({"match": "git commit --no-verify"}, "git commit -nm'Fix it'", "git commit -am'No -n here'"),
        ({"match": "git commit --all"}, "git commit -aS", "git commit -Sab12"),
        ({"match": "git add ."}, "git -C . add .", "git -C . add a.py"),
        ({"match": "git -C ."}, "git -C . status", "git -C web status"),
        ({"match": "npm install ./*"}, "npm install ./a", "npm install --prefix ./a"),
        ({"match": "npm install *"}, "npm install -w web zod", "npm install -w web --omit dev"),
        ({"match": "pnpm dev"}, "pnpm --filter web dev", "pnpm --filter dev build"),
        ({"match": "find -delete"}, "find . -delete", "find . -name delete"),
    ],
)
def test_each_form_of_match_tells_bad_from_good(table, bad, good):
    assert flags(table, bad)
    assert not flags(table, good)


WRAPPERS = [
    "{}",
    "({})",
    "true && {}",
    "{}; ls",
    "ls | {}",
    "if true; then {}; fi",
    "echo $( {} )",
    "{{ {}; }}",
]


PREFIXES = ["", "A=1 ", "sudo -u me ", "env B='x y' ", "/usr/bin/", "time "]


NO_NPM = CheckSet([compiled({"command": {"match": "npm install"}})])


@given(st.lists(st.sampled_from(WRAPPERS), max_size=4), st.sampled_from(PREFIXES), st.booleans())
def test_a_command_is_found_however_it_is_wrapped_and_never_in_quotes(wrappers, prefix, is_quoted):
    line = f'echo "{prefix}npm install"' if is_quoted else f"{prefix}npm install"
    for wrapper in wrappers:
        line = wrapper.format(f" {line} " if wrapper == "({})" else line)
    line = line.replace("| if", "| true; if")
    assert len(Engine().judge_command(NO_NPM, line).findings) == (not is_quoted)


@pytest.mark.parametrize(
    ("match", "line", "is_flagged"),
    [
        pytest.param("rm -rf", r"find . -name a -exec rm -rf {} \;", True, id="find -exec"),
        pytest.param("git push --force", "bash -c $'git push -f'", True, id="ANSI-C quotes"),
        pytest.param("git push --force", "bash deploy.sh git push -f", False, id="a script's arguments"),
        pytest.param("curl | sh", "curl a | grep sh | wc", False, id="pipeline that ends otherwise"),
    ],
)
def test_only_what_the_line_runs_is_matched(match, line, is_flagged):
    assert flags({"match": match}, line) is is_flagged


@pytest.mark.parametrize(
    ("table", "bad", "good"),
    [
        pytest.param({"match": "rm -rf"}, r"find -exec ls \; -exec rm -rf {} +", r"find -exec rm -f {} \; -print", id="find"),
        pytest.param({"match": "rm -rf ... dist"}, "rm -fr a ./dist/", "rm -rf a dist2", id="any words after a flag"),
        pytest.param({"match": "scripts/x.sh"}, "bash -e scripts/x.sh", "bash -n scripts/x.sh", id="script"),
        pytest.param({"match": "vitest"}, "yarn vitest", "yarn add vitest", id="program of a package"),
        pytest.param({"match": "curl | sh"}, "curl a | sh -s $(b) $(c)", "curl a | b; c | sh", id="pipe"),
        pytest.param({"match": "curl | sh"}, "curl a | sudo sh -", "curl a | sh parse.sh", id="shell with a file"),
        pytest.param({"match": "curl | sh"}, 'curl a | sh -c "$(cat)"', "curl a | sh -c wc", id="shell with a script"),
        pytest.param({"match": "curl | sh"}, "curl a | sh /dev/stdin", "curl a | xargs -n1 sh", id="shell under xargs"),
        pytest.param({"match": "curl | sh -c"}, "curl a | sh -c b", "curl a | sh", id="shell with the pattern's words"),
        pytest.param({"match": "npm install"}, "npm --json install", "npm --json view install", id="switch in front"),
        pytest.param({"match": "pytest"}, 'f() { "$@"; }; f ls; f pytest', "pytest() { ls; }; pytest", id="function"),
        pytest.param({"match": "pytest", "unless": "uv run"}, 'f() { "$@"; }; f uv run a; f pytest', 'f() { "$@"; }; f uv run pytest', id="unless, function"),
        pytest.param({"match": "make", "require": "CI=1"}, "(export CI=1); make", "export CI=1; make", id="export"),
        pytest.param({"match": "pytest", "unless": "uv run"}, "sh -c 'uv run a; pytest'", "uv run sh -c pytest", id="unless, script"),
        pytest.param({"regex": "pytest", "unless": "uv run"}, "uv run pytest; pytest", "ls; uv run pytest", id="regex, unless"),
        pytest.param({"regex": "(^|; )jest", "require": "--ci"}, "ls --ci; jest", "ls; jest --ci", id="regex, require"),
        pytest.param({"regex": "pytest", "unless": "uv run"}, "sh -c 'pytest; uv run a'", "sh -c 'uv run pytest; a'", id="regex, script"),
    ],
)  # fmt: skip
def test_a_check_tells_the_commands_of_a_line_apart(table, bad, good):
    assert flags(table, bad)
    assert not flags(table, good)


@pytest.mark.parametrize(
    ("line", "count"),
    [
        pytest.param("yarn jest", 0, id="the runner"),
        pytest.param("jest", 1, id="no runner"),
        pytest.param("npx jest", 1, id="another runner"),
        pytest.param("yarn exec sh -c 'cd a && eval jest'", 0, id="around a script"),
        pytest.param("sh -c 'yarn a; jest'", 1, id="beside it in a script"),
    ],
)
def test_the_runner_of_a_good_example_is_allowed(line, count):
    check = compiled({"good": ["yarn jest a"], "command": {"match": "jest"}})
    assert len(Engine().judge_command(CheckSet([check]), line).findings) == count


@pytest.mark.parametrize(
    ("line", "count"),
    [
        pytest.param("a | b | c\nnpm i && d # tacitlint: ignore[rule] why", 1, id="comment"),
        pytest.param("npm i '# tacitlint: ignore[rule] why'", 0, id="string"),
    ],
)
def test_only_a_comment_waives(line, count):
    assert len(Engine().judge_command(NO_NPM, line).waived) == count


@pytest.mark.parametrize(
    ("match", "needs"),
    [
        pytest.param("uv|cargo publish", [["publish"], ["uv", "cargo"]], id="programs"),
        pytest.param(
            "pip|npm uninstall", [["pip", "npm"], ["uninstall", "remove", "rm", "un"]], id="synonyms"
        ),
        pytest.param("git fetch|push --force", [["fetch", "push"], ["git"]], id="a short flag in one choice"),
    ],
)
def test_a_pattern_with_choices_lets_lines_without_its_words_be_skipped(match, needs):
    assert compiled({"command": {"match": match}}).needs == needs


@pytest.mark.parametrize(
    ("regex", "needs"),
    [
        pytest.param(r"\bdeploy\s+prod", [["deploy"], ["prod"]], id="words"),
        pytest.param(r"""-m 'wip'""", [], id="a literal with quotes"),
        pytest.param(r"(?i)deploy", [], id="any case"),
    ],
)
def test_a_regex_lets_lines_without_its_words_be_skipped(regex, needs):
    table = {"message": "No.", "bad": ["a"], "good": ["b"], "command": {"regex": regex}}
    assert check_format.compile_table("a.toml", table).needs == needs
