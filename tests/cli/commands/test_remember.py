from pathlib import Path


def test_the_note_is_written_in_the_agents_format(repo):
    options = ["--type", "feedback", "--why", "No one is on call.", "--how", "Wait."]
    path = Path(repo.json("remember", "Deploys: never on Friday", *options, code=0)["path"])
    assert path.read_text() == (
        "---\nname: deploys-never-friday\ndescription: 'Deploys: never on Friday'\nmetadata:\n  type: feedback\n"
        "  version: 1\n---\n\n**Why:** No one is on call.\n\n**How to apply:** Wait.\n"
    )


def test_the_first_line_is_the_description_and_the_rest_the_body(repo):
    note = repo.json("remember", "Cats purr\nMostly at night.", code=0)
    assert (note["description"], note["body"]) == ("Cats purr", "Mostly at night.")


def test_an_empty_note_is_refused(repo):
    stderr = repo.cli("remember", " \n", code=2).stderr
    assert stderr == "error: the note has no text. Say what is to be remembered.\n"
