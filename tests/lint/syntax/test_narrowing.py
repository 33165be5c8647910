"""A search that is narrowed to parts of a tree finds what a search of the whole tree does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.checks import compiled
from tacitlint.lint.run_checks import Checker
from tacitlint.lint.syntax import narrowing, trees

PADDING = "".join(f"    x{number} = {number}\n" for number in range(1500))  # makes a node worth splitting
PYTHON = f"""\
# é 😀 TODO
class Order(models.Model):
{PADDING}
    def save(self):
        for line in lines:
            line.save(line.save())
        return "TODO"
def first(a):
{PADDING}
    mark()
last = 1
"""
JAVASCRIPT = f"(function () {{\nclass A extends React.Component {{\n{PADDING}}}\nalert(1)\n}})()\n"
RUBY = f"class A\n  def a\n{PADDING}    puts 1\n  end\nend\n"
PHP = f"<?php\n{PADDING.replace('x', '$x').replace('=', '= 0; //')}ECHO 1;\nfunction a() {{ echo 2; }}\n"
FILES = {
    "python": ("a.py", PYTHON),
    "js": ("a.js", JAVASCRIPT),
    "ruby": ("a.rb", RUBY),
    "php": ("a.php", PHP),
}
ANYWHERE = {"stopBy": "end"}
BINDS_NAME = {"inside": {"kind": "assignment", "has": {"field": "left", "pattern": "$NAME"}}}
USES_NAME = {"pattern": "group($$$, use($NAME))"}


@pytest.mark.parametrize(
    ("language", "rule", "count"),
    [
        pytest.param("python", {"pattern": "$O.save($$$A)"}, 2, id="nested calls"),
        pytest.param("python", {"pattern": "class $A(models.Model)"}, 1, id="a long class"),
        pytest.param(
            "js", {"pattern": "class $A extends React.Component"}, 1, id="a long class in JavaScript"
        ),
        pytest.param("js", {"pattern": "alert($A)"}, 1, id="in a long call"),
        pytest.param("ruby", {"pattern": "puts $A"}, 1, id="a language with no tokens"),
        pytest.param("php", {"pattern": "echo $A;"}, 2, id="keywords in any case"),
        pytest.param(
            "python", {"any": [{"kind": "comment"}, {"kind": "string"}], "regex": "TODO"}, 2, id="kinds"
        ),
        pytest.param("python", {"kind": "module", "regex": "mark"}, 1, id="the root"),
        pytest.param("python", {"regex": "mark"}, 5, id="no shape"),
        pytest.param(
            "python", {"any": [{"kind": "call"}, {"regex": "^def"}], "regex": "mark"}, 2, id="half a shape"
        ),
        pytest.param("python", {"kind": "block", "has": {"pattern": "mark()"} | ANYWHERE}, 1, id="has"),
        pytest.param("python", {"kind": "string", "inside": {"regex": "Order"} | ANYWHERE}, 1, id="inside"),
        pytest.param("python", {"kind": "class_definition", "precedes": {"regex": "mark"}}, 1, id="precedes"),
        pytest.param(
            "python",
            {"all": [{"kind": "expression_statement"}, {"follows": {"regex": "mark"}}]},
            1,
            id="follows",
        ),
    ],
)
def test_a_long_file_has_the_same_findings_with_no_shortcut(language, rule, count):
    check = compiled({"pattern": {"language": language, "rule": rule}})
    path, text = FILES[language]
    result = Checker().check_file(path, text, [check])
    assert result == Checker().check_file(path, text, [check._replace(needs=[], tokens=[])])
    assert len(result.findings) == count


@pytest.mark.parametrize(
    "rule",
    [
        pytest.param({"all": [BINDS_NAME, USES_NAME]}, id="a later part of all"),
        pytest.param({"all": [BINDS_NAME], "any": [USES_NAME]}, id="any after all"),
    ],
)
def test_a_long_call_matches_a_pattern_whose_metavariable_is_already_bound(rule):
    check = compiled({"pattern": {"language": "python", "rule": rule}})
    text = f"a = group(use(b), '{'.' * 9000}', use(a))\n"
    assert len(Checker().check_file("a.py", text, [check]).findings) == 1


QUICK_AND_SLOW_RULES = [
    {"pattern": "same($A, None)"},
    {"pattern": "field($$$)", "has": {"kind": "keyword_argument", "regex": "^null"} | ANYWHERE},
    {"pattern": "field($$$)", "inside": {"kind": "function_definition", "regex": "outer"} | ANYWHERE},
    {"kind": "except_clause", "regex": r"^except \w+:\s*pass$"},
    {"kind": "lambda", "not": {"regex": r"^\w+ a"}},
    {"any": [{"kind": "comment"}, {"kind": "string"}], "regex": r"null\w*"},
]
QUICK_AND_SLOW_CHECKS = [
    compiled({"pattern": {"language": "python", "rule": rule}}, f"c{number}")
    for number, rule in enumerate(QUICK_AND_SLOW_RULES)
]
STATEMENTS = [
    "same(a, None)",
    "same(a, b); get(a, None)",
    "same(same(a, None), b)",
    "field(null=True)",
    "field(field(null=True), 'null')",
    "field()  # nullable",
    "def outer():\n    field()",
    "try: a\nexcept A: pass\nexcept B: b",
    "f(lambda a: 1, lambda b: 2)",
    "field(",
    "x = 1\n" * 200,
    f"x = '{'.' * 9000}'",
]


@given(st.lists(st.sampled_from(STATEMENTS)).map("\n".join))
def test_the_findings_are_those_of_ast_grep_on_the_whole_tree(text):
    root = trees.parse(text, "python")
    for check in QUICK_AND_SLOW_CHECKS:
        expected = [match.range().start for match in root.find_all(check.spec["configs"]["python"])]
        findings = Checker().check_file("a.py", text, [check]).findings
        assert [(it.line - 1, it.column - 1) for it in findings] == [(it.line, it.column) for it in expected]


def test_narrowing_stops_partway_down_a_deep_tree():
    text = "f(1)" + " + 1000000" * 500
    [subtree] = narrowing.subtrees(trees.parse(text, "python"), {"kind": "call"}, [0], shape_cost=1000)
    assert len(subtree.text()) > len(text) * 0.9


def test_each_pattern_adds_to_the_cost_of_a_search():
    few, many = ({"rule": {"any": [{"pattern": "f($A)"}] * count}} for count in (1, 40))
    assert narrowing.cost_of_search(many) > 10 * narrowing.cost_of_search(few)


def test_a_class_of_all_letters_adds_most_to_the_cost_of_a_regex():
    plain, letters = (narrowing.cost_of_search({"regex": regex}) for regex in ("abc", r"a\wc"))
    assert letters > 5 * plain
