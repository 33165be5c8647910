"""The flags of `tacitlint-hook`. The fast path imports this module, so it imports only `os`."""

import os


class Options:
    """The parsed flags. The hook has two jobs, and does both unless `--answer` or `--observe` selects one.

    `--answer` runs the gates and gives advice. `--observe` adds tool calls to the journal from which lessons
    are mined. It is registered as a separate, asynchronous hook, so that the agent does not wait for it.
    """

    def __init__(self, arguments: list[str]) -> None:
        self.agent_name = ""  # if empty, the payload tells
        self.should_answer = True
        self.should_observe = True
        self.is_from_plugin = False
        self.unknown: list[str] = []
        remaining = list(arguments)
        while remaining:
            match remaining.pop(0):
                case "--answer":
                    self.should_observe = False
                case "--observe":
                    self.should_answer = False
                case "--plugin":
                    self.is_from_plugin = True
                case "--agent" if remaining:
                    self.agent_name = remaining.pop(0)
                case argument:
                    self.unknown.append(argument)

    def claimant(self, repeats_hooks: bool) -> str:
        """Return the name under which this run claims an event. `repeats_hooks` is the agent's."""
        if repeats_hooks:
            return str(os.getpid())
        # Here the same payload may be a new event, unless it has come through another command.
        return "plugin" if self.is_from_plugin else f"settings{os.environ.get('TACITLINT_HOOK_REVISION', '')}"
