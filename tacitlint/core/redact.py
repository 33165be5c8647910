"""Take secrets out of text before it is stored or sent. Every pattern is linear in the text's length."""

MASK = "[redacted]"

_SECRET_NAME = (
    r"(?:secret|token|passw(?:or)?d|passphrase|pwd|api[_-]?key|access[_-]?key|private[_-]?key|credential|auth"
    r"|cookie|[_-]key\b|[_-]pass\b)"
)
_VALUE = r"""(?:"[^"\n]*"?|'[^'\n]*'?|[^\s"',;&]+)"""
_TYPE = r"(?::\s?[\w\[\]|.<> ]{1,40}(?==))?"
# In each, the first group is kept and the rest is masked.
_ISSUED = [
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----)(?:[^-]|-(?!----))*",
    r"()\b(?:AKIA|ASIA|AIza|gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-"
    r"|hf_|npm_|pypi-|eyJ)[\w.-]{12,}",
]
_PATTERNS = [
    *_ISSUED,
    r"(?i)(\b(?:bearer|basic|authorization\W{1,3}token) +)[\w.~+/=-]{6,}",
    r"(://)(?:[^\s/@:]{0,100}:(?!\d+/)[^\s@]{1,300}|[^\s/@]{1,300})(?=@)",
    rf"(?i)({_SECRET_NAME}[\w-]{{0,30}}\\?[\"']?\]?{_TYPE}[ \t]{{0,40}}(?::=|=>|[:=])"
    rf"[ \t]{{0,40}})(?!bearer |basic |token | ){_VALUE}",
    rf"(?i)((?:--[\w-]{{0,30}}{_SECRET_NAME}[\w-]{{0,30}}|secret_access_key|--user| -u(?= \S{{1,80}}:)) ){_VALUE}",
    rf"(?i)(<[\w-]{{0,30}}{_SECRET_NAME}[\w-]{{0,30}}>)[^<]+",
    r"(\b(?:mysql|sshpass|docker login)\b[^\n]{0,80}? -p ?)\S+",
]
_SECRET_FILE = (
    r"(?:^|[/\\\s\"'<>=])(?:(?!process|import)[\w.-]{0,40}\.env(?:[._-][\w.-]+|rc)?|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:netrc|npmrc"
    r"|pypirc|pgpass)|credentials(?:\.json)?|secrets?\.\w+|[\w.-]{1,80}\.(?:pem|key|p12|pfx|jks"
    r"|keystore))(?![\w.(])"
)


# One of these is in every text that a pattern above matches. Most texts have none, and skip importing `re`.
_SIGNS = (
    "secret token pass pwd key credential auth cookie bearer basic :// -u -p akia asia aiza gh github glpat sk- k_ "
    "xox hf_ npm pypi eyj .env id_ .netrc .pem .p12 .pfx .jks"
)


def _may_hold_one(text: str) -> bool:
    return not text.isascii() or any(map(text.lower().__contains__, _SIGNS.split()))


def redact(text: str) -> str:
    for pattern in _PATTERNS if _may_hold_one(text) else ():
        import re

        text = re.sub(pattern, rf"\1{MASK}", text)
    return text


def without_tokens(text: str) -> str:
    """Only what is surely a credential, for a text that may well speak of `password = "…"`."""
    import re

    for pattern in _ISSUED:
        text = re.sub(
            pattern, lambda found: found[1] + MASK if re.search(r"\d", found[0]) else found[0], text
        )
    return text


def names_secret_file(text: str) -> bool:
    """Whether a path, or a command, names a file whose contents must never be kept."""
    if not _may_hold_one(text):
        return False
    import re

    return re.search(_SECRET_FILE, text) is not None
