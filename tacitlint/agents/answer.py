"""What the hook has to say about one event."""

from collections.abc import Iterable


class Answer:
    """An answer can refuse or ask. It cannot allow, since that would skip the user's permission prompt."""

    def __init__(self) -> None:
        self.refusals: list[str] = []  # for the model: why it may not go on
        self.questions: list[str] = []  # for the user to decide
        self.context: list[str] = []  # for the model to know
        self.notices: list[str] = []  # for the user to know

    def add_problems(self, problems: Iterable[str]) -> None:
        """Tell the user what could not be checked."""
        self.notices += [f"tacitlint: {problem}" for problem in problems]

    @property
    def refusal_text(self) -> str:
        return "\n\n".join(self.refusals)

    @property
    def question_text(self) -> str:
        return "\n".join(self.questions)

    @property
    def context_text(self) -> str:
        return "\n\n".join(self.context)

    @property
    def notice_text(self) -> str:
        """The notices, each only once."""
        return "\n".join(dict.fromkeys(self.notices))
