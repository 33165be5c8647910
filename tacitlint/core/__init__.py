"""What every layer stands on: changes, findings, the project, git and safe files."""
