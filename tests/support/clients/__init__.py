"""The real clients, as pinned in .ci/package.json and never from PATH, run against the scripted model.

Each module has:

- `NAME`, as in `tacitlint init --agent NAME`, and `program()`, the path of the executable;
- `read(repo, name)`, `write(repo, name, content)`, `edit(repo, name, old, new)` and `shell(command)`, which return
  a tool call for a script. `old` and `new` are whole lines, without the last line end;
- `configure(home, model)`, which sets up a scratch home and returns the environment that leads to the model;
- `session(repo, script, *args, cwd=".", prompt="go", **env)`, which runs the client as a user who trusts the
  project and its hooks, and returns a `Session`.
"""
