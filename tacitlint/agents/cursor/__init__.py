"""Cursor, as an editor and as a command. It is built from documentation, and has not run against the real client."""
