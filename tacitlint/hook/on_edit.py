"""Before the agent edits files: the write gate, the tamper guard, reminders, and lessons about those files.

A `Prediction` is the change that an edit will make. Its `unsure_paths` are the files whose new text cannot be
predicted, and an edit that has any is called inexact.
"""

import functools

from tacitlint.agents.edits import Prediction, predict
from tacitlint.agents.events import BeforeEdit, UnknownEdit
from tacitlint.core.change import Change, FileChange
from tacitlint.core.project import Project
from tacitlint.core.roots import find_root
from tacitlint.gates import write
from tacitlint.hook import approvals, messages
from tacitlint.hook.call import HookCall
from tacitlint.lint import load_checks
from tacitlint.lint.check import FILE_CHANGE, STATE, CheckSet
from tacitlint.render.terminal import safe_line


def before_edit(event: BeforeEdit, call: HookCall) -> None:
    """Add the verdict on an edit to the answer and, unless it is refused, its reminders and lessons."""
    distinct_roots = dict.fromkeys(map(find_root, event.paths))
    projects = [Project(root) for root in distinct_roots]
    predictions: dict[Project, Prediction] = {}
    all_checks = functools.cache(load_checks.load_all)  # the gate and the reminders both need them
    with call.step():
        predictions = _predictions_by_project(event, projects)
        for project, prediction in predictions.items():
            _check_edit(project, load_checks.for_gates(all_checks(project)), prediction, call)
    if call.answer.questions:  # saves describing the edit
        approvals.refuse_unless_approved(call, action=_describe_edit(list(predictions.values()), call))
    if call.answer.refusals:  # the edit will not happen, so it needs no advice
        return
    from tacitlint.hook import edit_advice  # noqa: PLC0415 (slow to import, and no refusal needs it)

    with call.step():
        for project, prediction in predictions.items():
            edit_advice.add_reminders(project, all_checks(project), prediction.change, call)
    for project in projects:
        edit_advice.add_lessons(project, event.paths, call)


def before_unknown_edit(event: UnknownEdit, call: HookCall) -> None:
    """Tell the user that a tool's changes are not checked yet, if the tool is unknown but probably edits files."""
    if event.is_likely and Project.find(call.cwd).opted_in:
        problem = f"what the tool `{safe_line(event.tool)}` writes is not checked until the end of the turn."
        call.answer.add_problems([problem])


def _describe_edit(predictions: list[Prediction], call: HookCall) -> str:
    """Return a text that identifies an edit, so that the user's approval of this edit covers no other.

    That is the predicted change or, if the edit is inexact, the tool's input.
    """
    if any(prediction.unsure_paths for prediction in predictions):
        return ascii(call.tool_input)
    return ascii([prediction.change.files for prediction in predictions])


def _predictions_by_project(event: BeforeEdit, projects: list[Project]) -> dict[Project, Prediction]:
    """Return the edit's change in each project, leaving out projects that are unchanged or have not opted in."""
    guarded_projects = [project for project in projects if project.opted_in]
    if not guarded_projects:  # saves reading the edited files
        return {}
    whole = predict(event.edits)
    parts = {project: _part_within(project, whole) for project in guarded_projects}
    return {project: part for project, part in parts.items() if part.change.files}


def _part_within(project: Project, prediction: Prediction) -> Prediction:
    """Return the part of a prediction that is in `project`, with paths relative to the project's root."""
    files = []
    for file in prediction.change.files:
        path, former_path = _path_within(project, file.path), _path_within(project, file.former_path)
        if path and former_path:
            files.append(file._replace(path=path, former_path=former_path))
        elif path:  # it is moved in from outside
            files.append(FileChange(path, path, before=None, after=file.after))
        elif former_path:  # it is moved out
            files.append(FileChange(former_path, former_path, file.before, after=None))
    unsure_paths = [_path_within(project, path) for path in prediction.unsure_paths]
    return Prediction(Change(files), list(filter(None, unsure_paths)))


def _path_within(project: Project, path: str) -> str | None:
    """Return a path relative to the project's root, or None if the file does not belong to the project."""
    # A file under the root may still belong to a nested repository, such as a submodule.
    return project.relative(path) if find_root(path) == project.root else None


def _check_edit(project: Project, checks: CheckSet, prediction: Prediction, call: HookCall) -> None:
    """Add the write gate's verdict to the answer and, if nothing is refused, the tamper guard's questions."""
    if prediction.unsure_paths:
        # Skip the checks on text even in the files whose new text is known. Code that looks new there may have
        # been moved from a file whose new text is not known.
        _report_unchecked_texts(checks, prediction.change, call)
        checks = checks.judging(FILE_CHANGE)  # such as a check that protects a path
    verdict = write.judge(checks, project, call.session, prediction.change, _pending_paths(project, call))
    next_step = "Nothing was written. Make the same edit without the mistake."
    messages.add_verdict(call.answer, verdict, checks, next_step)
    if call.answer.refusals:  # the user would not see a question, so it must not be recorded as asked
        return
    from tacitlint.hook import edit_guard  # noqa: PLC0415 (slow to import, and no refusal needs it)

    questions = edit_guard.questions_about(prediction, project, call.session)
    call.answer.questions += [f"tacitlint: {question}" for question in questions]


def _report_unchecked_texts(checks: CheckSet, edit: Change, call: HookCall) -> None:
    """Tell the user of each file of an inexact edit whose text would otherwise have been checked."""
    checks_on_text = checks.judging(STATE)
    unchecked = [file.path for file in edit.files if checks_on_text.covering(file.path)]
    call.answer.add_problems(
        f"the result of an inexact edit is not known, so {path} is not checked until the end of the turn."
        for path in unchecked
    )


def _pending_paths(project: Project, call: HookCall) -> set[str]:
    """Return the project's files whose edits have passed the hook, but may not be on disk yet."""
    paths = [path for earlier in call.pending_tool_calls() for path in earlier.edited_files]
    return set(filter(None, map(project.relative, paths)))
