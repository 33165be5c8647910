import pytest

from tacitlint.learn.code_changes import fixes
from tacitlint.learn.proposed_lesson import ProposedLesson

STATED = {
    "function": ("a.py", "c = yaml.load(f)", "c = yaml.safe_load(f)", "Use `yaml.safe_load()`, not `yaml.load()`."),
    "function with another argument": ("a.go", "c := exec.Command(a, b)", "c := exec.CommandContext(ctx, a, b)", "Use `exec.CommandContext(ctx, ...)`, not `exec.Command(...)`."),
    "function with its first argument": ("a.py", "datetime.utcnow()", "datetime.now(timezone.utc)", "Use `datetime.now(timezone.utc)`, not `datetime.utcnow()`."),
    "first argument": ("a.py", "a = datetime.now()", "a = datetime.now(UTC)", "Use `datetime.now(UTC)`, not `datetime.now()`."),
    "discouraged function with an option": ("a.py", "yaml.load(f, Loader=Loader)", "yaml.safe_load(f)", "Use `yaml.safe_load()`, not `yaml.load()`."),
    "discouraged function with other arguments": ("a.py", "os.system('ls')", "subprocess.run(['ls'])", "Use `subprocess.run()`, not `os.system()`."),
    "method": ("a.js", "s.substr(1)", "s.substring(1)", "Use `.substring()`, not `.substr()`."),
    "chained method": ("a.js", "f().substr(1)", "f().substring(1)", "Use `.substring()`, not `.substr()`."),
    "added argument": ("a.py", "requests.get(u(1))", "requests.get(u(1), timeout=5)", "`requests.get()` needs `timeout`."),
    "removed argument": ("a.py", "subprocess.run(c, shell=True)", "subprocess.run(c)", "Never use `subprocess.run(shell=True)`."),
    "flipped, with other quotes": ("a.py", "requests.get(u, verify=False, auth='a')", 'requests.get(u, verify=True, auth="a")', "Never use `requests.get(verify=False)`."),
    "replaced, with other quotes": ("a.py", "yaml.load(f)['a']", 'yaml.safe_load(f)["a"]', "Use `yaml.safe_load()`, not `yaml.load()`."),
    "flipped argument": ("a.py", "requests.get(u, verify=False)", "requests.get(u, verify=True)", "Never use `requests.get(verify=False)`."),
    "comparison": ("a.py", "if a == None:", "if a is None:", "Use `is None`, not `== None`."),
    "bare except": ("a.py", "except:", "except OSError:", "Use `except Exception:`, not `except:`."),
    "generic type": ("a.cs", "IList<int> a;", "List<int> a;", "Use `List`, not `IList`."),
    "keyword": ("a.js", "var a = 1;", "const a = 1;", "Use `const`, not `var`."),
    "library name": ("a.py", "a = os.name", "a = sys.platform", "Use `sys.platform`, not `os.name`."),
}  # fmt: skip

NOT_FIXES = {
    "other arguments": ("a.py", "json.loads(f.read())", "json.load(f)"),
    "another import of a function": ("a.py", "defer.Deferred()", "Deferred()"),
    "a longer path to a function": ("a.rs", "str::from_utf8(a)", "std::str::from_utf8(a)"),
    "swapped arguments": ("a.py", "copy_to(a, b)", "copy_from(b, a)"),
    "another use of the result": ("a.py", "read_rows(a)[0]", "read_row(a)"),
    "arguments on later lines": ("a.py", "read_rows(", "read_row("),
    "call that was safe already": ("a.py", "yaml.load(f, SafeLoader)", "yaml.safe_load(f)"),
    "keyword before a bracket": ("a.c", "if (a) {", "while (a) {"),
    "old function still called": ("a.py", "parse(a)", "check(parse(a))"),
    "called expression": ("a.py", "table[0](a)", "table[0, 1](a)"),
    "method of a local variable": ("a.py", "db.fetch(a)", "lookup(a)"),
    "common method": ("a.py", "table.get(a)", "table.fetch(a)"),
    "argument of a project's function": ("a.py", "fetch(u)", "fetch(u, timeout=5)"),
    "removed argument that is no boolean": ("a.py", "requests.get(u, timeout=5)", "requests.get(u)"),
    "flipped variable": ("a.py", "done = True", "done = False"),
    "local name": ("a.py", "a = first", "a = second"),
    "long change": ("a.py", "a = os.name + 1 + 2 + 3 + 4", "a = sys.platform"),
    "quotes": ("a.py", "f('a')", 'f("a")'),
    "definition": ("a.py", "def old(a):", "def new(a):"),
    "comment": ("a.py", "# print(a)", "# log(a)"),
    "redacted line": ("a.py", "print([redacted])", "log([redacted])"),
    "vendored file": ("vendor/a.py", "print(a)", "log(a)"),
    "document": ("a.md", "print(a)", "log(a)"),
}


@pytest.mark.parametrize(("path", "old", "new", "text"), STATED.values(), ids=STATED)
def test_a_fix_is_stated_without_its_surroundings(path, old, new, text):
    assert fixes.from_changed_line(path, old, new).text == text


@pytest.mark.parametrize(("path", "old", "new"), NOT_FIXES.values(), ids=NOT_FIXES)
def test_other_changes_are_no_fix(path, old, new):
    assert fixes.from_changed_line(path, old, new) is None


def test_a_fix_keeps_its_lines_as_an_example():
    lesson = fixes.from_changed_line("a.tsx", "var a;", "let a;")
    assert lesson._replace(check=None) == ProposedLesson(
        "Use `let`, not `var`.",
        subject="var",
        bad="var a;",
        good="let a;",
        language="typescript",
        new_name="let",
    )
