import json
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.repo import DATA
from tacitlint.core import host, redact


def ran(repo, command, **payload):
    event = "PostToolUseFailure" if "error" in payload else "PostToolUse"
    repo.tool("Bash", {"command": command, "description": "Look"}, event=event, **payload)


def live(repo):
    return next(repo.home.rglob("observations.jsonl"))


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_call_is_one_private_line(repo):
    repo.try_bash("ls")
    ran(repo, "ls", error="Exit code 2")
    intent, result = lines(live(repo))
    assert (intent["phase"], intent["outcome"]) == ("intent", "")
    assert result | {"id": "", "time": 0} == {
        "v": 1, "id": "", "session": "one", "time": 0, "phase": "result", "tool": "Bash", "outcome": "failed",
        "input": {"command": "ls"}, "description": "Look", "error": "Exit code 2",
    }  # fmt: skip
    assert stat.S_IMODE(live(repo).stat().st_mode) == 0o600


def test_no_secret_is_written(repo):
    ran(repo, "curl -H 'Authorization: Bearer HUSH1234' https://HUSH@host/r", error="password=HUSH")
    ran(repo, "echo A=HUSH >> .env.local")
    ran(repo, "echo " + "token_a" * 150_000)
    repo.tool("Write", {"file_path": str(repo.root / ".env"), "content": "A=HUSH"}, event="PostToolUse")
    repo.tool(
        "Edit",
        {"file_path": "a.py", "old_string": "a", "new_string": 'api_key = "HUSH"'},
        event="PostToolUse",
    )
    repo.tool("mcp__db__open", {"config": {"password": "HUSH"}}, event="PostToolUse")
    repo.cli("mine")
    assert len(lines(live(repo))) == 6
    assert not [path for path in repo.home.rglob("*") if path.is_file() and b"HUSH" in path.read_bytes()]


@pytest.mark.parametrize("env", [{"TACITLINT_OBSERVE": "0"}, {"TACITLINT_OWN_CALL": "1"}, {}])
def test_the_off_switches(repo, env):
    repo.write({} if env else {"../home/.local/share/tacitlint/settings.toml": "observe = false"})
    ran(repo, "ls", env=env)
    assert not list(repo.home.rglob("observations.jsonl"))


def test_elsewhere_only_the_personal_settings_switch_it_on(bare_repo):
    ran(bare_repo, "ls")
    assert not list(bare_repo.home.rglob("observations.jsonl"))
    bare_repo.write({"../home/.local/share/tacitlint/settings.toml": "observe_everywhere = true"})
    ran(bare_repo, "ls")
    assert len(lines(live(bare_repo))) == 1


def test_parallel_hooks_lose_nothing_while_it_is_archived(repo):
    ran(repo, "ls")
    old = lines(live(repo))[0] | {"time": 1_700_000_000}
    live(repo).write_text("".join(json.dumps(old | {"id": n}) + "\n" for n in range(7995)) + '{"cut')
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: ran(repo, f"echo {n}"), range(16)))
    assert (
        len(lines(live(repo))) == 16 and len(lines(live(repo).parent / "observations/2023-11.jsonl")) == 7995
    )
    assert [repo.json("mine")["observations"] for _ in range(2)] == [8011, 16]


def test_transcripts_are_backfilled_once_and_without_denied_calls(repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(repo.home / ".claude"))
    text = (DATA / "payloads/transcript.jsonl").read_text().replace("/home/dev/project", str(repo.root))
    repo.write({f"{host.project_folder(str(repo.root))}/a.jsonl": text})
    first = repo.json("mine", "--transcripts")["observations"]
    assert 0 < first == text.count('"type":"tool_result"') - text.count("toolDenialKind")
    assert "0 new calls" in repo.cli("mine", "--transcripts").stderr


@pytest.mark.parametrize(
    "text",
    [
        'API_KEY: str = "FAKE01"', 'const apiKey: string = "FAKE01"', 'password       = "FAKE01"', 'STRIPE_KEY = "FAKE01"',
        'DB_PASS="FAKE01"', 'os.environ["API_TOKEN"] = "FAKE01"', "run --db-password FAKE01", "<password>FAKE01</password>",
        "postgres://u:ab/FAKE01@db", "-----BEGIN PGP PRIVATE KEY BLOCK-----\nFAKE01", "token: FAKE01",
        "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\nFAKE01\n-----END",
    ],
)  # fmt: skip
def test_a_named_secret_is_redacted_however_it_is_assigned(text):
    assert "FAKE01" not in redact.redact(text)


def test_env_files_by_their_other_names():
    assert all(map(redact.names_secret_file, ["app.prod.env", "a/.env_local"]))
    assert not redact.names_secret_file("node -p process.env.HOME")
