def test_without_the_extra_it_says_how_to_install_it(repo, wheel_scripts):
    assert "`memory` extra" in repo.run(wheel_scripts / "tacitlint", "mcp", code=2).stderr
