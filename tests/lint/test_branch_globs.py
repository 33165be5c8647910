import pytest

from support.checks import compiled
from support.repo import CONVENTIONAL
from tacitlint.core.errors import UserError


@pytest.mark.parametrize(
    ("globs", "covered"),
    [
        pytest.param([], "dev dev/a a/dev release/1/fix", id="none"),
        pytest.param(["dev"], "dev", id="a whole name"),
        pytest.param(["{dev,release}/*"], "dev/a release/1/fix", id="alternatives and a star"),
        pytest.param(["!dev"], "dev/a a/dev release/1/fix", id="only an exclusion"),
        pytest.param(["*/*", "!release/**"], "dev/a a/dev", id="the last decides"),
    ],
)
def test_the_branches_that_globs_cover(globs, covered):
    check = compiled(CONVENTIONAL | {"branches": globs})
    assert list(filter(check.applies_on, ["dev", "dev/a", "a/dev", "release/1/fix"])) == covered.split()


@pytest.mark.parametrize("glob", ["refs/heads/main", "release/", "main, dev", "!", "^main$"])
def test_a_glob_that_can_match_no_branch_is_rejected(glob):
    with pytest.raises(UserError, match="matches no branch"):
        compiled(CONVENTIONAL | {"branches": glob})
