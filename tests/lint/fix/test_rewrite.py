import pytest

from support.checks import compiled
from support.repo import NO_PRINT
from tacitlint.lint.fix import rewrite

LOG = NO_PRINT | {"pattern": NO_PRINT["pattern"] | {"fix": "log($$$A)"}}


def fixed(table, path, text):
    check = compiled(table)
    result = rewrite.fix_text([check], path, text)
    assert rewrite.fix_text([check], path, result.text).text == result.text
    return result.text


@pytest.mark.parametrize(
    ("grep", "before", "after"),
    [
        ({"regex": r"\bIList<(\w+)>", "fix": r"List<\1>"}, "IList<A> a; IList<B> b;\n", "List<A> a; List<B> b;\n"),
        ({"regex": "old", "fix": "neu", "where": "code"}, "old(); // old\n", "neu(); // old\n"),
        ({"regex": "Debug\\(\\);", "fix": ""}, "a();\r\n  Debug();\r\nb(); Debug();\r\n", "a();\r\nb(); \r\n"),
        ({"regex": "a\\n", "multiline": True, "fix": "b\nc\n"}, "x\r\na\r\ny\nz", "x\r\nb\r\nc\r\ny\nz"),
        ({"regex": "old", "fix": "neu"}, "\ufeff// caf\udce9 \udcf0\udc9f 🙂\nold", "\ufeff// caf\udce9 \udcf0\udc9f 🙂\nneu"),
        ({"regex": "o(.)d", "fix": r"n\1"}, "o\udce9d", "o\udce9d"),
        ({"regex": "old", "fix": "neu"}, "old; // tacitlint: ignore[rule] kept\nold;", "old; // tacitlint: ignore[rule] kept\nneu;"),
        ({"regex": "a", "fix": "aa"}, "a", "a"),
    ],
)  # fmt: skip
def test_text(grep, before, after):
    assert fixed({"grep": grep}, "a.cs", before) == after


@pytest.mark.parametrize(
    ("match", "fix", "before", "after"),
    [
        ("print($$$A)", "log($$$A)", "é = print(print(1), '🙂',  2)\n", "é = log(log(1), '🙂',  2)\n"),
        ("print($$$A)", "log($$$A)", "print(\n    a,\n    b  # why\n)\n", "log(\n    a,\n    b  # why\n)\n"),
        ("breakpoint()", "", "breakpoint()\nif x:\n    breakpoint()\n", "if x:\n    breakpoint()\n"),
        ("print($$$A)", "log(0, $$$A)", "print()\n", "log(0)\n"),
        ("print($$$A)", "log($$$A, end=0)", "print()\nprint(1,)\n", "log(end=0)\nlog(1, end=0)\n"),
        ("f($A, $B)", "g($B, $A)", "f(1,  # why\n  2)\n", "f(1,  # why\n  2)\n"),
        ("f($A)", "g($A)\nh()", "if x:\r\n\tf(1)\r\n", "if x:\r\n\tg(1)\r\n\th()\r\n"),
        ("f($A)", "g($A, $A)", "f('$A')\n", "g('$A', '$A')\n"),
        (
            "$D.has($K)",
            "$K in $D",
            "d.has(a or b)\nd.has(a) + 1\nf(d.has(a))\n",
            "(a or b) in d\n(a in d) + 1\nf(a in d)\n",
        ),
        ("text($A)", "$A", "text(a or b).strip()\ntext(a).b\n", "(a or b).strip()\na.b\n"),
        ("$A * 2", "$A + $A", "c - a * 2\n", "c - (a + a)\n"),
        (
            "$A != None",
            "$A is not None",
            "a != None != b\nc != None and d\n",
            "a != None != b\nc is not None and d\n",
        ),
        ("size($A)", "$A.count($A)", "size(a + b).real\n", "(a + b).count(a + b).real\n"),
        ("breakpoint()", "", "if x:\n    breakpoint()\n", "if x:\n    breakpoint()\n"),
        ("breakpoint()", "", "if x:\n    breakpoint()\n    y\n", "if x:\n    y\n"),
    ],
)
def test_patterns(match, fix, before, after):
    assert fixed({"pattern": {"language": "python", "match": match, "fix": fix}}, "a.py", before) == after


def test_only_a_whole_statement_of_a_block_is_deleted():
    table = {"pattern": {"language": "javascript", "match": "log($$$A)", "fix": ""}}
    kept = "if (a) log(1)\nsave()\nconst f = () => log(2)\nrun()\n"
    assert fixed(table, "a.js", f"log(0);\n{kept}{{\n  log(3)\n}}") == f"{kept}{{\n}}"


def test_an_object_after_an_arrow_gets_brackets():
    table = {"pattern": {"language": "javascript", "match": "copy($A)", "fix": "{...$A}"}}
    assert fixed(table, "a.js", "f = a => copy(a); b = copy(c);") == "f = a => ({...a}); b = {...c};"


def test_the_wrapper_that_a_fix_recommends_is_left_alone():
    text = "import time\ndef now():\n    return time.time()\n"
    assert fixed({"python": {"call": "time.time", "fix": "app.clock.now"}}, "src/app/clock.py", text) == text


SAFE = {"call": "yaml.load", "fix": "yaml.safe_load"}
NOW = {"call": "time.time", "fix": "django.utils.timezone.now"}
MOCK = {"import": "mock", "fix": "unittest.mock"}
TIMEOUT = {"call": "requests.get", "require_keyword": "timeout", "fix": "timeout=30"}
VERIFY = {"call": "get", "forbid_keyword": "verify=False", "fix": ""}


@pytest.mark.parametrize(
    ("python", "before", "after"),
    [
        (SAFE, "import yaml as y\nx = y.load( f )  # ok\n", "import yaml as y\nx = y.safe_load( f )  # ok\n"),
        (SAFE, "from yaml import load\r\n\r\nload(f)\r\n", "from yaml import safe_load\r\n\r\nsafe_load(f)\r\n"),
        (SAFE, "from yaml import load\nload(f)\nx = load\n", "from yaml import safe_load, load\nsafe_load(f)\nx = load\n"),
        (SAFE, "from yaml import load\nsafe_load = 1\nload(f)\n", "from yaml import load\nsafe_load = 1\nload(f)\n"),
        (NOW, '"""Doc."""\nimport os\nimport time\n\ntime.time()\n', '"""Doc."""\nimport os\nfrom django.utils import timezone\n\ntimezone.now()\n'),
        (NOW, "import time\ndef f(timezone):\n    time.time()\n", "import time\ndef f(timezone):\n    time.time()\n"),
        (NOW, "import time\ntime.time()\ndef half(\n", "from django.utils import timezone\ntimezone.now()\ndef half(\n"),
        (NOW, "import time  # why\ntime.time()\n", "import time  # why\nfrom django.utils import timezone\ntimezone.now()\n"),
        (NOW, "if TYPE_CHECKING:\n    from django.utils import timezone\ntime.time()\n", "if TYPE_CHECKING:\n    from django.utils import timezone\ntime.time()\n"),
        ({"name": "typing.List", "fix": "list"}, "from typing import Any, List\na: List[List[Any]]\n", "from typing import Any\na: list[list[Any]]\n"),
        ({"name": "typing.List", "fix": "list"}, "from typing import List\na: List\n", "a: list\n"),
        ({"name": "typing.List", "fix": "list"}, "from typing import List\na: List\nb: 'List[int]'\n", "from typing import List\na: list\nb: 'List[int]'\n"),
        (SAFE, "import os\ndef f():\n    from yaml import load\n    load(a)\n", "import os\nfrom yaml import safe_load\n\ndef f():\n    safe_load(a)\n"),
        ({"call": "*.iteritems", "fix": "*.items"}, "f(a).iteritems()\n", "f(a).items()\n"),
        (MOCK, "import mock\nimport mock as m\nfrom mock import a, b\n", "from unittest import mock\nimport unittest.mock as m\nfrom unittest.mock import a, b\n"),
        (TIMEOUT, "requests.get(\n    u,  # home\n)\nrequests.get()\n", "requests.get(\n    u, timeout=30,  # home\n)\nrequests.get(timeout=30)\n"),
        (TIMEOUT, "requests.get(\n    u,\n)\n", "requests.get(\n    u,\n    timeout=30,\n)\n"),
        ({"call": "open", "require_keyword": "encoding", "fix": "encoding='utf-8'"}, "open(a, 'rb')\nopen(a)\n", "open(a, 'rb')\nopen(a, encoding='utf-8')\n"),
        (VERIFY, "get(u, verify=False)\nget(verify=False, a=1)\nget(verify=False,)\n", "get(u)\nget(a=1)\nget()\n"),
    ],
)  # fmt: skip
def test_python(python, before, after):
    assert fixed({"python": python}, "a.py", before) == after


def test_diff_is_a_patch_for_what_fix_does(repo):
    repo.add_check("log", LOG)
    before = {"a b/é.py": b"x = 1\r\nprint(1)\r\n# caf\xe9", "b.py": b"print(2)\n"}
    repo.commit(before)
    assert "`check --fix` can mend 2 findings." in repo.cli("check", code=1).stdout
    repo.run("sh", "-c", "tacitlint check --diff > ../fixes.patch", code=1)
    assert repo.git("status", "--porcelain") == ""
    done = repo.cli("check", "--fix")
    assert "Fixed 2 findings in 2 files." in done.stderr and "No findings." in done.stdout
    assert (repo.root / "a b/é.py").read_bytes() == b"x = 1\r\nlog(1)\r\n# caf\xe9"
    repo.git("apply", "--reverse", "../fixes.patch")
    assert repo.git("status", "--porcelain") == ""


def test_what_cannot_be_fixed_is_said_and_still_fails(repo):
    repo.add_check(
        "no-stop", {"bad": ["stop()"], "good": ["go()"], "grep": {"regex": r"stop\(\)", "fix": ""}}
    )
    repo.write({"a.py": "if x:\n    stop()\n"})
    said = repo.cli("check", "--fix", code=1).stderr
    assert "Not fixed in a.py: with `no-stop`, the file would no longer parse." in said
    assert "whole files" in repo.cli("check", "--fix", "--staged", code=2).stderr


def test_two_fixes_that_undo_each_other_change_nothing(repo):
    for old, new in ("ab", "ba"):
        repo.add_check(
            old, {"bad": [old], "good": [new], "paths": "*.txt", "grep": {"regex": old, "fix": new}}
        )
    repo.write({"x.txt": "a\n"})
    assert "without end" in repo.cli("check", "--fix", code=1).stderr and repo.read("x.txt") == "a\n"


@pytest.mark.parametrize(
    ("fix", "cause"),
    [
        ("log($$$A", "would no longer parse"),
        ("print(1, $$$A)", "without end"),
        ("log($B)", "does not capture"),
    ],
)
def test_a_fix_must_be_proven(repo, fix, cause):
    repo.add_check("log", LOG | {"pattern": LOG["pattern"] | {"fix": fix}})
    done = repo.cli("test", code=None)
    assert cause in done.output and done.returncode


def test_a_check_with_an_unproven_fix_blocks_and_fixes_nothing(repo):
    repo.add_check("log", LOG | {"pattern": LOG["pattern"] | {"fix": "log("}})
    reply = repo.try_write("a.py", "print(1)\n")
    assert reply.decision == "deny" and "= fix" not in reply.reason and "without its fix" in reply.notice


def test_the_hook_shows_the_corrected_line_and_rewrites_nothing(repo):
    repo.add_check("now", {"bad": ["time.time()"], "good": ["now()"], "python": NOW})
    reply = repo.try_write("a.py", "import time\nif x:\n    at = time.time() + 1\n")
    assert "= fix: at = timezone.now() + 1  (with `from django.utils import timezone`)" in reply.reason
    assert reply.decision == "deny" and "updatedInput" not in reply.answer["hookSpecificOutput"]


def fences(language, bad, good):
    return f"Mind this.\n  Bad:\n  ```{language}\n  {bad}\n  ```\n  Good:\n  ```{language}\n  {good}\n  ```"


@pytest.mark.parametrize(
    ("lesson", "path", "before", "after"),
    [
        ("Use `yaml.safe_load`, not `yaml.load`.", "a.py", "import yaml\nyaml.load(f)\n", "import yaml\nyaml.safe_load(f)\n"),
        ("Use `yaml.safe_load`, not `yaml.load`.", "a.py", "import yaml\nyaml.load(f, Loader=L)\n", None),
        ("Use `List`, not `IList`.", "a.cs", "class A { IList<B> b; IListener c; }", "class A { List<B> b; IListener c; }"),
        ("`df.iteritems()` → `df.items()`.", "a.py", "frame.iteritems()\n", "frame.items()\n"),
        (fences("python", "yaml.load(a)", "yaml.safe_load(a)"), "a.py", "import yaml\nyaml.load(g())\n", "import yaml\nyaml.safe_load(g())\n"),
        (fences("python", "if x == None: go()", "if x is None: go()"), "a.py", "y = a.b == None\n", "y = a.b is None\n"),
        ("Use `logger.info`, not `print()`.", "a.py", "print(1)\n", None),
        ("Use `datetime.now(UTC)`, not `datetime.utcnow()`.", "a.py", "import datetime\ndatetime.datetime.utcnow()\n", None),
        ('`target="_blank"` needs `rel="noopener"`.', "a.jsx", '<a href={u} target="_blank" />', None),
        ("Use `time.time_ns()`, not `time.time()`.", "a.py", "import time\ntime.time() + 30\n", None),
        ("Use `db.SaveChangesAsync()`, not `db.SaveChanges()`.", "a.cs", "db.SaveChanges();\n", None),
        ("Use `apiFetch()`, never `fetch()`.", "a.ts", "fetch(u)\n", None),
        ("Use `List`, not `IList`. `grep -rn IList .` [hits: 2]", "a.cs", "class A { IListener c; }", None),
    ],
)  # fmt: skip
def test_promote_fills_in_a_drop_in_replacement_only(repo, lesson, path, before, after):
    repo.write({"papercuts/a.md": f"- {lesson}\n", path: before})
    repo.cli("promote", "--all")
    assert repo.found()
    repo.cli("check", "--fix", code=0 if after else 1)
    assert repo.read(path) == (after or before)
