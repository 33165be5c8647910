"""What tacitlint knows about languages: file types, parsers, comments, names and shell commands."""
