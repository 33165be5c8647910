"""Where each check came from."""

from contextlib import suppress

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import check_paths
from tacitlint.lint.check import CheckSet
from tacitlint.packs import pins
from tacitlint.report.figures import Rule
from tacitlint.rules.lock import PackPin


def by_check_id(project: Project, checks: CheckSet, rules: list[Rule]) -> dict[str, str]:
    """Return where each check came from, by check id. A check with no known origin is left out.

    An origin is the first of these that is known:
    - "pack NAME" or "library", for a check that `add` copied
    - the place of the check's rule or papercut, such as "AGENTS.md:12"
    - the file that the check names as its `source`
    """
    # Each step overwrites the less exact origins from the step before.
    origins = {check.id: check.lessons_file for check in checks.checks if check.lessons_file}
    for rule in reversed(rules):  # reversed, so that the first rule wins if several share a check
        origins |= dict.fromkeys(rule.checks, f"{rule.file}:{rule.line}")
    with suppress(UserError):  # the lock is damaged, which `report.rules.read` already reports
        for pin in pins.current(project):
            origin = f"pack {pin.pack}" if isinstance(pin, PackPin) else "library"
            for file in pins.digests_by_file(project, pin):
                origins[check_paths.id_of(file)] = origin
    return origins
