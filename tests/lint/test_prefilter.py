from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from support.checks import compiled
from tacitlint.lint.check import Check
from tacitlint.lint.kinds import python
from tacitlint.lint.run_checks import Checker

TABLES = [
    *(
        {"pattern": {"language": "python", "match": match}}
        for match in ("os.path.join($$$A)", "$O.save($$$A)", "f($A, None)", ["f($A)", "os.path"])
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
    {"grep": {"regex": r"\bsave ?\(|join$|jump"}},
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


class UnfilteredCheck(Check):
    def may_match(self, text):
        return True


@st.composite
def valid_python(draw):
    calls = [
        "(" + "".join(word + draw(GAPS) for word in call.split()) + ")"
        for call in draw(st.lists(st.sampled_from(CALLS)))
    ]
    return "\n".join(draw(st.permutations(calls + draw(st.lists(st.sampled_from(LINES), max_size=3)))))


@settings(max_examples=300)
@given(valid_python())
def test_findings_are_the_same_with_the_prefilter_off(text):
    unfiltered = [check._replace(needs=[], tokens=[]) for check in CHECKS]
    assert Checker().check_file("os/a.py", text, CHECKS) == Checker().check_file("os/a.py", text, unfiltered)


@given(st.lists(st.sampled_from([*" ".join(CALLS).split(), " ", "\n", "'", "?"])).map("".join))
def test_findings_in_broken_code_are_the_same_with_the_prefilter_off(text):
    unfiltered = [UnfilteredCheck(*check) for check in CHECKS]
    assert Checker().check_file("os/a.py", text, CHECKS) == Checker().check_file("os/a.py", text, unfiltered)


@given(valid_python())
def test_python_findings_are_the_same_if_every_name_is_resolved(text):
    result = Checker().check_file("a.py", text, CHECKS)
    with mock.patch.object(python, "_may_use", return_value=True):
        assert Checker().check_file("a.py", text, CHECKS) == result
