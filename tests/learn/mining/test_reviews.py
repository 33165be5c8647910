import json

import pytest

from tacitlint.learn.mining import reviews


def github_comment(number, body):
    return {
        "body": body,
        "pull_request_url": f"https://api.github.com/repos/o/r/pulls/{number}",
        "user": {"login": "reviewer"},
        "path": "a.py",
        "diff_hunk": "@@ -1 +1,2 @@\n import yaml\n+c = yaml.load(f)",
        "line": None,
    }


def gitlab_discussion(number):
    note = {
        "body": "Unsafe",
        "noteable_id": number,
        "position": {"new_path": "a.py"},
        "suggestions": [{"from_content": "yaml.load(f)\n", "to_content": "yaml.safe_load(f)\n"}],
    }
    return {"id": "a", "notes": [note]}


SUGGESTION = github_comment(1, "Unsafe ][ here.\n```suggestion\nc = yaml.safe_load(f)\n```")
MENTION = github_comment(2, "`yaml.load` again: `yaml.safe_load`")
SHAPES = {
    "one list": json.dumps([SUGGESTION, MENTION]),
    "pages in a row": json.dumps([SUGGESTION]) + json.dumps([MENTION]),
    "a list of pages": json.dumps([[SUGGESTION], [MENTION]]),
    "lines from Windows": f"\ufeff{json.dumps(SUGGESTION)}\r\n{json.dumps(MENTION)}",
    "GitLab": json.dumps([gitlab_discussion(1), gitlab_discussion(2)]),
}


def parse_body(body):
    return reviews.parse(json.dumps({"body": body}), "a.json")


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_every_shape_of_review_json_gives_the_candidate(mine, text):
    (candidate,) = mine("--reviews", "-", stdin=text)
    assert candidate["hits"] == 2
    assert candidate["text"].startswith("Use `yaml.safe_load()`, not `yaml.load()`.")


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_the_same_comments_count_once(mine, text):
    (candidate,) = mine("--reviews", "-", stdin=text)
    assert mine("--reviews", "-", stdin=text) == [candidate]


def test_a_comment_joins_those_of_an_earlier_run(mine):
    assert mine("--reviews", "-", stdin=json.dumps(MENTION)) == []
    (candidate,) = mine("--reviews", "-", stdin=json.dumps(SUGGESTION))
    assert candidate["hits"] == 2


@pytest.mark.parametrize("body", ["LGTM, great work!", "+1", "很棒", "Nice, tidy helper", "Typo"])
def test_praise_and_single_words_ask_for_nothing(body):
    assert parse_body(body) == []


def test_only_the_reviewers_prose_is_kept():
    (evidence,) = parse_body("> A quote\n<!-- bot -->Add a\nchangelog entry.\n```\ncode\n```")
    assert evidence.proposed.text == "Add a changelog entry."


def test_a_file_that_is_not_utf8_is_refused_by_name(repo):
    repo.write({"a.json": json.dumps(SUGGESTION).encode("utf-16")})
    assert "a.json is not UTF-8" in repo.cli("mine", "--reviews", "a.json", code=2).stderr
