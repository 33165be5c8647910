"""Reduce the markdown of a review comment to the reviewer's own words."""

import re

from tacitlint.core import words
from tacitlint.papercuts import fields

_MAX_LENGTH = 1500
_MAX_INLINED_CODE_LENGTH = 120
_OPENING_WORDS = 8
_QUOTATION = re.compile(r"^[ \t]*>.*|^On .{,100}\n?.{,100}wrote:$", re.MULTILINE)
_LINK = r"https?://[^\s<>`]*[^\s<>`.,;:!?)]"
_HASH = r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b"
# Where pull requests are reviewed commit by commit, a comment opens with the commit's hash, link or title.
_COMMIT_LABEL = re.compile(
    rf"""
    \A\s* (?:(?:in|re)\b:?[ ]*)?
    (?: (?:commit[ ]+)? (?:{_HASH}|https?://\S+/commits?/\w+) (?:[ ]+\(?["“_][^\n]*?["”_]\)?(?=[:,\s]))?
      | commit[ ]+["“][^\n]*?["”] )
    [:,\s]*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MARKUP = re.compile(
    rf"""
    {fields.CODE_SPAN.pattern}                     # matched only to be kept whole
    | <!--[^>]*-->
    | !\[[^\[\]\n]*\]\([^()\s]*\)                  # an image
    | \[(?P<label>[^\[\]\n]*)\]\([^()\s]*\)        # a link with a label
    | </?(?:br|details|img|p|sub|summary|sup)\b[^<>]*>
    | [ ]?[(<](?:see[ ])?(?:{_LINK}|{_HASH})[)>] | [ ]?{_LINK} | [ ]?{_HASH}
    """,
    re.VERBOSE,
)
# A full stop in code, in "e.g." or with no space after it does not end a sentence.
_SENTENCE = re.compile(r"(?=\S)(?:`[^`]*`|\b(?:e\.g|i\.e|vs|etc)\.|[^.!?。]|[.!?](?=\S))+[.!?。]?")
_MENTION = re.compile(r"(?<![\w`])@[a-z][\w-]*")  # with a capital it may be an annotation, as `@Override` is
_PREAMBLE = re.compile(
    r"""
    \A(?: @[\w-]+ (?:[,:]|(?=[ ](?:please|can|could|i|we|you)\b)) [ ]*
        | (?:[\w-]+[ ])? (?:micro-?|super-?)? nit(?:pick)?s? (?:[ ]\([^()]*\))? (?:[:,]|[ ]-) [ ]*  # "Style nit:"
        | _?[\[(]? (?:nit|nitpick|suggestion|minor|optional) [:\])] _? [ ]* )+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FILLER = """
    lgtm look looks good great nice awesome perfect neat cool love like thanks thank thx ship approved approve
    work job catch well done fixed very much really now overall change changes pr cleanup clean refactor
    ack utack tack crack reack re concept approach tested code review ok okay yes agree agreed
    same here above below ditto likewise again comment elsewhere everywhere other others places see cc ping nit
    1 好 很 棒 赞 谢 不 错 的 了
"""  # "+1" gives the word "1"
_FILLER_WORDS = frozenset(_FILLER.split())


def clean(body: str) -> str:
    """Return the reviewer's words on one line, cut to `_MAX_LENGTH`.

    Quotations, links, HTML markup, commit hashes, long code and a preamble such as "nit:" are removed.
    """
    text = _QUOTATION.sub("", fields.FENCE.sub(_inline_short_code, body))
    text = _COMMIT_LABEL.sub("", text)
    text = _MARKUP.sub(_text_to_keep, text)
    return _PREAMBLE.sub("", fields.one_line(text))[:_MAX_LENGTH]


def is_filler(prose: str) -> bool:
    """True if the words surely hold no request, as with praise, "ACK" and "same here"."""
    return not fields.code_spans(prose) and words.keywords(_MENTION.sub("", prose)) <= _FILLER_WORDS


def opening(prose: str) -> tuple[str, ...]:
    """Return the first few words of a text. They identify the text even if its end was cut or changed."""
    return tuple(words.tokens(prose)[:_OPENING_WORDS])


def sentences(prose: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(prose)]


def _text_to_keep(markup: re.Match[str]) -> str:
    """Return what replaces a match of `_MARKUP`: inline code stays, a link leaves its label, and the rest goes."""
    if markup["code"]:
        return markup.group()
    return markup["label"] or ""


def _inline_short_code(fence: re.Match[str]) -> str:
    """Return what replaces a fenced block: its code in backticks if that is one short line, and otherwise "".

    A short block is kept because it often completes a sentence, as after "Please use". A `suggestion` block is
    never kept, and nor is code with a backtick, which would end the inline code.
    """
    code = fence["code"].strip()
    is_short = 0 < len(code) <= _MAX_INLINED_CODE_LENGTH and "\n" not in code
    if is_short and "`" not in code and not fence["info"].startswith("suggestion"):
        return f"`{code}`"
    return ""
