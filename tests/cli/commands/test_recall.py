NO_MODEL = "BM25 alone: no model is set up. Run `tacitlint memory setup`.\n"


def test_a_note_is_shown_with_its_type(repo):
    repo.cli("remember", "Cats purr", "--type", "reference")
    assert repo.cli("recall", "cats").stdout == f"1.00  cats-purr [reference]  Cats purr\n{NO_MODEL}"


def test_a_lesson_is_shown_with_its_kind(repo):
    repo.write({"papercuts/a.md": "- Never cache errors. [hits: 1, id: errors]\n"})
    assert repo.cli("recall", "cache").stdout == f"1.00  errors [papercut]  Never cache errors.\n{NO_MODEL}"


def test_json_has_the_reason_of_a_note(repo):
    repo.cli("remember", "Deploys: never on Friday", "--why", "No one is on call.", "--how", "Wait.")
    assert repo.json("recall", "deploy")["results"][0]["why"] == "No one is on call."


def test_it_says_when_nothing_is_found(repo):
    assert repo.cli("recall", "cats").stdout == f"Nothing found.\n{NO_MODEL}"


def test_an_empty_query_is_refused(repo):
    stderr = repo.cli("recall", " ", code=2).stderr
    assert stderr == "error: the query is empty. Say what you are looking for.\n"
