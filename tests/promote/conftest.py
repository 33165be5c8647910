import pytest

from tacitlint.core.project import Project
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.pipeline import Pipeline


@pytest.fixture
def compile_rule(tmp_path):
    """Take one rule through the offline pipeline, in this process."""

    def run(text, tree=None, **context):
        for name, content in (tree or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        lesson = Lesson(text, "AGENTS.md", 1, 1, **context)
        (result,) = Pipeline(Project(str(tmp_path)), None).run([lesson], [lesson])
        return result

    return run
