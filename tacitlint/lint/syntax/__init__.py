"""What tacitlint knows about languages: file types, parsers, comments and names."""
