from tacitlint.core.finding import Verdict
from tacitlint.render import as_json


def test_in_a_notebook_lines_count_from_the_start_of_the_cell(finding):
    in_cell = finding._replace(line=10, end_line=11, cell=(2, 1))
    (fields,) = as_json.report(Verdict([in_cell]))["findings"]
    assert (fields["cell"], fields["line"], fields["end_line"]) == (2, 1, 2)
