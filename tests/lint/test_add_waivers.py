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


MISPLACED = {"paths": "tmp/", "bad": ["tmp/a.py"], "good": ["a.py"], "path": {"misplaced": True}}


def test_a_finding_about_a_path_can_be_waived(repo):
    repo.add_check("x", MISPLACED)
    repo.write({"tmp/a.py": "a = 1\n"})
    repo.cli("check", "--waive-existing", "x", code=0)
    assert repo.found() == []


def test_no_waiver_is_written_into_a_binary_file_or_through_a_link(repo):
    repo.add_check("x", MISPLACED)
    utf_16 = "ls\n".encode("utf-16")
    repo.write({"tmp/a.ps1": utf_16, "b.py": "b = 1\n"})
    (repo.root / "tmp/link.py").symlink_to("../b.py")
    repo.cli("check", "--waive-existing", "x", code=1)
    assert (repo.root / "tmp/a.ps1").read_bytes() == utf_16
    assert repo.read("b.py") == "b = 1\n"


def test_each_of_many_findings_gets_a_waiver_unless_it_is_in_a_string(repo):
    repo.add_check("x", {"bad": ["BAD"], "good": ["ok"], "grep": {"regex": "BAD"}})
    repo.write({"a.py": 'BAD\ns = """\nBAD"""\n' * 50})
    repo.cli("check", "--waive-existing", "x", code=1)
    waiver = "# tacitlint: ignore[x] was here before the check\n"
    assert repo.read("a.py") == (waiver + 'BAD\ns = """\nBAD"""\n') * 50


def test_a_link_that_leads_outside_does_not_keep_other_files_from_their_waivers(repo):
    repo.add_check("x", MISPLACED)
    repo.write({"tmp/b.py": "b = 1\n"})
    (repo.root / "tmp/a.py").symlink_to("../../outside.py")
    repo.cli("check", "--waive-existing", "x", code=1)
    assert repo.found() == ["tmp/a.py:1"]
