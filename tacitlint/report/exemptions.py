"""The waivers in a commit's files and the skip trailers in its history, with their reasons.

A waiver is a comment that switches a check off at one place in a file. A skip trailer is a line in a commit's
message that switches a check off for that commit.
"""

from typing import NamedTuple

from tacitlint.core import commit_message, redact
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Finding
from tacitlint.core.git import Git
from tacitlint.lint import waivers
from tacitlint.lint.check import FILE_CHANGE, STATE, WHOLE_CHANGE, Check, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.report.figures import Trailer, Waiver, utc_day


class Waivers(NamedTuple):
    found: list[Waiver]
    failed_checks: set[str]  # the ids of the checks that cover a file which could not be searched
    problems: list[str]


def can_be_waived(check: Check) -> bool:
    """True if a comment can waive the check's findings: it looks at files as they stand, or at a change's text."""
    return check.judges == STATE or (check.judges in (FILE_CHANGE, WHOLE_CHANGE) and check.reads_text)


def find_waivers(checks: CheckSet, git: Git, waived: list[Finding]) -> Waivers:
    """Return the waivers in HEAD's files, and what kept any file from being searched.

    `waived` has the findings in HEAD that a comment waives. A waiver that waives none of them is left out, unless
    its check judges changes. Such a check finds nothing in HEAD alone, so all its waivers are taken to be in use.
    """
    in_use = {(finding.check, finding.path, finding.waiver_line) for finding in waived}
    paths_with_waived_findings = {finding.path for finding in waived}
    all_change_checks = checks.judging(FILE_CHANGE, WHOLE_CHANGE).checks
    change_checks = checks.with_checks(filter(can_be_waived, all_change_checks))
    texts = _texts_to_search(git, paths_with_waived_findings, change_checks)
    result = Waivers(found=[], failed_checks=set(), problems=[])
    for path, text in texts.items():
        try:
            comments = _waiver_comments(path, text)
        except UserError as error:
            result.problems.append(str(error))
            result.failed_checks.update(check.id for check in checks.covering(path))
            continue
        change_check_ids = {check.id for check in change_checks.covering(path)}
        for comment in comments:
            for check_id in dict.fromkeys(comment.checks):  # a comment may name a check twice
                if check_id in change_check_ids or (check_id, path, comment.line) in in_use:
                    reason = redact.mask_credentials(comment.reason)
                    result.found.append(Waiver(check_id, path, comment.line, reason))
    return result


def _texts_to_search(git: Git, paths: set[str], change_checks: CheckSet) -> dict[str, str | None]:
    """Return the text at HEAD of each of `paths`, and of each file that one of `change_checks` covers.

    Symlinks and submodules are left out. The text is None if git lacks the file's content.
    """
    blob_id_by_path = {}
    for path, blob_id in git.blobs("HEAD").items():
        is_file = bool(blob_id)  # a symlink or a submodule has the id ""
        if is_file and (path in paths or change_checks.covering(path)):
            blob_id_by_path[path] = blob_id
    existing_ids = git.blob_ids(list(blob_id_by_path.values()))
    text_by_id = git.texts(existing_ids)
    return {path: text_by_id.get(blob_id) for path, blob_id in blob_id_by_path.items()}


def _waiver_comments(path: str, text: str | None) -> list[waivers.Waiver]:
    """Return a file's waivers that give a reason. Raise a UserError if `text` is None, or cannot be parsed."""
    if text is None:
        raise UserError(f"{path} was not searched for waivers: git lacks its content.")
    return [comment for comment in Engine().find_waivers(path, text) if comment.reason]


def find_trailers(git: Git) -> list[Trailer]:
    """Return the checks that were skipped by a trailer anywhere in HEAD's history, newest first."""
    trailers = []
    for message in git.messages_with(commit_message.SKIP_TRAILER):
        for skip in dict.fromkeys(commit_message.skips(message.text)):  # squashing may repeat a line
            reason = redact.mask_credentials(skip.reason)
            trailers.append(Trailer(skip.check, message.commit, utc_day(message.time), reason))
    return trailers
