"""Everything that a release stored must still open in every later one.

The folders in `data/formats` hold such files, and are never edited.
"""

import shutil

import pytest

from support.repo import DATA
from tacitlint.core import home


def restore(stored_folder, target):
    # `shutil.copy` gives the files a fresh time, so that nothing in them counts as expired.
    shutil.copytree(DATA / "formats" / stored_folder, target, copy_function=shutil.copy, dirs_exist_ok=True)


@pytest.fixture
def version_1(bare_repo):
    """A repository, and its user's home, with the files of format 1."""
    data_folder = bare_repo.home / ".local/share/tacitlint"
    project_key = home.checksum(str(bare_repo.root.resolve()))
    restore("1/repository", bare_repo.root)
    restore("1/home", data_folder)
    restore("1/personal", data_folder / f"projects/project-{project_key}")
    return bare_repo


def test_the_key_that_names_a_repositorys_folder_is_unchanged():
    assert home.checksum("/srv/shop") == "f1adcb1adffdf446"


def test_lessons_keep_their_hits_and_states(version_1):
    lessons = version_1.json("list")["papercuts"]
    assert {lesson["id"]: (lesson["hits"], lesson["state"]) for lesson in lessons} == {
        "keep-functions-short": (2, "advice"),
        "never-call-eval": (1, "promoted"),
        "use-json-loads-not": (2, "candidate"),
        "use-yaml-safe-load": (2, "promoted"),
    }


def test_global_lessons_are_listed(version_1):
    lessons = version_1.json("list", "--global")["papercuts"]
    assert [lesson["id"] for lesson in lessons] == ["name-things-hold"]


def test_a_source_that_the_log_already_has_is_not_counted_again(version_1):
    assert version_1.json("capture", "--same-as", "use-yaml-safe-load", "--source", "#2")["hits"] == 2
    version_1.cli("audit", code=0)


def test_checks_keep_their_fixes_and_severities(version_1):
    version_1.write({"src/a.py": "import yaml\nyaml.load(eval(x))\n"})
    (unfixed,) = version_1.json("check", "--fix", code=0)["findings"]
    assert unfixed["check"] == "never-call-eval"
    assert unfixed["severity"] == "warning"


@pytest.mark.parametrize(
    "wording",
    [
        pytest.param("Use `yaml.safe_load`, not `yaml.load`.", id="same wording"),
        pytest.param("`yaml.load` bit us again.", id="reworded"),
    ],
)
def test_promote_keeps_a_released_check(version_1, wording):
    lesson_file = "papercuts/use-yaml-safe-load.md"
    lesson_text = version_1.read(lesson_file).replace("Use `yaml.safe_load`, not `yaml.load`.", wording)
    version_1.write({lesson_file: lesson_text})
    check_text = version_1.read("checks/use-yaml-safe-load.toml")

    (result,) = version_1.json("promote", "use-yaml-safe-load", code=0)["lessons"]
    assert result["state"] == "promoted"
    assert version_1.read("checks/use-yaml-safe-load.toml") == check_text


def test_notes_keep_their_types_and_pins(version_1):
    notes = version_1.json("memory", "list")["notes"]
    assert {note["name"]: (note["type"], note["pinned"]) for note in notes} == {
        "staging-needs-vpn": ("reference", True),
        "prefers-short-answers": ("user", False),
    }


def test_mining_reads_the_observations_and_remembers_a_dismissal(version_1):
    mined = version_1.json("mine")
    assert mined["observations"] == 8  # of two fixes, one of which was dismissed
    candidates = [(candidate["id"], candidate["hits"]) for candidate in mined["candidates"]]
    assert candidates == [("use-json-loads-not", 2)]


def test_the_report_counts_recorded_blocks(version_1):
    assert version_1.json("report")["gates"] == {"write": 1}


def test_instincts_keep_their_confidence_when_mined_again(version_1):
    version_1.cli("mine")
    instincts = version_1.json("report")["instincts"]
    assert [instinct["confidence"] for instinct in instincts] == [0.55, 0.55]


def test_demote_finds_the_code_that_was_last_blocked(version_1):
    assert "yaml.load(f)" in version_1.cli("demote", "use-yaml-safe-load").stdout


@pytest.mark.parametrize("file", ["tacitlint.toml", "checks/never-call-eval.toml"])
def test_a_newer_format_asks_for_an_upgrade(version_1, file):
    version_1.write({file: "version = 2\n"})
    assert "needs a newer tacitlint" in version_1.cli("check", code=2).stderr


@pytest.fixture
def synced(bare_repo):
    """A repository with the lock and the checks that `sync` wrote in format 1."""
    restore("1-lock", bare_repo.root)
    bare_repo.commit()
    return bare_repo


def test_a_lock_still_matches_its_rules(synced):
    assert synced.cli("sync", "--check").stdout == "tacitlint.lock is in step with 1 rules file.\n"


def test_a_check_that_sync_wrote_still_blocks(synced):
    assert synced.try_bash("dotnet ef database update").decision == "deny"
