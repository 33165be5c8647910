import pytest

from support.checks import lines

GET = {"call": "requests.get"}


@pytest.mark.parametrize(
    ("table", "text", "expected"),
    [
        (GET, "import requests as r\nr.get(u)\n", [2]),
        (GET, "from requests import get as g\ng(u)\n", [2]),
        (GET, "from requests import *\nget(u)\n", [2]),
        (GET, "import requests\nfetch = requests.get\nfetch(u)\n", [3]),
        (GET, "requests.get(u)\n", [1]),
        (GET, "import requests\ndef f(requests):\n    requests.get(u)\n", []),
        (GET, "import requests\n[requests.get(k) for requests in all]\n", []),
        (GET, "import requests\ndef f():\n    requests.get(u)\n    requests = {}\n", []),
        (
            GET,
            "import requests\nclass A:\n    requests = {}\n    def f(self):\n        requests.get(u)\n",
            [5],
        ),
        (GET, "from requests import get\ndef get(): pass\nget()\n", []),
        (GET, "try:\n    import requests\nexcept ImportError:\n    requests = None\nrequests.get(u)\n", [5]),
        (GET, "from . import requests\nrequests.get(u)\n", []),
        (GET, "import requests\nself.requests.get(u)\nx = [*requests.get(u)]\n", [3]),
        (GET, "import requests\nrequests.get(u)\ndef half(:\n    x = [\n", [2]),
        (GET, "import requests\ntype A[T] = T\ndef f[T](a: T):\n    return t'{a}', requests.get(a)\n", [4]),
        (
            GET | {"require_keyword": "timeout"},
            "requests.get(u)\nrequests.get(timeout=1)\nrequests.get(**k)\n",
            [1],
        ),
        (
            {"call": "subprocess.*", "forbid_keyword": "shell=True"},
            "subprocess.run(shell = True)\nsubprocess.run(shell=False)\n",
            [1],
        ),
        ({"call": "open", "require_keyword": "encoding"}, "open(a, 'rb')\nopen(a)\n", [2]),
        ({"call": "print", "forbid_keyword": 'sep=""'}, "print(a, sep=' ')\nprint(a, sep = '')\n", [2]),
        ({"call": "f", "forbid_keyword": 'x=["it\'s", "b"]'}, 'f(x=["it\'s","b"])\n', [1]),
        ({"call": "open", "forbid_keyword": "encoding"}, "open(a, 'rb')\nopen(a, encoding=e)\n", [2]),
        ({"call": "*.read_text"}, "Path(a).read_text()\ndef read_text(): pass\nread_text()\n", [1]),
        (
            {"call": "eval"},
            "eval(x)\nast.literal_eval(x)\nmodel.eval()\nimport builtins\nbuiltins.eval(x)\n",
            [1, 5],
        ),
        ({"name": "typing.Optional"}, "from typing import Optional as O\nx: O[int]\nf(O=1)\n", [2]),
        ({"name": "typing.List"}, "import typing as t\nL = t.List\nM = L\nx: M\n", [2, 3, 4]),
        ({"name": "typing.List"}, "from typing import *\nx: List\ny: Listing\n", [2]),
        ({"name": "typing.List"}, "import typing\n# List\nx: typing.Listing\n", []),
        ({"name": "app.db.URL"}, "from ..db import URL\nconnect(URL)\n", [2]),
        ({"name": "typing.L*"}, "from typing import List\nx: List\n", [2]),
        (
            {"import": "os.path"},
            "import os\nimport os.path\nfrom os import path\nfrom os.path import join\n",
            [2, 3, 4],
        ),
        ({"import": "app.db"}, "from ..db import session\nfrom .db import other\n", [1]),
        ({"import": "__future__"}, "import a\nfrom __future__ import annotations\n", [2]),
        ({"import": "__future__.division"}, "from __future__ import (\n  annotations,\n  division)\n", [3]),
        pytest.param({"call": "open"}, "'open' + " * 4000 + "a\nopen(a)\n", [2], id="many deep mentions"),
        pytest.param({"call": "open"}, "# open\nopener('open')\nf'{open(a)}'\n", [3], id="a few mentions"),
    ],
)
def test_names_are_resolved(table, text, expected):
    assert lines({"python": table}, "app/web/a.py", text) == expected


@pytest.mark.parametrize(
    ("keyword", "call", "expected"),
    [
        pytest.param('encoding="utf-8"', "open(a, 'rb')", [], id="a required value"),
        pytest.param("encoding", "open(a, mode='bw')", [], id="letters in another order"),
        pytest.param('newline=""', "open(a, 'r+b')", [], id="another keyword of text mode"),
        pytest.param("buffering", "open(a, 'rb')", [1], id="a keyword of any mode"),
        pytest.param('encoding="utf-8"', "open('b', 'r')", [1], id="text mode"),
    ],
)
def test_binary_mode_needs_no_keyword_of_text_mode(keyword, call, expected):
    assert lines({"python": {"call": "open", "require_keyword": keyword}}, "a.py", call) == expected
