"""Names that must differ from each other."""

from collections.abc import Iterable


class UniqueNames:
    """Hands out names that are not in use yet. Case is ignored, since some file systems ignore it."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.lower() for name in taken}

    def take(self, wanted: str) -> str:
        """Return the first free name of `wanted`, `wanted-2`, `wanted-3` and so on, and mark it as taken."""
        name = wanted
        number = 1
        while name.lower() in self._taken:
            number += 1
            name = f"{wanted}-{number}"
        self._taken.add(name.lower())
        return name
