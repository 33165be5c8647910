import time

import pytest

from support.repo import NO_PRINT

NESTED = "".join(" " * depth + "if a:\n" for depth in range(600)) + " " * 600 + 'print(f"{a}")\n'


def test_a_file_that_crashes_the_parser_is_named_and_the_rest_goes_on(no_print):
    reply = no_print.try_write("deep.py", NESTED)
    assert "deep.py was not checked" in reply.notice
    assert reply.decision is None
    no_print.write({"deep.py": NESTED, "a.py": "print(1)", "z.py": "print(2)"})
    for _ in ("cold", "cached"):
        report = no_print.json("check", code=2)
        assert len(report["findings"]) == 2
        assert "deep.py was not checked" in report["problems"][0]


def test_a_file_with_a_waiver_that_crashes_the_parser_is_named_in_the_hook(no_print):
    reply = no_print.try_write("deep.py", NESTED + "# tacitlint: ignore[no-print] A script.\n")
    assert "deep.py was not checked" in reply.notice


@pytest.mark.parametrize(
    ("language", "pattern"),
    [
        pytest.param("python", NESTED, id="abort"),
        pytest.param("javascript", "[" * 20_000 + "a" + "]" * 20_000, id="stack overflow"),
    ],
)
def test_a_pattern_that_crashes_the_parser_costs_only_its_check(no_print, language, pattern):
    no_print.add_check("deep", NO_PRINT | {"pattern": {"language": language, "match": pattern}})
    reply = no_print.try_write("a.py", "print(1)")
    assert "checks/deep.toml: `[pattern]`" in reply.notice
    assert reply.decision == "deny"


@pytest.mark.parametrize(
    ("language", "snippet"),
    [
        # With tabs, so that it fits in one argument.
        pytest.param("python", NESTED.replace(" " * 8, "\t"), id="crash"),
        pytest.param("javascript", "(" * 5000 + "a" + ")" * 5000, id="recursion"),
    ],
)
def test_a_snippet_that_nests_too_deep_is_named(repo, language, snippet):
    assert repo.cli("try", "-l", language, "--tree", snippet, code=2).stderr.startswith("error: the snippet")


def test_a_runaway_regex_is_stopped_and_named_in_the_hook(no_print):
    no_print.add_check("runaway", {"bad": ["a"], "good": ["b"], "grep": {"regex": "(a+)+$"}})
    reply = no_print.try_write("a.py", f"print(1)  # {'a' * 40}!")
    assert "`runaway` ran out of time" in reply.notice
    assert reply.decision == "deny"


@pytest.mark.parametrize(("megabytes", "cause"), [(5, "4 MB that can be parsed"), (33, "over 32 MB")])
def test_a_file_that_is_too_large_is_named(no_print, megabytes, cause):
    no_print.write({"big.py": "print(1)\n" + "#" * megabytes * 2**20})
    assert cause in no_print.cli("check", code=2).stderr


def test_a_command_that_nests_too_deep_is_not_passed_in_silence(repo):
    repo.add_check("no-npm", {"bad": ["npm i"], "good": ["pnpm i"], "command": {"match": "npm i"}})
    assert "100 levels deep" in repo.try_bash("( " * 200 + "npm i" + " )" * 200).notice


def test_the_findings_of_one_long_line_share_it(no_print):
    no_print.commit({"a.py": "print(1);" * 2000})
    assert len(no_print.found()) == 2000
    time.sleep(0.1)  # so that the file is old enough to be cached
    no_print.found()
    assert sum(path.stat().st_size for path in no_print.home.rglob("cache/*")) < 2**20
