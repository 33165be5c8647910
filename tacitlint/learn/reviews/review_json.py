"""Read review comments from the JSON of GitHub and GitLab.

The JSON holds entries, perhaps inside lists or GraphQL's envelope. An entry is one of:
- a single comment, from either REST API;
- a pull request with its `comments`, `reviews` and `reviewThreads`, from `gh pr view` or GitHub's GraphQL API;
- a merge request with its notes or discussions, from `glab mr view` or GitLab's GraphQL API;
- a discussion with its `notes`, from GitLab's REST API.
"""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from tacitlint.core import home, redact
from tacitlint.core.errors import UserError
from tacitlint.learn.reviews import bots, prose
from tacitlint.learn.reviews.comment import ReviewComment
from tacitlint.papercuts import fields
from tacitlint.papercuts.sources import SourceKind, source_key

Json = dict[str, Any]

_NON_SPACE = re.compile(r"\S")
_LIST_KEYS = {"comments", "reviews", "reviewThreads", "notes", "Notes", "discussions", "Discussions"}
_NUMBER_KEYS = {"number", "iid"}  # for a pull request's number, on GitHub and on GitLab
_ENTRY_KEYS = _LIST_KEYS | _NUMBER_KEYS | {"body"}  # an object with none of these is only an envelope
_MAX_BODY_LENGTH = 20_000
_MAX_CODE_LENGTH = 2000


class _ApiError(Exception):
    """The JSON is an answer with `errors`, so comments may be missing from it."""


def parse(text: str, name: str) -> list[ReviewComment]:
    """Return the reviewers' comments in a JSON text, except those that surely ask for nothing.

    `name` says where the text is from, for an error message.
    Raise UserError if the text is not the JSON of GitHub or GitLab, or if it holds an API's error.
    """
    try:
        entries = list(_entries_in(_decode_values(text)))
        comments = _reviewer_comments(entries)
    except _ApiError as error:
        raise UserError(f"{name} holds an error from the API: {error}") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name} is not valid JSON: {error}.") from error
    except (TypeError, AttributeError, LookupError) as error:
        raise UserError(f"{name} is not the JSON of `gh` or GitLab ({error}).") from error
    return [comment for comment in comments if comment.suggestion or not prose.is_filler(comment.prose)]


def _decode_values(text: str) -> list[Any]:
    """Return the JSON values that follow one another in a text, as `gh api --paginate` prints its pages."""
    decoder = json.JSONDecoder(object_hook=_unwrap_connection)
    values = []
    position = 0
    while next_character := _NON_SPACE.search(text, position):
        value, position = decoder.raw_decode(text, next_character.start())
        values.append(value)
    return values


def _unwrap_connection(value: Json) -> Json | list[Json]:
    """Return a GraphQL connection, such as `{"nodes": [...]}`, as a plain list. Return any other object as it is."""
    if "nodes" in value:
        nodes = value["nodes"]
    elif "edges" in value:
        nodes = [edge["node"] for edge in value["edges"]]
    else:
        return value
    return [node for node in nodes if node is not None]  # GraphQL has null for what the user may not see


def _entries_in(value: Any) -> Iterator[Json]:
    """Yield the entries in a value, looking through lists and envelopes such as `{"data": {"repository": ...}}`."""
    if isinstance(value, list):
        for element in value:
            yield from _entries_in(element)
    elif not isinstance(value, dict):
        raise TypeError(f"{type(value).__name__!r} object is not a mapping")
    elif value.get("errors"):
        raise _ApiError(value["errors"][0]["message"])
    elif _ENTRY_KEYS.isdisjoint(value) and (contents := _nested_values(value)):
        yield from _entries_in(contents)
    else:
        yield value


def _nested_values(envelope: Json) -> list[Any]:
    """Return the objects, and the lists of objects, that are directly inside an object."""
    return [value for value in envelope.values() if isinstance(value, dict) or _is_list_of_objects(value)]


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(element, dict) for element in value)


def _reviewer_comments(entries: list[Json]) -> list[ReviewComment]:
    """Return the comments that start a thread, except hidden ones and those by a bot or the pull request's author."""
    all_comments = [comment for entry in entries for comment in _comments_in(entry)]
    if all_comments and not any("body" in comment for comment in all_comments):
        raise TypeError("no comments in it: nothing has a `body`")  # `parse` reports it as the wrong JSON
    bot_names = _bot_names(all_comments)
    sources = [_source(entry, first_entry=entries[0]) for entry in entries]
    pr_author_by_source = {
        source: bots.name_of(_account(entry))
        for entry, source in zip(entries, sources, strict=True)
        if _is_pull_request(entry)
    }

    comments = []
    for entry, source in zip(entries, sources, strict=True):
        for comment in _comments_in(entry):
            if "body" not in comment or _is_reply_or_hidden(comment):
                continue
            author = bots.name_of(_account(comment))
            # A deleted account has the name "", which must not match another deleted account.
            if author and (author in bot_names or author == pr_author_by_source.get(source)):
                continue
            comments.append(_parse_comment(comment, source))
    return comments


def _bot_names(comments: list[Json]) -> set[str]:
    """Return the names of the bots among the authors of some comments."""
    accounts = [_account(comment) for comment in comments]
    bodies = [(_account(comment), str(comment["body"])) for comment in comments if comment.get("body")]
    return bots.names_among(accounts) | bots.names_that_sign(bodies)


def _has_comment_list(entry: Json) -> bool:
    """True if the entry holds a list of comments, and is not a comment itself."""
    return not _LIST_KEYS.isdisjoint(entry)


def _is_pull_request(entry: Json) -> bool:
    """True for a pull request or a merge request, with or without its comments."""
    has_number = not _NUMBER_KEYS.isdisjoint(entry)
    if _has_comment_list(entry):
        return has_number or bool(_account(entry))  # a discussion has neither
    return has_number and "body" not in entry  # with a body, it is a comment


def _comments_in(entry: Json) -> list[Json]:
    """Return an entry's comments. Of a thread or a discussion, only the first is taken: the others are replies."""
    # With no list, the entry is itself a comment, or else a bare pull request, which has no `body`.
    if not _has_comment_list(entry):
        return [entry]
    comments = _listed(entry, "comments")
    for review in _listed(entry, "reviews"):
        comments += [review, *_listed(review, "comments")]
    for thread in _listed(entry, "reviewThreads"):
        if thread_comments := _listed(thread, "comments"):
            comments.append(thread | thread_comments[0])  # the file and lines may be only on the thread
    for discussion in _listed(entry, "discussions", "Discussions"):
        comments += _listed(discussion, "notes")[:1]
    notes = _listed(entry, "notes", "Notes")
    is_discussion = not _is_pull_request(entry)
    return comments + (notes[:1] if is_discussion else notes)


def _listed(entry: Json, *keys: str) -> list[Json]:
    """Return the elements of the lists under `keys`. A key that holds null or a count of comments is skipped."""
    return [element for key in keys if isinstance(entry.get(key), list) for element in entry[key]]


def _is_reply_or_hidden(comment: Json) -> bool:
    """True for a reply, a note that GitLab itself wrote, or a comment that was hidden on GitHub."""
    return bool(_field(comment, "in_reply_to_id", "replyTo", "system", "isMinimized"))


def _field(entry: Json, *keys: str) -> Any:
    """Return the value of the first of `keys` that has one, or None. Each API has its own name for a field."""
    return next((entry[key] for key in keys if entry.get(key)), None)


def _source(entry: Json, first_entry: Json) -> str:
    """Return the source under which an entry's comments are counted: a name such as "pr 12", or "review <hash>".

    The hash is for an entry that names no pull request. `first_entry` is the first entry in the JSON text.
    """
    for part in (entry, *_comments_in(entry)):
        if name := _pull_request_name(part):
            return name
    # Entries that are single comments may all be from one pull request. They all get the hash of the first entry,
    # so that they do not count as several sources.
    identifying_entry = entry if _has_comment_list(entry) else first_entry
    checksum = home.checksum(ascii(identifying_entry))[:8]
    return f"review {checksum}"


def _pull_request_name(entry: Json) -> str:
    """Return a name such as "pr 12" for the pull request of an entry or a comment, or "" if it names none."""
    # In GitLab's JSON, the "noteable" of a comment is the merge request that it is on.
    if number := _field(entry, "number", "iid", "noteable_iid"):
        return SourceKind.PULL_REQUEST.source(number)
    for key in ("pull_request_url", "html_url", "url"):
        name = source_key(str(entry.get(key)))  # "pr 12" for a URL with "/pull/12" in it
        if SourceKind.PULL_REQUEST.includes(name):
            return name
    if database_id := entry.get("noteable_id"):  # not the number that GitLab shows
        return f"merge request {database_id}"
    return ""


def _account(entry: Json) -> bots.Account:
    """Return the account that wrote an entry or a comment. It is empty if the account was deleted."""
    return _field(entry, "user", "author") or {}


def _parse_comment(comment: Json, source: str) -> ReviewComment:
    raw_body = str(comment.get("body") or "")[:_MAX_BODY_LENGTH]
    body = redact.redact(raw_body.replace("\r\n", "\n"))
    code, suggestion = _code_and_suggestion(comment, body)
    time = str(_field(comment, "created_at", "createdAt", "submitted_at", "submittedAt") or "")
    author = bots.name_of(_account(comment))
    reviewer = home.checksum(author) if author else ""
    return ReviewComment(source, prose.clean(body), _path(comment), code, suggestion, time, reviewer)


def _code_and_suggestion(comment: Json, redacted_body: str) -> tuple[str, str]:
    """Return the lines that a comment is on, and the code that it suggests in their place. Either may be ""."""
    if redact.names_secret_file(_path(comment)):
        return "", ""  # no code is kept from a file such as `.env`
    if comment.get("suggestions"):  # only GitLab has this field
        gitlab_suggestion = comment["suggestions"][0]
        code = redact.redact(gitlab_suggestion["from_content"].strip())
        return code, redact.redact(gitlab_suggestion["to_content"].strip())
    code = redact.redact(_commented_lines(comment))[:_MAX_CODE_LENGTH]
    if _is_on_old_version(comment):
        return code, ""  # the pull request removes these lines, so a suggestion for them fixes nothing
    return code, _suggestion_block(redacted_body)


def _path(comment: Json) -> str:
    """Return the file that a comment is about, or "" for a comment on the whole pull request."""
    position = comment.get("position")  # an object on GitLab, but a number on GitHub
    gitlab_path = _field(position, "new_path", "newPath") if isinstance(position, dict) else None
    return str(comment.get("path") or gitlab_path or "")


def _commented_lines(comment: Json) -> str:
    """Return the lines that a GitHub comment is on. They are the last lines of its diff hunk."""
    hunk = (_field(comment, "diff_hunk", "diffHunk") or "").splitlines()[1:]  # without the `@@` line
    # A comment is on one side of the diff. That side has the unchanged lines, and the removed or the added ones.
    changed_mark = "-" if _is_on_old_version(comment) else "+"
    side_lines = [line[1:] for line in hunk if line[:1] in ("", " ", changed_mark)]
    # The hunk is from the commit that was reviewed. The `original_` line numbers refer to that commit too,
    # so they are preferred.
    first = _field(comment, "original_start_line", "originalStartLine", "start_line", "startLine")
    last = _field(comment, "original_line", "originalLine", "line")
    line_count = last - first + 1 if first and last else 1  # a comment on a single line has no start
    return textwrap.dedent("\n".join(side_lines[-line_count:])).strip()


def _is_on_old_version(comment: Json) -> bool:
    """True for a GitHub comment on the left side of the diff, which has the lines that were removed."""
    return bool(_field(comment, "side", "diffSide") == "LEFT")


def _suggestion_block(body: str) -> str:
    """Return the code in the first fenced block of a comment that is marked `suggestion`, or ""."""
    for fence in fields.FENCE.finditer(body):
        if fence["info"].startswith("suggestion"):  # the text after the opening backticks
            return textwrap.dedent(fence["code"]).strip()
    return ""
