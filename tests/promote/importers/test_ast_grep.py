import json
import os

import pytest

from support.repo import NO_PRINT, SCRIPTS, Repo

AST_GREP = os.path.join(SCRIPTS, "ast-grep")

CONFIG = """\
ruleDirs: [.sg/rules]
utilDirs: [.sg/utils]
testConfigs: [{testDir: .sg/tests}]
languageGlobs: {html: ["*.vue"], tsx: ["**/*.mts", "src/*.ts"], python: [BUILD]}
"""
RULES = """\
id: no-log
language: TypeScript
severity: error
message: Do not log $$$ARGS to $HOME.
note: It is slow.
url: https://example.com/logging
rule: {pattern: console.log($$$ARGS)}
---
id: tsx-log
language: tsx
rule: {pattern: console.log($$$ARGS)}
---
id: js-log
language: js
rule: {pattern: console.log($$$ARGS)}
---
id: commas-as-written
language: python
rule: {pattern: "run($$$, shell=True, $$$)"}
---
id: same-operands
language: python
utils: {compares: {kind: comparison_operator}}
rule:
  all: [{matches: compares}, {pattern: $A == $B}]
  has: {matches: doubled, nthChild: 1}
  inside: {kind: if_statement, has: {matches: doubled, field: consequence, stopBy: end}}
constraints: {B: {kind: integer}}
---
id: turned-off
language: python
severity: off
rule: {kind: call}
---
id: snake-case
language: python
transform: {NEW: {convert: {source: $NAME, toCase: snakeCase}}}
rule: {pattern: "def $NAME():\\n  $$$BODY"}
constraints: {NAME: {regex: "[A-Z]"}}
fix: |-
  def $NEW():
      with lock:
          $$$BODY
---
id: no-secret
language: js
rule: {kind: pair, has: {field: key, regex: ^secret$}}
fix: {template: "", expandEnd: {regex: ","}}
---
id: no-is-nil
language: js
rule: {pattern: isNil($A)}
fix: [{title: Loose, template: $A == null}, {title: Strict, template: $A === null}]
---
id: outer-fix-wins
language: js
rule: {pattern: isNil($A).valueOf()}
fix: isMissing($A)
"""
DOUBLED = "id: doubled\nlanguage: python\nutils: {compares: {pattern: $A + $A}}\nrule: {matches: compares}\n"
LOG_TEST = "id: no-log\ninvalid: [console.log(1), 'warn(1)']\nvalid: [\"log(1)\\nlog(2)\\n\"]\n"
SUPPRESSED = """\
console.log(1) // ast-grep-ignore
// ast-grep-ignore: other, no-log because
console.log(2)
console.log(3) // ast-grep-ignore: other
console.log(4) // see ast-grep-ignore
console.log(
  5
); /* ast-grep-ignore: no-log */
console.log("ast-grep-ignore")
"""
PAGE = '<p>é</p>\n<script>console.log(1)</script>\n<script lang="ts">\n  console.log(2)\n</script>\n'
CODE = {
    "src/nested.ts": "'😀'; console.log(console.log(1))\n",
    "view.tsx": "console.log(<a/>)\n",
    "view.mts": "console.log(<a/>)\n",
    "suppressed.ts": SUPPRESSED,
    "whole-file.ts": "// ast-grep-ignore: no-log\n\nconsole.log(1)\n",
    ".hidden/a.ts": "console.log(1)\n",
    ".rc.js": "console.log(1)\n",
    "page.html": PAGE,
    "page.vue": PAGE,
    "BUILD": "run(a, shell=True, b=1)\nrun(a, shell=True)\n",
    "script": "#!/usr/bin/env python\nrun(a, shell=True, b=1)\n",
    "operands.py": "if a + a == 2: b + b\nif a + c == 2: b + b\n",
    "names.py": "class A:\n    def getAll():\n        a = 1\n        return a\n",
    "crlf.js": "x = {secret: 1, b: !isNil(a)}\r\ny = isNil(b).valueOf()\r\n",
}
SCOPES = {
    "star-crosses-folders": 'files: ["src/*.go"]',
    "star-in-the-middle": 'files: ["**/test_*.go"]',
    "star-as-a-folder": 'files: ["src/*/b.go"]',
    "star-at-the-end": 'files: ["src/*"]',
    "empty-choice": 'files: ["**/{,test_}a.go"]',
    "bare-name": "files: [b.go]",
    "braces": 'files: ["{src,tests}/**"]\nignores: ["**/{a}.go"]',
    "any-case": 'files: [{glob: "SRC/**", caseInsensitive: true}]',
    "dead-ignores": 'ignores: [tests, tests/, ./src/**, "**/deep"]',
}
GO_FILES = ["b.go", "src/a.go", "src/deep/er/b.go", "src/test_data/c.go", "tests/test_a.go", "lib/src/a.go"]
PRINT_RULE = "id: no-print\nlanguage: python\nseverity: error\nrule: {pattern: print($A)}\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory, system):
    """An ast-grep project whose rules are imported."""
    folder = tmp_path_factory.mktemp("ast-grep")
    repo = Repo(folder / "project", folder / "home", system)
    repo.git("init", "-q")
    repo.write({"sgconfig.yml": CONFIG, ".sg/rules/all.yml": RULES, ".sg/utils/doubled.yml": DOUBLED})
    for name, scope in SCOPES.items():  # with no `id`, the file names the rule
        repo.write({f".sg/rules/{name}.yml": f"language: go\nrule: {{kind: package_clause}}\n{scope}\n"})
    repo.write({".sg/tests/no-log-test.yml": LOG_TEST} | CODE | dict.fromkeys(GO_FILES, "package a\n"))
    repo.cli("import", "sgconfig.yml")
    repo.commit()
    return repo


@pytest.fixture(scope="module")
def findings(project):
    return project.json("check", code=1)["findings"]


def rows(repo, *args, code=0):
    return [tuple(row.values()) for row in repo.json("import", *args, code=code)["imported"]]


def test_the_findings_are_those_of_ast_grep(project, findings):
    expected = []
    for match in json.loads(
        project.run(AST_GREP, "scan", "--json", "--off=unused-suppression", code=1).stdout
    ):
        start = match["range"]["start"]
        expected.append((match["ruleId"], match["file"], start["line"] + 1, start["column"] + 1))
    found = [(each["check"], each["path"], each["line"], each["column"]) for each in findings]
    assert sorted(found) == sorted(expected)


def test_every_rule_that_is_on_has_a_finding_to_compare(project, findings):
    imported = {file.stem for file in (project.root / "checks").iterdir()}
    assert imported - {finding["check"] for finding in findings} == {"turned-off"}


def test_only_an_error_blocks(findings):
    assert {each["check"] for each in findings if each["severity"] == "error"} == {"no-log"}


def test_a_message_has_its_metavariables_filled_in(findings):
    outer = next(finding for finding in findings if finding["path"] == "src/nested.ts")
    assert outer["message"] == "Do not log console.log(1) to $HOME."
    assert outer["why"] == "It is slow.\nhttps://example.com/logging"


def test_the_fixes_are_those_of_ast_grep(project):
    project.run(AST_GREP, "scan", "--update-all", "--off=unused-suppression", code=None)
    expected = project.git("diff")
    project.git("checkout", ".")
    project.cli("check", "--fix", code=1)
    fixed = project.git("diff")
    project.git("checkout", ".")
    assert "def get_all" in expected
    assert fixed == expected


def test_tests_become_examples_and_a_rule_needs_none(project):
    assert project.cli("test", "no-log", "js-log").stdout == (
        "ok   no-log\n--   js-log has no examples\n1 check proven, 0 failed, 1 without examples.\n"
    )


def test_a_rule_without_examples_that_is_named_twice_is_counted_once(project):
    assert project.cli("test", "js-log", "js-log").stdout == (
        "--   js-log has no examples\n0 checks proven, 0 failed, 1 without examples.\n"
    )


def test_a_rule_file_is_read_with_its_project_and_adds_nothing_twice(project):
    imported = rows(project, ".sg/rules/all.yml")
    assert [row for row in imported if row[0] != "known"] == [
        ("note", "no-log", "the invalid test `warn(1)` is left out, since a scan finds nothing in it")
    ]
    assert project.git("status", "--porcelain") == ""


def test_the_hook_refuses_an_edit_that_breaks_an_imported_rule(project):
    assert project.try_write("new.vue", PAGE).decision == "deny"


def test_what_is_not_carried_over_is_named(repo):
    rule = "language: js\nrule: {pattern: f($A)}\n"
    repo.write(
        {
            "sgconfig.yml": "ruleDirs: [rules]\ncustomLanguages: {mojo: {libraryPath: mojo.so}}\n"
            "languageInjections: [{hostLanguage: js, injected: css, rule: {pattern: css`$CONTENT`}}]\n",
            "rules/broken.yml": "rule: [\n",
            "rules/custom.yml": "language: mojo\nrule: {kind: call}\n",
            "rules/injected.yml": "language: css\nrule: {kind: important}\n",
            "rules/kind.yml": "language: js\nrule: {kind: cal}\n",
            "rules/nowhere.yml": rule + "files: [src/]\n",
            "rules/utility.yml": "language: js\nrule: {matches: gone}\n",
        }
    )
    notes = {name: note for outcome, name, note in rows(repo, "sgconfig.yml", code=2) if outcome != "check"}
    causes = {
        "rules/broken.yml": "line 2 is not valid YAML",
        "custom": "is a custom language",
        "injected": "`languageInjections`",
        "kind": "Kind `cal` is invalid",
        "nowhere": "runs it on no file",
        "utility": "`gone`, which is not defined",
    }
    assert {name: causes[name] for name, note in notes.items() if causes[name] in note} == causes


def test_a_changed_rule_updates_its_check_unless_that_was_edited(repo):
    repo.write({"rule.yml": PRINT_RULE})
    repo.cli("import", "rule.yml")
    repo.write({"rule.yml": PRINT_RULE + "message: Log it.\n"})
    assert rows(repo, "rule.yml") == [("updated", "no-print", "checks/no-print.toml")]
    edited = repo.read("checks/no-print.toml").replace("Log it.", "Log  it.")  # white space counts too
    repo.write({"checks/no-print.toml": edited, "rule.yml": PRINT_RULE})
    assert "was edited, so it is kept" in repo.cli("import", "rule.yml").stdout
    assert repo.read("checks/no-print.toml") == edited


def test_an_id_that_is_taken_or_invalid_is_changed_but_still_ignored_by_its_old_name(repo):
    repo.add_check("no-print", NO_PRINT | {"severity": "off"})
    rules = "---\n".join([PRINT_RULE, PRINT_RULE, PRINT_RULE.replace("no-print", "../py/print")])
    repo.write({"rules.yml": rules, "a.py": "x\nprint(1)  # ast-grep-ignore: no-print\n"})
    written = [name for outcome, name, _ in rows(repo, "rules.yml") if outcome == "check"]
    assert written == ["no-print-2", "no-print-3", "py-print"]
    assert [finding["check"] for finding in repo.json("check", code=1)["findings"]] == ["py-print"]
    assert repo.cli("import", "rules.yml").stdout == "3 known.\n"


@pytest.mark.parametrize(
    ("folder", "options", "expected"),
    [
        pytest.param("api", [], ["api/src/a.star:1"], id="beside the code"),
        pytest.param("tools", [], ["src/a.py:1"], id="with no code"),
        pytest.param("api", ["--folder", "."], ["src/a.py:1"], id="told where"),
    ],
)
def test_a_config_in_a_subfolder(repo, folder, options, expected):
    repo.write({f"{folder}/sgconfig.yml": "ruleDirs: [rules]\nlanguageGlobs: {py: ['*.star']}\n"})
    repo.write({f"{folder}/rules/a.yml": PRINT_RULE + "files: [src/**]\n"})
    repo.write(dict.fromkeys(["src/a.py", "api/src/a.star"], "print(1)\n"))
    repo.cli("import", f"{folder}/sgconfig.yml", *options)
    assert repo.found(code=1) == expected


def test_a_dry_run_writes_nothing(bare_repo):
    bare_repo.commit(
        {
            "rule.yml": PRINT_RULE,
            "notes.txt": "- Never push on a Friday.\n",
            "AGENTS.md.bak": "- Always use pnpm.\n",
        }
    )
    shown = bare_repo.cli("import", "rule.yml", "notes.txt", "AGENTS.md.bak", "--dry-run").stdout
    assert shown.endswith("1 check, 2 lesson.\nNothing was written.\n")
    assert bare_repo.git("status", "--porcelain") == ""


def test_files_that_are_not_understood_are_refused_and_change_nothing(bare_repo):
    unknown = {
        "semgrep.yml": "rules:\n  - id: a\n    pattern: print(...)\n    message: Never print.\n",
        "test.yml": LOG_TEST,
        "list.yaml": "- Never print.\n",
        "empty.yml": "",
        ".eslintrc.json": '{"rules": {"no-console": "error"}}\n',
        ".eslintrc": '{"rules": {"curly": "always"}}\n',
        "story.txt": "It was a dark and stormy night, and the rain fell in torrents.\n",
        "Makefile": "# Build everything\nall:\n\tcc -o app main.c and some more\n",
        "data": "- binary\0\1\2 data that goes on for a while\n",
    }
    bare_repo.commit(unknown)
    assert [row[:2] for row in rows(bare_repo, *unknown, code=2)] == [("refused", name) for name in unknown]
    assert bare_repo.git("status", "--porcelain") == ""
