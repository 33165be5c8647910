"""Give any agent's payloads and edits to the hook's code, in this process."""

import json

from support.repo import CHECKOUT, Reply
from tacitlint.agents.all_agents import AGENTS
from tacitlint.agents.edits import EditFails, EditUnsure
from tacitlint.hook import dispatch, fast_path
from tacitlint.hook.options import Options

RECORDED_ROOT = "/home/dev/project"  # the project's root in all recorded data
UNSURE = "(unsure)"  # in place of the text of a file for which we abstain


def send(payload, *arguments):
    """Return the reply of `tacitlint-hook` with these arguments. Like it, try the fast path first."""
    text, options = json.dumps(payload), Options(list(arguments))
    reply = "" if fast_path.handle_silently(options, text) else dispatch.respond(options, text)
    assert "internal error" not in reply
    return Reply(json.loads(reply or "{}"))


def data_folder(agent):
    """Return the folder with an agent's recorded `edits.json`, `payloads` and `transcripts`."""
    return CHECKOUT / "tests/agents" / agent / "data"


def recorded_text(agent, file, root=RECORDED_ROOT):
    """Return a file of an agent's data, as if the session had run in `root`."""
    return (data_folder(agent) / file).read_text(encoding="utf-8").replace(RECORDED_ROOT, str(root))


def recorded_payload(agent, name, root=RECORDED_ROOT):
    return json.loads(recorded_text(agent, f"payloads/{name}.json", root))


def recorded_edits(agent, file="edits.json"):
    return json.loads(recorded_text(agent, file))


def replay(agent, case, root):
    """Return the text that we expect in the file of a recorded edit: None if there is no file, or UNSURE."""
    before = {} if case["before"] is None else {case["file"]: case["before"]}
    return files_after(agent, case["call"]["name"], case["call"]["input"], before, root).get(case["file"])


def files_after(agent, tool, tool_input, before, root):
    """Return, by name, the texts that we expect after a call. The files `before` it are put in the folder `root`."""
    for name, text in before.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(_encode(text))
    tool_input = json.loads(json.dumps(tool_input).replace(RECORDED_ROOT, str(root)))
    event = AGENTS[agent].read_event(_payload_before(agent, tool, tool_input) | {"cwd": str(root)})
    texts = dict(before)
    for edit in event.edits if event else []:
        source, name = (path.removeprefix(f"{root}/") for path in (edit.source_path, edit.path))
        try:
            after = edit.rewrite(_encode(texts.pop(source, None)))
        except EditFails:
            return before
        except EditUnsure:
            after = UNSURE.encode()
        if after is not None:
            texts[name] = after.decode(errors="surrogateescape")
    return texts


def _encode(text):
    return None if text is None else text.encode(errors="surrogateescape")


def _payload_before(agent, tool, tool_input):
    """Return the payload that a client sends before a call, given the call as the model made it."""
    match agent:
        case "codex":
            return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": tool_input}}
        case "copilot":
            return {"sessionId": "one", "toolName": tool, "toolArgs": tool_input}
        case "gemini":
            return {"hook_event_name": "BeforeTool", "tool_name": tool, "tool_input": tool_input}
        case "opencode":
            return {"event": "tool.execute.before", "tool": tool, "args": tool_input}
    raise ValueError(f"no edits are recorded for {agent}")
