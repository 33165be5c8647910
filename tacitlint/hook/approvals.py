"""Ask the user through the conversation, for an agent whose hooks cannot open a permission prompt.

The call is refused, and the agent is told to ask. The agent's word that the user agreed is not enough: the
hook has to see it in the user's next message.
"""

import re

from tacitlint.core import home
from tacitlint.core.session import Session
from tacitlint.hook.call import HookCall

_APPROVAL = r"(?i)\W*approved?\b(?!\s*\?)"  # at the start of a message


def refuse_unless_approved(call: HookCall) -> None:
    """If the agent cannot ask, turn the answer's questions into a refusal, unless the user has approved them."""
    if call.agent.can_ask or not call.answer.questions:
        return
    approved = call.session.approved_questions().load()
    questions = [question for question in call.answer.questions if home.checksum(question) not in approved]
    call.answer.questions = []
    if not questions or call.answer.refusals:
        return
    open_questions = call.session.open_questions()
    open_questions.save(open_questions.load() | set(map(home.checksum, questions)))
    listing = "\n".join(f"- {question.removeprefix('tacitlint: ')}" for question in questions)
    call.answer.refusals.append(
        f"tacitlint refused this: it needs the user's approval.\n\n{listing}\n\n"
        "Nothing was done. Do not work around this. Stop and ask the user, and tell them to start their reply "
        'with the word "approve" if they agree. Then make the same call again.'
    )


def read_reply(prompt: str, session: Session) -> None:
    """Approve the open questions for the turn that this prompt starts, if it says so. Either way, close them."""
    questions = session.open_questions().take()
    session.approved_questions().take()
    if questions and re.match(_APPROVAL, prompt):
        session.approved_questions().save(questions)
