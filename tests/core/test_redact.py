import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacitlint.core import redact


@pytest.mark.parametrize("pattern", [*redact._PATTERNS, redact._SECRET_FILE])
@settings(max_examples=40)
@given(data=st.data())
def test_every_secret_has_a_sign(pattern, data):
    assert redact._may_hold_secret(
        data.draw(st.from_regex(re.compile(pattern), alphabet=st.characters(codec="ascii")))
    )
