import json

import pytest

from tacitlint.core.errors import UserError
from tacitlint.learn.mining import review_json

WRITER = {"login": "writer"}


def parse(*entries):
    return review_json.parse(json.dumps(entries), "a.json")


@pytest.mark.parametrize(
    "entry",
    [
        pytest.param({"body": "Text", "in_reply_to_id": 7}, id="reply"),
        pytest.param({"comments": [{"body": "Text", "isMinimized": True}]}, id="hidden"),
        pytest.param({"notes": [{"body": "Text", "system": True}, {"body": "Reply"}]}, id="GitLab's note"),
        pytest.param(
            {"number": 1, "author": WRITER, "comments": [{"body": "Text", "author": WRITER}]},
            id="by the author",
        ),
    ],
)
def test_only_a_reviewers_first_comment_counts(entry):
    assert parse(entry) == []


@pytest.mark.parametrize(
    ("fields", "source"),
    [
        pytest.param({"html_url": "https://github.com/o/r/pull/12#r1"}, "pr 12", id="URL"),
        pytest.param({"noteable_iid": 3, "noteable_id": 900}, "pr 3", id="GitLab's number"),
        pytest.param({"noteable_id": 900}, "merge request 900", id="GitLab's id"),
    ],
)
def test_the_source_is_the_pull_request(fields, source):
    (comment,) = parse({"body": "Text"} | fields)
    assert comment.source == source


def test_comments_that_name_no_pull_request_share_a_source():
    first, second = parse({"body": "First"}, {"body": "Second"})
    assert first.source == second.source


def test_the_code_is_the_lines_that_were_commented_on():
    hunk = "@@ -1,3 +1,3 @@\n def f():\n     a()\n-    b()\n+    c()"
    (comment,) = parse({"body": "", "diff_hunk": hunk, "original_start_line": 2, "original_line": 3})
    assert comment.code == "a()\nc()"


def test_no_code_of_a_secret_file_is_kept():
    (comment,) = parse({"body": "```suggestion\nA=2\n```", "path": ".env", "diff_hunk": "@@\n+A=1"})
    assert (comment.code, comment.suggestion) == ("", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("[{", "a.json is not valid JSON", id="cut short"),
        pytest.param("[1]", "a.json is not the JSON of `gh` or GitLab", id="no objects"),
        pytest.param('{"message": "Not Found"}', "no comments in it", id="an error of the API"),
    ],
)
def test_other_input_is_an_error(text, message):
    with pytest.raises(UserError, match=message):
        review_json.parse(text, "a.json")


def test_a_gitlab_suggestion_on_a_file_of_secrets_is_dropped():
    suggestion = {"from_content": "DB=hunter2", "to_content": "DB=hunter3"}
    (comment,) = parse({"body": "Text", "position": {"new_path": ".env"}, "suggestions": [suggestion]})
    assert (comment.code, comment.suggestion) == ("", "")
