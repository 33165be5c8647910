"""The command with which an agent's settings run `tacitlint-hook`, in each shell that agents use.

Agents may tie the user's trust to this text, and `doctor` compares it with what is installed. So it must not
change lightly.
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
    """A call of the hook that succeeds even if tacitlint is missing or broken. Some agents deny at a failure."""

    arguments: str  # such as "--agent codex --answer"
    reply_if_missing: JsonObject | None = None  # printed in that case; `NOTICE` in the agent's shape

    def for_sh(self, root: str = "") -> str:
        """Return the command for a POSIX shell.

        `root` is the shell's text for the project's root. Without it, the command climbs from the current folder.
        """
        # This runs at every tool call, so the usual `.git` folder is found with no process started. Only in a
        # linked worktree, or with no link, does `shell_lookup` ask git and then try PATH.
        if root:
            try_usual_link = f't="{root}/.git/tacitlint/{_PROGRAM}"; [ -x "$t" ]'
        else:
            climb = 'd=$PWD; until [ -e "$d/.git" ] || [ "$d" = "${d%/*}" ]; do d=${d%/*}; done'
            # Like git, pass over a repository that another user owns, such as one in /tmp.
            try_usual_link = f'{climb}; t="$d/.git/tacitlint/{_PROGRAM}"; [ -O "$d/.git" ] && [ -x "$t" ]'
        find = f"{try_usual_link} || {{ {locate.shell_lookup(_PROGRAM)}; }}"
        reply = ":"  # does nothing, and succeeds
        if self.reply_if_missing is not None:
            reply = f"echo {shlex.quote(json.dumps(self.reply_if_missing))}"
        run = f'[ -x "$t" ] && "$t" {self.arguments} || {{ {_READ_PAYLOAD}; {reply}; }}'
        # The braces make it one command, since an agent may append the payload as a here-document.
        return f"{{ {find}; {run}; }}"

    def for_powershell(self) -> str:
        """Return the command for an agent that has a key for Windows, where it uses PowerShell."""
        return f"{self.as_one_call()}; exit 0"

    def for_sh_or_powershell(self, root: str = "") -> str:
        """Return the command for an agent that gives the same text to sh and, on Windows, to PowerShell.

        For sh it ends in a comment, so it must not serve an agent that appends a here-document.
        """
        # PowerShell takes everything from `<#` to `#>` for a comment. For sh, one comment is within the
        # backticks, and another starts at `#>`.
        return f"echo `# <#` >/dev/null; {self.for_sh(root)}; exit #> >$null; {self.for_powershell()}"

    def as_one_call(self) -> str:
        """Return the command as one call of git, which sh, fish and PowerShell all read alike.

        It suits an agent that puts the text in a pipeline or before a here-document. It fails only if git cannot start.
        """
        reply = ":"
        if self.reply_if_missing is not None:
            # The script may hold no quotes, so `tr` makes them. The reply must be plain words, with no `@`.
            reply = "echo " + json.dumps(self.reply_if_missing).replace('"', "@") + r" | tr @ \\42"
        script = f"$t {self.arguments} || {{ {_READ_PAYLOAD}; {reply}; }}"
        return shlex.join(locate.through_git(_PROGRAM, script))
