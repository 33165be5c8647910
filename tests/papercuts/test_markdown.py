import tomllib

from hypothesis import given
from hypothesis import strategies as st

from tacitlint.papercuts import markdown
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.papercut import LessonFile, read_files
from tacitlint.promote import check_file

PROSE = ["word", "中", " ", "\n", "\n\n", '"', "'", "\\", "]"]
MARKUP = ["`", "```", "[hits: 9]", "# ", "- ", "<!--", "|", "---", "*"]
TEXTS = st.lists(st.sampled_from(PROSE + MARKUP), min_size=1, max_size=8).map("".join).filter(str.strip)


@given(TEXTS)
def test_any_text_stays_one_lesson_with_its_marker(text):
    item = markdown.as_item(text, Marker(hits=2, id="x"))
    (papercut,) = read_files([LessonFile("a.md", item)])
    assert (papercut.id, papercut.hits, papercut.text.split()) == ("x", 2, text.split())


@given(TEXTS)
def test_any_text_survives_as_the_message_of_a_check(text):
    assert tomllib.loads(check_file.render({"message": text}))["message"] == text
