import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacitlint.core import redact

PATTERN_NAMES = [
    name for name, value in vars(redact).items() if value in [*redact._PATTERNS, redact._SECRET_FILE]
]


@pytest.mark.parametrize(
    "template",
    [
        pytest.param("-----BEGIN RSA PRIVATE KEY-----{}-----END RSA PRIVATE KEY-----", id="private key"),
        pytest.param("Authorization: Bearer {}", id="header"),
        pytest.param("https://{}@example.com/a", id="URL"),
        pytest.param("api_key: str = {}", id="annotated assignment"),
        pytest.param('env["DB_PASSWORD"] = {}', id="subscript"),
        pytest.param("deploy --auth-token {} now", id="long flag"),
        pytest.param("<password>{}</password>", id="XML"),
        pytest.param("mysql db -p{}", id="short flag"),
    ],
)
def test_a_secret_is_masked_and_its_surroundings_stay(template):
    assert redact.redact(template.format("hunter2hunter2")) == template.format(redact.MASK)


def test_a_secret_in_escaped_json_is_masked():
    assert redact.redact(r'curl -d "{\"password\": \"hunter2\"}"') == r'curl -d "{\"password\": [redacted]}"'


@pytest.mark.parametrize("text", ["pytest -q", "http://localhost:8080/a@b", "git push -u origin main"])
def test_ordinary_text_stays(text):
    assert redact.redact(text) == text


@pytest.mark.parametrize(
    ("text", "result"),
    [
        pytest.param("Use ghp_abcdefghijkl1234", "Use [redacted]", id="token"),
        pytest.param("Use sk-your-key-goes-here", "Use sk-your-key-goes-here", id="placeholder"),
        pytest.param('Never write password = "a"', 'Never write password = "a"', id="quoted code"),
    ],
)
def test_only_real_credentials_are_masked_in_a_lesson(text, result):
    assert redact.mask_credentials(text) == result


@pytest.mark.parametrize("name", PATTERN_NAMES)
@settings(max_examples=40)
@given(data=st.data())
def test_the_keyword_test_passes_every_match_of_a_pattern(name, data):
    matches = st.from_regex(re.compile(getattr(redact, name)), alphabet=st.characters(codec="ascii"))
    assert redact._may_hold_secret(data.draw(matches))
