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
        """Return the name under which this run of the hook claims an event.

        If runs with different names get the same payload, only the first run handles it. Runs with the same name all
        do. `repeats_hooks` is true for an agent that may run one hook command several times for one event.
        """
        if repeats_hooks:
            return str(os.getpid())
        # With other agents, one hook command that gets the same payload twice has got two events. So the name
        # identifies the command, and not the process.
        if self.is_from_plugin:
            return "plugin"
        # The revision tells apart the commands that different versions of `init` wrote to settings files.
        return f"settings{os.environ.get('TACITLINT_HOOK_REVISION', '')}"
