"""No prefilter or cache may change a result."""

import os
import time

from hypothesis import given, settings
from hypothesis import strategies as st

from support.checks import compiled
from tacitlint.lint.run_checks import Examiner

TABLES = [
    *(
        {"pattern": {"language": "python", "match": own}}
        for own in ("os.path.join($$$A)", "$O.save($$$A)", "f($A, None)", ["f($A)", "os.path"])
    ),
    {
        "pattern": {
            "language": "python",
            "rule": {"pattern": "$O.save($$$A)", "inside": {"kind": "for_statement", "stopBy": "end"}},
        }
    },
    {"pattern": {"language": "python", "rule": {"kind": "comment", "regex": "sa?ve|join"}}},
    {"python": {"call": "os.path.join"}},
    {"python": {"import": "os.path"}},
    {"grep": {"regex": r"(?i)\bSAVE\s*\(|none?"}},
    {"query": {"language": "python", "match": '((identifier) @a (#eq? @a "save"))'}},
]
CHECKS = [compiled(table, f"c{number}") for number, table in enumerate(TABLES)]
CALLS = [
    "os . path . join ( a )",
    "a . save ( )",
    "f ( a , None )",
    "f ( a , None , )",
    "f ( a )",
    "j ( a )",
    "path . join ( )",
]
LINES = [
    "from os import path",
    "from  .path import join as j",
    "for a in b: a.save()",
    "class A:\n " + "a = 1\n " * 900 + "f(a)",
]
GAPS = st.sampled_from(["", "", " ", "\n", " # save\n", "\\\n", "\t", "\u200b"])


@st.composite
def valid_python(draw):
    calls = [
        "(" + "".join(word + draw(GAPS) for word in own.split()) + ")"
        for own in draw(st.lists(st.sampled_from(CALLS)))
    ]
    return "\n".join(draw(st.permutations(calls + draw(st.lists(st.sampled_from(LINES), max_size=3)))))


@settings(max_examples=300)
@given(valid_python())
def test_findings_are_the_same_with_the_prefilter_off(text):
    unfiltered = [check.replace(needs=[], tokens=[]) for check in CHECKS]
    assert Examiner().state("os/a.py", text, CHECKS) == Examiner().state("os/a.py", text, unfiltered)


@given(st.lists(st.sampled_from([*" ".join(CALLS).split(), " ", "\n", "'", "?"])).map("".join))
def test_and_so_they_are_in_broken_code(text):
    unfiltered = [type("Unfiltered", (type(own),), {"may_match": lambda *_: True})(*own) for own in CHECKS]
    assert Examiner().state("os/a.py", text, CHECKS) == Examiner().state("os/a.py", text, unfiltered)


def test_the_cache_sees_an_edit_that_keeps_size_and_time_and_survives_damage(no_print):
    def edit_unseen(name, old, new):
        time.sleep(0.1)  # so that the file is old enough to be cached
        before, stamp = no_print.found(), (no_print.root / name).stat()
        no_print.write({name: no_print.read(name).replace(old, new)})
        os.utime(no_print.root / name, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        assert before != no_print.found() == no_print.found("--no-cache")

    no_print.write({"a.py": "plant(1)\n"})
    edit_unseen("a.py", "plant", "print")
    for path in no_print.home.rglob("cache/*"):
        path.write_bytes(path.read_bytes()[:-3] + b"bad")
    assert no_print.found() == ["a.py:1"]
    edit_unseen("checks/no-print.toml", "print", "plant")
