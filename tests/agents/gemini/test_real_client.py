"""What only the real client can show, besides the contract that all agents keep."""

import json

from support.clients import gemini
from tacitlint.agents.gemini import transcripts
from tacitlint.core import call_log

ASK = {"severity": "ask", "bad": ["touch a"], "good": ["ls"], "command": {"match": "touch"}}


def test_the_skills_and_the_mcp_server_load(no_print):
    no_print.cli("init", "--agent", "gemini")
    check = {"name": "mcp_tacitlint_check_file", "input": {"path": "a.py", "content": "print(1)\n"}}
    session = gemini.session(no_print, [check, "Done."])
    assert "tacitlint-capture" in json.dumps(session.requests[0])
    assert "Log, do not print." in session.told


def test_a_refused_question_is_approved_in_the_next_prompt(repo):
    repo.add_check("ask-touch", ASK)
    repo.cli("init", "--agent", "gemini")
    touch = gemini.shell("touch made.txt")
    gemini.session(repo, [touch, "May I?"])
    assert not (repo.root / "made.txt").exists()
    (transcript,) = repo.home.glob(".gemini/tmp/*/chats/*.jsonl")
    assert list(transcripts.end_times(str(transcript))) == [call_log.call_id(None, touch["input"])]

    gemini.session(repo, [touch, "Done."], "--resume", "latest", prompt="Approve.")
    assert (repo.root / "made.txt").exists()
