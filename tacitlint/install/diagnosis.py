"""One result of `doctor`."""

from enum import StrEnum
from typing import NamedTuple

RUN_INIT = "tacitlint init"  # the remedy for a hook that is missing or out of date


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


class Diagnosis(NamedTuple):
    """The field names are also the keys in `doctor --format json`."""

    status: Status
    text: str
    remedy: str = ""
