import json

import pytest

from tacitlint.papercuts.log import Event, Log


@pytest.mark.parametrize(
    ("records", "hits"),
    [
        pytest.param([{"id": "1", "event": "hit"}, {"id": "2", "event": "hit"}], 2, id="no sources"),
        pytest.param([{"id": "1", "event": "hit"}, {"id": "1", "event": "hit"}], 1, id="a line twice"),
        pytest.param(
            [{"id": "1", "event": "hit", "key": "pr 1"}, {"id": "2", "event": "hit", "key": "pr 1"}],
            1,
            id="a source twice",
        ),
        pytest.param(
            [{"id": "1", "event": "adopted", "hits": 2}, {"id": "2", "event": "adopted", "hits": 3}],
            3,
            id="adopted on two branches",
        ),
        pytest.param([{"id": "1", "event": "adopted", "hits": "many"}], 0, id="no number"),
        pytest.param([{"id": "1", "event": "hit", "lesson": ["a"]}], 0, id="no lesson"),
    ],
)
def test_the_hits_that_a_log_accounts_for(tmp_path, records, hits):
    path = tmp_path / "papercuts/log/a.jsonl"
    path.parent.mkdir(parents=True)
    path.write_text("".join(json.dumps({"lesson": "a"} | record) + "\n" for record in records))
    assert Log(str(tmp_path), "papercuts").hits("a") == hits


def test_an_appended_entry_is_in_the_history_once(tmp_path):
    log = Log(str(tmp_path), "papercuts")
    log.append("a", Event.HIT, "PR 1")
    assert [entry.source for entry in log.history("a")] == ["PR 1"]
