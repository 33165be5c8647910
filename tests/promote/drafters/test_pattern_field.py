"""Checks from a lesson's "Pattern" field."""

import tomllib

import pytest

EXAMPLES = "\n### Bad example\n\n```js\nexecSync(line)\n```\n\n### Good example\n\n```js\nrun(line)\n```\n"


def promote(repo, field_lines, examples=""):
    header = "## Lesson — No shell\n\n**Tags:** security\n**Scope:** src/**/*.js, !**/*.test.js\n"
    repo.write({"../lessons/a.md": f"{header}{field_lines}\n\nA shell invites injection.\n{examples}"})
    (result,) = repo.json("promote", "--all", "--from", "../lessons", code=0)["lessons"]
    return result


def test_a_regex_with_examples_blocks_code_in_its_scope_and_no_mention(repo):
    promote(repo, "**Pattern:** \\bexecSync\\(\n**Engine:** regex\n**Severity:** error", EXAMPLES)
    assert repo.try_write("src/a.js", "execSync(x)\n").decision == "deny"
    assert repo.try_write("src/a.test.js", "execSync(x)\n").decision is None
    assert repo.try_write("src/b.js", "// execSync(x)\nsay('execSync(x)')\n").decision is None


def test_a_pattern_with_no_examples_only_warns(repo):
    check = tomllib.loads(promote(repo, "**Pattern:** \\.match\\(\n**Severity:** error")["toml"])
    assert check["severity"] == "warning"
    assert "no bad and good example" in check["demoted"]


def test_an_ast_grep_pattern_keeps_the_severity_of_its_lesson(repo):
    result = promote(
        repo, "**Engine:** ast-grep\n**Severity:** warning\n**Pattern:** `execSync($A)`", EXAMPLES
    )
    check = tomllib.loads(result["toml"])
    assert check["pattern"] == {"language": ["javascript"], "match": "execSync($A)"}
    assert check["severity"] == "warning"


@pytest.mark.parametrize(
    "pattern",
    [pytest.param(r"\w+\(", id="flags the good example"), pytest.param(r"\bexec(", id="not a valid regex")],
)
def test_a_faulty_pattern_leaves_the_lesson_to_the_other_drafters(repo, pattern):
    assert promote(repo, f"**Pattern:** {pattern}", EXAMPLES)["reason"] == "its examples"
    assert repo.try_write("src/a.js", "run(x)\n").decision is None
