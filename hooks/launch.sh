#!/bin/sh
# The plugin's way to tacitlint-hook. The host installs no Python dependencies, so without an installed
# tacitlint this builds an environment in the plugin's data folder. A hook always exits 0: a 2 would lock the tool.
data=${CLAUDE_PLUGIN_DATA:-$HOME/.local/share/tacitlint/plugin}

notice() {
    printf '{"systemMessage": "tacitlint: %s"}\n' "$(printf %s "$1" | tr -d '\000-\037"\\')"
    exit 0
}

# The plugin's folder is named after its version, so an update builds anew.
built_from=
[ -f "$data/built" ] && read -r built_from <"$data/built"
own=
[ "$built_from" = "$CLAUDE_PLUGIN_ROOT" ] && own=$data/venv/bin/tacitlint-hook

hook=$own
[ -x "$hook" ] || [ -n "$built_from" ] || hook=$CLAUDE_PROJECT_DIR/.git/tacitlint/tacitlint-hook
[ -x "$hook" ] || hook=$(command -v tacitlint-hook)
[ -x "$hook" ] || hook=$HOME/.local/bin/tacitlint-hook

if [ "${1-}" = mcp ]; then
    [ -x "$hook" ] && exec "${hook%-hook}" mcp
    echo "tacitlint is not installed yet. Reconnect with /mcp once the plugin has installed itself." >&2
    exit 1
fi

if [ -x "$hook" ]; then
    # Set at SessionStart only. The skills have the agent run `tacitlint`.
    if [ -n "${CLAUDE_ENV_FILE-}" ]; then
        [ "$hook" = "$own" ] && commands=$data/bin || commands=${hook%/*}
        printf 'export PATH="$PATH:%s"\n' "$commands" >>"$CLAUDE_ENV_FILE"
    fi
    "$hook" --plugin "$@" || notice "checks are off: $hook does not start. Install tacitlint again."
    exit 0
fi

cat >/dev/null
[ "${1-}" != --observe ] || exit 0 # only the main hooks speak

mkdir -p "$data" 2>/dev/null || notice "checks are off: $data cannot be written."
# A build that failed or was killed is tried again after a quarter of an hour.
find "$data/building" "$data/failed" -prune -mmin +15 -exec rm -rf {} + 2>/dev/null
if [ -f "$data/failed" ]; then
    notice "checks are off: the set-up failed ($(cat "$data/failed")). See $data/build.log, or install tacitlint yourself."
fi
if mkdir "$data/building" 2>/dev/null; then
    $(command -v setsid) sh "$CLAUDE_PLUGIN_ROOT/hooks/build.sh" "$data" </dev/null >"$data/build.log" 2>&1 &
fi
notice "checks are off until the plugin has installed itself in the background, which takes a minute or so."
