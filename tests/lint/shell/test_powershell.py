import pytest

from tacitlint.lint.shell import shell


def read(line):
    return shell.read(line, is_powershell=True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        pytest.param("git push `\n  --force", ["git", "push", "--force"], id="continued line"),
        pytest.param("git commit -m 'it''s; a'", ["git", "commit", "-m", "it's; a"], id="single quotes"),
        pytest.param('git commit -m "a `"; ""b\\"', ["git", "commit", "-m", 'a "; "b\\'], id="double quotes"),
        pytest.param("git commit -m “a; b”", ["git", "commit", "-m", "a; b"], id="curly quotes"),
        pytest.param("git commit -m @'\nit's\nnpm i\n'@ -n", ["git", "commit", "-m", "it's\nnpm i", "-n"], id="here-string"),
        pytest.param('git commit -m @"\n"a" $b\n"@', ["git", "commit", "-m", '"a" \0'], id="expanding here-string"),
        pytest.param('& "C:\\Program Files\\Git\\bin\\Git.EXE" push', ["git", "push"], id="call of a path"),
        pytest.param("npm.cmd i @types/node a,b 2>$null", ["npm", "i", "@types/node", "a,b"], id="odd words"),
        pytest.param(".\\scripts\\x.ps1 .\\src", ["x.ps1", "./src"], id="backslashes"),
        pytest.param("pwsh -NoProfile -File x.ps1 -c a", ["x.ps1", "-c", "a"], id="file of a script"),
        pytest.param("<# npm i #> ls # npm i", ["ls"], id="comments"),
        pytest.param("$out = npm i", ["npm", "i"], id="assignment"),
        pytest.param("$env:CI = '1'", ["export", "CI=1"], id="variable"),
        pytest.param("Remove-Item -Rec -Force -Path a,'b\\c' -EA Stop", ["rm", "-r", "-f", "a", "b/c"], id="cmdlet"),
        pytest.param("rm -Force a", ["rm", "-f", "a"], id="parameter that is no bundle"),
        pytest.param("del a -WhatIf", ["remove-item", "a", "-WhatIf"], id="dry run"),
        pytest.param("del a -Wh", ["remove-item", "a", "-Wh"], id="dry run, cut short"),
        pytest.param("del a -Recurse:$True -Force:$false -WhatIf:$false", ["rm", "-r", "a"], id="switches with values"),
        pytest.param("Set-Content a b", ["tee", "a"], id="text to write"),
    ],
)  # fmt: skip
def test_the_words_of_a_command(line, words):
    [command] = read(line).commands
    assert [command.program, *command.arguments] == words


@pytest.mark.parametrize(
    ("line", "programs"),
    [
        pytest.param("a; b && c || d\ne |\n f\n | g", list("abcdefg"), id="operators"),
        pytest.param("if (a) { b }\nelseif (!(c)) { d } else { e }", list("abcde"), id="if"),
        pytest.param("foreach ($x in a) { b $x }; do { c } while (d)", list("abcd"), id="loops"),
        pytest.param("try { a } catch [IO.Error] { b } finally { c }", list("abc"), id="try"),
        pytest.param("switch (a) { npm { b } default { c } }", list("abc"), id="switch"),
        pytest.param('a "$(b) `$(c)" (d).Name', list("bda"), id="subexpressions"),
        pytest.param("$h = @{ npm = a; 'x' = 1 }; $h.npm.Trim('b')", ["a"], id="expressions"),
        pytest.param("'npm i' | a", ["a"], id="string alone"),
        pytest.param("a | % { b $_ }; & { c }", ["a", "b", "%", "c"], id="blocks that run"),
        pytest.param("function F { param([Parameter(Mandatory)]$x) a }; f", ["a"], id="function"),
        pytest.param("iex 'a'; bash -c 'b \\; c'", ["iex", "a", "bash", "b"], id="inner scripts"),
    ],
)
def test_the_programs_of_a_line(line, programs):
    assert [command.program for command in read(line).commands] == programs


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        pytest.param("Set-Location -Path .\\a\\b; it", "a/b", id="Set-Location"),
        pytest.param("cd 'C:\\a b'; it", "C:/a b", id="drive"),
        pytest.param("Push-Location a | Out-Null; it", "a", id="a pipeline is no subshell"),
        pytest.param("pushd a; try { b } finally { Pop-Location }; it", ".", id="Pop-Location"),
        pytest.param("cd a\\b; cd..; it", "a", id="up"),
        pytest.param("if ($x) { cd a }; it", "?", id="after if"),
    ],
)
def test_the_folder_that_a_command_runs_in(line, folder):
    assert read(line).commands[-1].working_directory() == folder


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        pytest.param(
            "$b = { npm i }", "it is not known when or where a script block runs", id="stored block"
        ),
        pytest.param("Start-Process npm i", "what `Start-Process` runs is not read", id="Start-Process"),
        pytest.param('cmd /c "npm i"', "a script for `cmd` is not read", id="cmd"),
        pytest.param("pwsh -enc AAAA", "an encoded command is not read", id="encoded"),
        pytest.param("npm --% i", "PowerShell's `--%` is not supported", id="verbatim arguments"),
        pytest.param("class A { npm() {} }", "PowerShell's `class` is not supported", id="class"),
        pytest.param('npm "i', 'a closing `"` is missing', id="open quote"),
    ],
)
def test_what_cannot_be_read_is_named_and_not_guessed(line, reason):
    [problem] = read(line).problems
    assert problem.endswith(f"the command was not checked: {reason}.")
    assert "npm" not in [command.program for command in read(line).commands]
