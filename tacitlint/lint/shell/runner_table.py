"""The programs that run the command after their own flags, such as `sudo` and `uv run`."""

import re
from typing import NamedTuple


class Runner(NamedTuple):
    value_flags: str = ""  # the flags that take a value, separated by spaces
    has_operand: bool = False  # whether an operand comes before the command, as the `5` in `timeout 5 make`
    needs_double_dash: bool = False  # whether the command starts after `--`, as in `op run -- make`


_NPX = Runner(
    "-p -w --package --workspace --prefix --registry --cache --userconfig --loglevel --node-options"
)
_PNPM = Runner("-C -F --dir --filter --package --reporter --resume-from --workspace-concurrency")
_TIMEOUT = Runner("-s -k --signal --kill-after", has_operand=True)
_UV = Runner(
    "-p -w -f -i -C -P --python --with --with-editable --with-requirements --from --project --directory "
    "--package --group --only-group --no-group --extra --no-extra --env-file --index --default-index "
    "--index-url --extra-index-url --find-links --index-strategy --resolution --prerelease --exclude-newer "
    "--upgrade-package --reinstall-package --refresh-package --link-mode --cache-dir --config-file --color"
)

RUNNERS = {
    "asdf exec": Runner(),
    "aws-vault exec": Runner("-d -t --duration --mfa-token --region --backend --prompt", has_operand=True),
    "builtin": Runner(),
    "bun x": Runner("-p --package"),
    "bundle exec": Runner("--gemfile"),
    "bunx": Runner("-p --package"),
    "busybox": Runner(),
    "caffeinate": Runner("-t -w"),
    "chamber exec": Runner(needs_double_dash=True),
    "chronic": Runner(),
    "chrt": Runner(has_operand=True),
    "command": Runner(),
    "conda run": Runner("-n -p --name --prefix --cwd"),
    "corepack": Runner(),
    "coverage run": Runner("--source --include --omit --rcfile --data-file --context --concurrency"),
    "cross-env": Runner(),
    "direnv exec": Runner(has_operand=True),
    "doas": Runner("-u"),
    "doppler run": Runner(needs_double_dash=True),
    "dotenv run": Runner("-f --file"),  # Python's
    "dotenv": Runner(needs_double_dash=True),  # Node's
    "dotenvx run": Runner(needs_double_dash=True),
    "env": Runner("-u -C --unset --chdir"),
    "exec": Runner("-a"),
    "flock": Runner("-w -E --wait --timeout --conflict-exit-code", has_operand=True),
    "gtimeout": _TIMEOUT,
    "hatch run": Runner("-e --env"),
    "infisical run": Runner(needs_double_dash=True),
    "ionice": Runner("-c -n --class --classdata"),
    "mamba run": Runner("-n -p --name --prefix --cwd"),
    "micromamba run": Runner("-n -p -r --name --prefix --root-prefix --cwd"),
    "mise exec": Runner(needs_double_dash=True),
    "mise x": Runner(needs_double_dash=True),
    "nice": Runner("-n --adjustment"),
    "nocorrect": Runner(),
    "noglob": Runner(),
    "nohup": Runner(),
    "npm exec": _NPX,
    "npm x": _NPX,
    "npx": _NPX,
    "op run": Runner(needs_double_dash=True),
    "pdm run": Runner("-p --project --venv"),
    "pipenv run": Runner(),
    "pipx run": Runner("--spec --python --index-url --pip-args"),
    "pixi run": Runner("-e --environment --manifest-path"),
    "pnpm dlx": _PNPM,
    "pnpm exec": _PNPM,
    "poetry run": Runner("-C -P --directory --project"),
    "pyenv exec": Runner(),
    "rbenv exec": Runner(),
    "rtk": Runner(),
    "rye run": Runner("--pyproject"),
    "setsid": Runner(),
    "stdbuf": Runner("-i -o -e --input --output --error"),
    "strace": Runner("-e -o -p -s"),
    "sudo": Runner("-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --chdir"),
    "taskset": Runner(has_operand=True),
    "time": Runner("-f -o --format --output"),
    "timeout": _TIMEOUT,
    "unbuffer": Runner(),
    "uv run": _UV,
    "uv tool run": _UV,
    "uvx": _UV,
    "watch": Runner("-n --interval"),
    "xargs": Runner("-I -J -n -P -L -d -a -s -E --max-args --max-procs --max-chars --delimiter --arg-file"),
    "xvfb-run": Runner("-n -s -f -e --server-num --server-args --auth-file --error-file"),
    "yarn dlx": Runner("-p --package"),
    "yarn exec": Runner("--cwd"),
    "yarn run": Runner("--cwd"),
}

# The long flags that take no value in any runner. A flag that is neither here nor in `value_flags` is unknown.
SWITCH = re.compile(
    r"--(?:(?:no|all|ignore|prefer|preserve)-[\w-]+|active|append|auto-servernum|branch|bun|dev|exact|foreground"
    r"|frozen|if-present|isolated|live-stream|locked|login|module|no|non-interactive|nonblock|null|offline"
    r"|parallel|parallel-mode|quiet|recursive|refresh|script|silent|upgrade|verbose|workspaces|yes)"
)
