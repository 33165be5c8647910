import pytest

from tacitlint.rules import statements
from tacitlint.rules.discover import RulesFile

TABLE = "| Never | Use |\n|---|---|\n| `pip` | `uv` |\n| `eval` | |\n"
FENCE = "```py\nnap()\n```"


def read(text):
    return statements.read(RulesFile("AGENTS.md", text, folder="", paths=()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(TABLE, ["| Never: `pip` | Use: `uv` |", "| Never: `eval` |"], id="rows with their column titles"),
        pytest.param("| Never | Use |\n|---|---|\n", [], id="a table with no rows"),
        pytest.param("One.\n\n---\n\nTwo.\n", ["One.", "Two."], id="a dividing line"),
        pytest.param("<!-- Never\nnap. -->\n\nOne.\n", ["One."], id="a comment"),
        pytest.param("<!-- a --> <!-- b -->\n\nOne.\n", ["One."], id="two comments"),
        pytest.param("<!-- a -->No naps.<!-- b -->\n", ["<!-- a -->No naps.<!-- b -->"], id="a rule between comments"),
        pytest.param("<details>\n\nOne.\n\n</details>\n", ["One."], id="tags"),
        pytest.param("- One.\n-\n- Two.\n", ["One.", "Two."], id="an empty item"),
        pytest.param(f"No naps.\n\n{FENCE}\n", [f"No naps.\n{FENCE}"], id="an example"),
        pytest.param(f"No naps.\n\nBad:\n\n{FENCE}\n", [f"No naps.\nBad:\n{FENCE}"], id="a labelled example"),
        pytest.param("No naps.\n\nWhy: they block.\n", ["No naps.\nWhy: they block."], id="a reason"),
        pytest.param(f"No naps.\n\n---\n\n{FENCE}\n", ["No naps.", FENCE], id="code after a dividing line"),
        pytest.param(f"| A |\n|---|\n| b |\n\n{FENCE}\n", ["| A: b |", FENCE], id="code after a table"),
        pytest.param("- Never use:\n  - `a`\n  - `b`\n", ["Never use:", "`a`", "`b`"], id="items under a label"),
        pytest.param("- No `nap`\n  - It blocks.\n", ["No `nap`\n- It blocks."], id="details of a rule with code"),
        pytest.param("- Keep every handler small and pure.\n  - It helps.\n", ["Keep every handler small and pure.\n- It helps."], id="details of a sentence"),
    ],
)  # fmt: skip
def test_a_file_is_split_into_statements(text, expected):
    assert [statement.text for statement in read(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(TABLE, [(3, 3), (4, 4)], id="rows"),
        pytest.param(f"No naps.\n\n{FENCE}\n\nTwo.\n", [(1, 5), (7, 7)], id="an example"),
        pytest.param("- Testing\n  - One\n    more.\n\n  - Two.\n", [(1, 1), (2, 3), (5, 5)], id="items under a label"),
    ],
)  # fmt: skip
def test_a_statement_knows_its_lines(text, expected):
    assert [(statement.line, statement.end_line) for statement in read(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(f"## Tools\n\nIn CI:\n\n{TABLE}", ("Tools", "In CI:"), id="a row"),
        pytest.param("In CI:\n\n- Testing\n  - Never use:\n    - `a`\n", ("In CI:", "Testing", "Never use:"), id="nested labels"),
        pytest.param("- Never use:\n  - `a`\n- `b`\n", (), id="an item after a label's list"),
    ],
)  # fmt: skip
def test_a_statement_keeps_its_headings_and_lead_ins(text, expected):
    assert read(text)[-1].titles == expected


def test_a_row_is_the_same_rule_when_its_table_is_aligned():
    aligned = "| Never  | Use  |\n| ------ | ---- |\n| `pip`  | `uv` |\n"
    assert read(aligned)[0].digest == read(TABLE)[0].digest


def test_a_row_is_another_rule_when_the_column_titles_are_swapped():
    assert read(TABLE.replace("Never | Use", "Use | Never"))[0].digest != read(TABLE)[0].digest
