"""Before the agent edits files: the write gate, the tamper guard, reminders, and lessons about those files."""

from tacitlint.advice.adviser import Adviser
from tacitlint.advice.reminders import Reminders
from tacitlint.agents.all_agents import AGENTS
from tacitlint.agents.events import BeforeEdit
from tacitlint.core.change import Change, FileChange
from tacitlint.core.project import Project
from tacitlint.core.roots import find_root
from tacitlint.gates import triggers, write
from tacitlint.hook import messages
from tacitlint.hook.call import HookCall
from tacitlint.lint import load_checks


def before_edit(event: BeforeEdit, call: HookCall) -> None:
    """Add the verdict on an edit to the answer and, unless it is refused, its reminders and lessons."""
    distinct_roots = dict.fromkeys(map(find_root, event.paths))
    projects = [Project(root) for root in distinct_roots]
    changes: dict[Project, Change] = {}
    with call.step():
        changes = _changes_by_project(event, projects)
        for project, change in changes.items():
            _check_edit(project, change, call)
    if call.answer.refusals:  # the edit will not happen, so it needs no advice
        return
    with call.step():
        for project, change in changes.items():
            reminders = Reminders(project, call.session)
            triggered = triggers.in_edit(reminders.waiting, project.root, change)
            call.answer.add_problems(triggered.problems)
            call.answer.context += reminders.tell(triggered.findings, gate="write")
    for project in projects:
        adviser = Adviser(project, call.session)
        paths_in_project = filter(None, map(project.relative, event.paths))
        for path in paths_in_project:
            call.answer.context += adviser.before_editing(path)


def _changes_by_project(event: BeforeEdit, projects: list[Project]) -> dict[Project, Change]:
    """Return what the edit does in each project that has opted in and that it changes."""
    guarded_projects = [project for project in projects if project.opted_in]
    if not guarded_projects:
        return {}
    whole_change = event.read_change()
    parts = {project: _part_within(project, whole_change) for project in guarded_projects}
    return {project: change for project, change in parts.items() if change.files}


def _check_edit(project: Project, change: Change, call: HookCall) -> None:
    """Add the write gate's verdict to the answer and, if nothing is refused, the tamper guard's questions."""
    checks = load_checks.load(project)
    verdict = write.judge(checks, project, call.session, change)
    next_step = "Nothing was written. Make the same edit without the mistake."
    messages.add_verdict(call.answer, verdict, checks, next_step)
    if call.answer.refusals:  # the user would not see a question, so it must not be recorded as asked
        return
    for file in change.files:
        if question := _tamper_question(project, file, call):
            call.answer.questions.append(f"tacitlint: {question}")


def _part_within(project: Project, change: Change) -> Change:
    """Return the part of `change` that is in `project`, with paths relative to the project's root."""
    files = []
    for file in change.files:
        path = project.relative(file.path)
        # A file under the root may still belong to a nested repository, such as a submodule.
        if path is not None and find_root(file.path) == project.root:
            former_path = project.relative(file.former_path) or path  # a move from outside is not followed
            files.append(file._replace(path=path, former_path=former_path))
    return Change(files)


def _tamper_question(project: Project, file: FileChange, call: HookCall) -> str | None:
    """Return why the user must approve the edit of a file, or None. The session may note that it was asked."""
    from tacitlint.gates.tamper import edits  # noqa: PLC0415 (slow to import, and no refusal needs it)

    for agent in AGENTS.values():
        if file.path in agent.settings_files:
            return edits.question_about_hook_settings(file, agent.disables_hooks)
    return edits.question_about_edit(project, call.session, file)
