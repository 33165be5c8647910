"""The command with which an agent's settings run `tacitlint-hook`, in each shell that agents use.

Avoid changing the command's text: an agent may then ask the user to trust the hook again, and `doctor` reports the
installed command as out of date.

In the shell code, `$t` is the path of `tacitlint-hook`. `init` puts a link to that program in `.git/tacitlint/`.
"""

import json
import shlex
from typing import NamedTuple

from tacitlint.install import locate
from tacitlint.install.json_text import JsonObject

NOTICE = (
    "tacitlint is not installed here or does not start, so its checks did not run. "
    "Install it, then run tacitlint init."
)

_PROGRAM = "tacitlint-hook"
_READ_PAYLOAD = "cat >/dev/null"  # so that the agent does not write to a closed pipe


class HookCommand(NamedTuple):
    """A call of the hook that succeeds even if tacitlint is missing or broken.

    Some agents deny the tool call when a hook fails.
    """

    arguments: str  # such as "--agent codex --answer"
    # Printed if tacitlint is missing or broken: `NOTICE`, in the JSON format of the agent's replies.
    reply_if_missing: JsonObject | None = None

    def for_sh(self, root: str = "") -> str:
        """Return the command for a POSIX shell.

        `root` is shell code for the project's root, such as `.` or a variable. Without `root`, the command looks
        for `.git` in the current folder and its parents.
        """
        # The command runs at every tool call, so it first looks for the link without starting a process.
        if root:
            try_usual_link = f't="{root}/.git/tacitlint/{_PROGRAM}"; [ -x "$t" ]'
        else:
            climb = 'd=$PWD; until [ -e "$d/.git" ] || [ "$d" = "${d%/*}" ]; do d=${d%/*}; done'
            # Like git, pass over a repository that another user owns, such as one in /tmp.
            try_usual_link = f'{climb}; t="$d/.git/tacitlint/{_PROGRAM}"; [ -O "$d/.git" ] && [ -x "$t" ]'
        # In a linked worktree, or if the link is missing, `shell_lookup` asks git and then tries PATH.
        find = f"{try_usual_link} || {{ {locate.shell_lookup(_PROGRAM)}; }}"
        reply = ":"  # does nothing, and succeeds
        if self.reply_if_missing is not None:
            reply = f"echo {shlex.quote(json.dumps(self.reply_if_missing))}"
        run = f'[ -x "$t" ] && "$t" {self.arguments} || {{ {_READ_PAYLOAD}; {reply}; }}'
        # The braces make it one command, since an agent may append the payload as a here-document.
        return f"{{ {find}; {run}; }}"

    def for_powershell(self) -> str:
        """Return the command for PowerShell, for an agent whose settings have a separate command for Windows."""
        return f"{self.as_one_call()}; exit 0"

    def for_sh_or_powershell(self, root: str = "") -> str:
        """Return the command for an agent that gives the same text to sh and, on Windows, to PowerShell.

        Don't use this for an agent that appends a here-document: to sh, the end of the line is a comment.
        """
        # Each shell sees the other's command as a comment. PowerShell skips from `<#` to `#>`. sh skips the
        # `# <#` inside the backticks, and everything from `#>` on.
        return f"echo `# <#` >/dev/null; {self.for_sh(root)}; exit #> >$null; {self.for_powershell()}"

    def as_one_call(self) -> str:
        """Return the command as one call of git, which sh, fish and PowerShell all read alike.

        An agent can put this command in a pipeline or before a here-document. It fails only if git cannot start.
        """
        reply = ":"  # does nothing, and succeeds
        if self.reply_if_missing is not None:
            # `through_git` allows no quotes in a script. So write each `"` as `@`, and have `tr` turn it back
            # (42 is the octal code of `"`). The reply itself must be plain words, with no `@`.
            reply = "echo " + json.dumps(self.reply_if_missing).replace('"', "@") + r" | tr @ \\42"
        script = f"$t {self.arguments} || {{ {_READ_PAYLOAD}; {reply}; }}"
        return shlex.join(locate.through_git(_PROGRAM, script))
