"""No command writes a secret that it was given into the repository or the data folder."""

import tomllib

import pytest

SECRET = "Zq7abcdefgh3jklm"
CURL = {"bad": ["curl -k a"], "good": ["curl a"], "command": {"match": "curl -k"}}
ANY_TEXT = {"bad": ["TODO"], "good": ["done"], "grep": {"regex": "TODO"}}
TOKENS = {"bad": ["ghp_a"], "good": ["a"], "grep": {"regex": "ghp_"}}


def files_with_the_secret(repo):
    paths = [*repo.root.rglob("*"), *repo.home.rglob("*")]
    return [path for path in paths if path.is_file() and SECRET.encode() in path.read_bytes()]


def must_spare(repo):
    return tomllib.loads(repo.read("checks/rule.toml")).get("must_spare")


class TestDemote:
    def test_a_blocked_command_is_redacted(self, repo):
        repo.add_check("rule", CURL)
        repo.try_bash(f'curl -k -u "me:{SECRET}" a')
        repo.cli("demote", "rule", "--reason", f"It blocked token={SECRET}")
        assert must_spare(repo) == ['curl -k -u "[redacted]" a']
        assert files_with_the_secret(repo) == []

    def test_a_blocked_line_below_a_private_key_is_still_found(self, no_print):
        key = f"-----BEGIN PRIVATE KEY-----\n{SECRET}\n-----END PRIVATE KEY-----"
        no_print.try_write("a.py", f'pem = """{key}"""\nprint(password="{SECRET}")\n')
        assert 'print(password="[redacted]")' in no_print.cli("demote", "no-print").stdout

    def test_nothing_of_a_file_of_secrets_is_kept(self, repo):
        repo.add_check("rule", ANY_TEXT)
        repo.try_write(".env", f"A={SECRET} # TODO\n")
        repo.cli("demote", "rule")
        assert must_spare(repo) is None

    def test_a_given_example_is_masked(self, repo):
        repo.add_check("rule", CURL)
        repo.cli("demote", "rule", "--example", f"curl -k https://me:{SECRET}@a")
        assert must_spare(repo) == ["curl -k https://[redacted]@a"]

    def test_a_given_example_that_is_flagged_for_its_secret_is_refused(self, repo):
        repo.add_check("rule", TOKENS)
        assert (
            "looks like a secret" in repo.cli("demote", "rule", "--example", f"ghp_{SECRET}", code=2).stderr
        )


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param(["capture", "Not `PASS={}`.", "--class", "ghp_{}", "--bad", "mysql -p{}"], id="capture"),
        pytest.param(["remember", "The token is {}", "--why", "ghp_{}", "--name", "ghp_{}"], id="remember"),
    ],
)
def test_a_secret_in_an_argument_is_not_stored(repo, arguments):
    repo.cli(*[argument.format(SECRET) for argument in arguments])
    assert files_with_the_secret(repo) == []


@pytest.mark.parametrize(
    ("command", "text"),
    [
        pytest.param("import", "- Never run `curl -u me:{}`.\n", id="lesson"),
        pytest.param("memory import", "Staging is at postgres://me:{}@db\n", id="note"),
        pytest.param("instincts import", "---\nid: a\n---\n## Action\nUse --token {}\n", id="instinct"),
    ],
)
def test_an_imported_secret_is_not_stored(repo, command, text):
    repo.write({"../outside/a.md": text.format(SECRET)})
    repo.cli(*command.split(), "../outside")
    assert files_with_the_secret(repo) == []


def test_a_promoted_example_is_masked(repo):
    check_block = f'bad = ["curl -k -u me:{SECRET} a"]\ngood = ["curl a"]\ncommand.match = "curl -k"'
    repo.write({"../lessons.md": f"## Verify certificates\n```check\n{check_block}\n```\n"})
    repo.cli("promote", "--from", "../lessons.md")
    (check,) = (repo.root / "checks").iterdir()
    assert "curl -k -u [redacted] a" in tomllib.loads(check.read_text())["bad"]


def test_a_secret_is_no_part_of_an_id(repo):
    repo.write({"../lessons.md": f"- ghp_{SECRET} leaked, so never run `curl -k`.\n"})
    assert repo.json("list", "--from", "../lessons.md")["papercuts"][0]["id"] == "redacted-leaked-never-run"
