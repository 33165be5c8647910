"""From a lesson to a fixed file: `promote` gives a check a fix only if it is a drop-in replacement."""

import pytest

SAFE_LOAD = "Use `yaml.safe_load`, not `yaml.load`."


def with_examples(bad, good):
    return f"Mind this.\n  Bad:\n  ```python\n  {bad}\n  ```\n  Good:\n  ```python\n  {good}\n  ```"


def promote(repo, lesson, path, text):
    repo.write({"papercuts/a.md": f"- {lesson}\n", path: text})
    repo.cli("promote", "--all")


@pytest.mark.parametrize(
    ("lesson", "path", "before", "after"),
    [
        pytest.param(
            SAFE_LOAD,
            "a.py",
            "import yaml\nyaml.load(f)\n",
            "import yaml\nyaml.safe_load(f)\n",
            id="function",
        ),
        pytest.param(
            "Use `List`, not `IList`.",
            "a.cs",
            "class A { IList<B> b; IListener c; }",
            "class A { List<B> b; IListener c; }",
            id="type",
        ),
        pytest.param(
            "`df.iteritems()` → `df.items()`.", "a.py", "frame.iteritems()\n", "frame.items()\n", id="method"
        ),
        pytest.param(
            with_examples("yaml.load(a)", "yaml.safe_load(a)"),
            "a.py",
            "import yaml\nyaml.load(g())\n",
            "import yaml\nyaml.safe_load(g())\n",
            id="examples of a call",
        ),
        pytest.param(
            with_examples("if x == None: go()", "if x is None: go()"),
            "a.py",
            "y = a.b == None\n",
            "y = a.b is None\n",
            id="examples of an operator",
        ),
    ],
)
def test_a_drop_in_replacement_is_applied(repo, lesson, path, before, after):
    promote(repo, lesson, path, before)
    repo.cli("check", "--fix")
    assert repo.read(path) == after


@pytest.mark.parametrize(
    ("lesson", "path", "text"),
    [
        pytest.param(SAFE_LOAD, "a.py", "import yaml\nyaml.load(f, Loader=L)\n", id="other arguments"),
        pytest.param("Use `logger.info`, not `print()`.", "a.py", "print(1)\n", id="needs an object"),
        pytest.param(
            "Use `datetime.now(UTC)`, not `datetime.utcnow()`.",
            "a.py",
            "import datetime\ndatetime.datetime.utcnow()\n",
            id="needs an argument",
        ),
        pytest.param(
            '`target="_blank"` needs `rel="noopener"`.',
            "a.jsx",
            '<a href={u} target="_blank" />',
            id="needs an attribute",
        ),
        pytest.param(
            "Use `time.time_ns()`, not `time.time()`.",
            "a.py",
            "import time\ntime.time() + 30\n",
            id="other unit",
        ),
        pytest.param(
            "Use `db.SaveChangesAsync()`, not `db.SaveChanges()`.",
            "a.cs",
            "db.SaveChanges();\n",
            id="needs await",
        ),
        pytest.param("Use `apiFetch()`, never `fetch()`.", "a.ts", "fetch(u)\n", id="needs an import"),
        pytest.param(
            "Use `List`, not `IList`. `grep -rn IList .` [hits: 2]",
            "a.cs",
            "class A { IListener c; }",
            id="part of a longer name",
        ),
    ],
)
def test_any_other_finding_stays(repo, lesson, path, text):
    promote(repo, lesson, path, text)
    repo.cli("check", "--fix", code=1)
    assert repo.read(path) == text
