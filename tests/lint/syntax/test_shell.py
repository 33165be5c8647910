import shlex

from hypothesis import given
from hypothesis import strategies as st

from tacitlint.lint.syntax import shell

WORDS = st.lists(
    st.text(st.characters(codec="utf-8", min_codepoint=32, exclude_categories=["C", "Z"]) | st.just(" ")),
    max_size=5,
)


@given(WORDS)
def test_quoted_words_come_back_as_they_went_in(words):
    (command,) = shell.commands("tool " + " ".join("'" + word.replace("'", "'\\''") + "'" for word in words))
    assert command.layers == [("tool", words)]


@given(WORDS)
def test_a_separator_in_quotes_starts_no_command(words):
    (command,) = shell.commands(f"echo {shlex.quote('a; ' + ' '.join(words))}")
    assert command.layers[0].program == "echo"
