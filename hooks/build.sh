#!/bin/sh
# Install the plugin's own copy of tacitlint into the folder $1.
data=$1
trap 'rmdir "$data/building"' EXIT
trap '' HUP

fail() {
    echo "$1" >"$data/failed"
    exit 0
}

cd "$data" || exit 0 # away from the project, whose files must not be imported
for python in python3.14 python3.13 python3.12 python3.11 python3 ""; do
    [ -n "$python" ] || fail "it needs Python 3.11 or newer on PATH"
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' && break
done
"$python" -m venv --clear venv || fail "$python cannot make a virtual environment"
venv/bin/python -m pip install "$CLAUDE_PLUGIN_ROOT[memory]" || fail "pip could not install it"
mkdir -p bin && ln -sf "$data/venv/bin/tacitlint" bin/
echo "$CLAUDE_PLUGIN_ROOT" >built
