import json

import pytest

from tacitlint.core.errors import UserError

LESSONS = "- Read the error. [hits: 1, id: read]\n- Read the error! [hits: 1, id: again]\n"


def test_two_lessons_become_one_with_the_hits_of_both(repo, run):
    repo.commit({"papercuts/all.md": LESSONS})
    preview = json.loads(run("merge", "read", "again", "--dry-run", "--format", "json"))
    assert repo.git("status", "--porcelain") == ""
    assert repo.json("merge", "read", "again", code=0) == preview
    assert (preview["hits"], preview["due"]) == (2, True)
    assert repo.read("papercuts/all.md") == "- Read the error. [hits: 2, id: read]\n"
    assert "Read the error!" in run("explain", "read")


@pytest.mark.parametrize("keep_id, other_id", [("read", "again"), ("again", "read")], ids=["kept", "merged"])
def test_a_dated_last_hit_wins_over_an_unknown_one(repo, run, keep_id, other_id):
    lessons = (
        "- Read the error. [hits: 1, last: 2026-09, id: read]\n"
        "- Read the error! [hits: 1, last: unknown, id: again]\n"
    )
    repo.write({"papercuts/all.md": lessons})
    run("merge", keep_id, other_id)
    assert repo.read("papercuts/all.md").endswith(f"[hits: 2, last: 2026-09, id: {keep_id}]\n")


def test_a_lesson_is_not_merged_into_itself(repo, run):
    repo.write({"papercuts/all.md": LESSONS})
    with pytest.raises(UserError, match="cannot be merged into itself"):
        run("merge", "read", "read")
