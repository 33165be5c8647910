"""Taking secrets out of text before it is stored or sent.

Redact a text before it is encoded or cut, since either could hide a secret from the patterns. Redacting keeps
the number of lines, and a second pass changes nothing.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from tacitlint.core import secret_patterns
from tacitlint.core.secret_patterns import FLAGS

MASK = "[redacted]"

_QUOTES = "\"'`"
# Such as `$TOKEN`, `${token}`, `$(cat key)`, `<your key>`, `%TOKEN%`, `xxx`, `***` or `user:password`.
_PLACEHOLDER = r"""
    (?: [\w.${}-]+ : )?  # a user's name
    (?: \$ (?-i: [A-Z_][A-Z0-9_]* | [a-z_]+ | \d ) | \$? \{ [\w.\[\]{} ]+ \} | \$\( [^()]* \)? | <[\w -]+> | %s | %\w+%
      | pass(?:word)? | token | x+ | (?: (?!\w) [\x00-\x7f] )+ )
"""
_MIN_GENERATED_LENGTH = 8
_LONG_RUN_OF_LETTERS = r"[A-Za-z]{20,}"
_CAMEL_CASE_NAME = r"[a-z]*(?:[A-Z][a-z]+)+"


def redact(text: str, keep_quotes: bool = False) -> str:
    """Return the text with everything that may be a secret masked. This is for text that nobody has reviewed.

    With `keep_quotes`, `token = "abc"` becomes `token = "[redacted]"` rather than `token = [redacted]`, so that a
    check still sees a string there.
    """
    return _mask(text, should_mask=lambda pattern, secret: True, keep_quotes=keep_quotes)


def mask_credentials(text: str) -> str:
    """Return the text with only the secrets that look real masked.

    This is for what a person or a model wrote, such as a lesson, which may need to quote `password = "secret"`.
    """
    return _mask(text, should_mask=_looks_real, keep_quotes=True)


def in_strings(value: Any, redactor: Callable[[str], str]) -> Any:
    """Return a value of JSON or TOML with `redactor` applied to each string in it. Keys stay as they are."""
    if isinstance(value, str):
        return redactor(value)
    if isinstance(value, list):
        return [in_strings(element, redactor) for element in value]
    if isinstance(value, dict):
        return {key: in_strings(member, redactor) for key, member in value.items()}
    return value


def names_secret_file(text: str) -> bool:
    """Tell whether a path, or a command, names a file whose contents must never be kept."""
    if not _has_any(text.lower(), secret_patterns.SECRET_FILE_KEYWORDS):
        return False
    return re.search(secret_patterns.SECRET_FILE, text, FLAGS) is not None


def _mask(text: str, should_mask: Callable[[str, str], bool], keep_quotes: bool) -> str:
    """Return `text` with each secret masked for which `should_mask(pattern, secret)` is True.

    `pattern` is the regex that found the secret. A placeholder such as `$TOKEN` is never masked.
    """

    def replacement(match: re.Match[str]) -> str:
        secret_with_quotes = match["secret"]
        secret = secret_with_quotes.strip(_QUOTES)
        if _is_placeholder(secret) or not should_mask(match.re.pattern, secret):
            return match.group()
        # Mask each line separately, to keep the number of lines and their indents.
        masked = re.sub(r"\S[^\r\n]*", MASK, secret)
        if keep_quotes:
            masked = secret_with_quotes.replace(secret, masked, 1)
        # Every pattern ends with its secret, so the match has no text after the secret to keep.
        before_secret = match.string[match.start() : match.start("secret")]
        return before_secret + masked

    lowered = text.lower()
    for pattern in secret_patterns.KEYWORDS_BY_PATTERN:
        if _may_match(pattern, lowered):
            text = re.sub(pattern, replacement, text, flags=FLAGS)
            lowered = text.lower()
    return text


def _may_match(pattern: str, lowered: str) -> bool:
    """Return False if `pattern` cannot match the lower-cased text. This saves compiling the pattern, which is slow.

    Every match contains one of the pattern's keywords. Some patterns also have an "outline": a shorter regex
    that matches whenever the pattern does.
    """
    if not _has_any(lowered, secret_patterns.KEYWORDS_BY_PATTERN[pattern]):
        return False
    outline = secret_patterns.OUTLINE_BY_PATTERN.get(pattern)
    return outline is None or re.search(outline, lowered, secret_patterns.OUTLINE_FLAGS) is not None


def _is_placeholder(secret: str) -> bool:
    """True for "", the mask, a variable such as `$TOKEN`, or a filler such as `<your key>` or `***`."""
    secret = secret.strip('\\" ')  # as in `\"$TOKEN\"`, inside a shell's or JSON's string
    return secret in ("", MASK) or re.fullmatch(_PLACEHOLDER, secret, FLAGS) is not None


def _looks_real(pattern: str, secret: str) -> bool:
    """True for a password in a URL, and for any other secret that has a word that looks generated."""
    if pattern == secret_patterns.URL_CREDENTIALS and ":" in secret:
        return True
    return any(_looks_generated(word) for word in secret.split())


def _looks_generated(word: str) -> bool:
    """True for `hunter2hunter2` or a long run of letters, but not for `secret` or `sk-your-key-goes-here`."""
    if len(word) >= _MIN_GENERATED_LENGTH and re.search(r"\d", word):
        return True
    long_runs = re.findall(_LONG_RUN_OF_LETTERS, word)
    # A long name in camel case, such as `defaultAccessTokenProvider`, was written by a person.
    return any(not re.fullmatch(_CAMEL_CASE_NAME, run) for run in long_runs)


def _has_any(text: str, keywords: Iterable[str]) -> bool:
    return any(keyword in text for keyword in keywords)
