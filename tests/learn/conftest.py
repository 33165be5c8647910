import json

import pytest


@pytest.fixture
def fix_yaml_load(repo):
    """Return a function that tells the hook of an edit from `yaml.load` to `yaml.safe_load`."""

    def observe(session, argument="a"):
        edit = {
            "file_path": "a.py",
            "old_string": f"yaml.load({argument})",
            "new_string": f"yaml.safe_load({argument})",
        }
        repo.tool("Edit", edit, event="PostToolUse", session_id=session)

    return observe


@pytest.fixture
def observe_command():
    """Return a function that tells the hook of a command that has run, and has failed if `error` is given."""

    def observe(repo, command, **payload):
        event = "PostToolUseFailure" if "error" in payload else "PostToolUse"
        repo.tool("Bash", {"command": command, "description": "Look"}, event=event, **payload)

    return observe


@pytest.fixture
def mine(repo):
    """Return a function that runs `tacitlint mine` and returns the candidates that wait."""

    def run(*options, **run_options):
        return repo.json("mine", *options, code=0, **run_options)["candidates"]

    return run


@pytest.fixture
def journal_records(bare_repo):
    """Return a function that reads the live journal, or another file of that name below the home folder."""

    def read(name="observations.jsonl"):
        return [
            json.loads(line) for path in bare_repo.home.rglob(name) for line in path.read_text().splitlines()
        ]

    return read


@pytest.fixture
def personal_settings(bare_repo):
    """Return a function that writes the user's settings."""
    return lambda text: bare_repo.write({"../home/.local/share/tacitlint/settings.toml": text})
