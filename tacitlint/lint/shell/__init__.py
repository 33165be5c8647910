"""Reading a line of bash or PowerShell: which commands it runs, with which words, and in which folder.

`shell.read` is the way in. It works in two steps:

1. `bash` or `powershell` parses the text with a `scanner`, into the nodes of `shell_tree`.
2. `shell` walks that tree in the order that it runs, and lists the commands. On the way:
   - `shell_state` carries the folder, the exports and a function's arguments from one command to the next;
   - `expansions` fills in the values that are known without running the line, such as `"$@"`;
   - `runners` finds the command or the script inside another, by `runner_table` and PowerShell's `cmdlets`;
   - `printed` tells what `echo` and the like pipe into a shell.

`arguments` then sorts a command's words into flags and operands, for the checks and the guard.
"""
