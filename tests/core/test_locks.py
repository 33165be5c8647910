import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tacitlint.core import locks

HOLD_LOCK = """
import sys
from tacitlint.core import locks
with locks.on_file(sys.argv[1]):
    print("locked", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def lock_path(tmp_path):
    return str(tmp_path / "locks" / "a")


@pytest.fixture
def lock_holder(lock_path):
    """Another process, which holds the lock until its stdin is closed."""
    argv = [sys.executable, "-c", HOLD_LOCK, lock_path]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def can_lock(path, timeout=0):
    try:
        with locks.on_file(path, timeout):
            return True
    except locks.LockTimeout:
        return False


def can_lock_in_another_thread(path):
    with ThreadPoolExecutor() as pool:
        return pool.submit(can_lock, path).result()


def test_a_lock_keeps_out_another_process(lock_path, lock_holder):
    assert not can_lock(lock_path, timeout=0.02)


def test_a_lock_is_waited_for(lock_path, lock_holder):
    lock_holder.stdin.close()
    assert can_lock(lock_path, timeout=30)


def test_a_killed_process_releases_its_lock(lock_path, lock_holder):
    lock_holder.kill()
    assert can_lock(lock_path, timeout=30)


def test_a_nested_lock_is_held_until_the_outer_one_ends(lock_path):
    with locks.on_file(lock_path):
        assert can_lock(lock_path)
        assert not can_lock_in_another_thread(lock_path)
    assert can_lock_in_another_thread(lock_path)


def test_an_exception_releases_a_lock(lock_path):
    with pytest.raises(KeyError), locks.on_file(lock_path):
        raise KeyError
    assert can_lock_in_another_thread(lock_path)
