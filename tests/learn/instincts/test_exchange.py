import pytest

from tacitlint.core.errors import UserError
from tacitlint.learn.instincts import exchange, instinct


@pytest.fixture
def read_text(tmp_path):
    def read(text):
        path = tmp_path / "instincts.yaml"
        path.write_bytes(text.encode())
        return exchange.read(str(path))

    return read


@pytest.mark.parametrize(
    ("written", "trigger"),
    [
        pytest.param("when: x", "when: x", id="unquoted"),
        pytest.param(r'"when \"x\""', 'when "x"', id="double quotes"),
        pytest.param("'when it''s x'", "when it's x", id="single quotes"),
        pytest.param('"', '"', id="a lone quote"),
    ],
)
def test_a_value_may_be_quoted(read_text, written, trigger):
    (imported,) = read_text(f"---\nid: a\ntrigger: {written}\n---\nDo.\n")
    assert imported.trigger == trigger


def test_a_rule_in_a_body_does_not_hide_the_next_record(read_text):
    text = "---\r\nid: a\r\n---\r\nFirst.\r\n---\r\nMore.\r\n---\r\nid: b\r\n---\r\nSecond.\r\n"
    assert [imported.action for imported in read_text(text)] == ["First.", "Second."]


def test_a_file_without_records_is_an_error(read_text):
    with pytest.raises(UserError, match="holds no instinct"):
        read_text("# Notes\n")


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(UserError, match="does not exist"):
        exchange.read(str(tmp_path / "missing"))


@pytest.mark.parametrize(
    ("action", "domain", "is_shareable"),
    [
        pytest.param("Run `pnpm install`", "commands", True, id="a command"),
        pytest.param("Edit src/a last", "workflow", False, id="a path"),
        pytest.param("Call loadConfig first", "workflow", False, id="a name in code"),
        pytest.param("Log in with password: hunter2hunter2", "workflow", False, id="a secret"),
        pytest.param("`Makefile` and `Dockerfile` change together", "files", False, id="detected files"),
    ],
)
def test_only_patterns_are_shared(action, domain, is_shareable):
    assert exchange.is_pattern_only(instinct.new("", action, domain)) is is_shareable
