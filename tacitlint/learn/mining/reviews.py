"""Review comments from `gh` and GitLab JSON: only first comments, by others, that ask for something."""

import json
import re
import shutil
import subprocess
import textwrap
from collections.abc import Iterator
from typing import Any

from tacitlint.core import home, redact, words
from tacitlint.core.errors import UserError
from tacitlint.learn import fixes
from tacitlint.learn.fixes import Fix
from tacitlint.learn.mining.tally import Evidence
from tacitlint.learn.observing import lines
from tacitlint.papercuts import fields, log

Json = dict[str, Any]
_PRAISE = (
    "lgtm look looks good great nice awesome perfect neat cool love like thanks thank thx ship approved "
    "approve work job "
    "catch well done fixed very much really now overall change changes pr cleanup clean refactor 1 好 很 棒 赞 谢 "
    "不 错 的 了"
)
_MAX_TEXT = 400


def parse(text: str, name: str) -> list[Evidence]:
    """JSON values may follow one another, and pages may nest."""
    decoder, position, values = json.JSONDecoder(), 0, []
    try:
        while start := re.compile(r"\S").search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
        items = list(_flattened(values))
        if items and not any({"body", "comments", "reviews", "notes"} & own.keys() for own in items):
            raise TypeError("no comments in it")
        authors = {_source(own): _author(own) for own in items if "comments" in own or "reviews" in own}
        return [
            evidence
            for source, comment in (pair for own in items for pair in _comments(own, items[0]))
            if not _author(comment) or _author(comment) != authors.get(source)
            if (evidence := _evidence(comment, source))
        ]
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name} is not valid JSON: {error}.") from error
    except (TypeError, AttributeError, LookupError) as error:
        raise UserError(f"{name} is not the JSON of `gh` or GitLab ({error}).") from error


def _flattened(value: Any) -> Iterator[Json]:
    if isinstance(value, list):
        yield from (own for item in value for own in _flattened(item))
    else:
        yield {**value}


def _source(item: Json) -> str:
    number = item.get("number") or item.get("noteable_iid")
    keys = [log.source_key(str(item.get(key))) for key in ("pull_request_url", "html_url", "url")]
    named = f"pr {number}" if number else next((key for key in keys if key.startswith("pr ")), "")
    return named or (f"merge request {item['noteable_id']}" if item.get("noteable_id") else "")


def _author(item: Json) -> str:
    user = item.get("user") or item.get("author") or {}
    return str(user.get("login") or user.get("username") or "")


def _comments(item: Json, first: Json) -> Iterator[tuple[str, Json]]:
    """Comments that name no pull request count as one source together."""
    listed = [*(item.get("comments") or []), *(item.get("reviews") or []), *(item.get("notes") or [])[:1]]
    is_container = bool({"comments", "reviews", "notes"} & item.keys())
    comments = listed if is_container else [item]
    source = next(filter(None, map(_source, [item, *comments])), "")
    source = source or f"review {home.key(ascii(item if is_container else first))[:8]}"
    for own in comments:
        if not any(map(own.get, ("in_reply_to_id", "system", "isMinimized"))):
            yield source, own


def _evidence(comment: Json, source: str) -> Evidence | None:
    body = redact.redact(str(comment.get("body") or "")[:20_000].replace("\r\n", "\n"))
    said = fields.one_line(re.sub(r"(?m)^>.*|<!--[^>]*-->", "", fields.FENCE.sub("", body)))[:_MAX_TEXT]
    place = comment["position"] if isinstance(comment.get("position"), dict) else {}
    path = str(comment.get("path") or place.get("new_path"))
    bad, good = _example(comment, body)
    fix = next(filter(None, (fixes.in_line(path, *pair) for pair in lines.changed(bad, good))), None)
    asked = words.keywords(said) - set(_PRAISE.split())
    if fix is None and (
        len(asked) < 2
        or (len(asked) < 4 and re.match(r"(?i)\W*(?:lgtm|nice|great|thanks|love|looks good)", said))
    ):
        return None
    return Evidence(fix or Fix(said, "", bad, good, fixes.language(path)), source, said)


def _example(comment: Json, body: str) -> tuple[str, str]:
    """The lines that were commented on, and what is suggested for them."""
    for suggestion in comment.get("suggestions") or []:
        return redact.redact(suggestion["from_content"].strip()), redact.redact(
            suggestion["to_content"].strip()
        )
    hunk = [line[1:] for line in (comment.get("diff_hunk") or "").splitlines()[1:] if line[:1] in " +"]
    first, last = (comment.get(f"original_{key}") or comment.get(key) for key in ("start_line", "line"))
    bad = "\n".join(hunk[-(last - first + 1 if first and last else 1) :])
    good = next((fence[4] for fence in fields.FENCE.finditer(body) if fence[3].startswith("suggestion")), "")
    is_secret = redact.names_secret_file(str(comment.get("path")))
    return (
        ("", "")
        if is_secret
        else (redact.redact(textwrap.dedent(bad).strip()[:2000]), textwrap.dedent(good).strip())
    )


def download(number: int, root: str) -> str:
    program = shutil.which("gh")
    if program is None:
        raise UserError("`gh` is not on PATH. Install it, or pass its JSON to --reviews.")
    texts = []
    for arguments in (
        ["pr", "view", str(number), "--json", "number,url,author,comments,reviews"],
        ["api", "--paginate", f"repos/{{owner}}/{{repo}}/pulls/{number}/comments"],
    ):
        done = subprocess.run(
            [program, *arguments], cwd=root, capture_output=True, encoding="utf-8", errors="replace"
        )
        if done.returncode:
            raise UserError(f"`gh {arguments[0]}` failed for pull request {number}: {done.stderr.strip()}")
        texts.append(done.stdout)
    return "\n".join(texts)
