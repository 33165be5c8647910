"""What the hook says back. It can refuse or ask, and never allows: that would skip the user's prompt."""

from __future__ import annotations

from collections.abc import Iterable

from tacitlint.core.errors import UserError

MAX_CONTEXT = 10_000  # beyond this the host shows the model a file path instead


class Answer:
    def __init__(self) -> None:
        self.event = ""
        self.refusals: list[str] = []
        self.questions: list[str] = []  # for the user to decide
        self.context: list[str] = []  # for the model
        self.notices: list[str] = []  # for the user

    def fault(self, error: BaseException) -> None:
        """A fault of ours lets the call through, but never in silence."""
        cause = str(error) if isinstance(error, UserError | OSError) else f"internal error: {error!r}"
        self.notices.append(f"tacitlint could not check this: {cause}")
        from tacitlint.core import error_log

        error_log.record(self.event or "the hook", cause)

    def report(self, problems: Iterable[str]) -> None:
        self.notices += [f"tacitlint: {problem}" for problem in problems]

    def reply(self) -> dict[str, object]:
        reply: dict[str, object] = {}
        specific = {}
        if self.refusals and self.event == "Stop":
            reply = {"decision": "block", "reason": "\n\n".join(self.refusals)}
        elif self.refusals:
            specific = {"permissionDecision": "deny", "permissionDecisionReason": "\n\n".join(self.refusals)}
        elif self.questions:
            specific = {"permissionDecision": "ask", "permissionDecisionReason": "\n".join(self.questions)}
        if self.context:
            specific["additionalContext"] = "\n\n".join(self.context)[:MAX_CONTEXT]
        if specific:
            reply["hookSpecificOutput"] = {"hookEventName": self.event, **specific}
        if self.notices:
            reply["systemMessage"] = "\n".join(dict.fromkeys(self.notices))
        return reply
