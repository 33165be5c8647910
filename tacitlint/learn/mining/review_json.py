"""Read review comments from the JSON of GitHub and GitLab, and download it with `gh`.

The JSON is a sequence of entries. An entry is one of:
- a single inline comment, from GitHub's REST API;
- a pull request with its `comments` and `reviews`, from `gh pr view`;
- a discussion with its `notes`, from GitLab.
"""

import json
import re
import shutil
import subprocess
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from tacitlint.core import home, redact
from tacitlint.core.errors import UserError
from tacitlint.papercuts import fields
from tacitlint.papercuts.sources import SourceKind, source_key

Json = dict[str, Any]

_NON_SPACE = re.compile(r"\S")
_LIST_KEYS = {"comments", "reviews", "notes"}
_MAX_BODY_LENGTH = 20_000
_MAX_CODE_LENGTH = 2000


class Comment(NamedTuple):
    """The first comment of a thread, with secrets redacted."""

    source: str  # the pull request as the capture log names it, such as "pr 12"
    body: str
    path: str
    code: str  # the lines that it comments on
    suggestion: str  # what it proposes in their place


def parse(text: str, name: str) -> list[Comment]:
    """Return the reviewers' comments in a JSON text. `name` says where the text is from, for an error message."""
    try:
        entries = list(_flatten(_decode_values(text)))
        return _reviewer_comments(entries)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name} is not valid JSON: {error}.") from error
    except (TypeError, AttributeError, LookupError) as error:
        raise UserError(f"{name} is not the JSON of `gh` or GitLab ({error}).") from error


def _decode_values(text: str) -> list[Any]:
    """Return the JSON values that follow one another in a text, as `gh api --paginate` prints its pages."""
    decoder = json.JSONDecoder()
    values = []
    position = 0
    while next_character := _NON_SPACE.search(text, position):
        value, position = decoder.raw_decode(text, next_character.start())
        values.append(value)
    return values


def _flatten(value: Any) -> Iterator[Json]:
    """Yield the objects in lists that are nested to any depth."""
    if isinstance(value, dict):
        yield value
    elif isinstance(value, list):
        for element in value:
            yield from _flatten(element)
    else:
        raise TypeError(f"{type(value).__name__!r} object is not a mapping")


def _reviewer_comments(entries: list[Json]) -> list[Comment]:
    """Return the comments that start a thread, except those by the pull request's author."""
    if entries and not any("body" in entry or _has_comment_list(entry) for entry in entries):
        raise TypeError("no comments in it")  # `parse` reports it as JSON of the wrong kind
    pull_requests = [entry for entry in entries if "comments" in entry or "reviews" in entry]
    pull_request_authors = {_pull_request_name(entry): _author(entry) for entry in pull_requests}

    comments = []
    for entry in entries:
        source = _source(entry, first_entry=entries[0])
        for comment in _comments_in(entry):
            if _is_reply_or_hidden(comment):
                continue
            author = _author(comment)
            is_by_pull_request_author = bool(author) and author == pull_request_authors.get(source)
            if not is_by_pull_request_author:
                comments.append(_parse_comment(comment, source))
    return comments


def _has_comment_list(entry: Json) -> bool:
    """True if the entry holds a list of comments, and is not a comment itself."""
    return not _LIST_KEYS.isdisjoint(entry)


def _comments_in(entry: Json) -> list[Json]:
    if not _has_comment_list(entry):
        return [entry]
    comments = entry.get("comments") or []
    reviews = entry.get("reviews") or []
    notes = entry.get("notes") or []
    return [*comments, *reviews, *notes[:1]]  # a discussion's later notes are replies


def _is_reply_or_hidden(comment: Json) -> bool:
    """True for a reply, a note that GitLab itself wrote, or a comment that was hidden on GitHub."""
    return bool(comment.get("in_reply_to_id") or comment.get("system") or comment.get("isMinimized"))


def _source(entry: Json, first_entry: Json) -> str:
    """Return the source under which an entry's comments are counted: "pr 12", or else "review <hash>"."""
    for part in (entry, *_comments_in(entry)):
        if name := _pull_request_name(part):
            return name
    # Single comments that name no pull request may all be from the same one, so they share one source.
    identifying_entry = entry if _has_comment_list(entry) else first_entry
    checksum = home.checksum(ascii(identifying_entry))[:8]
    return f"review {checksum}"


def _pull_request_name(entry: Json) -> str:
    """Return a name such as "pr 12" for the pull request of an entry or a comment, or "" if it names none."""
    if number := entry.get("number") or entry.get("noteable_iid"):  # GitHub's key, and GitLab's
        return SourceKind.PULL_REQUEST.source(number)
    for key in ("pull_request_url", "html_url", "url"):
        name = source_key(str(entry.get(key)))  # "pr 12" for a URL with "/pull/12" in it
        if SourceKind.PULL_REQUEST.includes(name):
            return name
    if database_id := entry.get("noteable_id"):  # not the number that GitLab shows
        return f"merge request {database_id}"
    return ""


def _author(entry: Json) -> str:
    user = entry.get("user") or entry.get("author") or {}
    return str(user.get("login") or user.get("username") or "")


def _parse_comment(comment: Json, source: str) -> Comment:
    raw_body = str(comment.get("body") or "")[:_MAX_BODY_LENGTH]
    body = redact.redact(raw_body.replace("\r\n", "\n"))
    if redact.names_secret_file(_path(comment)):
        code = suggestion = ""  # no code is kept from a file such as `.env`
    elif comment.get("suggestions"):
        gitlab_suggestion = comment["suggestions"][0]
        code = redact.redact(gitlab_suggestion["from_content"].strip())
        suggestion = redact.redact(gitlab_suggestion["to_content"].strip())
    else:
        code = redact.redact(_commented_lines(comment)[:_MAX_CODE_LENGTH])
        suggestion = _suggestion_block(body)
    return Comment(source, body, _path(comment), code, suggestion)


def _path(comment: Json) -> str:
    """Return the file that a comment is about, or "" for a comment on the whole pull request."""
    position = comment.get("position")  # an object on GitLab, but a number on GitHub
    gitlab_path = position.get("new_path") if isinstance(position, dict) else None
    return str(comment.get("path") or gitlab_path or "")


def _commented_lines(comment: Json) -> str:
    """Return the lines that a GitHub comment is on. They are the last lines of its diff hunk."""
    hunk = (comment.get("diff_hunk") or "").splitlines()[1:]  # without the `@@` line
    new_lines = [line[1:] for line in hunk if line[:1] in ("", " ", "+")]  # the unchanged and the added ones
    # The hunk is from the commit that was reviewed. The `original_` line numbers refer to that commit too,
    # so they are preferred.
    first = comment.get("original_start_line") or comment.get("start_line")
    last = comment.get("original_line") or comment.get("line")
    line_count = last - first + 1 if first and last else 1  # a comment on a single line has no start
    return textwrap.dedent("\n".join(new_lines[-line_count:])).strip()


def _suggestion_block(body: str) -> str:
    """Return the code in the first fenced block of a comment that is marked `suggestion`, or ""."""
    for fence in fields.FENCE.finditer(body):
        if fence["info"].startswith("suggestion"):  # the text after the opening backticks
            return textwrap.dedent(fence["code"]).strip()
    return ""


def download(number: int, root: str) -> str:
    """Return the JSON of a pull request and of its inline comments, for the GitHub repository at `root`."""
    gh = shutil.which("gh")
    if gh is None:
        raise UserError("`gh` is not on PATH. Install it, or pass its JSON to --reviews.")

    def run_gh(subcommand: str, *arguments: str) -> str:
        process = subprocess.run(
            [gh, subcommand, *arguments], cwd=root, capture_output=True, encoding="utf-8", errors="replace"
        )
        if process.returncode != 0:
            raise UserError(f"`gh {subcommand}` failed for pull request {number}: {process.stderr.strip()}")
        return process.stdout

    pull_request = run_gh("pr", "view", str(number), "--json", "number,url,author,comments,reviews")
    inline_comments = run_gh("api", "--paginate", f"repos/{{owner}}/{{repo}}/pulls/{number}/comments")
    return f"{pull_request}\n{inline_comments}"
