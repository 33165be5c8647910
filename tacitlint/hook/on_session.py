"""At the start of a session: report broken checks, show notes and instincts, and count the waiting candidates.

Instincts are habits that tacitlint has learned, and the digest is the text that lists the confident ones.
Candidates are mined lessons that the user has yet to review.
"""

import shutil

from tacitlint.advice import lessons
from tacitlint.agents import all_agents
from tacitlint.agents.answer import Answer
from tacitlint.agents.events import SessionStart
from tacitlint.core import cache, files
from tacitlint.core.project import Project
from tacitlint.core.session import expired_session_folders
from tacitlint.gates.stop import baseline
from tacitlint.hook import background
from tacitlint.hook.call import HookCall
from tacitlint.install import locate
from tacitlint.learn.instincts import digest
from tacitlint.lint import load_checks, overrides
from tacitlint.memory import folders


def at_start(event: SessionStart, call: HookCall) -> None:
    """Delete expired sessions and cache entries, prepare the gates, and show the notes, digest and candidate count."""
    if event.is_after_compaction:
        call.session.forget_context()  # the advice has left the agent's context, so it may be shown again
    project = Project.find(call.cwd)
    with call.step():
        for folder in expired_session_folders():
            shutil.rmtree(folder, ignore_errors=True)
        cache.remove_unused()
        if project.opted_in:
            _prepare_gates(project, call)
    with call.step():
        _show_notes(project, call)
    with call.step():
        _show_digest(project, call)
    _announce_candidates(project, call.answer)


def _prepare_gates(project: Project, call: HookCall) -> None:
    """Report problems with the checks, lessons and overrides.

    In a git repository, also record the Stop gate's baseline, and let committed hooks find the plugin's tacitlint.
    """
    call.answer.add_problems(load_checks.load(project).problems + lessons.read(project).problems)
    call.answer.add_problems(overrides.unknown_id_notices(project))
    if project.git_dir is None:
        return
    if call.is_from_plugin:
        # Hooks that are committed cannot hold this machine's path to tacitlint, so they find it through links
        # in the git folder. If `init` has not made those links, point them at the plugin's copy.
        locate.link_if_missing(project.git_dir)
    if not call.session.baseline(project.root).exists():  # one exists if this start follows a compaction
        baseline.record(project, call.session)


def _show_notes(project: Project, call: HookCall) -> None:
    """Add the notes about the user and the current work to the agent's context.

    Also index the notes and lessons, so that later prompts can search them. What is left over is indexed in the
    background.
    """
    agent_folders = all_agents.notes_folders(project)
    known_lessons = lessons.read(project).lessons
    if known_lessons or folders.has_notes(project, agent_folders):
        from tacitlint.advice.recall import Recall  # noqa: PLC0415 (slow to import, and many have nothing to recall)

        opening = Recall(project, call.session, agent_folders, known_lessons).at_session_start()
        call.answer.context += opening.paragraphs
        if opening.has_backlog:  # some notes have yet to be embedded
            background.start("indexing", project)


def _show_digest(project: Project, call: HookCall) -> None:
    """Add the digest to the agent's context, unless the agent loads the digest from `.claude/rules/` by itself."""
    if not call.agent.loads_claude_rules and (text := digest.read(project)):
        call.answer.context.append(text)


def _announce_candidates(project: Project, answer: Answer) -> None:
    """Report how many mined lessons wait for review. Their text is untrusted, so it is left out."""
    waiting = len(files.listing(project.root, f"{project.papercuts_folder}/candidates", ".md"))
    if waiting:
        line = f"tacitlint: mined candidates that wait for the user's review: {waiting}. `tacitlint mine` lists them."
        answer.context.append(line)
        answer.notices.append(line)
