"""Fit an answer to what an agent passes on, so that nothing which the hook says is lost.

An answer's notices are for the user, and its context is for the model. Some agents do not show notices, and
some pass context on only at certain events.
"""

from tacitlint.agents import events
from tacitlint.agents.agent import Agent
from tacitlint.agents.answer import Answer
from tacitlint.hook.call import HookCall

_EVENTS_THAT_DELIVER_HELD_CONTEXT = (events.AfterTool, events.UserPrompt, events.SessionStart)


def fit_answer(event: events.Event, call: HookCall) -> None:
    """Change the call's answer so that its notices and context are not dropped by the agent.

    If the agent would drop context at this event, the context is added to the refusal if there is one. Otherwise
    the context is held in the session, and delivered at a later event.
    """
    answer = call.answer
    pass_notices_to_model(call.agent, answer)
    held = call.session.held_context()
    if isinstance(event, call.agent.events_with_context):
        if isinstance(event, _EVENTS_THAT_DELIVER_HELD_CONTEXT):
            answer.context = held.take() + answer.context
        return
    if answer.refusals:  # the text of a refusal always reaches the model
        answer.refusals += answer.context
    elif answer.context:
        held.save(list(dict.fromkeys(held.load() + answer.context)))
    answer.context = []


def pass_notices_to_model(agent: Agent, answer: Answer) -> None:
    """Add the notices to the context, if the agent may not show them to the user."""
    if answer.notices and not agent.shows_notices:
        answer.context.append("\n- ".join(["Tell the user:", *dict.fromkeys(answer.notices)]))
