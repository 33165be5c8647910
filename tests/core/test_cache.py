import os
import time

import pytest

from tacitlint.core import cache

pytestmark = pytest.mark.usefixtures("empty_home")


def test_a_derived_value_is_reused_while_its_sources_stay_equal():
    cache.load_or_build("a", b"source", lambda: "first")
    assert cache.load_or_build("a", b"source", lambda: "second") == "first"


def test_a_derived_value_is_built_again_when_its_sources_change():
    cache.load_or_build("a", b"source", lambda: "first")
    assert cache.load_or_build("a", b"edited", lambda: "second") == "second"


def test_a_damaged_entry_counts_as_missing(empty_home):
    cache.store("a", "value")
    (entry,) = (empty_home / "cache").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"value", b"other"))
    assert cache.load("a") is None


def test_a_cache_that_can_be_neither_read_nor_written_is_no_error(empty_home):
    cache.store("a", "value")
    (entry,) = (empty_home / "cache").iterdir()
    entry.unlink()
    entry.mkdir()
    assert cache.load_or_build("a", b"source", lambda: "built") == "built"


def test_a_memoized_value_outlasts_one_for_other_sources():
    cache.memoize("a", b"source", lambda: "first")
    cache.memoize("a", b"edited", lambda: "second")
    assert cache.memoize("a", b"source", lambda: "third") == "first"


def days_ago(days):
    return time.time() - days * 24 * 60 * 60


@pytest.mark.parametrize(
    ("days_since_read", "days_since_written", "value"),
    [
        pytest.param(31, 31, None, id="unused"),
        pytest.param(1, 90, "value", id="read lately"),
        pytest.param(90, 1, "value", id="written lately"),
    ],
)
def test_an_entry_expires_after_a_month_without_use(empty_home, days_since_read, days_since_written, value):
    cache.store("a", "value")
    (entry,) = (empty_home / "cache").iterdir()
    os.utime(entry, (days_ago(days_since_read), days_ago(days_since_written)))
    cache.remove_unused()
    assert cache.load("a") == value


def test_a_models_answers_never_expire(empty_home):
    answer = empty_home / "cache/answers/a.json"
    answer.parent.mkdir(parents=True)
    answer.write_text("{}")
    for path in (answer, answer.parent):
        os.utime(path, (days_ago(90), days_ago(90)))
    cache.remove_unused()
    assert answer.exists()
