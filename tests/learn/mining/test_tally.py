import pytest

from tacitlint.core.project import Project
from tacitlint.learn.fixes import ProposedLesson
from tacitlint.learn.mining.tally import Evidence, MinedLesson, Miner, Tally

FIX = ProposedLesson("Use `a`, not `b`.", subject="b")


@pytest.fixture
def tally(tmp_path):
    return Tally(Project(str(tmp_path)))


def evidence_from(*sources):
    return [Evidence(FIX, source, "detail") for source in sources]


def test_a_source_counts_once_for_a_fix(tally):
    tally.save(Miner.SESSIONS, evidence_from("session a", "session a", "session b"))
    assert tally.load(Miner.SESSIONS) == evidence_from("session a", "session b")


def test_a_fix_keeps_twenty_sources(tally):
    tally.save(Miner.SESSIONS, evidence_from(*[f"session {number}" for number in range(21)]))
    assert len(tally.load(Miner.SESSIONS)) == 20


def test_only_the_larger_of_commits_and_sessions_counts(tally):
    tally.save(Miner.SESSIONS, evidence_from("session a"))
    tally.save(Miner.HISTORY, evidence_from("commit a", "commit b"))
    tally.save(Miner.REVIEWS, evidence_from("pr 1"))
    (mined,) = tally.mined_lessons()
    assert list(mined.sources) == ["commit a", "commit b", "pr 1"]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        pytest.param(["pr 1"], False, id="one source"),
        pytest.param(["pr 1", "commit a"], True, id="two sources"),
        pytest.param(["commit a", "commit b"], False, id="two commits"),
        pytest.param(["commit a", "commit b", "commit c"], True, id="three commits"),
    ],
)
def test_how_many_sources_make_a_repeat(sources, expected):
    assert MinedLesson(FIX, dict.fromkeys(sources, "detail")).has_enough_sources is expected
