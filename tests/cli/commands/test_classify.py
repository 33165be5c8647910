import pytest

LESSONS = {"papercuts/a.md": "- Never log credentials. [hits: 1, id: logs]\n- Paginate big lists.\n"}


def test_lessons_are_shortlisted_by_meaning(with_model):
    with_model.write(LESSONS)
    first, second = with_model.json("classify", "This prints the user's password")["results"]
    assert first["name"] == "logs"
    assert first["cosine"] > second["cosine"]
    assert first["probability"] + second["probability"] == pytest.approx(1)


def test_capture_names_the_lesson_that_is_nearest_in_meaning(with_model):
    with_model.write(LESSONS)
    assert with_model.json("capture", "Passwords stay out of the output.")["nearest"][0] == "logs"


@pytest.mark.parametrize(
    ("lessons", "comment", "first_line"),
    [
        pytest.param(LESSONS, "No credentials", "100%  bm25 1.00  logs  Never log credentials.", id="match"),
        pytest.param(LESSONS, "Anything", "No lesson shares a word with it.", id="no match"),
        pytest.param({}, "Anything", "The store is empty: there is no lesson yet.", id="no lessons"),
    ],
)
def test_without_a_model_lessons_are_shortlisted_by_words(repo, lessons, comment, first_line):
    repo.write(lessons)
    assert repo.cli("classify", comment).stdout.splitlines()[0] == first_line
