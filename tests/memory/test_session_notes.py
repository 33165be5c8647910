"""The notes that the agent is told at the start of a session."""

import json
import time
from pathlib import Path

import pytest

from support.clients import claude_code

HEAVY_LIBRARIES = {"apsw", "numpy", "sentencepiece", "tokenizers", "yaml"}


def add_global_fillers(repo, count):
    repo.write({f"../in/n{number}.md": f"Filler {number}" for number in range(count)})
    repo.cli("memory", "import", "../in", "--global")


def wait_until_embedded(repo, seconds=60):
    deadline = time.monotonic() + seconds
    while repo.json("memory", "status")["to_embed"]:
        if time.monotonic() > deadline:
            pytest.fail("The notes were not embedded in the background.")
        time.sleep(0.1)


def test_without_notes_nothing_is_said(repo):
    assert repo.hook("SessionStart").context == ""


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit"])
def test_without_notes_no_heavy_library_is_imported(bare_repo, event):
    fields = {"hook_event_name": event, "session_id": "one", "prompt": "Deploy to staging"}
    payload = json.dumps(fields | {"cwd": str(bare_repo.root)})
    import_log = bare_repo.run("tacitlint-hook", stdin=payload, PYTHONPROFILEIMPORTTIME="1").stderr
    imported = {line.rpartition("|")[2].strip() for line in import_log.splitlines()}
    assert "tacitlint" in imported
    assert imported & HEAVY_LIBRARIES == set()


def test_a_note_is_told_with_its_type_name_and_body(repo):
    repo.cli("remember", "Invoices are immutable", "--why", "Auditors ask.", "--type", "reference")
    assert repo.hook("SessionStart").context == (
        "tacitlint: notes that may bear on this work (ranked by BM25 alone):\n"
        "- [reference] invoices-immutable: Invoices are immutable\n  **Why:** Auditors ask."
    )


def test_five_notes_are_told_even_outside_git_and_when_none_matches(repo):
    add_global_fillers(repo, 7)
    assert repo.beside("plain").hook("SessionStart").context.count(": Filler") == 5


def test_the_real_client_is_told_the_note_nearest_to_the_last_commit(bare_repo):
    add_global_fillers(bare_repo, 7)
    bare_repo.cli("remember", "Invoices are immutable", "--why", "Auditors ask.", "--type", "reference")
    bare_repo.cli("init")
    bare_repo.commit(message="Fix the invoice total")
    told = claude_code.session(bare_repo, ["done"]).told
    assert "- [reference] invoices-immutable: Invoices are immutable" in told
    assert told.count("Filler") == 4


def test_a_backlog_is_embedded_in_the_background(with_model):
    folder = Path(with_model.json("remember", "First")["path"]).parent
    with_model.write({folder / f"n{number}.md": f"Fact {number}" for number in range(20)})
    assert "BM25 alone" in with_model.hook("SessionStart").context

    wait_until_embedded(with_model)
    later_context = with_model.hook("SessionStart", session_id="two").context
    assert later_context.startswith("tacitlint: notes that may bear on this work:\n")
