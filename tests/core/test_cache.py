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
