"""Tell bots from people among the authors of review comments."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

Account = dict[str, Any]  # a comment's `user` or `author`, in the JSON of GitHub or GitLab

_MIN_SIGNED_COMMENTS = 3
_BOT_NAME = re.compile(
    r"""
    (?:^|[-_])(?i:bot)(?:$|[-_\d])  # release-bot, and GitLab's project_12_bot_3f9a
    | [-_]robot$                    # ci-robot
    | [a-z]Bot$                     # ReleaseBot
    | ^service_account_ | ^(?:GitLabDuo|codecov-commenter|coveralls)$
    """,
    re.VERBOSE,
)
# `gh pr view` gives only the login of a comment's author, so the common apps are listed.
_WELL_KNOWN_APPS = {
    "baz-reviewer",
    "chatgpt-codex-connector",
    "claude",
    "codecov",
    "coderabbitai",
    "copilot",
    "copilot-pull-request-reviewer",
    "cubic-dev-ai",
    "cursor",
    "dependabot",
    "devin-ai-integration",
    "ellipsis-dev",
    "gemini-code-assist",
    "github-actions",
    "github-advanced-security",
    "graphite-app",
    "greptile-apps",
    "mergify",
    "netlify",
    "pre-commit-ci",
    "qodo-merge-pro",
    "renovate",
    "sonarcloud",
    "sonarqubecloud",
    "sourcery-ai",
    "stale",
    "vercel",
}


def name_of(account: Account) -> str:
    """Return an account's name, without the "[bot]" that only GitHub's REST API adds to an app's name."""
    return str(account.get("login") or account.get("username") or "").removesuffix("[bot]")


def names_among(accounts: Iterable[Account]) -> set[str]:
    """Return the names of the accounts that are bots."""
    return {name_of(account) for account in accounts if _is_marked_as_bot(account) or _has_bot_name(account)}


def names_that_sign(comments: Iterable[tuple[Account, str]]) -> set[str]:
    """Return the names of the accounts that wrote several comments and put a hidden `<!-- … -->` in every one.

    `comments` has the author and the text of each comment. Tools sign with such a marker to find their comments
    again, which gives a tool away even if it posts from an ordinary user account.
    """
    bodies_by_name = defaultdict(list)
    for account, body in comments:
        bodies_by_name[name_of(account)].append(body)
    return {
        name
        for name, bodies in bodies_by_name.items()
        if len(bodies) >= _MIN_SIGNED_COMMENTS and all("<!--" in body for body in bodies)
    }


def _is_marked_as_bot(account: Account) -> bool:
    return bool(
        account.get("type") == "Bot"  # GitHub's REST API
        or str(account.get("login")).endswith("[bot]")
        or account.get("__typename") == "Bot"  # GitHub's GraphQL API
        or account.get("is_bot")  # gh
        or account.get("bot")  # GitLab
    )


def _has_bot_name(account: Account) -> bool:
    """True if the account has the name of a well-known app, or a name such as "release-bot"."""
    # The list of apps is only for `gh pr view`, which gives nothing but the login. Other JSON marks an app as
    # a bot, so there an unmarked "claude" is a person.
    if account.keys() == {"login"} and str(account["login"]).lower() in _WELL_KNOWN_APPS:
        return True
    return bool(_BOT_NAME.search(name_of(account)))
