"""The cache must never change a result."""

import os
import time

import pytest

SETTLING_SECONDS = 0.1  # a newer file is not cached


@pytest.fixture
def cached(no_print):
    """A repository whose one finding is in the cache."""
    no_print.write({"a.py": "print(1)\n"})
    time.sleep(SETTLING_SECONDS)
    assert no_print.found() == ["a.py:1"]
    return no_print


@pytest.mark.parametrize("name", ["a.py", "checks/no-print.toml"])
def test_an_edit_that_keeps_the_size_and_the_time_is_seen(cached, name):
    status = (cached.root / name).stat()
    cached.write({name: cached.read(name).replace("print", "plant")})
    os.utime(cached.root / name, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert cached.found() == []


def test_a_damaged_cache_is_built_again(cached):
    for path in cached.home.rglob("cache/*"):
        path.write_bytes(path.read_bytes()[:-3] + b"bad")
    assert cached.found() == ["a.py:1"]
