from tacitlint.core import diff
from tacitlint.core.change import FileChange
from tacitlint.core.git import Git


def test_a_file_that_is_not_wanted_is_listed_but_not_read(bare_repo):
    bare_repo.commit({"a.py": "1", "b.md": "2"})
    bare_repo.stage({"a.py": "3", "b.md": None})
    git = Git(str(bare_repo.root), bare_repo.env)
    assert diff.between(git, "HEAD", None, lambda path: path.endswith(".py")).files == [
        FileChange("a.py", "a.py", "1", "3"),
        FileChange("b.md", "b.md", "", None),
    ]


def test_a_tree_searches_the_wanted_suffixes_and_files_that_have_none(bare_repo):
    bare_repo.commit(dict.fromkeys(["a.py", "B.PY", "c.md", "bin/run"], "needle"))
    tree = diff.GitTree(Git(str(bare_repo.root), bare_repo.env), "HEAD")
    assert set(tree.mentioning(["needle"], lambda suffix: suffix == ".py")) == {"a.py", "B.PY", "bin/run"}
