"""The Protocol of a provider, the providers by name, and the choice of one."""

from typing import Any, Protocol

from tacitlint.core import programs, settings
from tacitlint.core.errors import UserError
from tacitlint.llm.providers import claude, codex, copilot, gemini


class Provider(Protocol):
    PROGRAM: str

    def ask(self, prompt: str, schema: dict[str, Any], model: str | None) -> Any:
        """Return the model's answer, not yet validated. Raise BadAnswer if it gave none, UserError on failure.

        With no `model`, the provider's default answers.
        """


PROVIDERS: dict[str, Provider] = {"claude": claude, "codex": codex, "gemini": gemini, "copilot": copilot}


def choose_provider(default: str | None = None) -> Provider:
    """Return the provider that the user's settings name, or else `default`, or else the first that is installed.

    Raise UserError if the name is unknown, or if the program is not installed.
    """
    name = settings.load_personal().provider or default
    if name and name not in PROVIDERS:
        raise UserError(
            f"{settings.personal_file()}: `provider` must be one of {', '.join(PROVIDERS)}, not {name!r}."
        )
    wanted = [PROVIDERS[name]] if name else list(PROVIDERS.values())
    for provider in wanted:
        if programs.find(provider.PROGRAM):
            return provider
    if name:
        raise UserError(
            f"`{name}` is not on PATH, so no model could be asked. Install it, or use --requests DIR."
        )
    names = ", ".join(f"`{provider.PROGRAM}`" for provider in wanted)
    raise UserError(
        f"None of {names} is on PATH, so no model could be asked. Install one, or use --requests DIR."
    )
