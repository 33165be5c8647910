#!/bin/sh
# AGENTS.md -> check -> refused commit, on a scratch copy of examples/shop.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v tacitlint >/dev/null; then
    echo "Installing tacitlint into a scratch environment..." >&2
    python3 -m venv "$scratch/venv"
    "$scratch/venv/bin/pip" install --quiet "$checkout"
    PATH="$scratch/venv/bin:$PATH"
fi

export TACITLINT_HOME="$scratch/home" GIT_CONFIG_GLOBAL=/dev/null
cp -R "$checkout/examples/shop" "$scratch/shop"
cd "$scratch/shop"
git init -q
git config user.name Demo
git config user.email demo@example.com
tacitlint init >/dev/null

show() {
    printf '\n$ %s\n' "$1"
    sh -c "$1" 2>&1
}

show "cat AGENTS.md"
show "tacitlint sync"
git add -A
git commit -qm "Add the shop" >/dev/null 2>&1
show "echo 'class Refund { DateTime At = DateTime.Now; }' > src/Billing/Refund.cs"
git add -A
if show "git commit -m 'Add refunds'"; then
    echo "The commit should have been refused." >&2
    exit 1
fi
