from tacitlint.papercuts.papercut import LessonFile, read_files
from tacitlint.promote.drafters.model import prompt
from tacitlint.promote.lesson import Lesson


def test_papercuts_of_one_file_are_each_listed_under_their_scope():
    file = LessonFile("a.md", "- No tabs.\n  Scope: `web/**`\n- No prints.\n")
    lessons = [Lesson.of_papercut(papercut) for papercut in read_files([file])]
    headers = [line for line in prompt.statements(lessons, ids={}).split("\n") if line.startswith("===")]
    assert headers == ["=== a.md (applies only to web/**)", "=== a.md (applies to the whole repository)"]
