def test_many_lessons_with_one_reason_share_a_paragraph(repo):
    lessons = [f"- Keep module {number} tidy. [hits: 2, id: tidy-{number}]\n" for number in range(21)]
    repo.write({"papercuts/a.md": "".join(lessons)})
    heading, ids, *_ = repo.cli("promote", "--dry-run").stdout.splitlines()
    assert heading.startswith("21 lessons, no check: ")
    assert ids.startswith("  tidy-0, tidy-1, ")


def test_a_new_check_is_shown_with_its_old_matches(repo):
    repo.commit({"a.py": "eval(x)\n", "papercuts/a.md": "- Never call `eval()`. [hits: 2, id: no-eval]\n"})
    lines = repo.cli("promote", "--dry-run").stdout.splitlines()
    assert lines[0] == "would promote no-eval (papercuts/a.md:1)"
    assert "  already in the tree: 1 match in 1 file" in lines
    assert "    a.py:1:1  eval(x)" in lines
    assert lines[-1] == "1 check from 1 lesson. Nothing was written."
