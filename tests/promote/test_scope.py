import pytest

from tacitlint.promote import scope


@pytest.mark.parametrize(
    ("outer", "paths", "expected"),
    [
        pytest.param(["src/**"], ["*.py"], ["src/**/*.py"], id="a suffix in a folder"),
        pytest.param(["src/**/*.py"], ["*.py"], ["src/**/*.py"], id="a suffix that the scope has"),
        pytest.param(["src/**/*.py"], ["test_*.py"], ["src/**/test_*.py"], id="a narrower name"),
        pytest.param(["src/**/*.py", "web/**/*.ts"], ["*.ts"], ["web/**/*.ts"], id="one glob of two"),
        pytest.param(["src/api/**"], ["src/**"], ["src/api/**"], id="a wider folder"),
        pytest.param(["*.py"], ["src/"], ["**/src/**/*.py"], id="a folder at any depth"),
        pytest.param(["*.py"], ["src/**"], ["src/**/*.py"], id="a folder and a suffix of the scope"),
        pytest.param(["src/**/*.py"], ["src/api/**"], ["src/api/**/*.py"], id="a narrower folder"),
        pytest.param(["src/api/**"], ["src/**/*.py"], ["src/api/**/*.py"], id="a suffix in a wider folder"),
        pytest.param(["tests/"], ["src/**"], ["src/**/tests/**"], id="two folders"),
        pytest.param(["*.py"], ["test_*"], ["test_*.py"], id="a start and an end"),
        pytest.param(["src/api"], ["*.py"], ["src/api/**/*.py"], id="a folder with no slash"),
        pytest.param(["*.py"], ["*.{py,js}"], ["*.py"], id="one choice of two"),
        pytest.param(["src/**"], ["src/*.{js,ts}"], ["src/*.{js,ts}"], id="choices that stay as written"),
        pytest.param(["src/**"], ["{name}.py"], ["src/**/{name}.py"], id="a stem"),
        pytest.param(["a/*.py", "b/*.ts"], ["*.py", "*.js"], ["a/*.py"], id="a suffix that the scope lacks"),
        pytest.param(["src/**/*.py"], ["*.lock"], ["src/**/*.lock"], id="only other files"),
        pytest.param(["src/**"], ["lib/**"], ["lib/**"], id="a folder outside the scope"),
        pytest.param(["src/**", "!gen/"], ["*.py", "!a.py"], ["src/**/*.py", "!gen/", "!a.py"], id="exclusions"),
    ],
)  # fmt: skip
def test_paths_are_narrowed_to_the_scope(outer, paths, expected):
    assert scope.intersect(outer, paths) == expected


def test_a_glob_that_is_written_from_the_root_does_not_get_its_folder_twice():
    assert scope.from_root("api/", ["api/src/**"]) == ["api/src/**"]
