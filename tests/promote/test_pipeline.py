import pytest


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        pytest.param("`rg 'nap(' src/` must find nothing.", "its grep", id="a grep with a broken regex"),
        pytest.param("No naps.\n```check\nbad = [\n```", "not valid TOML", id="a block that is no TOML"),
        pytest.param('No naps.\n```check\nbad = ["a"]\ngood = ["b"]\n[python]\ncal = "a"\n```', "the check from its check block is not valid", id="a block with an unknown key"),
    ],
)  # fmt: skip
def test_a_check_that_is_spelt_out_wrongly_fails_with_the_reason(compile_rule, text, reason):
    result = compile_rule(text)
    assert result.is_failed
    assert reason in result.reason


def test_a_guess_that_misses_the_bad_example_is_no_check(compile_rule):
    text = (
        "Never use `os.system`.\nBad:\n```python\nos.popen(a)\nb()\n```\nGood:\n```python\nrun(a)\nb()\n```"
    )
    result = compile_rule(text)
    assert result.proposals == []
    assert "misses the lesson's bad example" in result.reason
