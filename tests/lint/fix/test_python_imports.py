import pytest

from support.checks import compiled
from tacitlint.lint.fix import rewrite

SAFE_LOAD = {"call": "yaml.load", "fix": "yaml.safe_load"}
NOW = {"call": "time.time", "fix": "django.utils.timezone.now"}
LIST = {"name": "typing.List", "fix": "list"}


@pytest.mark.parametrize(
    ("python", "before", "after"),
    [
        pytest.param(
            SAFE_LOAD,
            "from yaml import load\r\n\r\nload(f)\r\n",
            "from yaml import safe_load\r\n\r\nsafe_load(f)\r\n",
            id="CRLF",
        ),
        pytest.param(
            NOW,
            '"""Doc."""\nimport os\nimport time\n\ntime.time()\n',
            '"""Doc."""\nimport os\nfrom django.utils import timezone\n\ntimezone.now()\n',
            id="after other imports",
        ),
        pytest.param(
            NOW,
            "import time\ntime.time()\ndef half(\n",
            "from django.utils import timezone\ntimezone.now()\ndef half(\n",
            id="half-written file",
        ),
        pytest.param(
            LIST,
            "from typing import Any, List\na: List[List[Any]]\n",
            "from typing import Any\na: list[list[Any]]\n",
            id="one of two names",
        ),
        pytest.param(LIST, "from typing import List\na: List\n", "a: list\n", id="the only import"),
        pytest.param(
            SAFE_LOAD,
            "import os\ndef f():\n    from yaml import load\n    load(a)\n",
            "import os\nfrom yaml import safe_load\n\ndef f():\n    safe_load(a)\n",
            id="inside a function",
        ),
    ],
)
def test_the_old_import_gives_way_to_the_new(fix, python, before, after):
    assert fix({"python": python}, "a.py", before) == after


@pytest.mark.parametrize(
    ("python", "before", "after"),
    [
        pytest.param(
            SAFE_LOAD,
            "from yaml import load\nload(f)\nx = load\n",
            "from yaml import safe_load, load\nsafe_load(f)\nx = load\n",
            id="still used",
        ),
        pytest.param(
            LIST,
            "from typing import List\na: List\nb: 'List[int]'\n",
            "from typing import List\na: list\nb: 'List[int]'\n",
            id="used in a quoted annotation",
        ),
        pytest.param(
            NOW,
            "import time  # why\ntime.time()\n",
            "import time  # why\nfrom django.utils import timezone\ntimezone.now()\n",
            id="has a comment",
        ),
    ],
)
def test_the_old_import_stays(fix, python, before, after):
    assert fix({"python": python}, "a.py", before) == after


def test_a_package_keeps_the_names_that_it_may_export(fix):
    before = "from typing import List\na: List\n"
    assert fix({"python": LIST}, "app/__init__.py", before) == "from typing import List\na: list\n"


def test_a_fix_is_refused_if_the_imports_do_not_parse():
    text = "x = = 1\nimport time\ntime.time()\n"
    fixed = rewrite.fix_text([compiled({"python": NOW})], "a.py", text)
    assert fixed == (text, 0, ["with `rule`, its imports cannot be updated, since they do not parse"])


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(
            "import json\ndef f():\n    json.loads(a)\n    import fast\n", id="imported later in the function"
        ),
        pytest.param(
            "import sys\nsys.path.insert(0, 'v')\nimport json\njson.loads(a)\n", id="the path is set first"
        ),
        pytest.param(
            "try:\n    import json\nexcept ImportError:\n    pass\njson.loads(a)\n",
            id="the old import is optional",
        ),
    ],
)
def test_a_fix_is_left_out_if_its_import_might_fail(fix, text):
    assert fix({"python": {"call": "json.loads", "fix": "fast.loads"}}, "a.py", text) == text


def test_a_fallback_import_stays(fix):
    imports = "import fast\ntry:\n    import ujson as json\nexcept ImportError:\n    import json\n"
    python = {"call": "json.loads", "fix": "fast.loads"}
    assert fix({"python": python}, "a.py", imports + "json.loads(a)\n") == imports + "fast.loads(a)\n"
