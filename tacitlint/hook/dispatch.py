"""The hook's full path: read a payload as an event, hand it to its handler, and write the reply."""

# ruff: noqa: PLC0415 (an entry point: each event imports only its handler)

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tacitlint.agents import events
from tacitlint.agents.agent import Agent
from tacitlint.agents.all_agents import AGENTS, DEFAULT_AGENT, sender_of
from tacitlint.agents.answer import Answer
from tacitlint.core.errors import UserError
from tacitlint.core.roots import find_root
from tacitlint.gates import command_text
from tacitlint.hook import delivery, fast_path, log_calls
from tacitlint.hook.call import HookCall, report_error
from tacitlint.hook.options import Options


def respond(options: Options, payload: str) -> str:
    """Return the hook's output for a payload: one line of JSON, or "".

    An error is not raised, but is put in the output as a notice for the user.
    """
    agent = AGENTS.get(options.agent_name) or AGENTS[DEFAULT_AGENT]
    answer = Answer()
    origin = None
    try:
        _validate(options)
        with _expecting_payload_of(agent):
            fields = json.loads(payload)
            if not options.agent_name:
                agent = sender_of(fields)
        with _expecting_payload_of(agent):  # a second block, so that an error names the agent just found
            origin = agent.read_origin(fields)
            event = agent.read_event(fields)
        if event is not None:
            call = HookCall(agent, origin, fields, answer, options.is_from_plugin)
            _answer_and_observe(event, call, options, payload)
    except BaseException as error:  # a panic in a Rust parser is not a subclass of Exception
        report_error(answer, origin.event_name if origin else "the hook", error)
        delivery.pass_notices_to_model(agent, answer)
    reply = agent.format_reply(origin, answer)
    return json.dumps(reply) + "\n" if reply else ""


def _validate(options: Options) -> None:
    """Raise a UserError if the options are wrong."""
    if options.unknown:
        unknown = " ".join(options.unknown)
        raise UserError(f"tacitlint-hook does not take {unknown}. Run `tacitlint init` again.")
    if options.agent_name and options.agent_name not in AGENTS:
        raise UserError(f"tacitlint-hook knows no agent `{options.agent_name}`, only {', '.join(AGENTS)}.")


@contextmanager
def _expecting_payload_of(agent: Agent) -> Iterator[None]:
    """Turn what a malformed payload raises in the `with` block into a UserError."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(
            f"tacitlint-hook expects a {agent.title} hook payload on stdin ({error!r})."
        ) from error


def _answer_and_observe(event: events.Event, call: HookCall, options: Options, payload: str) -> None:
    """Do the jobs that `options` select: answering the event, observing it, or both.

    To answer is to run the gates, give advice, and add the tool call to the call log that the Stop gate reads.
    To observe is to add the tool call to the journal from which lessons are mined. The agent usually runs this
    program separately for each job, with `--answer` or `--observe`.
    """
    # A payload may come several times: to the plugin and through the settings, or through several settings
    # files. Each job is done only by the run that claims it first.
    claimant = options.claimant(call.agent.repeats_hooks)
    if options.should_answer and call.session.claim(f"answer {payload}", claimant):
        with call.step():
            _answer(event, call)
        with call.step():
            _add_to_call_log(event, call)
        delivery.fit_answer(event, call)
        _refresh_manifest(call.cwd)
    if options.should_observe and call.session.claim(f"observe {payload}", claimant):
        with call.step():
            # After most tools, and after any tool that fails, the agent runs the hook only with `--observe`.
            # No `--answer` run then logs the end of the tool call, so this run must.
            if isinstance(event, events.AfterTool) and not options.should_answer:
                log_calls.after_tool(event, call)
            _add_to_journal(event, call)


def _answer(event: events.Event, call: HookCall) -> None:
    """Run the event's handler, which adds to `call.answer`."""
    match event:
        case events.BeforeEdit():
            from tacitlint.hook import on_edit

            on_edit.before_edit(event, call)
        case events.UnknownEdit():
            from tacitlint.hook import on_edit

            on_edit.before_unknown_edit(event, call)
        case events.BeforeRead():
            from tacitlint.hook import on_read

            on_read.before_read(event, call)
        case events.BeforeCommand():
            from tacitlint.hook import on_command

            on_command.before_command(event, call)
        case events.AfterTool() if command_text.matters_after_running(event.call.command or ""):
            from tacitlint.hook import on_tool_result

            on_tool_result.after_tool(event, call)
        case events.UserPrompt():
            from tacitlint.hook import on_prompt

            on_prompt.at_prompt(event, call)
        case events.TurnEnd():
            from tacitlint.hook import on_stop

            on_stop.at_turn_end(event, call)
        case events.SessionStart():
            from tacitlint.hook import on_session

            on_session.at_start(event, call)
        case events.SessionEnd():
            from tacitlint.hook import on_session_end

            on_session_end.at_end(event, call)


def _add_to_call_log(event: events.Event, call: HookCall) -> None:
    """Add the start or the end of a tool call to the log that the Stop gate reads."""
    if call.answer.refusals:  # the tool will not run
        return
    match event:
        case events.BeforeEdit():
            log_calls.before_edit(event, call)
        case events.BeforeRead():
            log_calls.before_read(call)
        case events.BeforeCommand():
            log_calls.before_any_change(call, event.line)
        case events.UnknownEdit():
            log_calls.before_any_change(call)
        case events.AfterTool():
            log_calls.after_tool(event, call)


def _refresh_manifest(cwd: str) -> None:
    """Write the fast path's manifest, unless it is up to date.

    Errors are ignored, since a missing manifest only makes the next calls slower.
    """
    with suppress(Exception):
        root = find_root(cwd)
        current = fast_path.load_manifest()  # None if it is missing or out of date
        if current is None or current.root != root or fast_path.has_changed_lessons(current):
            from tacitlint.hook import manifest

            manifest.write(fast_path.manifest_path(), root)


def _add_to_journal(event: events.Event, call: HookCall) -> None:
    """Add the start of a command, or the end of any tool call, to the journal from which lessons are mined."""
    if isinstance(event, events.BeforeCommand | events.AfterTool):
        from tacitlint.hook import observe

        observe.record(event, call)
