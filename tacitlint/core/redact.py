"""Taking secrets out of text before it is stored or sent.

Each pattern matches a secret and the text that leads up to it. That text is the group `keep`, and is not
masked. Repeats are bounded wherever they could backtrack, so every pattern takes time linear in the text.
"""

import re

MASK = "[redacted]"

_SECRET_NAME = r"""
    (?: secret | token | passw(?:or)?d | passphrase | pwd | credential | auth | cookie
      | api[_-]?key | access[_-]?key | private[_-]?key | [_-]key\b | [_-]pass\b )
"""
# A quote may be escaped, as in JSON inside a shell string.
_VALUE = r"""(?: \\?"[^"\n]*"? | '[^'\n]*'? | [^\s"',;&]+ )"""

_PRIVATE_KEY = r"(?P<keep>-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----)(?:[^-]|-(?!----))*"
# Keys and tokens of AWS, Google, GitHub and other services. `eyJ` starts a JSON Web Token.
_TOKEN_WITH_KNOWN_PREFIX = r"""(?x)
    (?P<keep>) \b
    (?: AKIA | ASIA | AIza | gh[pousr]_ | github_pat_ | glpat- | sk- | [sr]k_(?:live|test)_ | xox[a-z]-
      | hf_ | npm_ | pypi- | eyJ )
    [\w.-]{12,}
"""
_AUTHORIZATION_HEADER = r"(?i)(?P<keep>\b(?:bearer|basic|authorization\W{1,3}token) +)[\w.~+/=-]{6,}"
_CREDENTIALS_IN_URL = r"""(?x)
    (?P<keep> :// )
    (?: [^\s/@:]{0,100} : (?!\d+/) [^\s@]{1,300}  # user:password, but not host:port/
      | [^\s/@]{1,300} )                          # a token alone
    (?=@)
"""
_ASSIGNMENT = rf"""(?ix)
    (?P<keep>
        {_SECRET_NAME} [\w-]{{0,30}}
        \\? ["']? \]?                              # the end of a quoted key or a subscript
        (?: : \s? [\w\[\]|.<> ]{{1,40}} (?==) )?   # a type annotation
        [ \t]{{0,40}} (?: := | => | [:=] ) [ \t]{{0,40}}
    )
    (?! bearer[ ] | basic[ ] | token[ ] | [ ] )    # a header's scheme is not a secret
    {_VALUE}
"""
_FLAG_WITH_VALUE = rf"""(?ix)
    (?P<keep>
        (?: --[\w-]{{0,30}} {_SECRET_NAME} [\w-]{{0,30}}
          | secret_access_key
          | --user
          | [ ]-u (?= [ ] \S{{1,80}} : ) )         # only with user:password
        [ ]
    )
    {_VALUE}
"""
_XML_ELEMENT = rf"(?ix) (?P<keep> < [\w-]{{0,30}} {_SECRET_NAME} [\w-]{{0,30}} > ) [^<]+"
_SHORT_PASSWORD_FLAG = r"(?P<keep>\b(?:mysql|sshpass|docker login)\b[^\n]{0,80}? -p ?)\S+"

# Credentials that can be recognised by their form alone, whatever text surrounds them.
_CREDENTIAL_PATTERNS = [_PRIVATE_KEY, _TOKEN_WITH_KNOWN_PREFIX]
_PATTERNS = [
    *_CREDENTIAL_PATTERNS,
    _AUTHORIZATION_HEADER,
    _CREDENTIALS_IN_URL,
    _ASSIGNMENT,
    _FLAG_WITH_VALUE,
    _XML_ELEMENT,
    _SHORT_PASSWORD_FLAG,
]

_SECRET_FILE = r"""(?x)
    (?: ^ | [/\\\s"'<>=] )
    (?: (?!process|import) [\w.-]{0,40} \.env (?: [._-][\w.-]+ | rc )?  # but not JavaScript's process.env
      | id_(?:rsa|dsa|ecdsa|ed25519)
      | \.(?:netrc|npmrc|pypirc|pgpass)
      | credentials(?:\.json)?
      | secrets?\.\w+
      | [\w.-]{1,80} \.(?:pem|key|p12|pfx|jks|keystore) )
    (?![\w.(])                                                          # the name ends here, and is not a call
"""

# Every ASCII text that a pattern above matches contains one of these keywords, once it is in lower case.
# Most texts contain no keyword, so the hook can usually skip compiling the patterns.
_KEYWORDS = """
    secret token pass pwd key credential auth cookie bearer basic :// -u -p
    akia asia aiza gh github glpat sk- k_ xox hf_ npm pypi eyj
    .env id_ .netrc .pem .p12 .pfx .jks
""".split()  # noqa: SIM905


def redact(text: str) -> str:
    """Return the text with everything that looks like a secret masked."""
    if not _may_hold_secret(text):
        return text
    for pattern in _PATTERNS:
        text = re.sub(pattern, rf"\g<keep>{MASK}", text)
    return text


def mask_credentials(text: str) -> str:
    """Return the text with only private keys and tokens of a known form masked.

    Use this instead of `redact` for a lesson, which may need to quote code such as `password = "…"`.
    """
    for pattern in _CREDENTIAL_PATTERNS:
        text = re.sub(pattern, _mask_unless_placeholder, text)
    return text


def names_secret_file(text: str) -> bool:
    """Tell whether a path, or a command, names a file whose contents must never be kept."""
    return _may_hold_secret(text) and re.search(_SECRET_FILE, text) is not None


def _mask_unless_placeholder(match: re.Match[str]) -> str:
    """Mask a match if it contains a digit. With no digit it is a placeholder, such as `sk-your-key-goes-here`."""
    credential = match.group()
    if re.search(r"\d", credential):
        return match["keep"] + MASK
    return credential


def _may_hold_secret(text: str) -> bool:
    """Return False only if no pattern of this module can match the text. This is a cheap test by keywords."""
    # The keywords can rule out only ASCII text: with IGNORECASE, `re` matches "ſ" to "s", for example.
    if not text.isascii():
        return True
    lowered = text.lower()
    return any(keyword in lowered for keyword in _KEYWORDS)
