import json

import pytest

from support.checks import judged
from support.repo import NO_PRINT


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
def test_a_finding_has_its_cell_and_line_whatever_ends_the_lines(line_end):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": f"a = 1{line_end}print(a)"}]})
    (finding,) = judged(NO_PRINT, {}, {"a.ipynb": notebook}).findings
    assert finding.cell == (1, 2)
