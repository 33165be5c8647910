"""What only the real client can show, besides the contract that all agents keep."""

import json

from support.clients import gemini
from tacitlint.agents.gemini import transcripts
from tacitlint.core import call_log

ASK = {"severity": "ask", "bad": ["touch a"], "good": ["ls"], "command": {"match": "touch"}}


def test_the_skills_and_the_server_load_and_a_question_is_approved_in_the_next_prompt(no_print):
    repo = no_print
    repo.add_check("ask-touch", ASK)
    repo.cli("init", "--agent", "gemini")
    touch = gemini.shell("touch made.txt")
    check = {"name": "mcp_tacitlint_check_file", "input": {"path": "a.py", "content": "print(1)\n"}}

    session = gemini.session(repo, [check, touch, "May I?"])
    assert "tacitlint-capture" in json.dumps(session.requests[0])
    assert "Log, do not print." in session.told
    assert not (repo.root / "made.txt").exists()
    (transcript,) = repo.home.glob(".gemini/tmp/*/chats/*.jsonl")
    assert call_log.call_id(None, touch["input"]) in transcripts.end_times(str(transcript))

    gemini.session(repo, [touch, "Done."], "--resume", "latest", prompt="Approve.")
    assert (repo.root / "made.txt").exists()
