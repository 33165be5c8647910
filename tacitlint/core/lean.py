"""Three things from the standard library, without the imports that would double the time of a refusal.

`typing`, `functools` and the `enum` behind `signal` together cost as much as an interpreter's start.
"""

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as signal
    from functools import cached_property as cached_property
    from typing import NamedTuple as NamedTuple
else:
    import _signal as signal  # noqa: F401

    class _Record(type):
        def __new__(cls, name: str, bases: tuple, body: dict) -> type:
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            base = namedtuple(name, fields, defaults=[body.pop(field) for field in fields if field in body])
            return type(name, (base,), body | {"__slots__": ()})

    class NamedTuple(metaclass=_Record):
        """Its module must have `from __future__ import annotations`."""

    class cached_property:
        def __init__(self, compute: object) -> None:
            self._compute = compute

        def __get__(self, instance: object, owner: type) -> object:
            return vars(instance).setdefault(self._compute.__name__, self._compute(instance))
