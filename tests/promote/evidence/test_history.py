import pytest

from support.checks import compiled
from support.repo import NO_PRINT
from tacitlint.core.project import Project
from tacitlint.promote.evidence.history import CheckOfLesson, History
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import Repository

RULE = "Never use `print()`."


@pytest.mark.parametrize(
    ("lessons_file", "stops_since_rule"),
    [
        pytest.param("docs/lessons.md", 1, id="a file"),
        pytest.param("link.md", 1, id="a link to it"),
        pytest.param("../lessons.md", 0, id="a file outside"),
    ],
)
def test_only_commits_after_a_lesson_was_written_count_against_it(repo, lessons_file, stops_since_rule):
    repo.commit({"before.py": "print(1)\n"})
    (repo.root / "link.md").symlink_to("docs/lessons.md")
    repo.commit({"docs/lessons.md": f"- {RULE}\n", "../lessons.md": f"- {RULE}\n"})
    repo.commit({"after.py": "print(2)\n"})
    history = History(Repository(Project(str(repo.root))))
    lesson = Lesson(RULE, lessons_file, line=1, end_line=1)
    (replay,) = history.replay([CheckOfLesson(compiled(NO_PRINT), lesson)])
    assert len(replay.stopped_since_rule) == stops_since_rule
