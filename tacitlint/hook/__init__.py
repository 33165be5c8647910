"""`tacitlint-hook`: the way in for every agent. One module for each moment of a session."""
