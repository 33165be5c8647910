"""What every other package uses: changes, findings, the project, git, and safe access to files."""
