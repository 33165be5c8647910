"""What a release stored must open, whole, in every later one. The folders in `data/formats` are never edited."""

import shutil

import pytest

from support.repo import DATA
from tacitlint.core import home


@pytest.fixture
def version_1(bare_repo):
    own, stored = bare_repo.home / ".local/share/tacitlint", DATA / "formats/1"
    personal = own / "projects" / f"project-{home.key(str(bare_repo.root.resolve()))}"
    for name, target in (("repository", bare_repo.root), ("home", own), ("personal", personal)):
        shutil.copytree(stored / name, target, copy_function=shutil.copy, dirs_exist_ok=True)
    return bare_repo


def test_the_key_that_names_a_repositorys_folder_stays():
    assert home.key("/srv/shop") == "f1adcb1adffdf446"


def test_lessons_checks_and_the_log(version_1):
    lessons = {own["id"]: (own["hits"], own["state"]) for own in version_1.json("list")["papercuts"]}
    assert lessons == {
        "keep-functions-short": (2, "advice"),
        "never-call-eval": (1, "promoted"),
        "use-json-loads-not": (2, "candidate"),
        "use-yaml-safe-load": (2, "promoted"),
    }
    assert [own["id"] for own in version_1.json("list", "--global")["papercuts"]] == ["name-things-hold"]
    assert version_1.json("capture", "--same-as", "use-yaml-safe-load", "--source", "#2")["hits"] == 2
    version_1.cli("audit")
    version_1.write({"src/a.py": "import yaml\nyaml.load(eval(x))\n"})
    (left,) = version_1.json("check", "--fix", code=0)["findings"]
    assert (left["check"], left["severity"]) == ("never-call-eval", "warning")


@pytest.mark.parametrize("lesson", ["Use `yaml.safe_load`, not `yaml.load`.", "`yaml.load` bit us again."])
def test_promote_keeps_a_released_check(version_1, lesson):
    file = "papercuts/use-yaml-safe-load.md"
    version_1.write({file: version_1.read(file).replace("Use `yaml.safe_load`, not `yaml.load`.", lesson)})
    before = version_1.read("checks/use-yaml-safe-load.toml")
    (result,) = version_1.json("promote", "use-yaml-safe-load", code=0)["lessons"]
    assert result["state"] == "promoted"
    assert version_1.read("checks/use-yaml-safe-load.toml") == before


def test_notes_and_what_was_learned(version_1):
    notes = {own["name"]: (own["type"], own["pinned"]) for own in version_1.json("memory", "list")["notes"]}
    assert notes == {"staging-needs-vpn": ("reference", True), "prefers-short-answers": ("user", False)}
    mined = version_1.json("mine")
    assert mined["observations"] == 8  # of two fixes, one of which was dismissed
    assert [(own["id"], own["hits"]) for own in mined["candidates"]] == [("use-json-loads-not", 2)]
    board = version_1.json("report")
    assert board["gates"] == {"write": 1} and [own["confidence"] for own in board["instincts"]] == [
        0.55,
        0.55,
    ]
    assert "yaml.load(f)" in version_1.cli("demote", "use-yaml-safe-load").stdout


def test_a_lock_still_knows_its_rules(bare_repo):
    shutil.copytree(DATA / "formats/1-lock", bare_repo.root, copy_function=shutil.copy, dirs_exist_ok=True)
    bare_repo.commit()
    assert bare_repo.cli("sync", "--check").stdout == "tacitlint.lock is in step with 1 rules file.\n"
    assert bare_repo.try_bash("dotnet ef database update").decision == "deny"


@pytest.mark.parametrize("name", ["tacitlint.toml", "checks/never-call-eval.toml"])
def test_a_newer_format_asks_for_an_upgrade(version_1, name):
    version_1.write({name: "version = 2\n"})
    assert "needs a newer tacitlint" in version_1.cli("check", code=2).stderr
