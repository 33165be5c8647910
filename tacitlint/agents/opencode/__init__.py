"""OpenCode. It has plugins instead of hook commands, so `plugin.js` runs the hook and makes the payloads."""
