"""Where OpenCode keeps its files."""

# From a project's root.
PLUGIN_FILE = ".opencode/plugins/tacitlint.js"  # the project's copy of `plugin.js`
CONFIG_FILES = ("opencode.jsonc", "opencode.json")
