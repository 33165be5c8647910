"""The skills that `init` copies into a project."""

import pytest

CAPTURE_SKILL = ".claude/skills/tacitlint-capture/SKILL.md"


def test_a_skill_is_named_after_its_folder(repo):
    repo.cli("init")
    assert "\nname: tacitlint-capture\n" in repo.read(CAPTURE_SKILL)


@pytest.mark.parametrize("command", ["init", "uninstall"])
def test_an_edited_skill_stays(repo, command):
    repo.write({CAPTURE_SKILL: "Our way to capture a lesson.\n"})
    repo.cli(command)
    assert repo.read(CAPTURE_SKILL) == "Our way to capture a lesson.\n"
