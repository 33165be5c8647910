import json
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tacitlint.core import jsonl
from tacitlint.core.project import Project
from tacitlint.learn.observing import journal

NOVEMBER_2023 = 1_700_000_000


@pytest.fixture
def project(tmp_path):
    return Project(str(tmp_path))


def observations(count, text="x" * 100):
    return [{"id": number, "time": time.time(), "input": {"text": text}} for number in range(count)]


def ids_in(*paths):
    return [record["id"] for path in paths for record in jsonl.read(path)]


def test_only_the_user_can_read_the_journal(repo, observe_command):
    observe_command(repo, "ls")
    (live,) = repo.home.rglob("observations.jsonl")
    assert stat.S_IMODE(live.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "env",
    [
        pytest.param({"TACITLINT_OBSERVE": "0"}, id="the user's switch"),
        pytest.param({"TACITLINT_OWN_CALL": "1"}, id="an agent that tacitlint started"),
    ],
)
def test_the_environment_switches_observing_off(repo, observe_command, journal_records, env):
    observe_command(repo, "ls", env=env)
    assert journal_records() == []


def test_the_personal_settings_switch_observing_off(
    repo, observe_command, journal_records, personal_settings
):
    personal_settings("observe = false")
    observe_command(repo, "ls")
    assert journal_records() == []


def test_a_repository_that_has_not_opted_in_is_not_observed(bare_repo, observe_command, journal_records):
    observe_command(bare_repo, "ls")
    assert journal_records() == []


def test_the_personal_settings_switch_observing_on_everywhere(
    bare_repo, observe_command, journal_records, personal_settings
):
    personal_settings("observe_everywhere = true")
    observe_command(bare_repo, "ls")
    assert len(journal_records()) == 1


def test_a_rotation_keeps_the_newest_half_of_the_lines(project):
    journal.append(project, observations(8001))
    assert ids_in(*journal.archive_paths(project)) == list(range(4001))
    assert ids_in(journal.live_path(project)) == list(range(4001, 8001))


def test_a_few_long_lines_are_rotated_too(project):
    journal.append(project, observations(6, text="x" * 2**20))
    assert ids_in(journal.live_path(project)) == [3, 4, 5]


def test_a_rotation_archives_a_damaged_line(project):
    journal.append(project, [{"id": "damaged", "time": 1e300}, *observations(8000)])
    assert "damaged" in ids_in(*journal.archive_paths(project))


def test_parallel_hooks_lose_nothing_during_a_rotation(repo, observe_command, journal_records):
    observe_command(repo, "ls")
    (live,) = repo.home.rglob("observations.jsonl")
    (template,) = journal_records()
    old_lines = [json.dumps(template | {"id": number, "time": NOVEMBER_2023}) for number in range(7995)]
    live.write_text("\n".join([*old_lines, '{"cut']))

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda number: observe_command(repo, f"echo {number}"), range(16)))

    assert len(journal_records()) == 16
    assert len(journal_records("2023-11.jsonl")) == 7995
    assert repo.json("mine")["observations"] == 8011
    assert repo.json("mine")["observations"] == 16  # the archive is mined once
