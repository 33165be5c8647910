"""The file format of a note."""

import pytest

from tacitlint.memory.note import Note, read_note


@pytest.fixture
def read(tmp_path):
    """Return a function that reads a text as the file `my-file.md`."""

    def read_text(text):
        path = tmp_path / "my-file.md"
        path.write_bytes(text.encode())
        return read_note(str(path))._replace(path="")

    return read_text


def test_a_rendered_note_reads_back_the_same(read):
    note = Note("deploys", "Deploys: never on Friday", "feedback", "**Why:** No one is on call.", pinned=True)
    assert read(note.render()) == note


def test_a_file_without_a_header_is_described_by_its_first_line(read):
    assert read("# Cats purr\nLoudly.\n") == Note("my-file", "Cats purr", body="# Cats purr\nLoudly.")


def test_an_invalid_header_is_kept_in_the_body(read):
    text = "---\nname: [\n---\nCats purr"
    assert read(text).body == text


def test_lines_may_end_in_a_carriage_return_alone(read):
    assert read("---\rtype: user\r---\rBody\r").type == "user"


def test_a_byte_order_mark_crlf_and_an_unquoted_colon_are_read(read):
    text = "\ufeff---\r\nname: Who\r\ndescription: Likes: tea\r\ntype: user\r\n---\r\n"
    assert read(text) == Note("Who", "Likes: tea", "user")


@pytest.mark.parametrize(
    ("header", "expected_type"),
    [
        pytest.param("type: User", "user", id="at the top, in any case"),
        pytest.param("type: user\nmetadata:\n  type: feedback", "feedback", id="metadata wins"),
        pytest.param("type: recipe", "project", id="unknown"),
    ],
)
def test_the_type_is_read_from_the_header(read, header, expected_type):
    assert read(f"---\n{header}\n---\nText\n").type == expected_type


@pytest.mark.parametrize(
    ("body", "why"),
    [
        pytest.param("**Why:** It\nhangs.\n\nMore.", "It hangs.", id="one paragraph"),
        pytest.param("Why: It hangs.\nHow to apply: Wait.", "It hangs.", id="up to the next label"),
        pytest.param("_why_：太慢", "太慢", id="full-width colon"),
        pytest.param("That is why: it hangs.", "", id="not at the start of a line"),
    ],
)
def test_the_reason_is_the_paragraph_labelled_why(body, why):
    assert Note("name", "Description", body=body).why == why


def test_the_labels_are_not_searched():
    note = Note("name", "Cats purr", body="**Why:** Joy.\n\n**How to apply:** Pet them.")
    assert note.searchable_text == "Cats purr Joy. Pet them."
