import json

from support.repo import NO_PRINT


def test_a_lesson_is_shown_with_its_history(repo):
    entries = [
        {"id": "2", "time": "2026-09-14T10:00", "event": "hit", "source": "PR 7", "why": "Haste."},
        {"id": "1", "time": "2026-08-01T10:00", "event": "adopted", "hits": 2},
    ]
    log = "".join(json.dumps(entry | {"lesson": "read"}) + "\n" for entry in entries)
    repo.write({"papercuts/a.md": "- Read the error. [hits: 3, id: read]\n", "papercuts/log/a.jsonl": log})
    assert repo.cli("explain", "read").stdout.splitlines() == [
        "read: open, 3 hits (papercuts/a.md:1)",
        "",
        "  Read the error.",
        "",
        "  2026-08-01  adopted   2 earlier",
        "  2026-09-14  hit       PR 7 Haste.",
    ]


def test_a_check_without_a_lesson_is_shown_alone(no_print):
    assert no_print.cli("explain", "no-print").stdout.startswith("\nchecks/no-print.toml:\n\n  message = ")


def test_a_promoted_lesson_is_shown_with_its_check(no_print):
    no_print.write({"papercuts/a.md": "- Use the logger. [hits: 2, id: no-print, promoted]\n"})
    shown = no_print.cli("explain", "no-print").stdout
    assert shown.startswith("no-print: promoted, 2 hits")
    assert NO_PRINT["message"] in shown


def test_a_global_lesson_is_found(repo):
    repo.cli("capture", "Read the error.", "--global")
    assert repo.cli("explain", "read-error").stdout.startswith("read-error: open, 1 hit")


def test_an_unknown_id_is_an_error(repo):
    assert "there is no lesson `nothing`" in repo.cli("explain", "nothing", code=2).stderr
