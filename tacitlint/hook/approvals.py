"""Ask the user through the conversation, for an agent whose hooks cannot open a permission prompt.

The call is refused, and the agent is told to ask. The agent's word that the user agreed is not enough: the
hook has to see it in the user's next message.
"""

import re

from tacitlint.core import home
from tacitlint.core.session import Session
from tacitlint.hook.call import HookCall

# The word at the start of a message, as a sentence or clause of its own. "Approve what?" is no approval.
_APPROVAL = r"""(?i)\W*approved?["'`*]* *([.,;!\r\n]|$)"""


def refuse_unless_approved(call: HookCall, action: str) -> None:
    """If the agent cannot ask, replace the answer's questions with a refusal that tells the agent to ask the user.

    The questions are simply dropped if the call is refused anyway, or if the user has already approved the call.
    `action` is a text that describes all that the call would do, so that an approval covers no other call.
    """
    if call.agent.can_ask or not call.answer.questions:
        return
    questions, call.answer.questions = call.answer.questions, []
    checksum = home.checksum(ascii((action, questions)))
    if call.answer.refusals or checksum in call.session.approved_calls().load():
        return
    waiting = call.session.calls_awaiting_approval()
    waiting.save(waiting.load() | {checksum})
    listing = "\n".join(f"- {question.removeprefix('tacitlint: ')}" for question in questions)
    call.answer.refusals.append(
        f"tacitlint refused this: it needs the user's approval.\n\n{listing}\n\n"
        "Nothing was done. Do not work around this. Stop and ask the user, and tell them to reply "
        'with the word "approve" if they agree. Then make exactly the same call again.'
    )


def read_reply(prompt: str, session: Session) -> None:
    """If the user's prompt is an approval, approve the calls that were waiting for one, for this turn only.

    Whatever the prompt says, those calls stop waiting, and the previous turn's approvals expire.
    """
    waiting = session.calls_awaiting_approval().take()
    session.approved_calls().take()  # deletes them
    if waiting and re.match(_APPROVAL, prompt):
        session.approved_calls().save(waiting)
