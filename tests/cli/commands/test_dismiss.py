LESSON = "- Sign every tag. [hits: 2, id: sign]\n"


def test_the_candidate_is_removed(repo):
    repo.write({"papercuts/candidates/sign.md": LESSON})
    assert repo.cli("dismiss", "sign").stdout == "Dismissed sign.\n"
    assert repo.json("list")["papercuts"] == []


def test_a_lesson_cannot_be_dismissed(repo):
    repo.write({"papercuts/git.md": LESSON})
    assert repo.cli("dismiss", "sign", code=2).stderr == "error: `sign` is not a candidate: it is open.\n"
