import pytest

from tacitlint.llm.request import BadAnswer, require_ids


@pytest.mark.parametrize(
    ("answered", "complaint"),
    [
        pytest.param(["a"], "it leaves out b", id="one too few"),
        pytest.param(["a", "b", "c"], "it answers for c, which was not asked about", id="one too many"),
    ],
)
def test_an_answer_must_cover_exactly_what_was_asked(answered, complaint):
    with pytest.raises(BadAnswer, match=f"^{complaint}$"):
        require_ids(["a", "b"], answered)
