"""Warn that checks on JavaScript and TypeScript skip the scripts in Astro, Svelte and Vue components."""

from collections.abc import Iterable

from tacitlint.lint.check import Check
from tacitlint.lint.syntax import languages

_COMPONENT_SUFFIXES = (".astro", ".svelte", ".vue")
_SCRIPT_GRAMMARS = {"javascript", "typescript"}


def notices(checks: Iterable[Check], paths: Iterable[str]) -> list[str]:
    """Return one warning if a JavaScript or TypeScript check has a component in its scope, and otherwise []."""
    # Clear `grammars`, so that `covers` ignores a file's language and goes by the check's scope.
    script_checks = [
        check._replace(grammars={}) for check in checks if _SCRIPT_GRAMMARS & set(check.grammars.values())
    ]
    components = [path for path in paths if languages.suffix(path) in _COMPONENT_SUFFIXES]
    unread = [path for path in components if any(check.covers(path) for check in script_checks)]
    if not unread:
        return []
    suffixes = ", ".join(sorted({languages.suffix(path) for path in unread}))
    return [
        f"Checks on JavaScript and TypeScript do not read the scripts in {suffixes} files, such as {unread[0]}."
    ]
