"""Regular expressions that find a given piece of text."""

import re

_TOKEN = re.compile(r"[\w$]+|\s+|.")
_NAME_CHARACTER = r"[\w$]"
_MAY_HAVE_SPACE_AROUND = (".", "(", ")", ",", "=", ":")


def escape(text: str) -> str:
    """Return a regex for exactly this text. Unlike `re.escape`, it leaves spaces and hyphens readable."""
    return re.sub(r"[][\\.^$*+?{}()|]", r"\\\g<0>", text)


def for_tokens(code: str) -> str:
    """Return a regex for the same tokens in any layout, with either kind of quote, and without a final ";".

    The regex for `f("a");` also matches `f ( 'a')`, but not `elf("a")`.
    """
    tokens = _TOKEN.findall(code.strip().removesuffix(";") or ";")  # a lone ";" is kept
    with_neighbours = zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
    regex = "".join(
        _token_regex(previous, token, following) for previous, token, following in with_neighbours
    )

    # The match must not be part of a longer name. If `code` has a hyphen, hyphens count as part of names.
    name_character = r"[\w$-]" if "-" in code else _NAME_CHARACTER
    if tokens[0] == "=":  # `== null` is also the end of `=== null`
        regex = f"(?<![=!<>]){regex}"
    elif re.match(_NAME_CHARACTER, tokens[0]):
        regex = f"(?<!{name_character}){regex}"
    if re.match(_NAME_CHARACTER, tokens[-1]):
        regex = f"{regex}(?!{name_character})"
    return re.sub(r"(\\s\*)+", r"\\s*", regex)  # a run of `\s*` would backtrack badly


def _token_regex(previous: str, token: str, following: str) -> str:
    """Return the regex for one token. `previous` and `following` are "" at the two ends of the code."""
    if token.isspace():
        # Space is required between two words or before a flag, as in `rm -r`. Elsewhere it is optional.
        separates_words = re.match(r"\w", previous) and re.match(r"[\w-]", following)
        return r"\s+" if separates_words else r"\s*"
    if token in ('"', "'"):
        return "[\"']"
    if token in _MAY_HAVE_SPACE_AROUND and previous and following:
        return rf"\s*{escape(token)}\s*"
    return escape(token)
