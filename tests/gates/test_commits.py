import pytest

BAD = {"a.py": "print(1)\n"}


@pytest.fixture
def shallow_clone(pushed):
    """A clone of one commit of a topic branch, which adds a finding."""
    pushed.git("checkout", "-qb", "topic")
    pushed.commit(BAD)
    pushed.git("push", "origin", "topic")
    clone = pushed.beside("ci")
    clone.git("clone", "-q", "--depth=1", "-b", "topic", (pushed.root.parent / "remote.git").as_uri(), ".")
    return clone


def test_a_shallow_clone_is_told_a_fetch_that_works(shallow_clone):
    advice = shallow_clone.cli("check", "--from-ref", "origin/main", code=2).stderr
    command = advice.split("Run `")[1].split("`")[0]
    shallow_clone.run("sh", "-c", command)
    assert shallow_clone.found("--from-ref", "origin/main") == ["a.py:1"]


def test_a_shallow_clone_that_has_the_ref_but_no_merge_base_is_an_error(shallow_clone):
    shallow_clone.git("fetch", "-q", "--depth=1", "origin", "main:main")
    assert "this clone is shallow" in shallow_clone.cli("check", "--from-ref", "main", code=2).stderr


def test_everything_is_new_since_the_null_commit(no_print):
    no_print.commit(BAD)
    assert no_print.found("--from-ref", "0" * 40) == ["a.py:1"]


def test_everything_is_new_since_an_unrelated_branch(no_print):
    no_print.commit(BAD)
    no_print.git("checkout", "-q", "--orphan", "unrelated")
    no_print.commit(message="A new root")
    assert no_print.found("--from-ref", "main") == ["a.py:1"]


def test_a_range_ends_at_to_ref(no_print):
    no_print.commit(BAD)
    no_print.commit({"b.py": "print(2)\n"})
    assert no_print.found("--from-ref", "HEAD~2", "--to-ref", "HEAD~") == ["a.py:1"]
