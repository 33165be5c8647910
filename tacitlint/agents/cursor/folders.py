"""Where Cursor keeps its files."""

# From a project's root.
HOOKS_FILE = ".cursor/hooks.json"
MCP_FILE = ".cursor/mcp.json"
