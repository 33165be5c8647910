"""The Protocol of a provider, the providers by name, and the choice of one."""

import shutil
from typing import Any, Protocol

from tacitlint.core import settings
from tacitlint.core.errors import UserError
from tacitlint.llm.providers import claude


class Provider(Protocol):
    PROGRAM: str

    def ask(self, prompt: str, schema: dict[str, Any], model: str) -> Any:
        """Return the model's answer, not yet validated. Raise BadAnswer if it gave none, UserError on failure."""


PROVIDERS: dict[str, Provider] = {"claude": claude}


def choose_provider() -> Provider:
    """Return the provider that the user's settings name, or else the first that is installed.

    Raise UserError if the name is unknown, or if the program is not installed.
    """
    name = settings.load_personal().provider
    if name and name not in PROVIDERS:
        raise UserError(
            f"{settings.personal_file()}: `provider` must be one of {', '.join(PROVIDERS)}, not {name!r}."
        )
    wanted = [PROVIDERS[name]] if name else list(PROVIDERS.values())
    for provider in wanted:
        if shutil.which(provider.PROGRAM):
            return provider
    programs = " or ".join(f"`{provider.PROGRAM}`" for provider in wanted)
    raise UserError(
        f"{programs} is not on PATH, so no model could be asked. Install it, or use --requests DIR."
    )
