import pytest

from tacitlint.core.project import Project
from tacitlint.rules import discover


def found(repo):
    return discover.discover(Project(str(repo.root)))


@pytest.fixture
def linked_outside(repo):
    repo.write({"../outside.md": "- Think.\n"})
    (repo.root / "AGENTS.md").symlink_to("../outside.md")
    return repo


@pytest.fixture
def imported_twice(repo):
    repo.write({"api/AGENTS.md": "@../shared.md", "web/AGENTS.md": "@../shared.md", "shared.md": "- Think."})
    return repo


def test_a_link_that_leads_outside_is_not_read(linked_outside):
    assert found(linked_outside).files == []


def test_a_link_that_leads_outside_is_named(linked_outside):
    assert found(linked_outside).skipped == ["AGENTS.md leads outside the repository, so it was not read."]


def test_a_file_that_two_folders_import_counts_once(imported_twice):
    assert [file.folder for file in found(imported_twice).files if file.path == "shared.md"] == ["api/"]


def test_the_folder_that_loses_a_shared_file_is_named(imported_twice):
    assert found(imported_twice).skipped == ["shared.md counts once, for api/, and not for web/."]


@pytest.mark.parametrize(
    ("target", "path", "cause"),
    [
        pytest.param(".env", ".env", "its name is that of a file of secrets", id="to secrets"),
        pytest.param("gone.md", "gone.md", "it is not a file, or is a broken link", id="to nothing"),
    ],
)
def test_a_link_to_what_holds_no_rules_is_unreadable(repo, target, path, cause):
    repo.write({".env": "A=1\n"})
    (repo.root / "AGENTS.md").symlink_to(target)
    assert found(repo).unreadable == {path: f"{path} could not be read: {cause}."}


def test_front_matter_cannot_reach_out_of_its_folder(repo):
    repo.write({"api/AGENTS.md": '---\npaths: ["../web/**"]\n---\n- Think.\n'})
    assert found(repo).unreadable == {
        "api/AGENTS.md": "api/AGENTS.md could not be read: `paths` in its front matter may not hold `..`."
    }


def test_an_import_from_outside_is_named_whatever_its_suffix(repo):
    repo.write({"AGENTS.md": "See @../notes.txt\n"})
    assert found(repo).skipped == [
        "AGENTS.md imports ../notes.txt, which is outside the repository, so it was not read."
    ]
