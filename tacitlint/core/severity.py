"""A check's severity: where its findings show, and what they do."""

from enum import StrEnum


class Severity(StrEnum):
    """The values of a check file's `severity` key. The reference documentation lists them in this order."""

    ERROR = "error"  # blocks at every gate
    WARNING = "warning"  # is shown at every gate
    OFF = "off"  # does not run
    ASK = "ask"  # the user decides on an agent's edit or command; elsewhere it is a warning
    REMINDER = "reminder"  # is told to the agent once, and shows at no gate

    @property
    def runs(self) -> bool:
        return self is not Severity.OFF

    @property
    def blocks(self) -> bool:
        """True if a finding is refused at every gate."""
        return self is Severity.ERROR

    @property
    def asks(self) -> bool:
        """True if the user is asked whether to allow an agent's edit or command that has such a finding."""
        return self is Severity.ASK

    @property
    def reminds(self) -> bool:
        """True if a finding is no mistake, but only marks the moment to tell the agent the lesson."""
        return self is Severity.REMINDER

    @property
    def is_enforced(self) -> bool:
        """True if a finding can stop an agent."""
        return self.blocks or self.asks

    @property
    def shown_as(self) -> "Severity":
        """The severity that reports show for a finding. They show `ask` as `warning`."""
        return Severity.WARNING if self.asks else self

    @property
    def strength(self) -> int:
        """A number to compare severities by. `<` on the members would compare their spelling."""
        return _WEAKEST_FIRST.index(self)


_WEAKEST_FIRST = (Severity.OFF, Severity.REMINDER, Severity.WARNING, Severity.ASK, Severity.ERROR)
