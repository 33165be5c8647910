import pytest

from tacitlint.papercuts.sources import source_key


@pytest.mark.parametrize(
    "source",
    [
        "12",
        "#12",
        "PR #12 review",
        "o/r#12",
        "group/project!12",
        "https://example.com/o/r/pull/12#r1",
        "https://example.com/o/r/-/merge_requests/12",
    ],
)
def test_a_pull_request_has_one_key_under_any_name(source):
    assert source_key(source) == "pr 12"


def test_any_other_source_is_its_key_in_lower_case():
    assert source_key(" Incident 12 ") == "incident 12"
