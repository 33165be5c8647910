"""The part of `mine` that `--draft` and `--requests` add: gather the remarks, say what is sent, and ask.

A `Remark` is a review comment, or a message that the user typed to an agent. (`output.remark` is unrelated: it
prints to stderr.)
"""

from collections.abc import Sequence

from tacitlint.agents.all_agents import AGENTS
from tacitlint.cli import output
from tacitlint.core.project import Project
from tacitlint.learn.drafting import remark, run, user_remarks
from tacitlint.learn.drafting.remark import Remark
from tacitlint.learn.mining.run import lock as mining_lock
from tacitlint.learn.observing import journal
from tacitlint.learn.reviews import store as comment_store
from tacitlint.learn.reviews.comment import ReviewComment
from tacitlint.llm.askers import Asker
from tacitlint.papercuts.sources import SourceKind
from tacitlint.render.terminal import count


def draft(project: Project, new_comments: Sequence[ReviewComment], asker: Asker, max_calls: int) -> int:
    """Have a model draft rules from the remarks, and return how many remarks the model has yet to read.

    `new_comments` are first added to the review comments that earlier runs stored.
    """
    with mining_lock(project):
        comment_store.add(project, new_comments)
        comments = comment_store.load(project)
    remarks = [*map(remark.from_comment, comments), *_user_remarks(project)]
    if not remarks:
        output.remark(
            "A model has nothing to read: there are no review comments and no remarks in transcripts."
        )
    unread_count = run.draft(project, remarks, asker, max_calls, _announce)
    if unread_count and not asker.waiting:  # if requests wait for answers, `mine` reports those instead
        output.remark(f"The model has yet to read {count(unread_count, 'remark')}. Run this again to go on.")
    return unread_count


def _user_remarks(project: Project) -> list[Remark]:
    """Return what the user typed to agents, from the transcripts. Return [] if observing is switched off."""
    if journal.is_switched_off():
        output.remark("Observing is off, so what you typed to agents is not read.")
        return []
    remarks = []
    for agent in AGENTS.values():
        if transcripts := agent.transcripts():
            remarks += user_remarks.read(project, transcripts)
    return remarks


def _announce(batches: list[list[Remark]]) -> None:
    """Tell the user what is about to be sent to the model. Each batch is one call."""
    sources = [remark.source for batch in batches for remark in batch]
    typed_count = sum(SourceKind.SESSION.includes(source) for source in sources)  # typed to an agent
    comment_count = len(sources) - typed_count
    parts = []
    if comment_count:
        parts.append(f"{count(comment_count, 'review comment')} with the code in question")
    if typed_count:
        parts.append(f"{count(typed_count, 'remark')} of yours with the agent's last calls and words")
    output.remark(
        f"A model reads {' and '.join(parts)} in {count(len(batches), 'call')}. A few more calls merge and "
        "confirm its rules, and show it the project's lessons and rules. Secrets are masked."
    )
