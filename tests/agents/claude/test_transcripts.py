import pytest

from support.repo import DATA
from tacitlint.agents.claude import folders

TRANSCRIPT = (DATA / "payloads/transcript.jsonl").read_text()
FINISHED_CALLS = TRANSCRIPT.count('"type":"tool_result"') - TRANSCRIPT.count("toolDenialKind")


@pytest.fixture
def add_transcript(repo, monkeypatch):
    """Return a function that stores the recorded transcript as that of a session launched in some folder."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(repo.home / ".claude"))

    def add(launched_in):
        text = TRANSCRIPT.replace("/home/dev/project", str(launched_in))
        repo.write({f"{folders.project_folder(str(launched_in))}/a.jsonl": text})

    return add


@pytest.mark.parametrize("folder", [pytest.param(".", id="root"), pytest.param("src", id="subfolder")])
def test_every_call_that_was_not_denied_is_backfilled(repo, add_transcript, folder):
    add_transcript(repo.root / folder)
    assert repo.json("mine", "--transcripts")["observations"] == FINISHED_CALLS > 0


def test_a_transcript_is_backfilled_once(repo, add_transcript):
    add_transcript(repo.root)
    repo.cli("mine", "--transcripts")
    assert "Read 1 transcript: 0 new calls." in repo.cli("mine", "--transcripts").stderr


def test_the_calls_of_a_project_with_a_longer_name_are_left_out(repo, add_transcript):
    add_transcript(f"{repo.root}-two")
    assert "Read 1 transcript: 0 new calls." in repo.cli("mine", "--transcripts").stderr
