import pytest

from support.repo import DATA

LESSON_FILES = DATA / "lesson-files"


@pytest.fixture
def capped(repo):
    repo.write({"tacitlint.toml": "cap = 20\n"})
    return repo


def test_lessons_over_the_cap_go_to_the_backlog(capped):
    assert "20 open, 4 backlog." in capped.cli("import", LESSON_FILES).stdout


def test_a_second_import_adds_nothing(capped):
    capped.cli("import", LESSON_FILES)
    capped.commit()
    assert capped.cli("import", LESSON_FILES).stdout == "24 known.\n"
    assert capped.git("status", "--porcelain") == ""
    assert len(capped.json("list")["papercuts"]) == 24
