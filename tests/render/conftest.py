import pytest

from tacitlint.core.finding import Finding
from tacitlint.core.severity import Severity


@pytest.fixture
def finding():
    """An error at `print(x)` on line 3 of a.py."""
    return Finding(
        path="a.py",
        line=3,
        column=1,
        end_line=3,
        end_column=9,
        check="no-print",
        severity=Severity.ERROR,
        message="Log it.",
        line_text="print(x)",
    )
