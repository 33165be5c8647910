"""The words with which a text denies or forbids something, in English and Chinese.

Each constant is a regular expression without capturing groups, to be used with `re.IGNORECASE`. There are
several because the cost of a false match differs between callers. Code that only compares texts can accept
any "not", while code that drafts a blocking check must be sure that the text forbids something.
"""

import re

# Negation anywhere in a text. These are broad: a false match only keeps two texts from being merged.

ANY = r"(?:\b(?:no|not|never|don.?t|avoid|without|stop)\b|[不别別禁勿])"

# Words that come before the rejected alternative. That includes "over", as in "prefer X over Y".
REJECTION = r"\b(?:no|not|never|don.?t|avoid|without|over|instead of|rather than)\b"

# Hints that a text is a rule. A false match is cheap: a mere description is then read as a possible rule.

RULE_HINT = (
    r"(?:\b(?:no|not|never|do not|don['’]?ts?|avoid|instead|forbidden|banned|prohibited|deprecated|anti-?patterns?)\b"
    r"|❌|🚫|[禁勿别別]|不[要得准许能])"
)

# For ranking rules above other statements. A bare "no" or "not" is left out, since descriptions use them too.
STRONG_RULE_HINT = r"(?:\b(?:never|don.t|do not|avoid|instead)\b|, not `|禁止|不要)"

# A ban in running text. "No need to" does not count as a ban.
BAN_IN_PROSE = r"(?:\b(?:no|not|never|don.t|avoid|ban\w*|forbid\w*|instead)\b(?! need)|禁|不要|不得|别)"

# Strict prohibitions. Blocking checks are drafted from these, so "avoid", which leaves room for judgement,
# is left out.

ORDER = r"(?:never|do not|don't|(?:you |we )?(?:must|should) (?:not|never))"
ORDER_IN_CHINESE = r"(?:禁止|严禁|不要|不得|别)"
BANNED = r"(?:forbidden|banned|prohibited)"

# The start of a statement that is a ban by itself, and so needs no "Never" from the heading above it.
BAN_OPENING = r"(?:never|do not|don['’]t|no\b|禁止|不要)"

# Titles and labels that negate the items under them.

# The core of a heading such as "Things you must never do" or "Don'ts".
BAN_TITLE = r"(?:never|do not|don['’]?ts?|must not|not to)"
BAN_TITLE_IN_CHINESE = r"(?:禁止(?:事项|使用)?)"

# A line that introduces a list, such as "Don't:", whose items still read well with "Never" put in front.
BAN_LEAD_IN = r"(?:never(?: do| use)?|don'?ts?|do not|forbidden|banned|禁止(?:事项)?)"

# Under a title with one of these words, "use `X`" may be a ban, so it is not taken as a recommendation.
NEGATIVE_TITLE = r"(?:\b(?:never|not|don['’]?ts?|avoid|forbidden|banned)\b|禁止)"

BAD_EXAMPLE_LABEL = (
    r"(?:❌|✗|✘|🚫|\b(?:bad|wrong|incorrect|don'?t|do not|never|avoid|broken)\b|错误|錯誤|反例|不要)"
)


def is_negative(text: str) -> bool:
    """True if the text has any word of negation."""
    return re.search(ANY, text, re.IGNORECASE) is not None
