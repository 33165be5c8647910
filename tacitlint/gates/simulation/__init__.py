"""Judge the agent's commits and pushes before they run, by simulating the shell line that makes them.

`git_command` follows the line. It reads each git command with `git_options`, asks `harmless` whether the other
commands leave the outcome foreseeable, and has `git_simulation` stage, commit and push on a scratch index.
That takes a commit's message from `commit_message`, and what a push sends from `refspecs`.
"""
