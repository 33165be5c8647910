"""Find the reminders that the agent's work triggers. They are ordinary checks, so the engine does the matching."""

from tacitlint.core.change import Change, FileChange
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.gates import branches
from tacitlint.lint import prefilter
from tacitlint.lint.check import FILE_CHANGE, Check, CheckSet
from tacitlint.lint.engine import Engine


def in_edit(reminders: CheckSet, root: str, edit: Change) -> Verdict:
    """Return the findings of reminders that one edit adds in the worktree at `root`.

    A reminder is run only if the added lines contain the literals that the reminder looks for. Most files already
    match some reminder, and parsing them again at every edit would be slow.
    """
    candidates: dict[str, Check] = {}
    for file in edit.files:
        matching = reminders.may_match_edit(file.path, file.after or "")
        if not matching:  # saves comparing the file's lines
            continue
        added = prefilter.added_lines(file.before or "", file.after or "")
        is_notebook = file.path.endswith(".ipynb")  # its code is JSON-escaped, so a search could miss it
        for check in matching:
            if is_notebook or prefilter.mentions(check.needs, check.folds_case, added):
                candidates[check.id] = check
    on_branch = branches.for_worktree(reminders.with_checks(candidates.values()), root)
    return Engine().judge(on_branch, [edit]) if on_branch.checks else Verdict()


def in_read(reminders: CheckSet, root: str, path: str) -> Verdict:
    """Return the findings of the reminders that any edit of a file would trigger, whatever the new text.

    An agent reads a file before editing it, so these reminders can be given as early as the read.
    """
    any_edit = Change([FileChange(path, former_path=path, before="", after="")])
    return in_edit(reminders.judging(FILE_CHANGE), root, any_edit)


def in_uncommitted_work(reminders: CheckSet, git: Git) -> Verdict:
    """Return the findings of reminders that are new on disk since HEAD. During a merge, return none.

    This is an estimate of what a commit triggers, for when the commit's content cannot be predicted. If there
    are too many files to read in a hook, the most recently modified are taken.
    """
    from tacitlint.core import working_tree  # noqa: PLC0415 (slow to import, and no edit needs it)

    if not reminders.about_files().checks:
        return Verdict()
    if len(git.next_parents()) > 1:  # in a merge, most of what is uncommitted is other people's work
        return Verdict()
    paths = working_tree.within_budget(git.root, git.dirty_paths())
    change = working_tree.change_from(git, git.head_or_empty_tree(), paths, reminders.covering)
    return Engine().judge(reminders, [change])
