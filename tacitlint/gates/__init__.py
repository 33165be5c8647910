"""The gates. Each has the engine judge one kind of action: an edit, a command, a turn, a commit or a push."""
