"""Fit an answer to what an agent passes on, so that nothing which the hook says is lost."""

from tacitlint.agents import events
from tacitlint.agents.agent import Agent
from tacitlint.agents.answer import Answer
from tacitlint.hook.call import HookCall

_TAKE_HELD_CONTEXT = (events.AfterTool, events.UserPrompt, events.SessionStart)


def fit_answer(event: events.Event, call: HookCall) -> None:
    """Give the model the notices that the user may not see, and hold context until an event that takes it."""
    answer = call.answer
    pass_notices_to_model(call.agent, answer)
    held = call.session.held_context()
    if isinstance(event, call.agent.events_with_context):
        if isinstance(event, _TAKE_HELD_CONTEXT):
            answer.context[:0] = held.take()
        return
    if answer.refusals:  # their text does reach the model
        answer.refusals += answer.context
    elif answer.context:
        held.save(list(dict.fromkeys(held.load() + answer.context)))
    answer.context = []


def pass_notices_to_model(agent: Agent, answer: Answer) -> None:
    """Add the notices to the context, if the agent may not show them to the user."""
    if answer.notices and not agent.shows_notices:
        answer.context.append("\n- ".join(["Tell the user:", *dict.fromkeys(answer.notices)]))
