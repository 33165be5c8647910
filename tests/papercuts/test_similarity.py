import pytest

from tacitlint.papercuts import similarity

LONG = "Always run `lint` on 2 cores, then read every warning line, fix each cause, rerun tests, push later."


@pytest.mark.parametrize(
    ("other", "is_repeat"),
    [
        pytest.param(LONG.lower(), True, id="another case"),
        pytest.param(LONG.replace("later", "afterwards"), True, id="one other word"),
        pytest.param(LONG.replace("lint", "fmt"), False, id="other code"),
        pytest.param(LONG.replace("2", "4"), False, id="another number"),
        pytest.param(LONG.replace("Always", "Never"), False, id="its opposite"),
        pytest.param("!", False, id="no words"),
    ],
)
def test_a_repeat_is_nearly_verbatim_and_has_the_same_facts(other, is_repeat):
    assert similarity.is_repeat(LONG, other) is is_repeat
