import pytest

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.promote import outside


def read(repo, name):
    return outside.read(Project(str(repo.root)), [str(repo.root / name)])


def test_a_named_file_may_lie_outside_the_repository(repo):
    repo.write({"../lessons.md": "- Never use `os.system`.\n"})
    assert [lesson.text for lesson in read(repo, "../lessons.md").papercuts] == ["Never use `os.system`."]


def test_a_link_to_an_outside_file_goes_by_its_name_in_the_repository(repo):
    repo.write({"../lessons.md": "- Never use `os.system`.\n"})
    (repo.root / "link.md").symlink_to("../lessons.md")
    assert [lesson.file for lesson in read(repo, "link.md").papercuts] == ["link.md"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        pytest.param({}, r"a\.md does not exist", id="missing"),
        pytest.param({"a.md": "- Think.".encode("utf-16")}, r"a\.md could not be read", id="not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(repo, files, cause):
    repo.write(files)
    with pytest.raises(UserError, match=cause):
        read(repo, "a.md")
