"""A scripted model on loopback, which speaks the APIs of Anthropic, OpenAI and Google.

A script is a list of assistant turns, or a mapping from a marker to such a list.
A turn is final text, one tool call, or a list of tool calls made together::

    [{"name": "Bash", "input": {"command": "git status"}}, "done"]

With a mapping, a request is answered from the first list whose marker occurs in one of
its user messages (put a marker in a subagent's prompt); "" is the fallback.
``{"status": 400}`` as a turn answers with that HTTP error. Requests that offer no
tools (titles, for one) get filler text unless a non-empty marker claims them.
"""

import json
import threading
import uuid
from collections.abc import Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def history(request):
    """Return the conversation in a request to any of the APIs."""
    return request.get("messages") or request.get("input") or request.get("contents") or []


def offers_tools(request):
    return any(part.get("tools") for part in [request, *history(request)])  # Codex may list them in a message


def _parts(turn):
    return turn if isinstance(turn, list) else [turn]


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _anthropic_events(turn, request):
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": request["model"]}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    for index, part in enumerate(_parts(turn)):
        if isinstance(part, str):
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": part}
        else:
            block = {"type": "tool_use", "id": _new_id("toolu"), "name": part["name"], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(part["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "end_turn" if isinstance(turn, str) else "tool_use"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _openai_response_item(part):
    item = {"id": _new_id("item"), "status": "completed"}
    if isinstance(part, str):
        text = {"type": "output_text", "text": part, "annotations": []}
        return item | {"type": "message", "role": "assistant", "content": [text]}
    item |= part | {"call_id": _new_id("call")}
    if isinstance(part["input"], str):  # for a free-form tool, such as apply_patch
        return item | {"type": "custom_tool_call"}
    arguments = json.dumps(item.pop("input"))
    return item | {"type": "function_call", "arguments": arguments}


def _openai_response_events(turn, request):
    items = [_openai_response_item(part) for part in _parts(turn)]
    response = {"id": _new_id("resp"), "object": "response", "model": request["model"], "output": []}
    yield {"type": "response.created", "response": response}
    for index, item in enumerate(items):
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    usage = {"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}
    yield {
        "type": "response.completed",
        "response": response | {"status": "completed", "output": items, "usage": usage},
    }


def _openai_chat_events(turn, request):
    if isinstance(turn, str):
        delta, reason = {"content": turn}, "stop"
    else:
        functions = [{"name": call["name"], "arguments": json.dumps(call["input"])} for call in _parts(turn)]
        calls = [
            {"index": index, "id": _new_id("call"), "type": "function", "function": function}
            for index, function in enumerate(functions)
        ]
        delta, reason = {"tool_calls": calls}, "tool_calls"
    chunk = {"id": _new_id("chat"), "object": "chat.completion.chunk", "model": request["model"]}
    yield chunk | {"choices": [{"index": 0, "delta": {"role": "assistant"} | delta, "finish_reason": None}]}
    usage = {"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}


def _gemini_response(turn):
    if isinstance(turn, str):
        parts = [{"text": turn}]
    else:
        parts = [{"functionCall": {"name": call["name"], "args": call["input"]}} for call in _parts(turn)]
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 10, "totalTokenCount": 20},
    }


def _stream(events):
    """Return the events as server-sent events."""
    text = ""
    for event in events:
        if "type" in event:
            text += f"event: {event['type']}\n"
        text += f"data: {json.dumps(event)}\n\n"
    return text


# By the end of the URL's path: the body that answers a request with a turn.
_BODIES = {
    "/v1/messages": lambda turn, request: _stream(_anthropic_events(turn, request)),
    "/responses": lambda turn, request: _stream(_openai_response_events(turn, request)),
    "/completions": lambda turn, request: _stream(_openai_chat_events(turn, request)) + "data: [DONE]\n\n",
    ":streamGenerateContent": lambda turn, _request: _stream([_gemini_response(turn)]),
    ":generateContent": lambda turn, _request: json.dumps(_gemini_response(turn)),
}


class Model(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        lanes = script if isinstance(script, Mapping) else {"": script}
        self.lanes = {marker: list(turns) for marker, turns in lanes.items()}
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self._lock = threading.Lock()

    def next_turn(self, request):
        tasks = [m for m in history(request) if m.get("role") == "user" or m.get("type") == "agent_message"]
        said = json.dumps(tasks, ensure_ascii=False)
        marker = next((marker for marker in self.lanes if marker and marker in said), "")
        with self._lock:
            self.requests.append(request)
            turns = self.lanes.get(marker) if marker or offers_tools(request) else None
            return turns.pop(0) if turns else "done"

    @property
    def is_finished(self):
        """True once every turn of the script has been asked for."""
        return not any(self.lanes.values())


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        ending = next((ending for ending in _BODIES if path.endswith(ending)), None)
        if ending is None:
            self._fail(404)
            return
        request = json.loads(body)
        turn = self.server.next_turn(request)
        if isinstance(turn, dict) and "status" in turn:
            self._fail(turn["status"])
            return
        content_type = "application/json" if ending == ":generateContent" else "text/event-stream"
        self._send(200, content_type, _BODIES[ending](turn, request))

    def _fail(self, status):
        error = {"type": "error", "error": {"type": "api_error", "message": "scripted error"}}
        self._send(status, "application/json", json.dumps(error))

    def _send(self, status, content_type, text):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format, *args):
        """Keep the access log off stderr."""


@contextmanager
def serve(script):
    """Yield the running model."""
    with Model(script) as model:
        threading.Thread(target=model.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
