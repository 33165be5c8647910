import json


def test_waive_existing_writes_comments_only_where_they_are_safe(repo):
    repo.add_check("x", {"bad": ["BAD"], "good": ["ok"], "grep": {"regex": "BAD"}})
    repo.write({"a.py": 'if a:\r\n    BAD\r\ns = """\r\nBAD"""\r\n', "b.tsx": "x = <a>\n  <BAD />\n</a>\n"})
    report = json.loads(repo.cli("check", "--waive-existing", "x", "--format", "json", code=1).stdout)
    assert [(finding["path"], finding["line"]) for finding in report["findings"]] == [("a.py", 5)]
    assert "\r\n    # tacitlint: ignore[x] was here before the check\r\n    BAD" in repo.read("a.py")
    assert "  {/* tacitlint: ignore[x] was here before the check */}\n" in repo.read("b.tsx")


def test_a_waiver_for_a_whole_script_goes_below_its_shebang(repo):
    repo.add_check("x", {"paths": "*.sh", "bad": ["ls"], "good": ["set -e"], "require": {"regex": "set -e"}})
    repo.write({"a.sh": "#!/bin/sh\nls\n"})
    repo.cli("check", "--waive-existing", "x", code=0)
    assert repo.read("a.sh") == "#!/bin/sh\n# tacitlint: ignore[x] was here before the check\nls\n"
