from itertools import combinations, product

from tacitlint.core import globs
from tacitlint.promote.glob_overlap import overlap

GLOBS = [
    *("*", "**", "*.py", "**/*.py", "*.{py,js}", "test_*.py", "*_test.*", "a.py", "/a.py", "/*.py"),
    *("src", "src/", "./src/", "src/**", "src/*.py", "src/**/*.js", "src/api", "src/*/a.py"),
    *("api/", "**/api/*.py", "{src,lib}/**"),
]
FOLDERS = ["", "src/", "lib/", "api/", "src/api/", "lib/src/", "api/src/", "src/lib/api/"]
NAMES = ["a.py", "a.js", "test_a.py", "a_test.py", "test_a_test.py", "a_test.js", "b"]
PATHS = [folder + name for folder, name in product(FOLDERS, NAMES)]


def covered(patterns):
    scope = globs.compile_scope(patterns)
    return {path for path in PATHS if globs.covers(scope, path)}


def test_an_overlap_covers_just_the_paths_that_both_globs_cover():
    wrong = [
        (first, second, overlap(first, second))
        for first, second in combinations(GLOBS, 2)
        if covered(overlap(first, second)) != covered([first]) & covered([second])
    ]
    assert wrong == []
