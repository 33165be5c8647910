"""OpenCode. It has plugins instead of hook commands, so `plugin.js` runs the hook and makes the payloads."""

PLUGIN_FILE = ".opencode/plugins/tacitlint.js"  # where a project keeps its copy of `plugin.js`
