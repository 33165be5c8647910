import pytest

from tacitlint.papercuts import marker
from tacitlint.papercuts.marker import Marker


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("Ask early.", id="no brackets"),
        pytest.param("Write [hits: 3] at the end.", id="not at the end"),
        pytest.param(r"Write \[hits: 3]", id="escaped"),
    ],
)
def test_a_line_without_a_marker_has_one_hit(line):
    assert marker.read(line) == Marker(hits=1)


def test_a_marker_is_read_as_it_was_written():
    written = Marker(
        hits=3, last_hit_month="2026-09", id="a", state="promoted", unknown_parts=("owner: Ann",)
    )
    assert marker.read(f"Ask early. {written}") == written


@pytest.mark.parametrize(
    ("months", "latest"),
    [
        pytest.param(["2026-10", "2026-09"], "2026-10", id="two dates"),
        pytest.param(["unknown", "2026-09"], "2026-09", id="a word and a date"),
        pytest.param(["", "unknown"], "unknown", id="no date"),
    ],
)
def test_merged_markers_have_the_latest_month(months, latest):
    markers = [Marker(last_hit_month=month) for month in months]
    assert marker.merge(markers).last_hit_month == latest
