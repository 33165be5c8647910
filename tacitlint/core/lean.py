"""Three things from the standard library, without the imports that would double the time of a refusal.

`typing`, `collections`, `functools` and the `enum` behind `signal` cost more than an interpreter's start.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as signal
    from functools import cached_property as cached_property
    from typing import NamedTuple as NamedTuple
else:
    import _signal as signal  # noqa: F401

    class _Fields(type):
        def __new__(cls, name: str, bases: tuple, body: dict) -> type:
            fields = tuple(body.get("__annotations__", ()))
            defaults = {field: body[field] for field in fields if field in body}
            body |= {field: property(lambda self, at=at: self[at]) for at, field in enumerate(fields)}
            return super().__new__(cls, name, bases, body | {"_fields": fields, "_defaults": defaults})

    class NamedTuple(tuple, metaclass=_Fields):
        """Its module must have `from __future__ import annotations`."""

        def __new__(cls, *values: object, **named: object) -> tuple:
            named = cls._defaults | named
            return tuple.__new__(cls, (*values, *(named[field] for field in cls._fields[len(values) :])))

        def _asdict(self) -> dict:
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, **changes: object) -> tuple:
            return type(self)(**self._asdict() | changes)

    class cached_property:
        def __init__(self, compute: object) -> None:
            self._compute = compute

        def __get__(self, instance: object, owner: type) -> object:
            return vars(instance).setdefault(self._compute.__name__, self._compute(instance))
