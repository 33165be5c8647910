import pytest

from support.repo import KAFKA_LESSON


def completions(repo, line):
    words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
    offered = repo.cli(_TACITLINT_COMPLETE="bash_complete", **words).stdout.split()
    return [entry.removeprefix("plain,") for entry in offered]


def test_a_checks_id_is_completed(no_print):
    assert completions(no_print, "tacitlint test no") == ["no-print"]


def test_a_papercuts_id_is_completed(repo):
    repo.write({"papercuts/a.md": KAFKA_LESSON})
    assert completions(repo, "tacitlint promote ka") == ["kafka-lists"]


@pytest.mark.parametrize("command", ["test", "promote"])
def test_broken_settings_offer_nothing(no_print, command):
    no_print.write({"tacitlint.toml": "="})
    assert completions(no_print, f"tacitlint {command} no") == []
