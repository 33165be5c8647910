import pytest

SAFE_LOAD = {"call": "yaml.load", "fix": "yaml.safe_load"}
NOW = {"call": "time.time", "fix": "django.utils.timezone.now"}
MOCK = {"import": "mock", "fix": "unittest.mock"}
TIMEOUT = {"call": "requests.get", "require_keyword": "timeout", "fix": "timeout=30"}
VERIFY = {"call": "get", "forbid_keyword": "verify=False", "fix": ""}
ENCODING = {"call": "open", "require_keyword": "encoding", "fix": "encoding='utf-8'"}


@pytest.mark.parametrize(
    ("python", "before", "after"),
    [
        pytest.param(
            SAFE_LOAD,
            "import yaml as y\nx = y.load( f )  # ok\n",
            "import yaml as y\nx = y.safe_load( f )  # ok\n",
            id="through an alias",
        ),
        pytest.param(
            {"call": "*.iteritems", "fix": "*.items"},
            "f(a).iteritems()\n",
            "f(a).items()\n",
            id="on any receiver",
        ),
        pytest.param(
            SAFE_LOAD | {"fix": "yaml.safe_load(_)"},
            "import yaml\nyaml.load(f)\nyaml.load(f, L)\nyaml.load(*f)\n",
            "import yaml\nyaml.safe_load(f)\nyaml.load(f, L)\nyaml.load(*f)\n",
            id="only with one positional argument",
        ),
        pytest.param(
            {"call": "json.loads", "fix": "orjson.loads"},
            "import json\njson.loads(a)\n",
            "import orjson\norjson.loads(a)\n",
            id="to another module",
        ),
    ],
)
def test_a_name_is_replaced(fix, python, before, after):
    assert fix({"python": python}, "a.py", before) == after


@pytest.mark.parametrize(
    ("python", "text"),
    [
        pytest.param(
            SAFE_LOAD, "from yaml import load\nsafe_load = 1\nload(f)\n", id="new name is taken in the module"
        ),
        pytest.param(NOW, "import time\ndef f(timezone):\n    time.time()\n", id="new name is a parameter"),
        pytest.param(
            NOW,
            "if TYPE_CHECKING:\n    from django.utils import timezone\ntime.time()\n",
            id="new name is imported conditionally",
        ),
        pytest.param(
            {"call": "*.load", "fix": "yaml.safe_load"}, "make().load(f)\n", id="receiver would be lost"
        ),
        pytest.param(
            {"name": "yaml.load", "fix": "yaml.safe_load(_)"},
            "import yaml\nread = [yaml.load]\n",
            id="not called",
        ),
        pytest.param(TIMEOUT, "requests.get(url for url in urls)\n", id="keyword after a bare generator"),
        pytest.param(VERIFY, "get(u,  # why\n    verify=False)\n", id="removal would lose a comment"),
        pytest.param(MOCK, "import mock.patch\n", id="dotted import"),
        pytest.param(
            {"import": "os.system", "fix": "subprocess.run"},
            "from os import system\n",
            id="imported name and not its module",
        ),
    ],
)
def test_an_unsafe_edit_is_left_out(fix, python, text):
    assert fix({"python": python}, "a.py", text) == text


def test_the_wrapper_that_a_fix_recommends_is_left_alone(fix):
    text = "import time\ndef now():\n    return time.time()\n"
    assert fix({"python": {"call": "time.time", "fix": "app.clock.now"}}, "src/app/clock.py", text) == text


@pytest.mark.parametrize(
    ("python", "before", "after"),
    [
        pytest.param(TIMEOUT, "requests.get()\n", "requests.get(timeout=30)\n", id="only argument"),
        pytest.param(
            TIMEOUT,
            "requests.get(\n    u,\n)\n",
            "requests.get(\n    u,\n    timeout=30,\n)\n",
            id="one argument a line",
        ),
        pytest.param(
            TIMEOUT,
            "requests.get(\n    u,  # home\n)\n",
            "requests.get(\n    u, timeout=30,  # home\n)\n",
            id="before a comment",
        ),
        pytest.param(
            ENCODING,
            "open(a, 'rb')\nopen(a)\n",
            "open(a, 'rb')\nopen(a, encoding='utf-8')\n",
            id="only where it is missing",
        ),
        pytest.param(
            VERIFY | {"fix": "verify=True"},
            "get(verify=False, a=1)\n",
            "get(verify=True, a=1)\n",
            id="in place of a forbidden one",
        ),
    ],
)
def test_a_keyword_is_added(fix, python, before, after):
    assert fix({"python": python}, "a.py", before) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("get(u, verify=False)\n", "get(u)\n", id="last"),
        pytest.param("get(verify=False, a=1)\n", "get(a=1)\n", id="first"),
        pytest.param("get(verify=False,)\n", "get()\n", id="only"),
    ],
)
def test_a_keyword_is_removed_with_its_comma(fix, before, after):
    assert fix({"python": VERIFY}, "a.py", before) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("import mock\n", "from unittest import mock\n", id="plain"),
        pytest.param("import mock as m\n", "import unittest.mock as m\n", id="alias"),
        pytest.param("from mock import a, b\n", "from unittest.mock import a, b\n", id="from"),
        pytest.param("from mock import *\n", "from unittest.mock import *\n", id="star"),
        pytest.param("import os, mock\n", "import os, unittest.mock as mock\n", id="one of several"),
    ],
)
def test_a_swapped_import_binds_the_same_names(fix, before, after):
    assert fix({"python": MOCK}, "a.py", before) == after


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("open(a, m)\n", id="a variable as the mode"),
        pytest.param("open(a, mode=m)\n", id="as a keyword"),
        pytest.param("path.open(m)\n", id="of a method"),
        pytest.param("open(a, 'r', -1, 'latin1')\n", id="an encoding by position"),
        pytest.param("open(*a)\n", id="a spread"),
    ],
)
def test_no_encoding_is_added_to_a_call_that_might_reject_it(fix, text):
    assert fix({"python": ENCODING | {"call": ["open", "*.open"]}}, "a.py", text) == text


def test_a_name_with_a_comment_inside_is_not_replaced(fix):
    text = "import json\n(json  # why\n .loads(a))\n"
    assert fix({"python": {"call": "json.loads", "fix": "fast.loads"}}, "a.py", text) == text
