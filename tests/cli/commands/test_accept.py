CANDIDATE = (
    "---\nkey: abc\nevidence: {pr 1: Sign it, pr 2: Unsigned}\n---\n- Sign every tag. [hits: 2, id: sign]\n"
)


def test_the_lesson_has_a_hit_for_each_source(repo):
    repo.write({"papercuts/candidates/sign.md": CANDIDATE})
    assert repo.cli("accept", "sign").stdout.startswith("sign: 2 hits")


def test_a_candidate_without_evidence_has_one_hit(repo):
    repo.write({"papercuts/candidates/sign.md": "- Sign every tag. [hits: 2, id: sign]\n"})
    assert repo.json("accept", "sign")["hits"] == 1


def test_a_candidate_is_accepted_only_once(repo):
    repo.write({"papercuts/candidates/sign.md": CANDIDATE})
    repo.cli("accept", "sign")
    assert repo.cli("accept", "sign", code=2).stderr == "error: `sign` is not a candidate: it is open.\n"
